"""The animations `collapse` and `spike`: a component shrinks onto one point. PRML (9.15) and figure 9.7."""

from collections.abc import Sequence

import numpy as np
from ipywidgets import Dropdown, FloatSlider
from matplotlib.axes import Axes

from prml_core.mixtures import Gaussian, Mixture, em_steps
from prml_core.plots import BLUE, INK, MovingPanel
from prml_core.plots.axes import draw_cursor, iteration_axis, powers_of_ten
from prml_core.plots.mixtures.line import draw_mixture_density, grid_for
from prml_core.widgets.player import Control, Player, Run, signed, spread

X = np.array([-2.3, -2.0, -1.8, -1.5, -0.6, -0.3, -0.1, 0.1, 0.4, 0.8, 1.2, 2.3])
LOW, HIGH, TOP, FRAMES = -3.5, 3.5, 0.8, 18
OFFSETS = {"on a point": 0.0, "0.01 beside it": 0.01}


def collapse() -> Player:
    """Return a player of EM for two Gaussians on twelve points, from starts of which some end in a spike."""
    mean = FloatSlider(2, min=-2.5, max=2.5, step=0.1, description="Start μ₂", continuous_update=False)
    return Player("collapse", _em_run, mean=Control(mean, (-2, 2)))


def spike() -> Player:
    """Return a player in which σ₂ is lowered by hand, with all else held."""
    centre = Dropdown(options=list(OFFSETS), description="μ₂ lies")
    return Player("spike", _shrinking_run, centre=Control(centre, list(OFFSETS)))


def _pair(mean: float, sigma: float) -> Mixture:
    return Mixture([0.8, 0.2], Gaussian([X.mean(), mean], [X.var(), sigma**2]))


def _density_panel(models: Sequence[Mixture], alt: str) -> MovingPanel:
    def axes(ax: Axes) -> None:
        ax.plot(X, 0 * X - TOP / 25, "o", color=INK, markersize=4, label="data")
        ax.set(title="The mixture", xlabel="x", ylabel="density", xlim=(LOW, HIGH), ylim=(-TOP / 12, TOP))

    def move(ax: Axes, step: int) -> None:
        means, variances = models[step].components.parameters.values()
        draw_mixture_density(ax, models[step], grid_for(means, variances, LOW, HIGH), ceiling=2 * TOP)

    return MovingPanel(alt, axes, move=move)


def _em_run(mean: float) -> Run:
    history = list(em_steps(_pair(mean, 0.7), X, max_iter=200, tol=1e-4))
    heights, last = np.array([step.log_likelihood for step in history]), len(history) - 1
    collapsed = bool(history[-1].model.components.spikes(X[:, None], ["x"]))
    shown = np.union1d([0], last - spread(len(history), FRAMES))  # A collapse is slow to begin, and sudden to end.
    models = [history[i].model for i in shown]

    def climb(ax: Axes) -> None:
        ax.plot(heights, color=BLUE)
        ax.set(title="The likelihood", ylabel="ln p(X)", ylim=(-22, -9))
        iteration_axis(ax, last, "round")

    outcome = "narrows to a spike on one point" if collapsed else "settles on several points"
    panels = [
        _density_panel(models, f"Of two bells over twelve points, one {outcome}."),
        MovingPanel(
            f"The log likelihood rises {'ever faster, until a floor stops it' if collapsed else 'and levels off'}.",
            climb,
            move=lambda ax, step: draw_cursor(ax, shown[step], heights[shown[step]]),
        ),
    ]
    captions = [
        f"Round {i}: σ₂ = {_sigma(model.components.covariances[1].item() ** 0.5)}, "
        f"N₂ = {len(X) * model.pi[1]:.2f}, ln p(X) = {signed(heights[i])}"
        for i, model in zip(shown, models, strict=True)
    ]
    captions[-1] += ". Only the library's floor under σ stops it" if collapsed else ""
    return Run(panels, captions)


def _shrinking_run(centre: str) -> Run:
    sigmas = np.geomspace(1, 1e-6, 73)
    models = [_pair(X[-1] - OFFSETS[centre], sigma) for sigma in sigmas]
    heights, shown = [model.log_likelihood(X) for model in models], range(0, len(sigmas), 4)

    def curve(ax: Axes) -> None:
        ax.plot(sigmas, heights, color=BLUE)
        ax.set(title="The likelihood", xlabel="σ₂, shrinking", ylabel="ln p(X)", xscale="log")
        ax.set(xlim=(1.5, 7e-7), ylim=(-24, -5))
        powers_of_ten(ax.xaxis)

    outcome = "rises for a while and then falls back" if OFFSETS[centre] else "rises without limit"
    panels = [
        _density_panel(models[:: shown.step], "A broad bell covers twelve points, while a second narrows to a spike."),
        MovingPanel(
            f"As σ₂ shrinks, the log likelihood {outcome}.",
            curve,
            move=lambda ax, step: draw_cursor(ax, sigmas[shown[step]], heights[shown[step]]),
        ),
    ]
    return Run(panels, [f"σ₂ = {_sigma(sigmas[i])}: ln p(X) = {signed(heights[i])}" for i in shown])


def _sigma(value: float) -> str:
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")
