"""Drawings of why the RVM is sparse, and of the plane on which the sequential algorithm decides. PRML 7.2.2."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.axes import draw_rings
from prml_core.plots.gaussians.ellipses import ellipse
from prml_core.plots.style import BLUE, GREEN, INK, RED


def draw_contour(ax: Axes, C: np.ndarray) -> None:
    """Draw the targets that lie one standard deviation from zero under the 2×2 covariance C. PRML (7.92)."""
    ax.fill(*ellipse(C), facecolor=(BLUE, 0.2), edgecolor=BLUE, linewidth=1.8, label="contour of C")


def draw_target_plane(ax: Axes, t: np.ndarray, phi: np.ndarray) -> None:
    """Draw two targets as one point, and the direction of one basis vector."""
    reach = 1.6 * np.linalg.norm(t)
    ax.axline((0, 0), tuple(phi), color=GREEN, linestyle="--", linewidth=1.3, label="direction of φ")
    ax.plot(*t, "X", color=RED, markersize=10, markeredgewidth=0, label="targets t", zorder=3)
    ax.set(xlabel="t₁", ylabel="t₂", xlim=(-1.4 * reach, 1.4 * reach), ylim=(-reach, reach), aspect="equal")


def draw_plane(ax: Axes, low: float, high: float) -> None:
    """Draw the plane of s and q², and shade the half in which a basis function belongs in the model."""
    ax.fill([low, high, low], [low, high, high], color=GREEN, alpha=0.13, linewidth=0, label="qᵢ² > sᵢ: keep")
    ax.plot([low, high], [low, high], color=GREEN, linewidth=1)
    ax.set(xlabel="sparsity sᵢ", ylabel="squared quality qᵢ²", xlim=(low, high), ylim=(low, high))


def draw_candidates(ax: Axes, x: np.ndarray, y: np.ndarray, active: np.ndarray, chosen: np.ndarray) -> None:
    """Draw a point for each basis function, held within the axes: a ring if it is active, and a cross if chosen."""
    x, y = np.clip(x, *ax.get_xlim()), np.clip(y, *ax.get_ylim())
    dots = np.delete(x, active), np.delete(y, active)
    unclipped: dict[str, Any] = {"clip_on": False, "in_layout": False}
    ax.plot(*dots, "o", color=INK, alpha=0.45, markersize=3.5, markeredgewidth=0, label="pruned", **unclipped)
    draw_rings(ax, x[active], y[active], "active", **unclipped)
    ax.plot(x[chosen], y[chosen], "+", color=BLUE, markersize=17, markeredgewidth=2, label="next move", **unclipped)
