"""The animation `learning-weights`: the posterior narrows as data arrive. PRML (7.81), (7.90)."""

import numpy as np
from ipywidgets import FloatLogSlider
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.datasets import noisy_sine
from prml_core.plots import BLUE, INK, MovingPanel
from prml_core.plots.gaussians.ellipses import draw_ellipse
from prml_core.plots.linear.regression import draw_predictive, draw_targets
from prml_core.widgets.player import Control, Player, Run

N, NOISE = 20, 0.3
CENTRES, WIDTH = np.array([0.25, 0.75]), 0.15
CURVE = np.linspace(0, 1, 61)[:, None]


def learning_weights() -> Player:
    """Return a player that feeds points, from left to right, to a model of two bumps whose first α is 1."""
    alpha_2 = FloatLogSlider(1, min=-1, max=4, description="α₂", continuous_update=False)
    return Player("learning-weights", _run, alpha_2=Control(alpha_2, (1, 30, 900)))


def _bumps(X: np.ndarray) -> np.ndarray:
    return linear.gaussian_basis(X, CENTRES, WIDTH)


def _run(alpha_2: float) -> Run:
    X, t = noisy_sine(N, NOISE)
    alpha, basis = np.array([1.0, alpha_2]), _bumps(CURVE)
    posteriors = [linear.posterior(_bumps(X[:seen]), t[:seen], alpha, NOISE**-2) for seen in range(N + 1)]

    def plane(ax: Axes) -> None:
        draw_ellipse(ax, np.zeros(2), np.diag(1 / alpha), color=INK, alpha=0.5, linestyle="--", label="prior")
        ax.set(title="The weights, to one standard deviation", xlabel="w₁", ylabel="w₂")
        ax.set(xlim=(-2.2, 2.2), ylim=(-1.6, 1.6))

    def belief(ax: Axes, seen: int) -> None:
        draw_ellipse(ax, posteriors[seen].m, posteriors[seen].Sigma, color=BLUE, label="posterior")
        ax.plot(*posteriors[seen].m, "+", color=BLUE, label="its mean m")

    def data(ax: Axes) -> None:
        ax.set(title="The prediction", xlabel="input x", ylabel="target t", xlim=(-0.03, 1.03), ylim=(-2, 2))

    def fit(ax: Axes, seen: int) -> None:
        draw_targets(ax, X[:seen], t[:seen])
        draw_predictive(ax, CURVE[:, 0], posteriors[seen], basis)

    panels = [
        MovingPanel("The plane of two weights, with the posterior's ellipse and the prior's.", plane, move=belief),
        MovingPanel("The points seen so far, with the predictive mean and its band.", data, move=fit),
    ]
    captions = [f"{n} of {N} points: γ₁ = {p.gamma[0]:z.2f}, γ₂ = {p.gamma[1]:z.2f}" for n, p in enumerate(posteriors)]
    return Run(panels, captions)
