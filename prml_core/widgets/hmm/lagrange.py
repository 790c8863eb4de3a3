"""The animation `lagrange`: one row of A slides along its constraint, until the slopes of Q agree. PRML (13.19)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.plots import BLUE, COLOURS, INK, RED, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.widgets.player import Control, Player, Run, signed

DEPARTURES = 10
STAYS = np.linspace(0.1, 0.9, 17)
ARROW = 0.2  # its length, in units of probability


def lagrange() -> Player:
    """Return a player for a row of two entries, out of whose state ten moves are expected."""
    stays = FloatSlider(7, min=1, max=9, step=0.5, description="Expected stays, of ten", continuous_update=False)
    return Player(
        "lagrange", lambda stays: _run(np.array([stays, DEPARTURES - stays])), stays=Control(stays, (2, 5, 7))
    )


def _run(counts: np.ndarray) -> Run:
    rows = np.c_[STAYS, 1 - STAYS]
    Q, slopes = np.log(rows) @ counts, counts / rows

    def plane(ax: Axes) -> None:
        first = np.linspace(0.02, 1.1, 70)
        for level in Q.max() + DEPARTURES * np.array([-0.75, -0.5, -0.25, 0, 0.25]):
            second = np.exp((level - counts[0] * np.log(first)) / counts[1])
            (contour,) = ax.plot(first, np.minimum(second, 2), color=INK, alpha=0.3, linewidth=1)
        contour.set_label("contours of Q")
        ax.plot([0, 1], [1, 0], color=BLUE, label="A₁₁ + A₁₂ = 1")
        ax.set(title="The row must stay on the line", xlabel="A₁₁", ylabel="A₁₂", xlim=(0, 1.1), ylim=(0, 1.1))
        ax.set_aspect("equal")

    def uphill(ax: Axes, step: int) -> None:
        direction = ARROW * slopes[step] / np.linalg.norm(slopes[step])
        ax.arrow(*rows[step], *direction, width=0.008, head_width=0.04, length_includes_head=True, color=RED)
        ax.plot(*rows[step], "o-", color=RED, label="the row, and ∇Q")

    def hill(ax: Axes) -> None:
        ax.plot(STAYS, Q, color=BLUE)
        ax.set(title="Q along the line", xlabel="A₁₁", ylabel="this row's terms of Q")

    def balance(ax: Axes) -> None:
        for slope, name, colour in zip(slopes.T, ("∂Q/∂A₁₁", "∂Q/∂A₁₂"), COLOURS[1:], strict=False):
            ax.plot(STAYS, slope, color=colour, label=name)
        ax.set(title="The two slopes", xlabel="A₁₁", ylabel="slope", ylim=(0, 4 * DEPARTURES))

    panels = [
        MovingPanel("Contours of Q, one of which touches the line of rows that sum to one.", plane, 320, move=uphill),
        MovingPanel(
            f"Q along the line, which is highest at {STAYS[Q.argmax()]:.2f}.",
            hill,
            320,
            move=lambda ax, step: draw_cursor(ax, STAYS[step], Q[step]),
        ),
        MovingPanel(
            "The slopes of Q by the two entries, which cross where Q is highest.",
            balance,
            220,
            move=lambda ax, step: draw_cursor(ax, STAYS[step], *slopes[step]),
        ),
    ]
    captions = [
        f"A₁₁ = {stay:.2f}: Q = {signed(value)}, with slopes {first:.1f} and {second:.1f}"
        for stay, value, (first, second) in zip(STAYS, Q, slopes, strict=True)
    ]
    return Run(panels, captions)
