"""Drawings of a classifier of two classes in the plane. PRML 7.2.3."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.axes import draw_rings
from prml_core.plots.style import BLUE, INK, ORANGE

GRID_POINTS = 45
BANDS = (0, 0.1, 0.25, 0.5, 0.75, 0.9, 1)

Field = Callable[[np.ndarray], np.ndarray]


def draw_classes(ax: Axes, X: np.ndarray, t: np.ndarray) -> None:
    """Draw the training points, with a shape and a colour for each class."""
    for label, marker, colour in ((0, "o", BLUE), (1, "^", ORANGE)):
        ax.plot(*X[t == label].T, marker, color=colour, markersize=4, markeredgewidth=0, label=f"class {label}")
    ax.set(xlabel="input x₁", ylabel="input x₂", xlim=ax.get_xlim(), ylim=ax.get_ylim())


def draw_boundary(ax: Axes, decision_function: Field, vectors: np.ndarray, name: str = "relevance vector") -> None:
    """Draw the line on which the decision function is zero, and ring the points that the model keeps."""
    draw_rings(ax, vectors[:, 0], vectors[:, 1], name, width=1.3)
    ax.contour(*_on_grid(ax, decision_function), levels=[0], colors=INK, linewidths=1.6)
    ax.plot([], [], color=INK, linewidth=1.6, label="boundary")


def draw_probability(ax: Axes, probability: Field) -> None:
    """Shade the plane by the probability of class 1, with a labelled contour between each band and the next."""
    grid = _on_grid(ax, probability)
    shades = [(BLUE, 0.4), (BLUE, 0.25), (BLUE, 0.1), (ORANGE, 0.1), (ORANGE, 0.25), (ORANGE, 0.4)]
    ax.contourf(*grid, levels=BANDS, colors=shades)
    ax.clabel(ax.contour(*grid, levels=BANDS[1:-1], colors=INK, linewidths=0.5), fmt="%g", fontsize=10)


def _on_grid(ax: Axes, field: Field) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), GRID_POINTS), np.linspace(*ax.get_ylim(), GRID_POINTS))
    return x1, x2, field(np.c_[x1.ravel(), x2.ravel()]).reshape(x1.shape)
