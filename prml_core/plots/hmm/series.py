"""Drawings of a time series, and of what a hidden Markov model makes of it."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.hmm import Forecast
from prml_core.plots.axes import draw_bars
from prml_core.plots.hmm.states import MARKERS
from prml_core.plots.style import COLOURS, INK


def draw_regimes(ax: Axes, times: np.ndarray, x: np.ndarray, states: np.ndarray) -> None:
    """Draw a series with each point in the colour and the shape of its state."""
    ax.plot(times, x, color=INK, alpha=0.3, linewidth=0.8)
    for k in np.unique(states):
        ax.plot(
            times[states == k], x[states == k], MARKERS[k], color=COLOURS[k], markersize=3.5, label=f"state {k + 1}"
        )


def draw_changes(ax: Axes, times: np.ndarray, probabilities: np.ndarray) -> None:
    """Draw the probability that the state changes on arriving at each time."""
    draw_bars(ax, times, probabilities, color=COLOURS[1])
    ax.set(ylabel="probability", ylim=(0, 1))


def draw_forecasts(ax: Axes, grid: np.ndarray, forecasts: dict[str, Forecast]) -> None:
    """Draw the density of each one-dimensional forecast. PRML (13.44)."""
    for (label, forecast), style in zip(forecasts.items(), ("-", "--", ":", "-."), strict=False):
        ax.plot(grid, np.exp(forecast.log_density(grid)), style, label=label)
    ax.set(ylabel="density", ylim=(0, None))
