"""Drawings of a hidden Markov model and of its posterior. PRML 13.2.1."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.text import Text

from prml_core.hmm import Gaussian
from prml_core.plots.axes import iteration_axis, segments
from prml_core.plots.style import BLUE, COLOURS, INK, RED

# A state has a shape as well as a colour, so that it can be told without one.
MARKERS = ("o", "s", "^", "D", "v", "P")
MAX_STATES = len(MARKERS)

SHADES = 8
"""A probability is drawn in this many shades. The eye tells no more apart, and frames that repeat compress well."""

# The γ bars fill 0 ≤ y ≤ 1, and the trellis lies between these heights beneath them.
TRELLIS_TOP, TRELLIS_BOTTOM = -0.3, -1.3
# The two K×K tables are unit squares, with this gap between them.
TABLE_GAP = 0.3
TWO_SIGMA = Path.circle(radius=2)


def shade(probabilities: np.ndarray, levels: int = SHADES) -> np.ndarray:
    """Round probabilities to the nearest of a few levels."""
    return np.round(probabilities * levels) / levels


def draw_points(ax: Axes, points: np.ndarray, gamma: np.ndarray) -> None:
    """Draw points in the plane, each in its states' colours mixed by γ and in the shape of its likeliest state."""
    K = gamma.shape[1]
    weights = shade(gamma, max(K, 5))
    colours = np.clip(weights @ to_rgba_array(COLOURS[:K]) / weights.sum(axis=1, keepdims=True), 0, 1)
    likeliest = gamma.argmax(axis=1)
    for k in np.unique(likeliest):
        mine = likeliest == k
        ax.scatter(points[mine, 0], points[mine, 1], s=15, c=colours[mine], marker=MARKERS[k], edgecolors="none")


def name_states(ax: Axes, K: int) -> None:
    """Put each state's colour and shape in the key."""
    for k in range(K):
        ax.plot([], [], MARKERS[k], color=COLOURS[k], label=f"state {k + 1}")


def draw_ellipses(ax: Axes, emission: Gaussian) -> None:
    """Outline each Gaussian, in its first two dimensions, at two standard deviations."""
    for mean, covariance, colour in zip(emission.means, emission.covariances, COLOURS, strict=False):
        # Axes and an angle would be lost in rounding when the two columns have very different units.
        vertices = mean[:2] + TWO_SIGMA.vertices @ np.linalg.cholesky(covariance[:2, :2]).T
        ax.add_patch(PathPatch(Path(vertices, TWO_SIGMA.codes), edgecolor=colour, fill=False, linewidth=1.5))


def draw_levels(ax: Axes, emission: Gaussian) -> None:
    """Draw each one-dimensional Gaussian as a band of two standard deviations about its mean."""
    for mean, variance, colour in zip(emission.means.flat, emission.covariances.flat, COLOURS, strict=False):
        ax.axhspan(mean - 2 * np.sqrt(variance), mean + 2 * np.sqrt(variance), color=colour, alpha=0.15, linewidth=0)


def trellis_heights(K: int) -> np.ndarray:
    return np.linspace(TRELLIS_TOP, TRELLIS_BOTTOM, K)


def time_axes(ax: Axes, N: int, K: int) -> None:
    """Set up the axes that `draw_gamma` and `draw_xi` share."""
    ax.set(xlabel="time n", xlim=(0.5, N + 0.5), ylim=(TRELLIS_BOTTOM - 0.15, 1))
    ax.set_yticks([1, 0.5, 0, *trellis_heights(K)], ["1", "γ", "0", *(f"state {k + 1}" for k in range(K))])
    for height, marker, colour in zip(trellis_heights(K), MARKERS, COLOURS, strict=False):
        ax.plot(np.arange(1, N + 1), np.full(N, height), marker, color=colour, markersize=2.5)


def draw_gamma(ax: Axes, gamma: np.ndarray) -> None:
    """Draw γ at each time as a bar of height one, shared among the states with the first on top. PRML (13.13)."""
    N = len(gamma)
    x = np.repeat(np.arange(N + 1) + 0.5, 2)
    tops = shade(np.cumsum(gamma[:, ::-1], axis=1)[:, ::-1], 4 * SHADES)
    for top, colour in zip(tops.T, COLOURS, strict=False):
        ax.add_artist(Polygon(np.c_[x, np.r_[0, np.repeat(top, 2), 0]], facecolor=colour, linewidth=0))


def draw_xi(ax: Axes, xi: np.ndarray) -> None:
    """Draw ξ as links in a trellis, each as heavy as its transition is probable. PRML (13.14)."""
    heights, weights = trellis_heights(xi.shape[1]), shade(xi)
    for weight in np.unique(weights[weights > 0]):
        n, j, k = np.nonzero(weights == weight)
        links = segments(n + 1, heights[j], n + 2, heights[k])
        ax.add_artist(Line2D(*links, color=INK, alpha=0.15 + 0.65 * weight, linewidth=0.4 + 1.4 * weight))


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
