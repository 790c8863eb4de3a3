"""Drawings of a Gaussian's density, over one variable or two. PRML 2.3."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from prml_core.gaussians import Normal, conditional, log_density, principal_axes
from prml_core.plots.gaussians.ellipses import ellipse
from prml_core.plots.style import BLUE, GREEN, ORANGE, RED

GRID = np.linspace(-4.5, 4.5, 61)
"""In standard deviations, so that a narrow bell is as smooth as a wide one."""


def draw_density(ax: Axes, p: Normal, area: float = 1, **style: Any) -> None:
    """Draw the bell of one variable, scaled to have this area. The style is that of `Axes.plot`."""
    x = p.mu + p.Sigma.item() ** 0.5 * GRID
    ax.plot(x, area * np.exp(log_density(p, x)), **style)


def draw_contours(ax: Axes, p: Normal, label: str = "", colour: str = BLUE, levels: Sequence[float] = (1, 2)) -> None:
    """Shade the ellipses within these Mahalanobis distances of the mean. PRML (2.44)."""
    for i, level in enumerate(levels):
        outline = p.mu[:, None] + level * ellipse(p.Sigma)
        ax.fill(*outline, facecolor=(colour, 0.16), edgecolor=colour, linewidth=1, label="" if i else label)


def draw_principal_axes(ax: Axes, p: Normal) -> None:
    """Draw each eigenvector from the mean to the ellipse Δ = 1, which is √λᵢ away. PRML (2.45), (2.50)."""
    eigenvalues, U = principal_axes(p)
    draw_arms(ax, p.mu, eigenvalues[:, None] ** 0.5 * U, ["√λ₁ u₁", "√λ₂ u₂"])


def draw_arms(ax: Axes, centre: np.ndarray, arms: np.ndarray, labels: Sequence[str]) -> None:
    """Draw two vectors, the rows of `arms`, from one point."""
    for arm, label, colour, marker in zip(arms, labels, (RED, GREEN), "os", strict=True):
        ax.plot(*np.c_[centre, centre + arm], color=colour, linewidth=2.4, marker=marker, markevery=[1], label=label)


def draw_slice(ax: Axes, p: Normal, x_b: float, label: str = "conditional mean ± 1 s.d.") -> None:
    """Cut a Gaussian in the plane at the height x_b, and mark the conditional on the cut. PRML (2.81), (2.82)."""
    given = conditional(p, 1, x_b)
    bar = given.mu + given.Sigma.item() ** 0.5 * np.array([-1, 0, 1])
    ax.axhline(x_b, color=ORANGE, linewidth=0.8)
    ax.plot(bar, [x_b] * 3, "o-", color=ORANGE, linewidth=4, markersize=9, markevery=[1], label=label)
