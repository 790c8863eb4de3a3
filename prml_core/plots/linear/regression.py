"""Drawings of a regression on one input: its data and its predictions. PRML 3.3."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.linear import Posterior, predictive_mean, predictive_variance
from prml_core.plots.axes import label_as_text
from prml_core.plots.style import BLUE, INK


def draw_targets(ax: Axes, X: np.ndarray, t: np.ndarray) -> None:
    """Draw the training points, as rings that are wider than a curve which runs through them."""
    ax.plot(X[:, 0], t, "o", color=INK, alpha=0.7, markersize=5, fillstyle="none", markeredgewidth=0.9, label="data")


def draw_data(ax: Axes, X: np.ndarray, t: np.ndarray, xlabel: str = "input x", ylabel: str = "target t") -> None:
    """Draw the training points on labelled axes, with room around them for a band."""
    draw_targets(ax, X, t)
    ax.margins(0.03, 0.12)
    label_as_text(ax, xlabel, ylabel)


def draw_prediction(ax: Axes, x: np.ndarray, mean: np.ndarray, std: np.ndarray) -> None:
    """Draw the predictive mean and standard deviation. PRML (7.90), (7.91)."""
    ax.plot(x, mean, color=BLUE, label="predictive mean")
    band = np.r_[x, x[::-1]], np.r_[mean + std, (mean - std)[::-1]]
    ax.fill(*band, color=BLUE, alpha=0.25, linewidth=0, label="± 1 standard deviation")


def draw_predictive(ax: Axes, x: np.ndarray, p: Posterior, phi: np.ndarray) -> None:
    """Draw what a posterior predicts at the inputs x, whose basis functions are the rows of phi."""
    draw_prediction(ax, x, predictive_mean(p, phi), np.sqrt(predictive_variance(p, phi)))
