"""The animation `divergence`: the two directions of KL prefer different round Gaussians. PRML exercise 2.13."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.gaussians import Normal, kl_divergence
from prml_core.plots import BLUE, ORANGE, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.gaussians.densities import draw_contours
from prml_core.plots.gaussians.ellipses import draw_ellipse
from prml_core.widgets.player import Control, Player, Run

DEVIATIONS = np.linspace(1.8, 0.3, 16)
HEIGHT = 300


def divergence() -> Player:
    """Return a player that shrinks a round Gaussian q over a correlated one, p."""
    rho = FloatSlider(0.8, min=0, max=0.95, step=0.05, description="Correlation", continuous_update=False)
    return Player("divergence", _run, correlation=Control(rho, (0, 0.8, 0.95)))


def _run(correlation: float) -> Run:
    p = Normal([0, 0], [[1, correlation], [correlation, 1]])
    rounds = [Normal([0, 0], s**2 * np.eye(2)) for s in DEVIATIONS]
    forward, reverse = np.transpose([(kl_divergence(p, q), kl_divergence(q, p)) for q in rounds])

    def plane(ax: Axes) -> None:
        draw_contours(ax, p, "p", levels=[1])
        ax.set(title="Two Gaussians, at Δ = 1", xlabel="x₁", ylabel="x₂", xlim=(-2.6, 2.6), ylim=(-2, 2))
        ax.set_aspect("equal")

    def circle(ax: Axes, step: int) -> None:
        draw_ellipse(ax, rounds[step].mu, rounds[step].Sigma, color=ORANGE, label="q")

    def curves(ax: Axes) -> None:
        ax.plot(DEVIATIONS, forward, color=BLUE, label="KL(p ‖ q)")
        ax.plot(DEVIATIONS, reverse, "--", color=ORANGE, label="KL(q ‖ p)")
        ax.set(title="The two divergences", xlabel="standard deviation s of q", ylabel="nats", ylim=(-0.1, 4))

    panels = [
        MovingPanel("A circle that shrinks over a fixed ellipse.", plane, HEIGHT, move=circle),
        MovingPanel(
            "The divergence in each direction, against the radius of the circle.",
            curves,
            HEIGHT,
            move=lambda ax, step: draw_cursor(ax, DEVIATIONS[step], forward[step], reverse[step]),
        ),
    ]
    captions = [
        f"s = {s:.1f}: KL(p ‖ q) = {one:z.2f} and KL(q ‖ p) = {other:z.2f}"
        for s, one, other in zip(DEVIATIONS, forward, reverse, strict=True)
    ]
    return Run(panels, captions)
