"""The animation `summing-out`: adding up the paths through each state leaves γ. PRML (13.13)."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import softmax

from prml_core.hmm import HMM
from prml_core.hmm.enumeration import log_joint_of_paths
from prml_core.plots import MovingPanel
from prml_core.plots.hmm import paths as plots
from prml_core.plots.hmm.trellis import empty_trellis, shade_times
from prml_core.widgets.hmm.chain import check_drawable
from prml_core.widgets.player import Control, Player, Run

MAX_STEPS, MAX_PATHS = 8, 256


def summing_out(model: HMM, X: ArrayLike) -> Player:
    """Return a player that sums the posterior over every variable but one, for a short sequence X."""
    check_drawable(model)
    gamma = model.smooth(X).gamma
    N, K = gamma.shape
    if N > MAX_STEPS or K**N > MAX_PATHS:
        raise ValueError(f"at most {MAX_STEPS} steps and {MAX_PATHS} paths can be drawn, not {N} and {K}^{N}")
    posterior = softmax(log_joint_of_paths(model, X))
    keep = IntSlider(min(2, N), min=1, max=N, description="Keep time n")
    return Player("summing-out", lambda n: _run(posterior, gamma, n - 1), n=Control(keep, range(1, N + 1)))


def _run(posterior: np.ndarray, gamma: np.ndarray, n: int) -> Run:
    N, K = gamma.shape
    # One row for each setting of the other variables, the likeliest first, and one column for each state of z_n.
    probabilities = np.moveaxis(posterior, n, -1).reshape(-1, K)
    paths = np.moveaxis(np.indices(posterior.shape), (n + 1, 0), (-2, -1)).reshape(-1, K, N)
    order = np.argsort(-probabilities.sum(axis=1))
    probabilities, paths = probabilities[order], paths[order]

    def trellis(ax: Axes) -> None:
        empty_trellis(ax, N, K)
        shade_times(ax, n, n)
        ax.set_title(f"All {K**N} paths, coloured by their state at time {n + 1}")

    def add_paths(ax: Axes, step: int) -> None:
        plots.draw_paths(ax, paths[:step].reshape(-1, N), probabilities[:step].ravel(), n, alpha=0.45)
        plots.draw_paths(ax, paths[step], probabilities[step], n, alpha=1)

    def piles(ax: Axes) -> None:
        plots.pile_axes(ax, gamma[n])
        ax.set(title="Their probabilities, piled up by colour", ylabel=f"state at time {n + 1}")

    panels = [
        MovingPanel("A trellis, with each path as thick as it is probable.", trellis, move=add_paths),
        MovingPanel(
            "One bar a state, made of one slice a path. The finished bars have the lengths γ.",
            piles,
            move=lambda ax, step: plots.draw_piles(ax, probabilities[: step + 1]),
        ),
    ]
    settings = [" ".join("·" if m == n else str(state + 1) for m, state in enumerate(row[0])) for row in paths]
    captions = [
        f"Setting {step + 1} of {len(paths)} of the other variables, ({setting}): {done:.1%} of the probability so far"
        for step, (setting, done) in enumerate(zip(settings, probabilities.sum(axis=1).cumsum(), strict=True))
    ]
    return Run(panels, captions)
