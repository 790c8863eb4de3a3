"""The animation `sampling`: a sequence is drawn one state and one observation at a time, as in PRML figure 13.8."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from prml_core.datasets import three_gaussian_hmm
from prml_core.hmm import HMM, Gaussian
from prml_core.plots import INK, MovingPanel
from prml_core.plots.hmm import trellis
from prml_core.plots.hmm.states import draw_ellipses, draw_levels, draw_points, name_states
from prml_core.widgets.hmm.chain import stay_player
from prml_core.widgets.player import Player, Run, spread

FRAMES = 22
STAYS = (1 / 3, 0.9, 0.97)


def sampling(model: HMM | None = None, N: int = 50, *, stays: Sequence[float] | None = None, seed: int = 0) -> Player:
    """Return a player that draws N observations from a model, or from three Gaussians in the plane.

    `stays` adds a control for the self-transition probability, with these presets. One column is drawn against time.
    Of more than two, the first two are drawn.
    """
    if model is None:
        model, stays = three_gaussian_hmm(), STAYS if stays is None else stays
    return stay_player("sampling", lambda model: _run(model, N, seed), model, stays)


def _run(model: HMM, N: int, seed: int) -> Run:
    (X, states), K = model.sample(N, seed), len(model.pi)
    in_plane, indicators = X.shape[1] > 1, np.eye(K)[states]
    points, nodes = X[:, :2] if in_plane else np.c_[1 : N + 1, X], np.c_[1 : N + 1, states + 1]
    times = spread(N, FRAMES)

    def space(ax: Axes) -> None:
        ax.update_datalim(points)
        if isinstance(model.emission, Gaussian):
            (draw_ellipses if in_plane else draw_levels)(ax, model.emission)
        ax.margins(0.04)
        name_states(ax, K)
        ax.set(title="The observations", xlabel="x₁" if in_plane else "time n", ylabel="x₂" if in_plane else "x")

    def lattice(ax: Axes) -> None:
        trellis.count_time(ax, N)
        ax.set(title="The hidden path", ylabel="state", yticks=np.arange(K) + 1, ylim=(K + 0.5, 0.5))

    def walk(ax: Axes, places: np.ndarray, n: int) -> None:
        ax.plot(*places[: n + 1].T, color=INK, alpha=0.35, linewidth=0.8, zorder=0.9)
        draw_points(ax, places[: n + 1], indicators[: n + 1])
        ax.plot(*places[n], "o", color=INK, fillstyle="none", markersize=11, clip_on=False)

    panels = [
        MovingPanel(
            "The observations, joined in order and coloured by the state that emitted them.",
            space,
            move=lambda ax, step: walk(ax, points, times[step]),
        ),
        MovingPanel("The hidden state against time.", lattice, move=lambda ax, step: walk(ax, nodes, times[step])),
    ]
    changes = np.append(0, np.cumsum(np.diff(states) != 0))
    return Run(panels, [f"Time {n + 1}: state {states[n] + 1}. Changes of state so far: {changes[n]}" for n in times])
