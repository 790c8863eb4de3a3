"""Drawings of a two-state model of text."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.style import COLOURS

TALLEST = 0.45
LINE = 26  # letters


def visible(letters: Sequence[str]) -> list[str]:
    return [letter.replace(" ", "_") for letter in letters]


def alphabet_axes(ax: Axes, alphabet: Sequence[str]) -> None:
    """Set up one place a letter, with the first state's bars pointing up and the second's down."""
    ticks = np.linspace(-0.4, 0.4, 5)
    ax.set_xticks(range(len(alphabet)), visible(alphabet))
    ax.set_yticks(ticks, [f"{abs(tick):.1f}" for tick in ticks])
    ax.set(xlabel="letter, with _ for the space", ylabel="probability")
    ax.set(xlim=(-1, len(alphabet)), ylim=(-TALLEST, TALLEST))


def draw_emissions(ax: Axes, probabilities: np.ndarray) -> None:
    """Draw each state's probability for each letter, shape (2, letters)."""
    edges = np.repeat(np.arange(probabilities.shape[1]), 4) + np.tile([-0.4, -0.4, 0.4, 0.4], probabilities.shape[1])
    for k, heights in enumerate(probabilities * [[1], [-1]]):
        ax.fill(edges, np.outer(heights, [0, 1, 1, 0]).ravel(), color=COLOURS[k], linewidth=0, label=f"state {k + 1}")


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
