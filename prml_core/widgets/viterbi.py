"""The animation `viterbi`: one path into each state survives, and the best is traced back. PRML 13.2.5."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from prml_core.hmm import HMM, Path
from prml_core.plots import COLOURS, INK, MovingPanel
from prml_core.plots.axes import segments
from prml_core.plots.hmm import trellis
from prml_core.widgets.hmm.chain import data_panel, ending_in, inference_player, log_alphas
from prml_core.widgets.player import Player, Run, signed


def viterbi(model: HMM | None = None, X: ArrayLike | None = None, *, stays: Sequence[float] | None = None) -> Player:
    """Return a player of the Viterbi algorithm on one short sequence X, or on an example.

    `stays` adds a control for the self-transition probability, with these presets.
    """
    return inference_player("viterbi", _run, model, X, stays)


def survivors(model: HMM, X: np.ndarray) -> list[dict[int, Path]]:
    """Return, for each time, the best path into each state that can be reached. Its score is ω. PRML (13.70)."""
    return [
        {k: model.viterbi(X[: n + 1], known_states=ending_in(n, k)) for k in np.flatnonzero(possible).tolist()}
        for n, possible in enumerate(np.isfinite(log_alphas(model, X)))
    ]


def _run(model: HMM, X: np.ndarray) -> Run:
    N, K = len(X), len(model.pi)
    best, alive = model.viterbi(X), survivors(model, X)
    omega = np.array([[paths[k].log_probability if k in paths else np.nan for k in range(K)] for paths in alive])
    deficits = omega - np.nanmax(omega, axis=1, keepdims=True)
    pointers = np.array([(n, path.states[-2], k) for n in range(1, N) for k, path in alive[n].items()]).reshape(-1, 3)
    times = [*range(N), *reversed(range(N))]

    def lattice(ax: Axes) -> None:
        trellis.empty_trellis(ax, N, K)
        ax.plot([], [], color=INK, alpha=0.4, linewidth=1, linestyle=":", label="dead end")
        ax.plot([], [], color=COLOURS[0], label="survivor")
        ax.plot([], [], "o-", color=INK, linewidth=3, label="best path")
        ax.set_title("The best path into each state")

    def extend(ax: Axes, step: int) -> None:
        now, reached = times[step], min(step, N - 1)
        trellis.shade_times(ax, now, now)
        n, j, k = pointers[pointers[:, 0] <= reached].T
        ax.plot(*segments(n, j + 1, n + 1, k + 1), color=INK, alpha=0.4, linewidth=1, linestyle=":")
        for state, path in alive[reached].items():
            lane = 0.06 * (state - (K - 1) / 2)  # keeps the survivors apart where they coincide
            trellis.draw_path(ax, path.states + lane, color=COLOURS[state], markevery=[reached], markersize=8)
        if step >= N:
            trellis.draw_path(ax, best.states[now:], first=now, color=INK, linewidth=3, markersize=7)

    def scores(ax: Axes) -> None:
        trellis.count_time(ax, N)
        depth = max(-np.nanmin(deficits), 1)
        ax.set(title="How far each survivor trails the leader", ylabel="ω − max ω", ylim=(-1.08 * depth, 0.08 * depth))

    def race(ax: Axes, step: int) -> None:
        for k, deficit in enumerate(deficits[: step + 1].T):
            ax.plot(np.arange(len(deficit)) + 1, deficit, "o-", color=COLOURS[k], label=f"state {k + 1}")

    panels = [
        MovingPanel(
            "A trellis of survivors, along which the best is traced back.", lattice, trellis.HEIGHT, move=extend
        ),
        MovingPanel("Each state's ω, less the largest, against time.", scores, trellis.HEIGHT, move=race),
        data_panel(model, X, lambda ax, step: trellis.shade_times(ax, 0, min(step, N - 1))),
    ]
    leaders = np.nanargmax(omega, axis=1)
    captions = [
        f"Forward, time {n + 1}: state {k + 1} leads, with ω = {signed(omega[n, k])}" for n, k in enumerate(leaders)
    ]
    captions += [f"Backtracking, time {n + 1}: the best path is in state {best.states[n] + 1}" for n in times[N:]]
    return Run(panels, captions)
