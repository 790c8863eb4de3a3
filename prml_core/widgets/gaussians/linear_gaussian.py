"""The animation `linear-gaussian`: a sharper observation pulls the posterior from the prior. PRML (2.113)-(2.117)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core import gaussians
from prml_core.gaussians import Normal
from prml_core.plots import BLUE, GREEN, INK, ORANGE, MovingPanel
from prml_core.plots.axes import true_minus
from prml_core.plots.gaussians.densities import draw_contours, draw_density, draw_slice
from prml_core.widgets.player import Control, Player, Run

PRIOR, A, B = Normal(0, 1), 1.0, 1.0
PRECISIONS = np.array([0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.4, 2, 2.5, 3, 4, 5, 7, 9])
ENDS, HEIGHT = np.array([-3.5, 3.5]), 300


def linear_gaussian() -> Player:
    """Return a player that raises the precision L of the noise in y = x + 1 + noise, where x is standard normal."""
    y = FloatSlider(3, min=-1.5, max=3.5, step=0.1, description="Observed y", continuous_update=False)
    return Player("linear-gaussian", _run, y=Control(y, (0, 1, 3)))


def _run(y: float) -> Run:
    joints = [gaussians.joint(PRIOR, A, B, L) for L in PRECISIONS]
    posteriors = [gaussians.posterior(PRIOR, A, B, L, y) for L in PRECISIONS]

    def plane(ax: Axes) -> None:
        ax.plot(ENDS, A * ENDS + B, ":", color=INK, linewidth=1.2, label="y = Ax + b")
        ax.set(title="The joint, cut at the observed y", xlabel="hidden x", ylabel="observed y")
        ax.set(xlim=ENDS, ylim=(-3.5, 5.5))

    def cut(ax: Axes, step: int) -> None:
        draw_contours(ax, joints[step], "joint, at Δ = 1, 2")
        draw_slice(ax, joints[step], y, "posterior mean ± 1 s.d.")

    def line(ax: Axes) -> None:
        draw_density(ax, PRIOR, color=BLUE, linestyle="--", label="prior")
        ax.set(title="What is known of x", xlabel="hidden x", ylabel="density", xlim=ENDS, ylim=(0, 1.35))

    def beliefs(ax: Axes, step: int) -> None:
        likelihood = Normal((y - B) / A, 1 / (A**2 * PRECISIONS[step]))
        draw_density(ax, likelihood, 1 / A, color=GREEN, linestyle="-.", label="likelihood")
        draw_density(ax, posteriors[step], color=ORANGE, linewidth=2.4, label="posterior")

    panels = [
        MovingPanel("The joint Gaussian of x and y closes on a line as the noise falls.", plane, HEIGHT, move=cut),
        MovingPanel("The posterior lies between the prior and the likelihood.", line, HEIGHT, move=beliefs),
    ]
    captions = [
        f"Noise precision L = {L:g}: the posterior has precision {p.Lambda.item():.3g} and mean {p.mu.item():z.2f}"
        for L, p in zip(PRECISIONS, posteriors, strict=True)
    ]
    return Run(panels, list(map(true_minus, captions)))
