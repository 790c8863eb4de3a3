"""What the animations of arriving points share: the panels of a prediction and of its width. PRML (3.59), (6.67)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots import BLUE, INK, MovingPanel
from prml_core.plots.axes import label_as_text
from prml_core.plots.linear.curves import draw_curves, draw_noise_floor, draw_points, draw_rug
from prml_core.plots.linear.regression import draw_prediction

HEIGHT = 310


class Prediction(NamedTuple):
    """What a model says along a grid of inputs, when it has seen the first n points."""

    n: int
    mean: np.ndarray
    std: np.ndarray
    """Of a new target, so with the noise."""
    draws: np.ndarray
    """Of the function, as rows."""


def arrival_panels(
    grid: np.ndarray,
    predictions: Sequence[Prediction],
    X: np.ndarray,
    t: np.ndarray,
    noise: float,
    xlabel: str = "input x",
    ylabel: str = "target t",
) -> list[MovingPanel]:
    """Return the two panels, for predictions of which the first is the prior's."""
    prior = predictions[0]

    def data(ax: Axes) -> None:
        low, high = min(t.min(), (prior.mean - 2 * prior.std).min()), max(t.max(), (prior.mean + 2 * prior.std).max())
        ax.set(title="The prediction", xlim=grid[[0, -1]], ylim=(low - (high - low) / 20, high + (high - low) / 20))
        label_as_text(ax, xlabel, ylabel)

    def fit(ax: Axes, step: int) -> None:
        n, mean, std, draws = predictions[step]
        draw_curves(ax, grid, draws, "functions drawn", linewidth=0.8)
        draw_prediction(ax, grid, mean, std)
        draw_points(ax, X[:n], t[:n])

    def widths(ax: Axes) -> None:
        ax.plot(grid, prior.std, "--", color=INK, alpha=0.6, linewidth=1.2, label="before any points")
        draw_noise_floor(ax, noise)
        ax.set(title="How far its band reaches", xlim=grid[[0, -1]], ylim=(0, 1.08 * prior.std.max()))
        label_as_text(ax, xlabel, "standard deviation")

    def width(ax: Axes, step: int) -> None:
        ax.plot(grid, predictions[step].std, color=BLUE, label="with those seen")
        draw_rug(ax, X[: predictions[step].n, 0])

    return [
        MovingPanel("The points so far, the mean and its band, and a few functions drawn.", data, HEIGHT, move=fit),
        MovingPanel(
            "The predictive standard deviation against the input. It falls towards the noise near each point.",
            widths,
            HEIGHT,
            move=width,
        ),
    ]
