"""The animations `conditioning` and `marginalising`: a Gaussian's slices, and their sum. PRML 2.3.1, 2.3.2."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.gaussians import Normal, conditional, log_density, marginal
from prml_core.plots import BLUE, GREEN, INK, ORANGE, MovingPanel
from prml_core.plots.axes import true_minus
from prml_core.plots.gaussians.densities import draw_contours, draw_density, draw_slice
from prml_core.plots.linear.curves import draw_curves
from prml_core.widgets.player import Control, Player, Run

REACH, HEIGHT = 3.4, 300
CUTS = np.linspace(-2, 1.6, 19)
THICKNESS = 0.4
LAYERS = THICKNESS * np.arange(-8, 9)
X_A = np.linspace(-REACH, REACH, 69)


def conditioning() -> Player:
    """Return a player that sweeps a slice up a joint Gaussian of two standard variables."""
    return Player("conditioning", _conditioning, correlation=_correlation())


def marginalising() -> Player:
    """Return a player that adds up the slices of the same Gaussian."""
    return Player("marginalising", _marginalising, correlation=_correlation())


def _correlation() -> Control:
    slider = FloatSlider(0.8, min=-0.95, max=0.95, step=0.05, description="Correlation", continuous_update=False)
    return Control(slider, (-0.5, 0, 0.8, 0.95))


def _joint(correlation: float) -> Normal:
    return Normal([0, 0], [[1, correlation], [correlation, 1]])


def _plane(ax: Axes, p: Normal) -> None:
    draw_contours(ax, p, "joint, at Δ = 1, 2, 3", levels=(1, 2, 3))
    ax.set(title="The joint Gaussian", xlabel="$x_a$", ylabel="$x_b$", xlim=(-REACH, REACH), ylim=(-REACH, REACH))


def _line(ax: Axes, p: Normal, title: str, top: float) -> None:
    draw_density(ax, marginal(p, 0), color=BLUE, linestyle="--", label="marginal")
    ax.set(title=title, xlabel="$x_a$", ylabel="density", xlim=(-REACH, REACH), ylim=(0, top))


def _conditioning(correlation: float) -> Run:
    p = _joint(correlation)
    givens = [conditional(p, 1, x_b) for x_b in CUTS]
    areas, std = np.exp(log_density(marginal(p, 1), CUTS)), givens[0].Sigma.item() ** 0.5

    def plane(ax: Axes) -> None:
        _plane(ax, p)
        ends = [-REACH, REACH]
        means = [conditional(p, 1, x_b).mu.item() for x_b in ends]
        ax.plot(means, ends, ":", color=INK, linewidth=1.2, label="all conditional means")

    def densities(ax: Axes, step: int) -> None:
        draw_density(ax, givens[step], color=ORANGE, linewidth=2.4, label="conditional")
        draw_density(ax, givens[step], areas[step], color=GREEN, linewidth=1.2, label="raw slice")

    panels = [
        MovingPanel(
            "The ellipses of a joint Gaussian, cut by a level line on which the conditional is marked.",
            plane,
            HEIGHT,
            move=lambda ax, step: draw_slice(ax, p, CUTS[step]),
        ),
        MovingPanel(
            "The joint density along the cut, the conditional that is its rescaling to area 1, and the marginal.",
            lambda ax: _line(ax, p, "Along the cut", 0.44 / std),
            HEIGHT,
            move=densities,
        ),
    ]
    captions = [
        f"Cut at {x_b:z.1f}: the conditional has mean {given.mu.item():z.2f} and standard deviation {std:.2f}"
        for x_b, given in zip(CUTS, givens, strict=True)
    ]
    return Run(panels, list(map(true_minus, captions)))


def _marginalising(correlation: float) -> Run:
    p = _joint(correlation)
    layers = THICKNESS * np.exp([log_density(p, np.c_[X_A, np.full_like(X_A, x_b)]) for x_b in LAYERS])
    sums, masses = layers.cumsum(axis=0), THICKNESS * np.exp(log_density(marginal(p, 1), LAYERS)).cumsum()

    def swept(ax: Axes, step: int) -> None:
        top, sides = LAYERS[step] + THICKNESS / 2, REACH * np.array([-1, -1, 1, 1])
        ax.fill(sides, [-REACH, top, top, -REACH], color=ORANGE, alpha=0.14, linewidth=0, label="slices added so far")
        ax.axhline(top, color=ORANGE, linewidth=1)

    def pile(ax: Axes, step: int) -> None:
        draw_curves(ax, X_A, sums[:step], linewidth=0.6)
        ax.plot(X_A, sums[step], color=ORANGE, linewidth=2.4, zorder=1, label="sum of the slices")
        draw_density(ax, marginal(p, 0), color=BLUE, linestyle="--")

    panels = [
        MovingPanel(
            "A joint Gaussian, shaded from below up to a level line.", lambda ax: _plane(ax, p), HEIGHT, move=swept
        ),
        MovingPanel(
            "The slices of the joint density, piled on one another until they fill the marginal.",
            lambda ax: _line(ax, p, "The slices, piled up", 0.44),
            HEIGHT,
            move=pile,
        ),
    ]
    captions = [f"{n} of {len(LAYERS)} slices hold {mass:.1%} of the probability" for n, mass in enumerate(masses, 1)]
    return Run(panels, captions)
