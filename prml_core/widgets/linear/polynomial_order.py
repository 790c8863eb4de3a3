"""The animation `polynomial-order`: the evidence chooses among models of growing size. PRML (3.86), figure 3.14."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.datasets import noisy_sine
from prml_core.linear.evidence import log_occam_factor
from prml_core.plots import BLUE, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.linear.evidence import draw_pair
from prml_core.plots.linear.regression import draw_data, draw_predictive
from prml_core.widgets.player import Control, Player, Run, signed

ORDERS = np.arange(10)
ALPHA, NOISE = 0.005, 0.3
CURVE = np.linspace(0, 1, 61)


def polynomial_order() -> Player:
    """Return a player that fits polynomials of rising order to a noisy sine, with α and β held still."""
    N = IntSlider(30, min=3, max=200, description="Points N", continuous_update=False)
    return Player("polynomial-order", _run, N=Control(N, (15, 30, 50)))


def _run(N: int) -> Run:
    X, t = noisy_sine(N, NOISE)
    designs = [linear.polynomial_basis(X, len(ORDERS))[:, : order + 1] for order in ORDERS]
    settings = [(Phi, t, np.full(Phi.shape[1], ALPHA), NOISE**-2) for Phi in designs]
    posteriors = [linear.posterior(*setting) for setting in settings]
    evidences = np.array([linear.log_evidence(*setting) for setting in settings])
    occam = np.array([log_occam_factor(p) for p in posteriors])
    likelihoods = evidences - occam

    def evidence_axes(ax: Axes) -> None:
        ax.plot(ORDERS, evidences, "o-", color=BLUE, label="log evidence")
        ax.set(title="The evidence", xlabel="order of the polynomial", ylabel="ln p(t | α, β)", xticks=ORDERS)

    def parts_axes(ax: Axes) -> None:
        draw_pair(ax, ORDERS, {"log likelihood at the posterior mean": likelihoods, "log Occam factor": occam})
        ax.set(title="Its two parts", xlabel="order of the polynomial", ylabel="value", xticks=ORDERS)

    def data_axes(ax: Axes) -> None:
        draw_data(ax, X, t)
        ax.set(title="The fit", ylim=(-2, 2))

    def fit(ax: Axes, order: int) -> None:
        draw_predictive(ax, CURVE, posteriors[order], linear.polynomial_basis(CURVE, order + 1))

    panels = [
        MovingPanel("Noisy samples of a sine, with a polynomial fit and its band.", data_axes, move=fit),
        MovingPanel(
            f"The log evidence against the order of the polynomial. It is highest at order {evidences.argmax()}.",
            evidence_axes,
            move=lambda ax, order: draw_cursor(ax, order, evidences[order]),
        ),
        MovingPanel(
            "Against the order, the log likelihood rises and levels off, while the log Occam factor falls.",
            parts_axes,
            move=lambda ax, order: draw_cursor(ax, order, likelihoods[order], occam[order]),
        ),
    ]
    captions = [
        f"Order {order}: log likelihood {signed(likelihoods[order])}, log Occam factor {signed(occam[order])}, "
        f"log evidence {signed(evidences[order])}"
        for order in ORDERS
    ]
    return Run(panels, captions)
