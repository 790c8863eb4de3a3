"""Drawings of a two-state model of text."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from prml_core.plots.axes import draw_bars
from prml_core.plots.style import COLOURS

LINE = 26  # letters


def alphabet_axes(ax: Axes, alphabet: Sequence[str], tallest: float) -> None:
    """Set up one place a letter, with the first state's bars pointing up and the second's down."""
    reach = max(0.45, 1.05 * tallest)
    ax.set_xticks(range(len(alphabet)), [letter.replace(" ", "_") for letter in alphabet])
    ax.yaxis.set(major_locator=MaxNLocator(5, steps=[1, 2, 5, 10]), major_formatter=lambda y, _: f"{abs(y):.1f}")
    ax.set(xlabel="letter, with _ for the space", ylabel="probability", xlim=(-1, len(alphabet)), ylim=(-reach, reach))


def draw_emissions(ax: Axes, probabilities: np.ndarray) -> None:
    """Draw each state's probability for each letter, shape (2, letters)."""
    for k, heights in enumerate(probabilities * [[1], [-1]]):
        draw_bars(ax, np.arange(len(heights)), heights, color=COLOURS[k], label=f"state {k + 1}")


def set_text(ax: Axes, text: str) -> None:
    """Set the text in a grid, for `highlight`."""
    for place, letter in enumerate(text):
        ax.text(place % LINE, place // LINE, letter, ha="center", va="center", size=12)
    ax.set(xlim=(-0.6, LINE - 0.4), ylim=((len(text) - 1) // LINE + 0.6, -0.6))
    ax.set_axis_off()


def highlight(ax: Axes, states: np.ndarray) -> None:
    """Mark each letter in the colour of its state: above it for the first state, and below for the second."""
    for k, offset in enumerate((-0.24, 0.24)):
        rows, columns = np.divmod(np.flatnonzero(states == k), LINE)
        ax.plot(columns, rows + offset, "_", color=COLOURS[k], markersize=10, markeredgewidth=3)
