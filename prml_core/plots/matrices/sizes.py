"""Drawings for the matrix identities: the sizes involved, and what they cost."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullLocator

from prml_core.plots.style import BLUE, ORANGE, RED

GAP = 4.0  # between two matrices, in entries


def draw_product(ax: Axes, names: tuple[str, str, str], rows: int, inner: int) -> None:
    """Draw a rows×inner matrix times an inner×rows one, and their product, with a small square for each entry."""
    side, left = max(rows, inner), 0.0
    blocks = zip(names, [(rows, inner), (inner, rows), (rows, rows)], [BLUE, ORANGE, RED], ["×", "=", ""], strict=True)
    for name, (height, width), colour, sign in blocks:
        for row, col in np.ndindex(height, width):
            ax.add_patch(Rectangle((left + col + 0.08, row - height / 2 + 0.08), 0.84, 0.84, color=colour, linewidth=0))
        ax.text(left + width / 2, -height / 2 - 1, f"{name}\n{height}×{width}", ha="center", va="top")
        ax.text(left + width + GAP / 2, 0, sign, ha="center", va="center", size=15)
        left += width + GAP
    ax.set(xlim=(-2, 2 * side + min(rows, inner) + 2 * GAP + 2), ylim=(-side / 2 - 6, side / 2 + 1), aspect="equal")
    ax.set_axis_off()


def draw_timings(ax: Axes, sizes: Sequence[int], seconds: Mapping[str, Sequence[float]], xlabel: str) -> None:
    """Draw the slow way and then the fast way, on logarithmic axes, and write their last ratio between them."""
    slow, fast = (1e3 * np.array(times) for times in seconds.values())
    for label, times, style, colour in zip(seconds, (slow, fast), ("s--", "o-"), (RED, BLUE), strict=True):
        ax.loglog(sizes, times, style, color=colour, label=label)
    ax.text(sizes[-1], np.sqrt(slow[-1] * fast[-1]), f"{slow[-1] / fast[-1]:,.0f} times", ha="right", va="center")
    ax.set(xlabel=xlabel, ylabel="milliseconds")
    ax.set_xticks(sizes, [str(size) for size in sizes])
    ax.yaxis.set(major_formatter="{x:g}", minor_locator=NullLocator())
    ax.xaxis.set_minor_locator(NullLocator())
