"""The animation `sequential-learning`: each posterior is the prior for the next point. PRML (3.49)-(3.51)."""

import numpy as np
from ipywidgets import FloatLogSlider
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.datasets import noisy_line
from prml_core.gaussians import sample
from prml_core.plots import BLUE, GREEN, INK, ORANGE, MovingPanel
from prml_core.plots.axes import draw_rings, true_minus
from prml_core.plots.gaussians.ellipses import draw_ellipse
from prml_core.plots.linear.curves import draw_curves, draw_points, draw_truth
from prml_core.plots.linear.weights import draw_strip
from prml_core.widgets.player import Control, Player, Run

N, NOISE, TRUTH = 20, 0.2, np.array([-0.3, 0.5])
ENDS, HEIGHT = np.array([-1.05, 1.05]), 330


def sequential_learning() -> Player:
    """Return a player that feeds points, one at a time, to the straight line w₀ + w₁x."""
    alpha = FloatLogSlider(2, min=-0.5, max=3, description="Prior precision α", continuous_update=False)
    return Player("sequential-learning", _run, alpha=Control(alpha, (2, 20, 200)))


def _run(alpha: float) -> Run:
    X, t = noisy_line(N, NOISE, seed=1)
    prior = linear.Belief(np.zeros(2), np.eye(2) / alpha, NOISE**-2)
    beliefs = list(linear.sequential_updates(prior, linear.with_bias(X), t))

    def plane(ax: Axes) -> None:
        ax.set(title="The weights, at Δ = 2", xlabel="intercept w₀", ylabel="slope w₁")
        ax.set(xlim=(-1.5, 1.5), ylim=(-1.5, 1.5))

    def weights(ax: Axes, n: int) -> None:
        before, now = beliefs[max(n - 1, 0)], beliefs[n]
        x, target = (X[n - 1, 0], t[n - 1]) if n else (np.nan, np.nan)
        draw_ellipse(ax, before.m, before.S, 2, color=INK, linestyle=":", linewidth=1.2, label="last posterior")
        draw_strip(ax, x, target, 2 * NOISE, "new point's likelihood", ORANGE)
        draw_ellipse(ax, now.m, now.S, 2, color=BLUE, linewidth=2.2, label="new posterior")
        ax.plot(*TRUTH, "+", color=GREEN, markersize=11, markeredgewidth=2, label="truth")

    def data(ax: Axes) -> None:
        draw_truth(ax, ENDS, linear.with_bias(ENDS) @ TRUTH)
        ax.set(title="The lines", xlabel="input x", ylabel="target t", xlim=ENDS, ylim=(-1.5, 1.2))

    def lines(ax: Axes, n: int) -> None:
        draws = sample(beliefs[n].m, beliefs[n].S, 8)
        draw_curves(ax, ENDS, draws @ linear.with_bias(ENDS).T, "eight draws", color=BLUE, alpha=0.8)
        draw_points(ax, X[:n], t[:n])
        draw_rings(ax, X[:n, 0][-1:], t[:n][-1:], "new point")

    panels = [
        MovingPanel(
            "In the plane of the weights, the new point's likelihood is a strip that cuts the last ellipse down.",
            plane,
            HEIGHT,
            move=weights,
        ),
        MovingPanel("The points seen so far, and eight lines drawn from the posterior.", data, HEIGHT, move=lines),
    ]
    captions = [
        f"{n} of {N} points: w₀ = {p.m[0]:z.2f} ± {p.S[0, 0] ** 0.5:.2f}, w₁ = {p.m[1]:z.2f} ± {p.S[1, 1] ** 0.5:.2f}"
        for n, p in enumerate(beliefs)
    ]
    return Run(panels, list(map(true_minus, captions)))
