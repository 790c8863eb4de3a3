"""The animation `completing-the-square`: a linear term moves and lifts a Gaussian, but keeps its width. PRML (2.71)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.plots import BLUE, GREEN, ORANGE, MovingPanel
from prml_core.plots.gaussians.bell import draw_bell
from prml_core.widgets.player import Control, Player, Run

W = np.linspace(-4, 5, 91)
SLOPES = np.linspace(0, 1.5, 16)


def completing_the_square() -> Player:
    """Return a player that raises g in f(w) = gw − ½Hw², for one weight w."""
    H = FloatSlider(1, min=0.5, max=4, step=0.1, description="Curvature H", continuous_update=False)
    return Player("completing-the-square", _run, H=Control(H, (0.7, 1, 3)))


def _run(H: float) -> Run:
    centres, tops, width = SLOPES / H, SLOPES**2 / (2 * H), np.sqrt(2 * np.pi / H)
    exponents = SLOPES[:, None] * W - H * W**2 / 2

    def exponent_axes(ax: Axes) -> None:
        ax.plot(W, exponents[0], ":", color=GREEN, label="−½Hw²")
        ax.set(title="The exponent", xlabel="w", ylabel="value", xlim=W[[0, -1]], ylim=(-4, 4))

    def parabola(ax: Axes, step: int) -> None:
        ax.plot(W, SLOPES[step] * W, "--", color=ORANGE, label="gw")
        ax.plot(W, exponents[step], color=BLUE, label="their sum, f(w)")
        ax.plot(centres[step], tops[step], "o", color=BLUE)

    def bell_axes(ax: Axes) -> None:
        ax.set(
            title="Its exponential", xlabel="w", ylabel="exp f(w)", xlim=W[[0, -1]], ylim=(0, 1.1 * np.exp(tops[-1]))
        )

    def bell(ax: Axes, step: int) -> None:
        draw_bell(ax, W, np.exp(exponents[step]), centres[step], np.exp(tops[step]), width)

    panels = [
        MovingPanel("A parabola plus a line is the same parabola, moved.", exponent_axes, move=parabola),
        MovingPanel("A bell curve, and a rectangle of the same height and area.", bell_axes, move=bell),
    ]
    captions = [
        f"g = {g:.1f}: centre {centre:.2f}, height {height:.2f} × width {width:.2f} = area {height * width:.2f}"
        for g, centre, height in zip(SLOPES, centres, np.exp(tops), strict=True)
    ]
    return Run(panels, captions)
