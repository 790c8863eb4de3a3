"""The animation `scaling`: each forward step is divided by its sum, and the sums are kept. PRML (13.59), (13.63)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from prml_core.hmm import HMM
from prml_core.plots import BLUE, INK, ORANGE, PURPLE, MovingPanel
from prml_core.plots.axes import draw_bars
from prml_core.plots.hmm import trellis
from prml_core.widgets.hmm.chain import data_panel, inference_player, log_alphas
from prml_core.widgets.player import Player, Run, signed


def scaling(model: HMM | None = None, X: ArrayLike | None = None, *, stays: Sequence[float] | None = None) -> Player:
    """Return a player of the scaled forward pass over one short sequence X, or over an example.

    `stays` adds a control for the self-transition probability, with these presets.
    """
    return inference_player("scaling", _run, model, X, stays)


def _run(model: HMM, X: np.ndarray) -> Run:
    alpha_hat = model.filter(X)
    N, K = alpha_hat.shape
    log_evidence = logsumexp(log_alphas(model, X), axis=1)
    log_c = np.diff(log_evidence, prepend=0)
    times = np.arange(N) + 1

    def lattice(ax: Axes) -> None:
        trellis.empty_trellis(ax, N, K)
        ax.set_title("The scaled α: every column sums to one")

    def advance(ax: Axes, n: int) -> None:
        trellis.shade_times(ax, n, n)
        trellis.draw_discs(ax, alpha_hat[: n + 1], PURPLE)

    def account(ax: Axes) -> None:
        trellis.count_time(ax, N)
        ax.axhline(0, color=INK, alpha=0.4, linewidth=1)
        ax.update_datalim(np.c_[np.tile(times, 2), np.r_[log_c, log_evidence]])
        ax.autoscale_view()
        ax.set(title="What was divided out", ylabel="nats")

    def add(ax: Axes, n: int) -> None:
        draw_bars(ax, times[: n + 1], log_c[: n + 1], color=ORANGE, label="ln c of each step")
        ax.plot(times[: n + 1], log_evidence[: n + 1], "o-", color=BLUE, label="their sum, ln Σα")

    panels = [
        MovingPanel("A trellis whose columns of discs all have one total area.", lattice, trellis.HEIGHT, move=advance),
        MovingPanel("A bar for each ln c, and a line for their running sum.", account, trellis.HEIGHT, move=add),
        data_panel(model, X, lambda ax, n: trellis.shade_times(ax, 0, n)),
    ]
    captions = [
        f"Time {n + 1}: ln c = {signed(log_c[n])}, so the data so far have ln p = {signed(log_evidence[n])}"
        for n in range(N)
    ]
    return Run(panels, captions)
