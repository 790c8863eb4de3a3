"""Drawings of Gaussians over one weight or two. PRML 2.3."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.style import BLUE, INK, ORANGE, RED

ANGLES = np.linspace(0, 2 * np.pi, 61)


def ellipse(covariance: np.ndarray) -> np.ndarray:
    """Return, as two rows, the points of the plane that lie one standard deviation from zero."""
    return np.linalg.cholesky(covariance) @ [np.cos(ANGLES), np.sin(ANGLES)]


def draw_ellipse(ax: Axes, mean: np.ndarray, covariance: np.ndarray, **style: Any) -> None:
    """Outline a Gaussian at one standard deviation. The style is that of `Axes.plot`."""
    ax.plot(*(mean[:, None] + ellipse(covariance)), **style)


def draw_bell(ax: Axes, w: np.ndarray, bell: np.ndarray, centre: float, height: float, width: float) -> None:
    """Draw a bell curve, and a rectangle of its height that has the same area."""
    ax.fill(np.r_[w[0], w, w[-1]], np.r_[0, bell, 0], color=BLUE, alpha=0.2, linewidth=0)
    ax.plot(w, bell, color=BLUE, label="exp f(w)")
    sides = centre + width / 2 * np.array([-1, -1, 1, 1])
    ax.plot(sides, [0, height, height, 0], "--", color=RED, label="height × width: the same area")


def draw_compromise(ax: Axes, eigenvalues: np.ndarray, best_fit: np.ndarray, alpha: float) -> None:
    """Draw a round prior, a likelihood and their posterior, on the likelihood's eigenvectors. PRML (3.87), (3.91)."""
    shares = eigenvalues / (alpha + eigenvalues)
    gaussians = [
        ("prior", np.zeros(2), np.full(2, alpha), INK, ":"),
        ("likelihood", best_fit, eigenvalues, ORANGE, "--"),
        ("posterior", shares * best_fit, alpha + eigenvalues, BLUE, "-"),
    ]
    for label, mean, precisions, colour, style in gaussians:
        draw_ellipse(ax, mean, np.diag(1 / precisions), color=colour, linestyle=style, label=label)
        ax.plot(*mean, "+", color=colour)
    ax.set(title="The data win one direction of two", aspect="equal")
    ax.set(xlabel="the weights along u₁", ylabel="the weights along u₂")
