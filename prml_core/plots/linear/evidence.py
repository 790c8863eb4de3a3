"""Drawings of the evidence along one hyperparameter, and of the compromise that it strikes. PRML 3.5."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.gaussians.ellipses import draw_ellipse
from prml_core.plots.style import BLUE, GREEN, INK, ORANGE, RED


def draw_pair(ax: Axes, x: np.ndarray, curves: Mapping[str, np.ndarray]) -> None:
    """Draw two curves whose balance decides the evidence."""
    for (label, curve), style, colour in zip(curves.items(), ("-", "--"), (GREEN, ORANGE), strict=True):
        ax.plot(x, curve, style, color=colour, label=label)


def draw_tangent(ax: Axes, x: float, height: float, slope: float) -> None:
    """Draw a short line of this slope through a point of a curve."""
    reach = np.array([-0.12, 0.12]) * np.ptp(ax.get_xlim())
    ax.plot(x + reach, height + slope * reach, color=RED, linewidth=1.4, label="slope, from the formula")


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
