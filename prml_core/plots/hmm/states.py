"""How a hidden state is drawn: its colour and shape, its Gaussian and its probability."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Polygon

from prml_core.hmm import Gaussian
from prml_core.plots.gaussians.ellipses import draw_ellipse
from prml_core.plots.style import COLOURS

# A state has a shape as well as a colour, so that it can be told without one.
MARKERS = ("o", "s", "^", "D", "v", "P")
MAX_STATES = len(MARKERS)

SHADES = 8
"""A probability is drawn in this many shades. The eye tells no more apart, and frames that repeat compress well."""


def shade(probabilities: np.ndarray, levels: int = SHADES) -> np.ndarray:
    """Round probabilities to the nearest of a few levels."""
    return np.round(probabilities * levels) / levels


def draw_points(ax: Axes, points: np.ndarray, gamma: np.ndarray) -> None:
    """Draw points in the plane, each in its states' colours mixed by γ and in the shape of its likeliest state."""
    K = gamma.shape[1]
    weights = shade(gamma, max(K, 5))
    colours = np.clip(weights @ to_rgba_array(COLOURS[:K]) / weights.sum(axis=1, keepdims=True), 0, 1)
    likeliest = gamma.argmax(axis=1)
    for k in np.unique(likeliest):
        mine = likeliest == k
        ax.scatter(points[mine, 0], points[mine, 1], s=15, c=colours[mine], marker=MARKERS[k], edgecolors="none")


def name_states(ax: Axes, K: int, word: str = "state") -> None:
    """Put each state's colour and shape in the key."""
    for k in range(K):
        ax.plot([], [], MARKERS[k], color=COLOURS[k], label=f"{word} {k + 1}")


def draw_ellipses(ax: Axes, emission: Gaussian) -> None:
    """Outline each Gaussian, in its first two dimensions, at two standard deviations."""
    for mean, covariance, colour in zip(emission.means, emission.covariances, COLOURS, strict=False):
        draw_ellipse(ax, mean[:2], covariance[:2, :2], deviations=2, color=colour, linewidth=1.5)


def draw_levels(ax: Axes, emission: Gaussian) -> None:
    """Draw each one-dimensional Gaussian as a band of two standard deviations about its mean."""
    for mean, variance, colour in zip(emission.means.flat, emission.covariances.flat, COLOURS, strict=False):
        ax.axhspan(mean - 2 * np.sqrt(variance), mean + 2 * np.sqrt(variance), color=colour, alpha=0.15, linewidth=0)


def draw_gamma(ax: Axes, gamma: np.ndarray, span: tuple[float, float] = (0, 1)) -> None:
    """Draw γ at each time as a bar over this span of y, shared among the states with the first on top. PRML (13.13)."""
    N = len(gamma)
    x = np.repeat(np.arange(N + 1) + 0.5, 2)
    tops = shade(np.cumsum(gamma[:, ::-1], axis=1)[:, ::-1], 4 * SHADES)
    for top, colour in zip(tops.T, COLOURS, strict=False):
        y = np.interp(np.r_[0, np.repeat(top, 2), 0], (0, 1), span)
        ax.add_artist(Polygon(np.c_[x, y], facecolor=colour, linewidth=0))
