"""The animation `averaging`: the average of ever more draws takes the shape of a Gaussian. PRML 2.3, figure 2.6."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.gaussians import Normal
from prml_core.plots import BLUE, ORANGE, MovingPanel
from prml_core.plots.axes import draw_bars
from prml_core.plots.gaussians.densities import draw_density
from prml_core.widgets.player import Control, Player, Run

VALUES = (np.arange(12) + 0.5) / 12
WEIGHTS = {"flat": np.ones(12), "lopsided": (1 - VALUES) ** 3, "two humps": (VALUES - 0.5) ** 2}
SIZES = range(1, 11)


def averaging() -> Player:
    """Return a player that shows the exact distribution of the average of N throws of a twelve-sided die."""
    names = tuple(WEIGHTS)
    return Player("averaging", _run, die=Control(Dropdown(options=names, value="flat", description="Die"), names))


def _run(die: str) -> Run:
    chances = WEIGHTS[die] / WEIGHTS[die].sum()
    mean = chances @ VALUES
    variance = chances @ (VALUES - mean) ** 2

    def frame(ax: Axes) -> None:
        ax.set(title="The average of N throws", xlabel="average", ylabel="density", xlim=(-0.1, 1.1))
        ax.set_ylim(0, 1.1 * (2 * np.pi * variance / SIZES[-1]) ** -0.5)

    def average(ax: Axes, step: int) -> None:
        N = SIZES[step]
        of_sum = (np.polynomial.Polynomial(chances) ** N).coef  # multiplying polynomials convolves their coefficients
        places, width = np.linspace(VALUES[0], VALUES[-1], len(of_sum), retstep=True)
        draw_bars(ax, places, of_sum / width, width, color=BLUE, alpha=0.5, label="exact")
        draw_density(ax, Normal(mean, variance / N), color=ORANGE, label="Gaussian with the same moments")

    panel = MovingPanel("Bars for the distribution of an average, under a Gaussian bell.", frame, move=average)
    return Run([panel], [f"N = {N}: mean {mean:.2f}, variance {variance / N:.4f}" for N in SIZES])
