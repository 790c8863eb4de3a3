"""A drawing of the determinant as an area. PRML (C.11), (C.15)."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.style import BLUE, INK

UNIT_SQUARE = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])


def draw_image_of_square(ax: Axes, matrix: np.ndarray, title: str) -> None:
    """Draw the unit square, and the parallelogram that a 2×2 matrix turns it into."""
    ax.plot(*UNIT_SQUARE, "--", color=INK, alpha=0.6, linewidth=1.2, label="the unit square")
    ax.fill(*matrix @ UNIT_SQUARE, color=BLUE, alpha=0.35, label=f"its image, of area {abs(np.linalg.det(matrix)):.3g}")
    ax.set(title=title, xlabel="first coordinate", ylabel="second coordinate", aspect="equal")
    ax.set(xlim=(-0.2, 3.2), ylim=(-0.2, 2.2))
