"""Drawings of a kernel: one row as weights on the data, and all of it as an image. PRML 3.3.3."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from prml_core.plots.axes import segments
from prml_core.plots.style import BLUE, ORANGE

SIGNS = (1, BLUE, "o", "positive"), (-1, ORANGE, "s", "negative")


def draw_stems(ax: Axes, x: np.ndarray, weights: np.ndarray, noun: str = "weight") -> None:
    """Draw a stem for the weight of each input, in one colour for each sign."""
    for sign, colour, marker, name in SIGNS:
        at, heights = x[sign * weights > 0], weights[sign * weights > 0]
        ax.plot(*segments(at, 0 * heights, at, heights), color=colour, linewidth=1)
        ax.plot(at, heights, marker, color=colour, markersize=3.5, label=f"{name} {noun}")


def draw_weighted_targets(ax: Axes, x: np.ndarray, t: np.ndarray, weights: np.ndarray, area: float = 600) -> None:
    """Draw each target with an area in proportion to its weight: so many square points for a weight of 1."""
    for sign, colour, marker, _ in SIGNS:
        has = sign * weights > 0
        ax.scatter(x[has], t[has], area * abs(weights[has]), colour, marker=marker, alpha=0.7, edgecolors="none")


def draw_kernel(ax: Axes, x: np.ndarray, K: np.ndarray, title: str) -> None:
    """Draw k(x, x′) on an even grid x as an image, whose colour is the sign and whose strength is the size."""
    colours = np.where(K[..., None] > 0, to_rgb(BLUE), to_rgb(ORANGE))
    image = np.dstack([colours, abs(K) / (abs(K).max() or 1)])
    low, high = x[[0, -1]] + (x[1] - x[0]) * np.array([-0.5, 0.5])
    ax.imshow(image, origin="lower", extent=(low, high, low, high), interpolation="nearest")
    for sign, colour, _, name in SIGNS:
        if (sign * K > 0).any():
            ax.fill([], [], color=colour, label=name)
    ax.set(title=title, xlabel="input x′", ylabel="input x")
