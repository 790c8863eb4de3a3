"""The animation `alpha-pruning`: re-estimation drives most of the αᵢ to infinity. PRML (7.87), (7.88), (7.89)."""

from collections.abc import Sequence

import numpy as np
from ipywidgets import FloatLogSlider, FloatSlider
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_X_y

from prml_core.linear.units import check_scale
from prml_core.numerics.reading import finite
from prml_core.plots import MovingPanel
from prml_core.plots.axes import label_as_text
from prml_core.plots.rvm import regression as plots
from prml_core.rvm import RVMRegressor
from prml_core.widgets.player import Control, Player, Run, ending, middle, signed, spread
from prml_core.widgets.rvm.panels import evidence_panel, fit_panel

FRAMES = 26


def alpha_pruning(
    X: ArrayLike,
    t: ArrayLike,
    *,
    widths: Sequence[float] | None = None,
    noises: Sequence[float] = (0,),
    xlabel: str = "input x",
    ylabel: str = "target t",
) -> Player:
    """Return a player of the RVM pruning its kernels, for inputs X, shape (N,) or (N, 1), and targets t, shape (N,).

    The kernel is exp(−(x − x′)² / 2 width²), and Gaussian noise of a chosen standard deviation is added to t. `widths`
    and `noises` are the presets; each control starts at its middle one. The default widths are 1/40, 1/20 and 1/10 of
    the range of X.
    """
    inputs, targets = check_X_y(np.column_stack([finite(X, "X")]), finite(t, "t"))
    if inputs.shape[1] != 1:
        raise ValueError(f"the fit is drawn as a curve, so X must have one column, not {inputs.shape[1]}")
    if np.ptp(inputs) == 0:
        raise ValueError("X must take more than one value")
    check_scale(np.ptp(inputs), "X")
    widths = (np.ptp(inputs) / [40, 20, 10]).tolist() if widths is None else finite(widths, "widths").tolist()
    first_width, first_noise = middle(widths), middle(noises)
    _check_settings(widths, noises)
    standard_noise = np.random.default_rng(0).standard_normal(len(targets))

    def animation(width: float, noise: float) -> Run:
        _check_settings([width], [noise])
        return pruning_run(inputs, targets + noise * standard_noise, width, xlabel, ylabel)

    options = {"continuous_update": False, "readout_format": ".3g"}
    low, high, most = np.log10(min(widths) / 4), np.log10(4 * max(widths)), max(2 * max(noises), targets.std()) or 1
    width = FloatLogSlider(first_width, min=low, max=high, step=0.02, description="Kernel width", **options)
    noise = FloatSlider(first_noise, max=most, step=most / 100, description="Added noise", **options)
    return Player("alpha-pruning", animation, width=Control(width, widths), noise=Control(noise, noises))


def _check_settings(widths: Sequence[float], noises: Sequence[float]) -> None:
    if not all(0 < width < np.inf for width in widths):
        raise ValueError(f"widths must be positive and finite, not {widths}")
    if not all(0 <= noise < np.inf for noise in noises):
        raise ValueError(f"noises must be finite and not negative, not {noises}")


def pruning_run(X: np.ndarray, t: np.ndarray, width: float, xlabel: str, ylabel: str) -> Run:
    """Fit by re-estimation, and return the panels and captions of the chosen iterations."""
    history = list(RVMRegressor(gamma=0.5 / width**2, solver="reestimate", noise_check=False).steps(X, t))
    iterations = spread(len(history), FRAMES)
    states = [history[i] for i in iterations]

    def alpha_axes(ax: Axes) -> None:
        plots.draw_alpha_paths(ax, plots.log_alpha_paths(states, len(t)), iterations)
        ax.set_title("Every αᵢ, on its way to infinity or to rest")

    def gamma_axes(ax: Axes) -> None:
        ax.set(title="How well the data determine each weight", ylim=(0, 1.05))
        ax.set_xlim(X.min() - 0.03 * np.ptp(X), X.max() + 0.03 * np.ptp(X))
        label_as_text(ax, xlabel, "γᵢ")

    panels = [
        fit_panel(states, X, t, xlabel, ylabel),
        MovingPanel(
            f"Each ln α against the iteration: {len(states[-1].active)} of {len(t)} stay finite to the end.",
            alpha_axes,
            move=lambda ax, i: plots.draw_alphas(ax, states[i], iterations[i]),
        ),
        MovingPanel(
            "A stem of height γ, between 0 and 1, at the centre of each surviving kernel.",
            gamma_axes,
            220,
            move=lambda ax, i: plots.draw_gammas(ax, states[i], X),
        ),
        evidence_panel(states, iterations),
    ]
    captions = [
        f"Iteration {iteration}: {len(state.active)} of {len(t)} kernels left, Σγᵢ = {state.gamma.sum():.1f}, "
        f"fitted noise {state.beta**-0.5:.3g}, log evidence {signed(state.log_evidence)}"
        for iteration, state in zip(iterations, states, strict=True)
    ]
    captions[-1] += ending(history[-1].converged)
    return Run(panels, captions)
