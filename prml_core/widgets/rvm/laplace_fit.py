"""The animation `laplace-fit`: one weight's posterior and its Gaussian stand-in, as data arrive. PRML (7.113)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes
from scipy.special import expit, log_expit, logsumexp
from scipy.stats import norm

from prml_core.plots import BLUE, INK, ORANGE, MovingPanel
from prml_core.plots.axes import true_minus
from prml_core.rvm import laplace_log_evidence, laplace_posterior
from prml_core.widgets.player import Control, Player, Run, spread

ALPHA, POINTS, FRAMES = 0.04, 200, 20
WEIGHTS = np.linspace(-25, 25, 1001)
"""Five prior standard deviations each way, on which the exact posterior is integrated."""
SHOWN = slice(400, 801, 2)
INPUTS = np.linspace(-3, 3, 61)


def laplace_fit() -> Player:
    """Return a player that compares the exact posterior of y = σ(wx) with the Laplace approximation, as N grows."""
    rng = np.random.default_rng(1)
    x, chance = rng.uniform(-3, 3, POINTS), rng.uniform(size=POINTS)
    counts = 1 + spread(POINTS, FRAMES)

    def animation(weight: float) -> Run:
        t = (chance < expit(weight * x)).astype(float)
        fits = [laplace_posterior(x[:N, None], t[:N], [ALPHA]) for N in counts]
        log_likelihoods = log_expit(np.outer((2 * t - 1) * x, WEIGHTS)).cumsum(axis=0)  # of the first N points
        log_joints = log_likelihoods[counts - 1] + norm.logpdf(WEIGHTS, scale=ALPHA**-0.5)
        exact = logsumexp(log_joints, axis=1, b=WEIGHTS[1] - WEIGHTS[0])

        def weights(ax: Axes) -> None:
            ax.set(title="The posterior", xlabel="weight w", ylabel="density ÷ density at the mode")
            ax.set(xlim=WEIGHTS[SHOWN][[0, -1]], ylim=(0, 1.05))

        def densities(ax: Axes, k: int) -> None:
            w, p = WEIGHTS[SHOWN], fits[k]
            ax.plot(w, np.exp(log_joints[k, SHOWN] - log_joints[k].max()), color=BLUE, label="exact")
            ax.plot(w, np.exp(-((w - p.m) ** 2) / (2 * p.variances)), "--", color=ORANGE, label="Laplace")

        def inputs(ax: Axes) -> None:
            ax.set(title="The data so far", xlabel="input x", ylabel="class t", xlim=(-3.1, 3.1), ylim=(-0.1, 1.1))

        def data(ax: Axes, k: int) -> None:
            ax.plot(x[: counts[k]], t[: counts[k]], "o", color=INK, alpha=0.45, markeredgewidth=0, label="data")
            ax.plot(INPUTS, expit(fits[k].m * INPUTS), color=BLUE, label="σ(wx), at the mode")

        panels = [
            MovingPanel("The exact posterior of a weight, and a Gaussian at its peak.", weights, move=densities),
            MovingPanel("Labels of 0 and 1 against one input, with the fitted sigmoid.", inputs, move=data),
        ]
        lines = (
            f"N = {N}: log evidence {truth:.2f}, and by Laplace {laplace_log_evidence(p, x[:N, None], t[:N]):.2f}"
            for N, truth, p in zip(counts, exact, fits, strict=True)
        )
        return Run(panels, [true_minus(line) for line in lines])

    weight = FloatSlider(2, min=0, max=10, step=0.5, description="True weight", continuous_update=False)
    return Player("laplace-fit", animation, weight=Control(weight, (0.5, 2, 8)))
