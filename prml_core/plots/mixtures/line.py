"""A mixture over one variable."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.mixtures import Mixture
from prml_core.plots.style import COLOURS, INK


def draw_mixture_density(ax: Axes, model: Mixture, grid: np.ndarray, ceiling: float = np.inf) -> None:
    """Draw each π_k p(x | φ_k), and their sum p(x). A spike is cut off at the ceiling. PRML (9.7)."""
    terms = np.exp(model.log_joint(grid))
    for k, (term, colour) in enumerate(zip(terms.T, COLOURS, strict=False)):
        ax.plot(grid, term.clip(max=ceiling), color=colour, linewidth=2.2, label=f"component {k + 1}")
    ax.plot(grid, terms.sum(axis=1).clip(max=ceiling), color=INK, linewidth=1, label="p(x)")


def grid_for(means: np.ndarray, variances: np.ndarray, low: float, high: float) -> np.ndarray:
    """Return points from low to high that trace every one of some Gaussians, however narrow."""
    close = means.reshape(-1, 1) + np.sqrt(variances).reshape(-1, 1) * np.linspace(-7, 7, 43)
    return np.union1d(np.linspace(low, high, 61), close.clip(low, high))
