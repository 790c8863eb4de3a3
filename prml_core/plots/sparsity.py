"""Drawings of why the RVM is sparse, and of the plane on which the sequential algorithm decides. PRML 7.2.2."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from prml_core.plots.style import BLUE, GREEN, INK, RED
from prml_core.rvm import Posterior
from prml_core.rvm.moves import best_ratio, gain

CIRCLE = np.array([np.cos(np.linspace(0, 2 * np.pi, 61)), np.sin(np.linspace(0, 2 * np.pi, 61))])


def draw_contour(ax: Axes, C: np.ndarray) -> None:
    """Draw the targets that lie one standard deviation from zero under the 2×2 covariance C. PRML (7.92)."""
    ax.fill(*np.linalg.cholesky(C) @ CIRCLE, facecolor=(BLUE, 0.2), edgecolor=BLUE, linewidth=1.8, label="contour of C")


def draw_target_plane(ax: Axes, t: np.ndarray, phi: np.ndarray) -> None:
    """Draw two targets as one point, and the direction of one basis vector."""
    reach = 1.6 * np.linalg.norm(t)
    ax.axline((0, 0), tuple(phi), color=GREEN, linestyle="--", linewidth=1.3, label="direction of φ")
    ax.plot(*t, "X", color=RED, markersize=10, markeredgewidth=0, label="targets t", zorder=3)
    ax.set(xlabel="t₁", ylabel="t₂", xlim=(-1.4 * reach, 1.4 * reach), ylim=(-reach, reach), aspect="equal")


def sparsity_and_quality(p: Posterior, Phi: np.ndarray, t: np.ndarray, pruned: np.ndarray) -> np.ndarray:
    """Return s and q as two rows: for the active columns Φ, and then for the pruned ones. PRML (7.104)-(7.107)."""
    S = p.beta * np.sum(pruned**2, axis=0) - p.beta**2 * np.sum((pruned.T @ Phi @ p.root) ** 2, axis=1)
    Q = p.beta * pruned.T @ (t - Phi @ p.m)
    return np.hstack([[1 / p.variances - p.alpha, p.m / p.variances], [S, Q]])


def contribution(alpha: np.ndarray | float, s: np.ndarray | float, q: np.ndarray | float) -> np.ndarray:
    """Return λ(α), which is the solver's gain from adding a basis function at that precision. PRML (7.97)."""
    with np.errstate(invalid="ignore"):
        return np.vectorize(gain)(s, q, 1.0, np.inf, alpha)


def best_alpha(s: np.ndarray | float, q: np.ndarray | float) -> np.ndarray:
    """Return the α at which λ is highest, or infinity. PRML (7.101)."""
    return np.vectorize(best_ratio)(s, q, 1.0)


def draw_plane(ax: Axes, low: float, high: float) -> None:
    """Draw the plane of s and q², and shade the half in which a basis function belongs in the model."""
    ax.fill([low, high, low], [low, high, high], color=GREEN, alpha=0.13, linewidth=0, label="qᵢ² > sᵢ: keep")
    ax.plot([low, high], [low, high], color=GREEN, linewidth=1)
    ax.set(xlabel="sparsity sᵢ", ylabel="squared quality qᵢ²", xlim=(low, high), ylim=(low, high))


def use_logarithms(ax: Axes) -> None:
    """Put the plane on logarithmic scales."""
    ax.set(xscale="log", yscale="log")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_minor_locator(NullLocator())


def draw_candidates(ax: Axes, x: np.ndarray, y: np.ndarray, active: np.ndarray, chosen: np.ndarray) -> None:
    """Draw a point for each basis function, held within the axes: a ring if it is active, and a cross if chosen."""
    points = np.array([np.clip(x, *ax.get_xlim()), np.clip(y, *ax.get_ylim())])
    dots = np.delete(points, active, axis=1)
    mark = partial(ax.plot, clip_on=False, in_layout=False)
    mark(*dots, "o", color=INK, alpha=0.45, markersize=3.5, markeredgewidth=0, label="pruned")
    mark(*points[:, active], "o", color=RED, fillstyle="none", markersize=9, markeredgewidth=1.6, label="active")
    mark(*points[:, chosen], "+", color=BLUE, markersize=17, markeredgewidth=2, label="next move")
