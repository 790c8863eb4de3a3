"""A drawing of the area under a Gaussian over one weight. PRML 2.3."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.style import BLUE, RED


def draw_bell(ax: Axes, w: np.ndarray, bell: np.ndarray, centre: float, height: float, width: float) -> None:
    """Draw a bell curve, and a rectangle of its height that has the same area."""
    ax.fill(np.r_[w[0], w, w[-1]], np.r_[0, bell, 0], color=BLUE, alpha=0.2, linewidth=0)
    ax.plot(w, bell, color=BLUE, label="exp f(w)")
    sides = centre + width / 2 * np.array([-1, -1, 1, 1])
    ax.plot(sides, [0, height, height, 0], "--", color=RED, label="height × width: the same area")
