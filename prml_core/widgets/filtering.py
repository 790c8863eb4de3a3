"""The animation `filtering`: as data arrive, smoothing revises the past and filtering does not. PRML (13.55)."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from prml_core.hmm import HMM
from prml_core.plots import MovingPanel
from prml_core.plots.hmm import trellis
from prml_core.plots.hmm.states import draw_gamma, name_states
from prml_core.widgets.hmm.chain import data_panel, inference_player
from prml_core.widgets.player import Player, Run


def filtering(model: HMM | None = None, X: ArrayLike | None = None, *, stays: Sequence[float] | None = None) -> Player:
    """Return a player that reveals one short sequence X, or an example, one observation at a time.

    `stays` adds a control for the self-transition probability, with these presets.
    """
    return inference_player("filtering", _run, model, X, stays)


def _run(model: HMM, X: np.ndarray) -> Run:
    filtered = model.filter(X)
    N, K = filtered.shape
    smoothed = [model.smooth(X[: n + 1]).gamma for n in range(N)]

    def beliefs(title: str, alt: str, after: Callable[[int], np.ndarray]) -> MovingPanel:
        def axes(ax: Axes) -> None:
            trellis.count_time(ax, N)
            name_states(ax, K)
            ax.set(title=title, ylabel="probability", ylim=(0, 1))

        alt = f"The probability of each state at each time, as a stacked bar. {alt}"
        return MovingPanel(alt, axes, trellis.HEIGHT, move=lambda ax, n: draw_gamma(ax, after(n)))

    def caption(n: int) -> str:
        if n == 0:
            return "Observation 1: with no past to revise, the two agree"
        revisions = abs(smoothed[n][:-1] - smoothed[n - 1]).max(axis=1)
        if revisions.max() < 0.01:
            return f"Observation {n + 1} revises no earlier probability by as much as 0.01"
        return f"Observation {n + 1} revises time {revisions.argmax() + 1} the most, by {revisions.max():.2f}"

    panels = [
        beliefs("Filtering: given the data up to that time", "No bar ever changes.", lambda n: filtered[: n + 1]),
        beliefs("Smoothing: given all the data so far", "Each observation revises earlier bars.", smoothed.__getitem__),
        data_panel(model, X, lambda ax, n: trellis.shade_times(ax, 0, n)),
    ]
    return Run(panels, [caption(n) for n in range(N)])
