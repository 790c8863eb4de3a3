"""The animation `weighted-fit`: a Gaussian slides under data that γ has weighted. PRML (13.20), (13.21)."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from prml_core.distributions.parameters import parameter
from prml_core.hmm import Gaussian
from prml_core.plots import BLUE, GREEN, INK, ORANGE, MovingPanel
from prml_core.plots.axes import draw_cursor, segments, true_minus
from prml_core.widgets.player import Control, Player, Run, signed

SWEEP = np.linspace(-1, 1, 17)
PARAMETERS = ("mean", "variance")


def weighted_fit(x: ArrayLike, gamma: ArrayLike) -> Player:
    """Return a player that moves one parameter of a state's Gaussian, given values x and weights γ, shape (N,)."""
    values, weights = parameter(x, "x"), parameter(gamma, "gamma")
    if values.ndim != 1 or values.shape != weights.shape:
        raise ValueError(f"x and gamma must be vectors of one length, not of shapes {values.shape} and {weights.shape}")
    if (weights < 0).any() or len(np.unique(values[weights > 0])) < 2:
        raise ValueError("gamma must not be negative, and must give weight to two different values of x")
    moving = Dropdown(options=PARAMETERS, description="Move the")
    return Player("weighted-fit", lambda moving: _run(values, weights, moving), moving=Control(moving, PARAMETERS))


def _run(x: np.ndarray, gamma: np.ndarray, moving: str) -> Run:
    best = Gaussian([0], [1]).reestimate(x[:, None], gamma[:, None])
    mean, variance = best.means.item(), best.covariances.item()
    means = mean + (moving == "mean") * 2 * np.sqrt(variance) * SWEEP
    variances = variance * 4 ** ((moving == "variance") * SWEEP)
    candidates, values = Gaussian(means, variances), means if moving == "mean" else variances
    Q = gamma @ candidates.log_density(x)
    grid = np.linspace(x.min() - 0.3 * np.ptp(x), x.max() + 0.3 * np.ptp(x), 120)
    densities = np.exp(candidates.log_density(grid))

    def data(ax: Axes) -> None:
        ax.plot(*segments(x, np.zeros(len(x)), x, gamma), color=BLUE, linewidth=1)
        ax.plot(x, gamma, "o", color=BLUE, label="γ of each observation")
        ax.set(title="The weighted data", xlabel="observation x", ylabel="weight, or density", xlim=grid[[0, -1]])
        ax.set_ylim(0, 1.05 * max(gamma.max(), densities.max()))

    def bell(ax: Axes, step: int) -> None:
        ax.plot(grid, densities[:, step], color=ORANGE, label="the state's Gaussian")

    def hill(ax: Axes) -> None:
        ax.plot(values, Q, color=INK, alpha=0.6)
        ax.axvline(mean if moving == "mean" else variance, color=GREEN, linestyle="--", label=f"weighted {moving}")
        ax.set(title="This state's term of Q", xlabel=moving, ylabel="Σ γ ln N(x | μ, σ²)")

    panels = [
        MovingPanel("Each observation as a stem whose height is its γ, and a Gaussian over them.", data, move=bell),
        MovingPanel(
            f"The state's term of Q against its {moving}. It is highest at the weighted {moving} of the data.",
            hill,
            move=lambda ax, step: draw_cursor(ax, values[step], Q[step]),
        ),
    ]
    lines = (f"The {moving} is {value:.2f}, and the term is {signed(q)}" for value, q in zip(values, Q, strict=True))
    return Run(panels, [true_minus(line) for line in lines])
