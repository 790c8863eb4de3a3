"""Drawings of the evidence along one hyperparameter, with the others held still."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.style import BLUE, GREEN, ORANGE, RED


def draw_prediction(ax: Axes, x: np.ndarray, mean: np.ndarray, std: np.ndarray) -> None:
    """Draw the predictive mean and standard deviation. PRML (7.90), (7.91)."""
    ax.plot(x, mean, color=BLUE, label="predictive mean")
    band = np.r_[x, x[::-1]], np.r_[mean + std, (mean - std)[::-1]]
    ax.fill(*band, color=BLUE, alpha=0.25, linewidth=0, label="± 1 standard deviation")


def draw_pair(ax: Axes, x: np.ndarray, curves: Mapping[str, np.ndarray]) -> None:
    """Draw two curves whose balance decides the evidence."""
    for (label, curve), style, colour in zip(curves.items(), ("-", "--"), (GREEN, ORANGE), strict=True):
        ax.plot(x, curve, style, color=colour, label=label)


def draw_tangent(ax: Axes, x: float, height: float, slope: float) -> None:
    """Draw a short line of this slope through a point of a curve."""
    reach = np.array([-0.12, 0.12]) * np.ptp(ax.get_xlim())
    ax.plot(x + reach, height + slope * reach, color=RED, linewidth=1.4, label="slope, from the formula")
