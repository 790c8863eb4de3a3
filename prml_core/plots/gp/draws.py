"""Drawings of functions drawn from a Gaussian process. PRML 6.4.1, 6.4.2."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from prml_core.gp import prior_draws
from prml_core.plots.style import COLOURS, INK


def draw_prior(ax: Axes, x: np.ndarray, K: np.ndarray, n: int = 4, seed: int = 0) -> None:
    """Draw n functions from the process whose kernel matrix at x is K, over its band. PRML (6.60)."""
    std = K.diagonal() ** 0.5
    band = np.r_[x, x[::-1]], np.r_[std, -std[::-1]]
    ax.fill(*band, color=INK, alpha=0.12, linewidth=0, label="± 1 standard deviation")
    for i, (y, colour) in enumerate(zip(prior_draws(K, n, seed), cycle(COLOURS))):
        ax.plot(x, y, color=colour, linewidth=1.4, label="" if i else "draws, one colour each")
