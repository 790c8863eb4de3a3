"""The animation `plug-in`: EM beside a shortcut that takes smoothed means for states. PRML (13.105)-(13.107)."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.datasets import nile
from prml_core.lds import em_steps
from prml_core.plots import INK, ORANGE, PURPLE, MovingPanel
from prml_core.plots.axes import draw_cursor, iteration_axis
from prml_core.plots.lds.series import draw_series
from prml_core.widgets.lds.nile import LABELS, nile_lds
from prml_core.widgets.player import Control, Player, Run

STARTS, UPDATES = (500, 1469, 5000), 12


def plug_in() -> Player:
    """Return a player that learns the Nile's Γ with the smoother's covariances, and without them."""
    start = Dropdown(options=STARTS, value=5000, description="Γ at the start")
    return Player("plug-in", _run, start=Control(start, STARTS))


def _run(start: float) -> Run:
    years, flow = nile()

    def level(Gamma: float) -> np.ndarray:
        return nile_lds(Gamma).smooth(flow).means[:, 0]

    steps = em_steps(nile_lds(start), flow, fixed=("A", "C", "Sigma", "mu0", "P0"), max_iter=UPDATES, tol=None)
    by_em, by_means = [step.model.Gamma.item() for step in steps], [start]
    for _ in range(UPDATES):
        by_means.append(np.mean(np.diff(level(by_means[-1])) ** 2))
    runs = (by_em, "EM", PURPLE, "-"), (by_means, "means alone", ORANGE, "--")

    def data(ax: Axes) -> None:
        draw_series(ax, years, flow, *LABELS)
        ax.set_title("The smoothed level")

    def levels(ax: Axes, step: int) -> None:
        for Gammas, label, colour, style in runs:
            ax.plot(years, level(Gammas[step]), style, color=colour, label=label)

    def estimates(ax: Axes) -> None:
        for Gammas, label, colour, style in runs:
            ax.plot(Gammas, style, color=colour, label=label)
        ax.axhline(nile_lds().Gamma.item(), color=INK, linestyle=":", alpha=0.6, label="most likely")
        ax.set(title="The level's variance", ylabel="Γ")
        iteration_axis(ax, UPDATES)

    panels = [
        MovingPanel("EM's level follows the river. That of the shortcut ends as a flat line.", data, move=levels),
        MovingPanel(
            "EM keeps Γ on course for its most likely value. The shortcut takes it to zero.",
            estimates,
            move=lambda ax, step: draw_cursor(ax, step, by_em[step], by_means[step]),
        ),
    ]
    captions = [
        f"Iteration {i}: Γ = {by_em[i]:,.0f} by EM, and {by_means[i]:,.0f} from the means alone"
        for i in range(UPDATES + 1)
    ]
    return Run(panels, captions)
