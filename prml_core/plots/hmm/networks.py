"""Graphical models that repeat in time, as in PRML figures 13.3 to 13.5 and 13.17 to 13.19."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.hmm.transitions import draw_arrow
from prml_core.plots.style import INK, PAPER, RED

TIMES = ("n − 1", "n", "n + 1")
NODE = 17  # its diameter, in points

Link = tuple[str, str, int]
"""The row of a parent, the row of its child, and how many steps later the child comes."""


def draw_network(
    ax: Axes, rows: Sequence[str], observed: Collection[str], usual: Collection[Link], added: Collection[Link]
) -> None:
    """Draw three time steps with a node in each row. The links that were added to the usual ones stand out."""
    times = range(len(TIMES))
    for link in [*usual, *added]:
        parent, child, lag = rows.index(link[0]), rows.index(link[1]), link[2]
        bend = -0.4 if max(abs(child - parent), lag) > 1 else 0  # round the node between them
        colour, width = (RED, 2) if link in added else (INK, 1)
        for n in times[: len(times) - lag]:
            draw_arrow(ax, (n, parent), (n + lag, child), bend, colour, width, gap=NODE / 2 + 1)
    for label, colour in ("hidden", PAPER), ("observed", INK):
        nodes = [(n, row) for n in times for row, name in enumerate(rows) if (name in observed) == (colour == INK)]
        if nodes:
            ax.plot(*np.transpose(nodes), "o", color=colour, markeredgecolor=INK, markersize=NODE, label=label)
    if added:
        ax.plot([], [], color=RED, linewidth=2, label="new link")
    ax.set(xlim=(-0.3, len(times) - 0.5), ylim=(len(rows) - 0.6, -0.4), xlabel="time", frame_on=False)
    ax.set_xticks(times, TIMES)
    ax.set_yticks(range(len(rows)), rows, weight="bold")
    ax.tick_params(length=0)
