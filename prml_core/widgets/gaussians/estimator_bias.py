"""The animation `estimator-bias`: maximum likelihood makes a Gaussian too small, less so as N grows. PRML (2.124)."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from prml_core.gaussians import Normal, maximum_likelihood, sample
from prml_core.plots import BLUE, GREEN, ORANGE, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.gaussians.densities import draw_contours
from prml_core.plots.gaussians.ellipses import draw_ellipse
from prml_core.plots.linear.curves import draw_points
from prml_core.widgets.player import Control, Player, Run

TRUTH = Normal([0, 0], [[1, 0.6], [0.6, 1]])
SIZES = np.array([3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50])
DATA_SETS, HEIGHT = 100_000, 300


def estimator_bias() -> Player:
    """Return a player that fits a Gaussian to ever more points, beside the average fit over many data sets."""
    x_1 = sample(TRUTH.mu[0], TRUTH.Sigma[0, 0], DATA_SETS * SIZES[-1]).reshape(DATA_SETS, -1)
    averages = np.array([x_1[:, :N].var(axis=1).mean() for N in SIZES])
    seed = IntSlider(2, min=1, max=50, description="Data set", continuous_update=False)
    return Player("estimator-bias", lambda seed: _run(seed, averages), seed=Control(seed, (1, 2, 3)))


def _run(seed: int, averages: np.ndarray) -> Run:
    X = sample(TRUTH.mu, TRUTH.Sigma, SIZES[-1], seed)
    fits = [maximum_likelihood(X[:N]) for N in SIZES]

    def plane(ax: Axes) -> None:
        draw_ellipse(ax, TRUTH.mu, TRUTH.Sigma, color=GREEN, linestyle="--", label="truth")
        ax.set(title="One data set, and its fit at Δ = 1", xlabel="x₁", ylabel="x₂", xlim=(-3.3, 3.3), ylim=(-3.3, 3.3))

    def fit(ax: Axes, step: int) -> None:
        draw_contours(ax, fits[step], "maximum likelihood", levels=[1])
        draw_points(ax, *X[: SIZES[step]].T)

    def bias(ax: Axes) -> None:
        N = np.geomspace(SIZES[0], SIZES[-1])
        ax.axhline(1, color=GREEN, linestyle="--", label="truth")
        ax.plot(N, (N - 1) / N, color=BLUE, linewidth=1, label="(N − 1)/N")
        ax.plot(SIZES, averages * SIZES / (SIZES - 1), "s", color=ORANGE, label="dividing by N − 1")
        ax.plot(SIZES, averages, "o", color=BLUE, label="dividing by N")
        ax.set(title=f"The average of {DATA_SETS:,} data sets", xscale="log", ylim=(0.6, 1.05))
        ax.set(xlabel="points N (logarithmic scale)", ylabel="estimated variance of x₁")
        ax.set_xticks(ticks := [3, 5, 10, 20, 50], map(str, ticks))
        ax.xaxis.set_minor_locator(NullLocator())

    panels = [
        MovingPanel("Points in the plane, with the true ellipse and the fitted one.", plane, HEIGHT, move=fit),
        MovingPanel(
            "Against N, the average estimate of a variance of 1 follows (N − 1)/N. The unbiased one stays at 1.",
            bias,
            HEIGHT,
            move=lambda ax, step: draw_cursor(ax, SIZES[step]),
        ),
    ]
    captions = [
        f"N = {N}: the variance of x₁, truly 1, is put at {p.Sigma[0, 0]:.2f} here and {average:.2f} on average"
        for N, p, average in zip(SIZES, fits, averages, strict=True)
    ]
    return Run(panels, captions)
