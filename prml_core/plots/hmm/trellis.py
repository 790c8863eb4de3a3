"""Drawings on the trellis, a chain's states unrolled in time, as in PRML figure 13.7.

Times and states count from 0 in the arguments, and from 1 on the axes.
"""

from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import MarkerStyle
from matplotlib.ticker import MaxNLocator

from prml_core.plots.axes import segments
from prml_core.plots.hmm.states import SHADES, shade
from prml_core.plots.style import COLOURS, INK

HEIGHT = 220
"""A good height for a panel that holds a trellis, in points."""


def count_time(ax: Axes, N: int) -> None:
    """Count N time steps along x."""
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.set(xlabel="time n", xlim=(0.4, N + 0.6))


def empty_trellis(ax: Axes, N: int, K: int) -> None:
    """Set up the axes, with a faint node for each time and state."""
    times, states = np.meshgrid(np.arange(N) + 1, np.arange(K) + 1)
    size = min(4, 90 / N)  # a third of a full disc at most, or it would pass for a probability
    ax.plot(times.ravel(), states.ravel(), "o", color=INK, alpha=0.3, markersize=size, markeredgewidth=0)
    count_time(ax, N)
    ax.set(ylabel="state", yticks=states[:, 0], ylim=(K + 0.5, 0.5))


def shade_times(ax: Axes, first: int, last: int, colour: str = INK, label: str | None = None) -> None:
    """Shade the time steps from first to last, both included."""
    ax.axvspan(first + 0.5, last + 1.5, color=colour, alpha=0.1 if colour == INK else 0.2, linewidth=0, label=label)


def draw_discs(
    ax: Axes, weights: np.ndarray, colour: str, first: int = 0, half: Literal["full", "left", "right"] = "full"
) -> None:
    """Draw discs whose areas are the weights, shape (times, K), from the time `first` onwards."""
    times, states = np.indices(weights.shape)
    widest = min(24, 270 / np.ptp(ax.get_xlim()), 130 / weights.shape[1])
    areas, marker = widest**2 * shade(weights, 16 * SHADES), MarkerStyle("o", fillstyle=half)
    ax.scatter(times + first + 1, states + 1, areas.ravel(), color=colour, marker=marker, edgecolors="none", zorder=3)


def draw_links(ax: Axes, weights: np.ndarray, colour: str = INK, first: int = 0, heaviest: float = 4.5) -> None:
    """Draw links as heavy as their weights, shape (moves, K, K), the earliest of which leave the time `first`."""
    shades = shade(weights, 2 * SHADES)
    for weight in np.unique(shades[shades > 0]):
        n, j, k = np.nonzero(shades == weight)
        links = segments(first + n + 1, j + 1, first + n + 2, k + 1)
        width = heaviest * (1 + 8 * weight) / 9
        ax.plot(*links, color=colour, alpha=0.3 + 0.5 * weight, linewidth=width, solid_capstyle="butt")


def draw_path(ax: Axes, states: np.ndarray, first: int = 0, **style: Any) -> None:
    """Draw one path, which begins at the time `first`. The style is that of `Axes.plot`."""
    style.setdefault("marker", "o")
    ax.plot(np.arange(len(states)) + first + 1, np.add(states, 1), **style)


def draw_series(ax: Axes, x: np.ndarray) -> None:
    """Draw one column of observations against time. A missing value leaves a gap."""
    ax.plot(np.arange(len(x)) + 1, x, "o-", color=INK, alpha=0.75, linewidth=0.7, markersize=min(4.5, 120 / len(x)))
    count_time(ax, len(x))
    ax.set_ylabel("observation")


def draw_means(ax: Axes, means: np.ndarray) -> None:
    """Draw each state's mean as a level line that carries its number."""
    for k, (mean, colour) in enumerate(zip(means, COLOURS, strict=False)):
        ax.axhline(mean, color=colour, linewidth=1.2, linestyle="--", zorder=1)
        ax.text(1.005, mean, str(k + 1), color=colour, va="center", transform=ax.get_yaxis_transform())
