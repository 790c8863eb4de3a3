"""The animation `least-mean-squares`: steps on one point at a time walk towards least squares. PRML (3.23)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.datasets import noisy_line
from prml_core.plots import BLUE, INK, MovingPanel
from prml_core.plots.axes import draw_rings
from prml_core.plots.linear.curves import draw_points
from prml_core.plots.linear.weights import draw_error_contour, draw_least_squares
from prml_core.widgets.player import Control, Player, Run

N, PASSES, START = 20, 2, np.array([0.8, -0.8])
ENDS, HEIGHT = np.array([-1.05, 1.05]), 310


def least_mean_squares() -> Player:
    """Return a player that makes two passes over twenty points, to fit the straight line w₀ + w₁x."""
    eta = FloatSlider(0.2, min=0.01, max=1, step=0.01, description="Learning rate η", continuous_update=False)
    return Player("least-mean-squares", _run, eta=Control(eta, (0.03, 0.2, 0.9)))


def _run(eta: float) -> Run:
    X, t = noisy_line(N, seed=1)
    Phi, ends = linear.with_bias(X), linear.with_bias(ENDS)
    best, path = linear.least_squares(Phi, t), np.array(list(linear.lms(Phi, t, eta, passes=PASSES, w=START)))

    def plane(ax: Axes) -> None:
        for i, w in enumerate(np.linspace(START, best, 5)[:-1]):
            draw_error_contour(ax, Phi, t, w, color=INK, alpha=0.3, linewidth=0.8, label="" if i else "equal error")
        draw_least_squares(ax, Phi, t)
        ax.set(title="The weights", xlabel="intercept w₀", ylabel="slope w₁", xlim=(-1.3, 1.1), ylim=(-1, 1.5))

    def walk(ax: Axes, step: int) -> None:
        ax.plot(*path[: step + 1].T, ".-", color=BLUE, linewidth=1, markersize=4, label="steps so far")
        ax.plot(*path[step], "o", color=BLUE, markersize=7)

    def data(ax: Axes) -> None:
        draw_points(ax, X, t)
        ax.plot(ENDS, ends @ best, "--", color=INK, linewidth=1, label="least squares")
        ax.set(title="The line", xlabel="input x", ylabel="target t", xlim=ENDS, ylim=(-1.6, 1.7))

    def line(ax: Axes, step: int) -> None:
        used = [(step - 1) % N] if step else []
        ax.plot(ENDS, ends @ path[step], color=BLUE, label="line so far")
        draw_rings(ax, X[used, 0], t[used], "point just used")

    panels = [
        MovingPanel("The path of the weights across the contours of the error.", plane, HEIGHT, move=walk),
        MovingPanel("The data, the present line and the line of least squares.", data, HEIGHT, move=line),
    ]
    least = linear.squared_error(Phi, t, best)
    captions = [
        f"Step {step}: error {linear.squared_error(Phi, t, w):.2f}, where the least is {least:.2f}"
        for step, w in enumerate(path)
    ]
    return Run(panels, captions)
