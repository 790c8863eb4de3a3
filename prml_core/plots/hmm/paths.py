"""Drawings of the paths through a short chain, and of what summing them out leaves. PRML (13.13)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from prml_core.plots.style import COLOURS, INK, PAPER

WIDEST = 45  # points, for a path of probability one


def draw_paths(ax: Axes, paths: np.ndarray, probabilities: np.ndarray, n: int, alpha: float) -> None:
    """Draw each path in the colour of its state at time n, and as thick as it is probable."""
    before, after, two_before = (np.roll(paths, shift, axis=1) for shift in (1, -1, 2))
    lanes = 0.05 * (before - after) + 0.02 * (two_before - paths)  # keep the paths apart
    lines = np.dstack([np.indices(paths.shape)[1] + 1, paths + 1 + lanes])
    colours, widths = [COLOURS[k] for k in paths[:, n]], 0.4 + WIDEST * probabilities
    ax.add_collection(LineCollection(list(lines), colors=colours, linewidths=widths, alpha=alpha))


def pile_axes(ax: Axes, gamma: np.ndarray) -> None:
    """Set up one pile a state, with a mark at the height that it will reach."""
    states = np.arange(len(gamma)) + 1
    ax.barh(states, gamma, height=0.6, fill=False, edgecolor=INK, linestyle="--", label="γ, from forward-backward")
    ax.set(xlabel="probability", yticks=states, xlim=(0, 1), ylim=(len(gamma) + 0.4, 0.6))


def draw_piles(ax: Axes, probabilities: np.ndarray) -> None:
    """Pile up the probabilities, shape (settings, K), with one slice a path."""
    for k, (slices, colour) in enumerate(zip(probabilities.T, COLOURS, strict=False)):
        edges = np.cumsum(slices)
        ax.fill([0, edges[-1], edges[-1], 0], k + 1 + np.array([-0.3, -0.3, 0.3, 0.3]), color=colour, linewidth=0)
        cuts = edges[:-1][slices[:-1] > 0.004]
        ax.plot(np.repeat(cuts, 3), np.tile([k + 0.7, k + 1.3, np.nan], len(cuts)), color=PAPER, linewidth=0.8)
