"""The colours and the Matplotlib settings of every picture."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cycler import cycler
from matplotlib import style

INK, PAPER = "#000000", "#ffffff"
"""Stand-ins for the colours of the page's text and background."""

# Okabe and Ito's palette for colour-blind readers, with the blue lightened to show on a dark page.
BLUE, ORANGE, GREEN, PURPLE, RED, SKY = "#1f7fc1", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY)

STYLE: dict[Any, Any] = {
    "axes.edgecolor": (INK, 0.45),
    "axes.facecolor": "none",
    "axes.labelsize": 12,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlepad": 8,
    "axes.titlesize": 12.5,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "figure.constrained_layout.w_pad": 0.1,
    "figure.facecolor": "none",
    "font.size": 11,
    "grid.alpha": 0.12,
    "grid.color": INK,
    "legend.borderaxespad": 0.1,
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "mathtext.fontset": "dejavusans",
    "xtick.color": (INK, 0.45),
    "xtick.labelcolor": (INK, 0.8),
    "ytick.color": (INK, 0.45),
    "ytick.labelcolor": (INK, 0.8),
}


@contextmanager
def drawing() -> Iterator[None]:
    """Apply the style in place of the user's own, and put off garbage collection."""
    # New artists would set off sweep after sweep of the heap.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with style.context(STYLE, after_reset=True):
            yield
    finally:
        if collecting:
            gc.enable()
