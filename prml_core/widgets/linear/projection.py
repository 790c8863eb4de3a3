"""The animation `projection`: the error is least where the residual meets the basis at a right angle. PRML 3.1.2."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.plots import BLUE, INK, RED, MovingPanel
from prml_core.plots.axes import segments, true_minus
from prml_core.plots.linear.curves import draw_points
from prml_core.widgets.player import Control, Player, Run

X = np.array([1.0, 2.0])
T_2, STEPS, HEIGHT = 1.5, 16, 300


def projection() -> Player:
    """Return a player that fits y = wx to two points, seen both as a graph and as one vector of two targets."""
    t_1 = FloatSlider(2.5, min=-1, max=2.8, step=0.05, description="First target t₁", continuous_update=False)
    return Player("projection", _run, t_1=Control(t_1, (-1, 0, 2.5)))


def _run(t_1: float) -> Run:
    Phi, t = X[:, None], np.array([t_1, T_2])
    weights = np.linspace(-0.3, linear.least_squares(Phi, t).item(), STEPS)

    def graph(ax: Axes) -> None:
        draw_points(ax, X, t)
        for n, name in enumerate(("t₁", "t₂")):
            ax.text(X[n] + 0.07, t[n], name, va="center")
        ax.set(title="Two points and a line", xlabel="input x", ylabel="target t", xlim=(0, 2.4), ylim=(-1.2, 3.1))

    def line(ax: Axes, step: int) -> None:
        ax.plot([0, 2.4], [0, 2.4 * weights[step]], color=BLUE, label="y = wx")
        ax.plot(*segments(X, weights[step] * X, X, t), color=RED, label="residuals")

    def space(ax: Axes) -> None:
        ax.plot(*np.outer(X, [-1, 2]), "--", color=BLUE, linewidth=1.2, label="all multiples of φ = (1, 2)")
        draw_points(ax, t[:1], t[1:], "targets (t₁, t₂)")
        ax.set(title="The same, with an axis for each point", xlabel="at the first point", ylabel="at the second point")
        ax.set(xlim=(-1.8, 3.8), ylim=(-1.2, 3.1), aspect="equal")

    def vectors(ax: Axes, step: int) -> None:
        y = weights[step] * X
        ax.plot(*np.c_[y, t], color=RED, label="residual")
        ax.plot(*y, "s", color=BLUE, markersize=7, label="predictions wφ")
        if step == STEPS - 1 and not np.allclose(t, y):
            along, across = (0.25 * v / np.linalg.norm(v) for v in (X, t - y))
            ax.plot(*(y + np.array([along, along + across, across])).T, color=INK, linewidth=1)

    panels = [
        MovingPanel("Two points, a line through the origin, and the two residuals.", graph, HEIGHT, move=line),
        MovingPanel(
            "The targets are one point, and the predictions slide along a line to the foot of its perpendicular.",
            space,
            HEIGHT,
            move=vectors,
        ),
    ]
    captions = [
        f"w = {w:z.2f}: error {linear.squared_error(Phi, t, [w]):.2f}, φᵀ(t − wφ) = {X @ (t - w * X):z.2f}"
        for w in weights
    ]
    captions[-1] += ", a right angle"
    return Run(panels, list(map(true_minus, captions)))
