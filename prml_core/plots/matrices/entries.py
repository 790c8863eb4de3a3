"""A drawing of the layout convention: a derivative by a matrix has that matrix's shape. PRML (C.23), (C.24)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from prml_core.plots.axes import true_minus
from prml_core.plots.style import BLUE, RED


def draw_entries(ax: Axes, matrix: np.ndarray, marked: tuple[int, int], title: str) -> None:
    """Write out a small matrix of whole numbers, with one entry picked out."""
    for (row, col), value in np.ndenumerate(matrix):
        colour, alpha = (RED, 0.55) if (row, col) == marked else (BLUE, 0.15)
        ax.add_patch(Rectangle((col - 0.46, row - 0.46), 0.92, 0.92, color=colour, alpha=alpha, linewidth=0))
        ax.text(col, row, true_minus(f"{value:z.0f}"), ha="center", va="center", size=15)
    rows, cols = matrix.shape
    ax.set(xlim=(cols / 2 - 3.5, cols / 2 + 2.5), ylim=(rows / 2 + 1.1, rows / 2 - 2.1), aspect="equal")
    ax.set_title(title, loc="center")
    ax.set_axis_off()
