"""Drawings of a Markov chain's transition matrix, and of how long it stays in a state. PRML (13.7), (13.74)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from prml_core.plots.axes import draw_bars
from prml_core.plots.hmm import trellis
from prml_core.plots.style import BLUE, COLOURS, INK

RADIUS = 0.22  # of a state, where neighbours are at least one apart
BEND = 0.13

Place = tuple[float, float]


def draw_diagram(ax: Axes, A: np.ndarray, in_a_row: bool = False) -> None:
    """Draw the states, in a ring or in a row, with an arrow for each possible move, as in PRML figure 13.6."""
    K = len(A)
    # Points in the plane are complex numbers here.
    outwards = np.full(K, 1j) if in_a_row else 1j * np.exp(-2j * np.pi * np.arange(K) / K)
    places = np.arange(K) + 0j if in_a_row else outwards * max(1, K / 4)
    for k, place in enumerate(places):
        ax.add_patch(Circle(_xy(place), RADIUS, facecolor=(COLOURS[k], 0.35), edgecolor=COLOURS[k], linewidth=1.5))
        ax.text(*_xy(place), str(k + 1), ha="center", va="center", size=13)
    for j, k in np.argwhere(A > 0):
        if j == k:
            start, end = places[j] + RADIUS * outwards[j] * np.exp([0.6j, -0.6j])
            _move(ax, start, end, -2.2, A[j, k], COLOURS[j])
        else:
            towards = RADIUS * np.sign(places[k] - places[j])
            bend = BEND if abs(j - k) == 1 or not in_a_row else 2.5 * BEND
            turn = np.exp(-2j * bend)
            _move(ax, places[j] + towards * turn, places[k] - towards / turn, bend, A[j, k], COLOURS[j])
    ax.margins(0.07)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()


def draw_unrolled(ax: Axes, A: np.ndarray, pi: np.ndarray, N: int) -> None:
    """Draw the trellis, with a link for each move that a path can make, as in PRML figures 13.7 and 13.10."""
    reachable = np.array([pi @ np.linalg.matrix_power(A, n) > 0 for n in range(N - 1)])
    trellis.empty_trellis(ax, N, len(A))
    trellis.draw_links(ax, reachable[:, :, None] * A / 2)


def draw_stays(ax: Axes, stays: np.ndarray, law: np.ndarray) -> None:
    """Draw how often each number of self-transitions came up in a sample, and the law, which starts from none."""
    counts = np.arange(len(law))
    shares = np.bincount(stays, minlength=len(law))[counts] / len(stays)
    draw_bars(ax, counts, shares, color=BLUE, alpha=0.6, label="sampled visits")
    ax.plot(counts, law, "o", color=INK, markersize=3.5, label="the law")
    ax.set(xlabel="steps spent after the first, T", ylabel="probability")


def draw_arrow(ax: Axes, tail: Place, head: Place, bend: float, colour: str, width: float, gap: float = 0) -> None:
    """Draw an arrow that bends to its right, and stops `gap` points short at each end."""
    arrow = FancyArrowPatch(tail, head, arrowstyle="-|>", mutation_scale=11, shrinkA=gap, shrinkB=gap)
    arrow.set(connectionstyle=f"arc3,rad={bend}", color=colour, linewidth=width)
    ax.add_patch(arrow)


def _move(ax: Axes, start: complex, end: complex, bend: float, probability: float, colour: str) -> None:
    draw_arrow(ax, _xy(start), _xy(end), bend, colour, width=0.8 + 2 * probability)
    bulge = -0.5j * bend * (end - start)
    label = (start + end) / 2 + bulge + 0.13 * np.sign(bulge)
    ax.text(*_xy(label), f"{probability:.2g}", ha="center", va="center", size=11, color=colour, weight="bold")
    ax.update_datalim([_xy(label)])


def _xy(point: complex) -> Place:
    return point.real, point.imag
