"""Pieces that several drawings share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

from prml_core.plots.style import INK, RED

LONG_RUN = 30
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def true_minus(text: str) -> str:
    """Return the text with a minus sign for each hyphen."""
    return text.replace("-", "−")


def label_as_text(ax: Axes, xlabel: str, ylabel: str) -> None:
    """Label both axes with a reader's own words, in which a dollar sign is a dollar sign."""
    ax.set_xlabel(xlabel, parse_math=False)
    ax.set_ylabel(ylabel, parse_math=False)


def segments(x0: np.ndarray, y0: np.ndarray, x1: np.ndarray, y1: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return x and y for one line that draws many separate segments, which is far quicker than an artist for each."""
    lift = np.full(len(x0), np.nan)
    return np.c_[x0, x1, lift].ravel(), np.c_[y0, y1, lift].ravel()


def draw_bars(ax: Axes, x: np.ndarray, heights: np.ndarray, width: float = 0.8, **style: Any) -> None:
    """Draw bars as one shape, which is far quicker than an artist for each. The style is that of a `Collection`."""
    edges = np.add.outer(x, width / 2 * np.array([-1, -1, 1, 1]))
    bars = ax.fill_between(edges.ravel(), np.outer(heights, [0, 1, 1, 0]).ravel(), linewidth=0, **style)
    bars.sticky_edges.y.append(0)


def draw_cursor(ax: Axes, x: float, *heights: float) -> None:
    """Draw a faint upright line at x, with a dot at each height."""
    ax.axvline(x, color=INK, alpha=0.3, linewidth=0.8)
    if heights:
        ax.plot([x] * len(heights), heights, "o", color=INK, markersize=5)


def draw_rings(ax: Axes, x: np.ndarray, y: np.ndarray, label: str, width: float = 1.6, **style: Any) -> None:
    """Ring the points that a model keeps."""
    ax.plot(x, y, "o", color=RED, fillstyle="none", markersize=9, markeredgewidth=width, label=label, **style)


def powers_of_ten(axis: Axis) -> None:
    """Label a logarithmic axis in plain text, which is far quicker to set than Matplotlib's mathematics."""
    axis.set_major_formatter(lambda value, _: "10" + str(round(np.log10(value))).translate(SUPERSCRIPTS))
    axis.set_minor_locator(NullLocator())


def iteration_axis(ax: Axes, last: int, unit: str = "iteration") -> None:
    """Count iterations along x, on a logarithmic scale if there are many: the early ones do most of the work."""
    if last > LONG_RUN:
        ax.set_xscale("function", functions=(np.arcsinh, np.sinh))
        ticks = np.append(0, np.outer(10 ** np.arange(6), (1, 3)))
        ax.set_xticks(ticks[ticks <= last])
        ax.xaxis.set(major_formatter=StrMethodFormatter("{x:.0f}"), minor_locator=NullLocator())
        ax.set(xlabel=f"{unit} (logarithmic scale)", xlim=(-0.15, 1.2 * last))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        ax.set(xlabel=unit, xlim=np.multiply((-0.03, 1.03), max(last, 1)))
