"""Pieces that several drawings share."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

LONG_RUN = 30


def label_as_text(ax: Axes, xlabel: str, ylabel: str) -> None:
    """Label both axes with a reader's own words, in which a dollar sign is a dollar sign."""
    ax.set_xlabel(xlabel, parse_math=False)
    ax.set_ylabel(ylabel, parse_math=False)


def segments(x0: np.ndarray, y0: np.ndarray, x1: np.ndarray, y1: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return x and y for one line that draws many separate segments, which is far quicker than an artist for each."""
    lift = np.full(len(x0), np.nan)
    return np.c_[x0, x1, lift].ravel(), np.c_[y0, y1, lift].ravel()


def iteration_axis(ax: Axes, last: int) -> None:
    """Count iterations along x, on a logarithmic scale if there are many: the early ones do most of the work."""
    if last > LONG_RUN:
        ax.set_xscale("function", functions=(np.arcsinh, np.sinh))
        ticks = np.append(0, np.outer(10 ** np.arange(6), (1, 3)))
        ax.set_xticks(ticks[ticks <= last])
        ax.xaxis.set(major_formatter=StrMethodFormatter("{x:.0f}"), minor_locator=NullLocator())
        ax.set(xlabel="iteration (logarithmic scale)", xlim=(-0.15, 1.2 * last))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        ax.set(xlabel="iteration", xlim=np.multiply((-0.03, 1.03), max(last, 1)))
