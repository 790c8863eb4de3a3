"""The animation `three-moves`: one M step, by weights, means and covariances in turn. PRML (9.40), exercise 9.6."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.mixtures import updates
from prml_core.plots import INK, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.mixtures.clusters import draw_components, draw_points, name_components
from prml_core.widgets.mixtures.examples import faithful, faithful_axes
from prml_core.widgets.player import Control, Player, Run, signed

MOVES = ("weights", "means", "covariances")
COVARIANCES = ("one each", "shared")
STEPS_A_MOVE = 4
OLD = np.array([0.7, 0.3]), np.array([[-1.6, -0.4], [1.2, 0.0]]), np.array([0.4 * np.eye(2)] * 2)


def three_moves() -> Player:
    """Return a player that slides a mixture to the maximum of Q, while the responsibilities stay fixed."""
    covariances = Dropdown(options=COVARIANCES, description="Covariances")
    return Player("three-moves", _run, covariances=Control(covariances, COVARIANCES))


def _run(covariances: str) -> Run:
    X = faithful()
    gamma = updates.responsibilities(OLD[0], updates.gaussian_densities(X, *OLD[1:]))
    pi, mu = updates.reestimate_pi(gamma), updates.reestimate_mu(X, gamma)
    Sigma = updates.reestimate_Sigma(X, gamma, mu)
    if covariances == "shared":
        Sigma[:] = np.average(Sigma, axis=0, weights=pi)

    times = np.linspace(0, len(MOVES), len(MOVES) * STEPS_A_MOVE + 1)
    progress = np.clip(times[:, None] - np.arange(len(MOVES)), 0, 1)
    states = [
        [old + part * (new - old) for old, new, part in zip(OLD, (pi, mu, Sigma), parts, strict=True)]
        for parts in progress
    ]
    Q = [updates.q_function(gamma, weights, updates.gaussian_densities(X, *shapes)) for weights, *shapes in states]

    def plane(ax: Axes) -> None:
        draw_points(ax, X, gamma)
        faithful_axes(ax, "Fixed responsibilities")
        name_components(ax, 2)

    def climb(ax: Axes) -> None:
        ax.plot(times, Q, color=INK, alpha=0.6)
        ax.set_xticks(range(len(MOVES) + 1), ["nothing", *MOVES])
        ax.set(title="What each move gains", xlabel="what has just moved", ylabel="Q", xlim=(-0.2, 3.4))

    panels = [
        MovingPanel(
            "Points coloured by responsibility, and two ellipses that move to fit them.",
            plane,
            move=lambda ax, step: draw_components(ax, *states[step][1:]),
        ),
        MovingPanel("Q rises through each move.", climb, move=lambda ax, step: draw_cursor(ax, times[step], Q[step])),
    ]
    doing = ["The old mixture", *(f"Moving the {move}" for move in MOVES for _ in range(STEPS_A_MOVE))]
    captions = [
        f"{what}: π₁ = {weights[0]:.2f}, and Q = {signed(value)}"
        for what, (weights, *_), value in zip(doing, states, Q, strict=True)
    ]
    return Run(panels, captions)
