"""Beliefs about a point in the plane."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from prml_core.lds.roots import root
from prml_core.plots.axes import label_as_text
from prml_core.plots.gaussians.ellipses import ANGLES
from prml_core.plots.lds.series import draw_readings
from prml_core.plots.style import BLUE, INK


def draw_track(
    ax: Axes, X: np.ndarray, truth: np.ndarray | None = None, xlabel: str = "east", ylabel: str = "north"
) -> None:
    """Draw observed positions on labelled axes, over the true path if it is known."""
    if truth is not None:
        ax.plot(*truth[:, :2].T, ":", color=INK, alpha=0.85, linewidth=1.4, label="true path")
    draw_readings(ax, X[:, 0], X[:, 1])
    ax.margins(0.1)
    label_as_text(ax, xlabel, ylabel)


def draw_ellipses(ax: Axes, means: np.ndarray, covariances: np.ndarray, stride: int = 1, **style: Any) -> None:
    """Outline the first two variables of Gaussians, which may be singular, at one standard deviation, as one line."""
    circle = np.c_[np.cos(ANGLES), np.sin(ANGLES)][::stride]
    outlines = [
        np.vstack([mean[:2] + circle @ root(V[:2, :2].copy()), [np.nan, np.nan]])
        for mean, V in zip(means, covariances, strict=True)
    ]
    ax.plot(*np.vstack([np.empty((0, 2)), *outlines]).T, **style)


def draw_path(
    ax: Axes, means: np.ndarray, covariances: np.ndarray, label: str, color: str = BLUE, linestyle: str = "-"
) -> None:
    """Join the means of a filter or a smoother, with an ellipse at each of at most 40 steps, as in figure 13.22."""
    every = len(means) // 41 + 1
    ax.plot(*means[:, :2].T, color=color, linestyle=linestyle, label=label)
    draw_ellipses(ax, means[::every], covariances[::every], stride=3, color=color, linewidth=0.9, alpha=0.7)
