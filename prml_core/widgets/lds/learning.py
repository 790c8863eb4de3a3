"""The animation `lds-em`: EM shares the Nile's variation between the level and the noise. PRML (13.114), (13.116)."""

from functools import cache

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.datasets import nile
from prml_core.lds import em_steps
from prml_core.plots import BLUE, INK, PURPLE, RED, MovingPanel
from prml_core.plots.axes import draw_cursor, iteration_axis, powers_of_ten
from prml_core.plots.lds.series import draw_band, draw_series
from prml_core.widgets.lds.nile import LABELS, nile_lds
from prml_core.widgets.player import Control, Player, Run, ending, signed, spread

FRAMES, DROPS = 20, (30, 10, 3, 1)
STARTS = {"a stiff level": (30, 1e5), "both too large": (1e5, 1e5), "a restless level": (1e5, 1e3)}
GAMMAS, SIGMAS = np.geomspace(10, 3e5, 28), np.geomspace(400, 3e5, 28)


def lds_em() -> Player:
    """Return a player of EM for Γ and Σ, with the other parameters held."""
    start = Dropdown(options=list(STARTS), value="a restless level", description="Start")
    return Player("lds-em", _run, start=Control(start, list(STARTS)))


@cache
def _landscape() -> np.ndarray:
    flow, model = nile()[1], nile_lds()
    rows = [[model.with_valid(Gamma=np.array([[g]]), Sigma=np.array([[s]])) for g in GAMMAS] for s in SIGMAS]
    return np.array([[each.log_likelihood(flow) for each in row] for row in rows])


def _run(start: str) -> Run:
    years, flow = nile()
    steps = list(em_steps(nile_lds(*STARTS[start]), flow, fixed=("A", "C", "mu0", "P0"), tol=1e-6))
    Gamma, Sigma, heights = np.transpose(
        [(s.model.Gamma.item(), s.model.Sigma.item(), s.log_likelihood) for s in steps]
    )
    shown = spread(len(steps), FRAMES)

    def data(ax: Axes) -> None:
        draw_series(ax, years, flow, *LABELS)
        ax.set_title("The E step")

    def level(ax: Axes, step: int) -> None:
        smoothed = steps[shown[step]].model.smooth(flow)
        draw_band(ax, years, smoothed.means[:, 0], smoothed.deviations[:, 0], "smoothed level, ± 1 s.d.", PURPLE)

    def contours(ax: Axes) -> None:
        levels = nile_lds().log_likelihood(flow) - np.array(DROPS)
        ax.contour(GAMMAS, SIGMAS, _landscape(), levels, colors=INK, alpha=0.4, linewidths=0.8, linestyles="-")
        ax.plot([], [], color=INK, alpha=0.4, linewidth=0.8, label="1, 3, 10, 30 nats down")
        ax.set(title="The M steps, on ln p(X)", xscale="log", yscale="log")
        ax.set(xlabel="the level's variance Γ", ylabel="the sensor's variance Σ")
        powers_of_ten(ax.xaxis)
        powers_of_ten(ax.yaxis)

    def path(ax: Axes, step: int) -> None:
        past = shown[: step + 1]
        ax.plot(Gamma[past], Sigma[past], "o-", color=RED, markersize=3.5, label="updates")

    def climb(ax: Axes) -> None:
        ax.plot(heights, color=BLUE)
        ax.set(title="The likelihood", ylabel="ln p(X)")
        iteration_axis(ax, len(steps) - 1)

    panels = [
        MovingPanel("The smoothed level of the Nile ends as a calm curve that drops near 1900.", data, move=level),
        MovingPanel("The two variances jump to a ridge of the likelihood, and creep to its top.", contours, move=path),
        MovingPanel(
            "The log likelihood rises at every update, quickly at first.",
            climb,
            move=lambda ax, step: draw_cursor(ax, shown[step], heights[shown[step]]),
        ),
    ]
    captions = [
        f"Iteration {i}: Γ = {Gamma[i]:,.0f}, Σ = {Sigma[i]:,.0f}, ln p(X) = {signed(heights[i])}" for i in shown
    ]
    captions[-1] += ending(steps[-1].converged)
    return Run(panels, captions)
