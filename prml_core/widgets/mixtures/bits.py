"""The animation `two-bits`: a mixture of independent bits has correlated bits. PRML (9.47), (9.50)."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.mixtures.updates import bernoulli_densities
from prml_core.plots import BLUE, INK, ORANGE, MovingPanel
from prml_core.plots.axes import draw_bars, true_minus
from prml_core.widgets.player import Control, Player, Run

PATTERNS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
DIRECTIONS = {"along the diagonal": (1, 1), "across it": (1, -1), "in one bit only": (1, 0)}
SHIFTS = np.linspace(0, 0.5, 11)


def two_bits() -> Player:
    """Return a player that moves two components of equal weight apart, and shows the mixture's four probabilities."""
    direction = Dropdown(options=list(DIRECTIONS), description="Move apart")
    return Player("two-bits", _run, direction=Control(direction, tuple(DIRECTIONS)))


def _run(direction: str) -> Run:
    means = [0.5 + shift * np.outer([-1, 1], DIRECTIONS[direction]) for shift in SHIFTS]
    shares = [bernoulli_densities(PATTERNS, mu) / 2 for mu in means]
    correlations = [np.cov(PATTERNS.T, aweights=share.sum(axis=1), ddof=0)[0, 1] / 0.25 for share in shares]
    places = np.arange(len(PATTERNS))

    def square(ax: Axes) -> None:
        ax.plot(0.5, 0.5, "+", color=INK, markersize=10, label="their mean")
        ax.set(title="The coins of each component", xlim=(-0.06, 1.06), ylim=(-0.06, 1.06))
        ax.set(xlabel="probability that bit 1 is on", ylabel="probability that bit 2 is on")

    def coins(ax: Axes, step: int) -> None:
        ax.plot(*means[step][0], "o", color=BLUE, markersize=10, label="μ₁")
        ax.plot(*means[step][1], "s", color=ORANGE, markersize=8, label="μ₂")

    def independent(ax: Axes) -> None:
        ax.axhline(0.25, color=INK, linestyle="--", linewidth=1, label="independent bits")
        ax.set(title="The mixture", xlabel="bit 1 and bit 2", ylabel="probability", xlim=(-0.6, 3.6), ylim=(0, 0.53))
        ax.set_xticks(places, [f"{first}{second}" for first, second in PATTERNS])

    def bars(ax: Axes, step: int) -> None:
        draw_bars(ax, places, shares[step].sum(axis=1), color=ORANGE, label="from μ₂")
        draw_bars(ax, places, shares[step][:, 0], color=BLUE, label="from μ₁")

    panels = [
        MovingPanel("Two component means in the unit square, either side of its centre.", square, move=coins),
        MovingPanel("The probability of each pattern of two bits, split by component.", independent, move=bars),
    ]
    captions = [
        true_minus(f"Bit 1's coins are {mu[0, 0]:.2f} and {mu[1, 0]:.2f}, and the correlation is {correlation:z.2f}")
        for mu, correlation in zip(means, correlations, strict=True)
    ]
    return Run(panels, captions)
