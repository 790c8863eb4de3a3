"""The animation `k-means-rounds`: each half of a round lowers J. PRML figures 9.1 and 9.2."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.mixtures import k_means_steps
from prml_core.plots import GREEN, INK, RED, MovingPanel
from prml_core.plots.axes import iteration_axis
from prml_core.plots.mixtures.clusters import draw_borders, draw_centres, draw_points, name_components
from prml_core.widgets.mixtures.examples import faithful, faithful_axes, poor_start
from prml_core.widgets.player import Control, Player, Run

STARTS = {
    "two centres": poor_start().components.means,
    "three": np.array([[-1.5, 1], [1.5, -1], [1.5, 2]]),
    "three, elsewhere": np.array([[-2, 0], [1.5, -1], [-1, -2]]),
}


def k_means_rounds() -> Player:
    """Return a player of K-means on Old Faithful, half a round at a time."""
    start = Dropdown(options=list(STARTS), description="Start")
    return Player("k-means-rounds", _run, start=Control(start, list(STARTS)))


def _run(start: str) -> Run:
    X, K = faithful(), len(STARTS[start])
    states = list(k_means_steps(STARTS[start], X))
    rounds, J = np.arange(1, len(states) + 1) / 2, np.array([state.distortion for state in states])

    def plane(ax: Axes) -> None:
        faithful_axes(ax, "Assign, then move")
        name_components(ax, K, "cluster")

    def clusters(ax: Axes, step: int) -> None:
        state = states[max(step - 1, 0)]
        draw_points(ax, X, np.eye(K)[state.labels] if step else None)
        draw_centres(ax, state.centres)
        if step and state.moved == "labels":
            draw_borders(ax, state.centres)

    def descent(ax: Axes) -> None:
        ax.plot(rounds, J, color=INK, alpha=0.25, linewidth=1)
        ax.set(title="The distortion", ylabel="J", ylim=(0, 1.06 * J[0]))
        iteration_axis(ax, len(states) // 2 + 1, "round")

    def marks(ax: Axes, step: int) -> None:
        ax.plot(rounds[:step:2], J[:step:2], "o", color=GREEN, label="points assigned")
        ax.plot(rounds[1:step:2], J[1:step:2], "X", color=RED, markersize=6.5, label="centres moved")

    panels = [
        MovingPanel("Points take the colour of the nearest cross, which moves to their mean.", plane, move=clusters),
        MovingPanel(f"J falls from {J[0]:.0f}, and comes to rest at {J[-1]:.0f}.", descent, move=marks),
    ]
    captions = ["The start: no point has a cluster yet"]
    for i, state in enumerate(states):
        changed = np.count_nonzero(state.labels != states[i - 1].labels)
        labels = f"{changed} of {len(X)} labels change" if i else "each point takes the nearest centre"
        news = "the centres move" if state.moved == "centres" else labels
        captions.append(f"Round {i // 2 + 1}: {news}, and J = {state.distortion:.1f}")
    return Run(panels, captions)
