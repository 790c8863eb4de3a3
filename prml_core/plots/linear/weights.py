"""Drawings in the plane of two weights. PRML 3.1, 3.3.1."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from prml_core.linear import least_squares
from prml_core.plots.gaussians.ellipses import ANGLES, draw_ellipse
from prml_core.plots.style import BLUE, GREEN, INK


def draw_least_squares(ax: Axes, Phi: np.ndarray, t: np.ndarray) -> None:
    """Mark the weights of least error. PRML (3.15)."""
    ax.plot(*least_squares(Phi, t), "+", color=INK, markersize=10, markeredgewidth=1.6, zorder=3, label="least squares")


def draw_error_contour(ax: Axes, Phi: np.ndarray, t: np.ndarray, w: np.ndarray, **style: Any) -> None:
    """Outline the weights whose error E_D is that of w. The style is that of `Axes.plot`. PRML (3.12)."""
    best = least_squares(Phi, t)
    draw_ellipse(ax, best, np.linalg.inv(Phi.T @ Phi), float(np.linalg.norm(Phi @ (w - best))), **style)


def draw_penalty(ax: Axes, q: float, w: np.ndarray, label: str = "no greater penalty", colour: str = GREEN) -> None:
    """Shade the weights whose Σ|wⱼ|^q is at most that of w. PRML (3.29), (3.30)."""
    circle = np.array([np.cos(ANGLES), np.sin(ANGLES)])
    outline = np.linalg.norm(w, q) * np.sign(circle) * abs(circle) ** (2 / q)
    ax.fill(*outline, facecolor=(colour, 0.2), edgecolor=colour, linewidth=1.2, label=label)


def draw_strip(ax: Axes, x: float, t: float, noise: float, label: str, colour: str = BLUE) -> None:
    """Shade the weights of the lines w₀ + w₁x that pass within `noise` of the point (x, t). PRML (3.8)."""
    w_1 = np.repeat(ax.get_ylim(), 2)
    ax.fill(t - x * w_1 + noise * np.array([-1, 1, 1, -1]), w_1, color=colour, alpha=0.25, linewidth=0, label=label)
