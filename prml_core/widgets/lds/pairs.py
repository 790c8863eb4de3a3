"""The animation `state-pairs`: a path drawn from the posterior, and one that ignores ξ. PRML (13.103), (13.104)."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.datasets import nile
from prml_core.gaussians import Normal
from prml_core.plots import BLUE, ORANGE, PURPLE, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.gaussians.densities import draw_contours
from prml_core.plots.lds.series import draw_band
from prml_core.widgets.lds.nile import LABELS, nile_lds
from prml_core.widgets.player import Control, Player, Run

GAMMAS, STRIDE = (150, 1469, 15_000), 7


def state_pairs() -> Player:
    """Return a player that draws the Nile's level from 1970 backwards, with and without the pairs' covariances."""
    Gamma = Dropdown(options=GAMMAS, value=1469, description="The level's Γ")
    return Player("state-pairs", _run, Gamma=Control(Gamma, GAMMAS))


def _run(Gamma: float) -> Run:
    years, flow = nile()
    smoothed = nile_lds(Gamma).smooth(flow)
    means, deviations = smoothed.means[:, 0], smoothed.deviations[:, 0]
    correlations = smoothed.cross_covariances[:, 0, 0] / (deviations[:-1] * deviations[1:])
    reached = np.arange(len(flow) - 2, -1, -STRIDE)

    apart = np.random.default_rng(0).normal(size=len(flow))  # in standard deviations from the smoothed mean
    linked = apart.copy()
    for n, rho in reversed(list(enumerate(correlations))):
        linked[n] = rho * linked[n + 1] + np.sqrt(1 - rho**2) * apart[n]

    def drawn(offsets: np.ndarray, title: str, colour: str, alt: str) -> MovingPanel:
        def stage(ax: Axes) -> None:
            draw_band(ax, years, means, deviations, "smoothed, ± 1 s.d.", PURPLE)
            ax.set(title=title, xlabel=LABELS[0], ylabel=LABELS[1], ylim=(500, 1400))

        def move(ax: Axes, step: int) -> None:
            n = reached[step]
            ax.plot(years[n:], (means + deviations * offsets)[n:], color=colour, linewidth=1.2, label="one draw")
            draw_cursor(ax, years[n])

        return MovingPanel(alt, stage, move=move)

    def plane(ax: Axes) -> None:
        reach = 2.2 * deviations.max() * np.array([-1, 1])
        ax.set(title="Two neighbours, at 1 and 2 s.d.", xlim=reach, ylim=reach)
        ax.set(xlabel="this year's level, less its mean", ylabel="next year's, less its mean")

    def pair(ax: Axes, step: int) -> None:
        n = reached[step]
        scales = np.outer(deviations[n : n + 2], deviations[n : n + 2])
        for rho, label, colour in (0, "γ times γ", ORANGE), (correlations[n], "ξ", BLUE):
            draw_contours(ax, Normal([0, 0], scales * [[1, rho], [rho, 1]]), label, colour)

    panels = [
        drawn(linked, "Each year given the next", BLUE, "A drawn path that wanders slowly about the smoothed level."),
        drawn(apart, "Each year by itself", ORANGE, "A drawn path that jumps to and fro across the smoothed level."),
        MovingPanel("The pair's ellipses lie along the diagonal. Those of its marginals do not.", plane, move=pair),
    ]
    captions = [f"{years[n]} and {years[n + 1]}: the correlation is {correlations[n]:.2f}" for n in reached]
    return Run(panels, captions)
