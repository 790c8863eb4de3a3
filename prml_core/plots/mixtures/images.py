"""Small square images, such as digits and the means of their components."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from prml_core.plots.hmm.states import shade
from prml_core.plots.style import INK

GAP = 0.15  # between images, which are unit squares
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def image_axes(ax: Axes, n_images: int) -> None:
    """Set up bare axes for a row of images, with room for a label under each."""
    ax.set(xlim=(-GAP / 2, n_images * (1 + GAP) - GAP / 2), ylim=(1.3, -0.03), aspect="equal")
    ax.set_axis_off()


def draw_images(ax: Axes, rows: np.ndarray, labels: Sequence[str] | None = None) -> None:
    """Draw each row of values from 0 to 1 as a square image, with more ink for more."""
    side, lefts = math.isqrt(rows.shape[1]), (1 + GAP) * np.arange(len(rows))
    image, y, x = np.indices((len(rows), side, side)).reshape(3, -1)
    pixels, shades = np.c_[lefts[image] + x / side, y / side][:, None] + CORNERS / side, shade(rows.ravel())
    _draw_squares(ax, np.c_[lefts, 0 * lefts][:, None] + CORNERS, 0.06)
    for level in np.unique(shades[shades > 0]):
        _draw_squares(ax, pixels[shades == level], 0.9 * level)
    for left, label in zip(lefts, labels or (), strict=False):
        ax.text(left + 0.5, 1.06, label, ha="center", va="top", parse_math=False)
    image_axes(ax, len(rows))


def _draw_squares(ax: Axes, corners: np.ndarray, alpha: float) -> None:
    ax.add_artist(PathPatch(Path.make_compound_path_from_polys(corners), facecolor=(INK, alpha), linewidth=0))
