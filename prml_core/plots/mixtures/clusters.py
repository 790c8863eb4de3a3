"""Points in the plane, and the clusters or components that share them."""

from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from prml_core.plots.axes import segments
from prml_core.plots.gaussians.ellipses import draw_ellipse
from prml_core.plots.hmm import states
from prml_core.plots.style import COLOURS, INK, PAPER

REACH = 100  # A border with no end is drawn this many times as far as the centres lie apart.


def draw_points(ax: Axes, X: np.ndarray, gamma: np.ndarray | None = None) -> None:
    """Draw the first two columns: in grey, or in the components' colours mixed by γ, as in PRML's figure 9.5."""
    if gamma is None:
        ax.plot(X[:, 0], X[:, 1], "o", color=INK, alpha=0.35, markersize=3.9, markeredgewidth=0)
    else:
        states.draw_points(ax, X, gamma)


def name_components(ax: Axes, K: int, word: str = "component") -> None:
    """Put each component's colour and shape in the key."""
    states.name_states(ax, K, word)


def draw_centres(ax: Axes, mu: np.ndarray) -> None:
    """Mark each centre with a cross that stands out from points of its own colour."""
    for centre, colour in zip(mu, COLOURS, strict=False):
        ax.plot(*centre[:2], "X", color=PAPER, markersize=14, markeredgewidth=4.5, zorder=4)
        ax.plot(*centre[:2], "X", color=colour, markersize=14, markeredgecolor=INK, markeredgewidth=1.4, zorder=4)


def draw_components(ax: Axes, means: np.ndarray, covariances: np.ndarray, **style: Any) -> None:
    """Outline the first two variables of each Gaussian at one standard deviation. The style is that of `Axes.plot`."""
    for mean, covariance, colour in zip(means[:, :2], covariances[:, :2, :2], COLOURS, strict=False):
        if not style:  # A rim of paper parts the line from points of its own colour.
            draw_ellipse(ax, mean, covariance, color=PAPER, linewidth=4.4)
        line: dict[str, Any] = {"color": colour, "linewidth": 2.2} | style
        draw_ellipse(ax, mean, covariance, **line)


def draw_borders(ax: Axes, mu: np.ndarray) -> None:
    """Draw where the nearest centre changes: the part of each bisector to which no third centre is nearer."""
    ends = []
    for j, k in combinations(range(len(mu)), 2):
        middle, along = (mu[j] + mu[k]) / 2, (mu[j] - mu[k])[::-1] * (1, -1)
        others = np.delete(mu, [j, k], axis=0)
        # At middle + t × along, the squared distance to another centre exceeds that to μ_j by lead − t × rate.
        lead, rate = ((others - middle) ** 2).sum(axis=1) - along @ along / 4, 2 * (others - middle) @ along
        first = np.max(lead[rate < 0] / rate[rate < 0], initial=-REACH)
        last = np.min(lead[rate > 0] / rate[rate > 0], initial=REACH)
        if first < last and (lead[rate == 0] >= 0).all():
            ends.append(np.r_[middle + first * along, middle + last * along])
    ax.add_artist(Line2D(*segments(*np.reshape(ends, (-1, 4)).T), color=INK, alpha=0.7, linewidth=1.1))
