"""The hidden Markov model as a directed graph, with its blocked paths, and as a factor graph. PRML 13.2.2, 13.2.3."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise, product
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.style import BLUE, INK, ORANGE, PAPER, PURPLE

Node = tuple[Literal["x", "z"], int]
"""An observation or a state, and its column, counted from 0."""

HEIGHT = 185
"""A good height for a panel that holds a graph, in points."""

ROWS = {"z": 1, "x": 0}


def path_between(start: Node, end: Node) -> list[Node]:
    """Return the only path between two nodes: up to the chain of states, along it, and down again."""
    step = 1 if start[1] <= end[1] else -1
    states: list[Node] = [("z", n) for n in range(start[1], end[1] + step, step)]
    return list(dict.fromkeys([start, *states, end]))


def draw_separation(
    ax: Axes, times: Sequence[str], one: Collection[Node], other: Collection[Node], given: Collection[Node]
) -> None:
    """Draw every path between two sets of nodes as far as a given node blocks it, or all the way if none does.

    No two arrows meet head to head in this graph, so any given node on a path blocks it.
    """
    _time_axes(ax, times)
    ax.set(ylim=(-0.4, 1.4))
    ax.set_yticks([0, 1], ["x", "z"], weight="bold")
    links: dict[str, set[frozenset[Node]]] = {BLUE: set(), ORANGE: set(), PURPLE: set()}
    blockers: set[Node] = set()
    for path in (path_between(*ends) for ends in product(one, other)):
        stops = [place for place, node in enumerate(path) if node in given]
        blockers.update(path[place] for place in stops)
        stretches = {BLUE: path[: stops[0] + 1], ORANGE: path[stops[-1] :]} if stops else {PURPLE: path}
        for colour, stretch in stretches.items():
            links[colour].update(map(frozenset, pairwise(stretch)))
    for colour, pairs in links.items():
        for place, pair in enumerate(sorted(map(sorted, pairs))):
            label = "open path" if colour == PURPLE and place == 0 else None
            ax.plot(*_places(pair), color=colour, alpha=0.45, linewidth=9, solid_capstyle="butt", label=label)

    for n in range(len(times)):
        _arrow(ax, (n, 0.8), (n, 0.24))
        if n > 0:
            _arrow(ax, (n - 0.75, 1), (n - 0.3, 1))
    everything = set(product(ROWS, range(len(times))))
    _nodes(ax, everything - {*one, *other, *given}, "o", PAPER)
    _nodes(ax, one, "o", BLUE, label="these")
    _nodes(ax, other, "s", ORANGE, label="those")
    _nodes(ax, given, "o", INK, label="given")
    ax.plot(*_places(blockers), "x", color=PAPER, markersize=8, markeredgewidth=2.2, zorder=4)


def mark_times(ax: Axes, first: int, last: int, label: str) -> None:
    """Shade the columns of a graph from first to last, both included."""
    ax.axvspan(first - 0.4, last + 0.4, color=ORANGE, alpha=0.25, linewidth=0, label=label)


def draw_factor_chain(ax: Axes, times: Sequence[str], factors: Sequence[str], emissions: bool = False) -> None:
    """Draw the states with a named factor before each, and perhaps each one's emission factor and observation."""
    _time_axes(ax, times)
    columns = np.arange(len(times))
    ax.set(xlim=(-0.85, len(times) - 0.6), ylim=(-0.3, 1.55))
    ax.set_yticks([1, 0][: 1 + emissions], ["z", "x"][: 1 + emissions], weight="bold")
    ax.plot([-0.5, columns[-1]], [1, 1], color=INK, linewidth=1)
    _nodes(ax, [("z", n) for n in columns], "o", PAPER, label="hidden")
    ax.plot(columns - 0.5, np.ones(len(times)), "s", color=BLUE, markersize=9, label="factor")
    for n, name in enumerate(factors):
        ax.text(n - 0.5, 1.22, name, ha="center")
    if emissions:
        ax.vlines(columns, 0, 1, color=INK, linewidth=1)
        ax.plot(columns, np.full(len(times), 0.5), "s", color=BLUE, markersize=9)
        _nodes(ax, [("x", n) for n in columns], "o", INK, label="observed")


def draw_message(ax: Axes, start: float, end: float, name: str, colour: str) -> None:
    """Draw a named arrow beneath a factor chain, from one column to another."""
    _arrow(ax, (start, 0.55), (end, 0.55), colour, width=2.5)
    ax.text((start + end) / 2, 0.1, name, ha="center", size=13)


def _time_axes(ax: Axes, times: Sequence[str]) -> None:
    ax.set(xlim=(-0.4, len(times) - 0.6), xlabel="time", frame_on=False)
    ax.set_xticks(range(len(times)), times)
    ax.tick_params(length=0)


def _places(nodes: Iterable[Any]) -> tuple[list[int], list[int]]:
    ordered = sorted(nodes)
    return [n for _, n in ordered], [ROWS[kind] for kind, _ in ordered]


def _nodes(ax: Axes, nodes: Iterable[Any], marker: str, colour: str, label: str | None = None) -> None:
    if (places := _places(nodes))[0]:
        ax.plot(*places, marker, color=colour, markeredgecolor=INK, markersize=15, zorder=3, label=label)


def _arrow(ax: Axes, tail: tuple[float, float], head: tuple[float, float], colour: str = INK, width: float = 1) -> None:
    marker = "v" if head[1] < tail[1] else ">" if head[0] > tail[0] else "<"
    x, y = zip(tail, head, strict=True)
    ax.plot(x, y, color=colour, linewidth=width, marker=marker, markevery=[1], markersize=3 + 2 * width)
