"""One observed column against time, and what is believed about it."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.axes import label_as_text
from prml_core.plots.style import BLUE, INK


def draw_readings(ax: Axes, x: np.ndarray, y: np.ndarray, label: str = "observations", alpha: float = 0.5) -> None:
    """Draw observations as dots: against time, or in the plane. Missing ones are left out."""
    ax.plot(x, y, "o", color=INK, alpha=alpha, markersize=3.5, markeredgewidth=0, label=label)


def draw_series(ax: Axes, times: np.ndarray, x: np.ndarray, xlabel: str = "step n", ylabel: str = "value x") -> None:
    """Draw the observations against time, on labelled axes."""
    draw_readings(ax, times, x)
    ax.margins(0.02, 0.08)
    label_as_text(ax, xlabel, ylabel)


def draw_band(
    ax: Axes,
    times: np.ndarray,
    mean: np.ndarray,
    deviation: np.ndarray,
    label: str,
    color: str = BLUE,
    linestyle: str = "-",
) -> None:
    """Draw a mean against time, with a band of one standard deviation on each side."""
    ax.plot(times, mean, color=color, linestyle=linestyle, label=label)
    outline = np.r_[times, times[::-1]], np.r_[mean + deviation, (mean - deviation)[::-1]]
    ax.fill(*outline, color=color, alpha=0.22, linewidth=0)
