"""Drawings of EM at work on a hidden Markov model: the posterior, the M step and the climb. PRML 13.2.1."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.text import Text

from prml_core.plots.axes import iteration_axis
from prml_core.plots.hmm import trellis
from prml_core.plots.hmm.states import MARKERS, SHADES, draw_gamma, shade
from prml_core.plots.style import BLUE, COLOURS, INK, RED

# The two K×K tables are unit squares, with this gap between them.
TABLE_GAP = 0.3


def gamma_span(K: int) -> tuple[float, float]:
    """Return where γ is 0 and where it is 1, in a band above the trellis that is as tall as the trellis."""
    height = max(K - 1, 1)
    return 1 - 0.3 * height, 1 - 1.3 * height


def posterior_axes(ax: Axes, N: int, K: int) -> None:
    """Set up a trellis with room above it, for `draw_posterior`."""
    trellis.empty_trellis(ax, N, K)
    for k in range(K):
        trellis.draw_path(ax, np.full(N, k), marker=MARKERS[k], color=COLOURS[k], markersize=2.5, linestyle="none")
    zero, one = gamma_span(K)
    ax.set_yticks(
        [one, (zero + one) / 2, zero, *range(1, K + 1)], ["1", "γ", "0", *(f"state {k + 1}" for k in range(K))]
    )
    ax.set(ylabel="", ylim=(K + (1 - zero) / 2, one))


def draw_posterior(ax: Axes, gamma: np.ndarray, xi: np.ndarray) -> None:
    """Draw γ as stacked bars, and ξ as the links of the trellis beneath them. PRML (13.13), (13.14)."""
    draw_gamma(ax, gamma, gamma_span(gamma.shape[1]))
    trellis.draw_links(ax, shade(xi), heaviest=1.8)


def cell_centres(K: int) -> np.ndarray:
    return (np.arange(K) + 0.5) / K


def table_axes(ax: Axes, K: int) -> None:
    """Set up two K×K tables side by side, for `draw_transitions`."""
    centres, states = cell_centres(K), [str(k + 1) for k in range(K)]
    ax.set(xlim=(0, 2 + TABLE_GAP), ylim=(1, -0.2), xlabel="to state k", ylabel="from state j", frame_on=False)
    ax.set_xticks(np.r_[centres, centres + 1 + TABLE_GAP], 2 * states)
    ax.set_yticks(centres, states)
    ax.tick_params(length=0)
    ax.text(0.5, -0.05, "ξ summed over time", ha="center")
    ax.text(1 + TABLE_GAP / 2, 0.5, "→", ha="center", va="center", size=16)
    ax.text(1.5 + TABLE_GAP, -0.05, "the next A", ha="center")


def draw_transitions(ax: Axes, xi_sum: np.ndarray, A: np.ndarray) -> None:
    """Fill in the expected number of each transition, and the A that it implies. PRML (13.19)."""
    K = len(A)
    centres, corners = cell_centres(K), np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.5 / K - 0.008)
    for left, table, full, digits in (0, xi_sum, xi_sum.max(), 0), (1 + TABLE_GAP, A, 1, 2):
        cells = np.stack(np.meshgrid(left + centres, centres), axis=-1).reshape(-1, 2)
        faces = to_rgba_array(BLUE, alpha=0.06 + 0.6 * shade(table.ravel() / full, 2 * SHADES))
        ax.add_collection(PolyCollection(cells[:, None] + corners, facecolors=faces, linewidths=0), autolim=False)
        for (x, y), value in zip(cells, table.flat, strict=True):
            ax.add_artist(
                Text(x, y, f"{value:.{digits}f}", ha="center", va="center", size=min(12, 48 / K), clip_on=False)
            )


def likelihood_axes(ax: Axes, log_likelihoods: np.ndarray) -> None:
    """Set up the axes for `draw_climb`, with the whole run drawn faintly."""
    ax.plot(log_likelihoods, color=INK, alpha=0.25, linewidth=1, label="the whole run")
    ax.set_ylabel("log probability (nats)")
    iteration_axis(ax, len(log_likelihoods) - 1)


def draw_climb(ax: Axes, log_likelihoods: np.ndarray, bounds: np.ndarray) -> None:
    """Draw ln p(X) so far, and beneath it the bound: each M step raises it, and each E step lifts it to ln p(X).

    `bounds[i]` is Q + H after the M step that follows iteration i.
    """
    last = len(log_likelihoods) - 1
    x = np.repeat(np.arange(last + 1), 2)[1:]
    y = np.append(np.c_[log_likelihoods[:-1], bounds[:last]], log_likelihoods[-1])
    ax.plot(log_likelihoods, "o-", color=BLUE, markevery=[last], markersize=6, linewidth=1.4, zorder=3, label="ln p(X)")
    ax.plot(x, y, color=RED, linewidth=1.4, dashes=(2.5, 0.8), label="bound, Q + entropy")
