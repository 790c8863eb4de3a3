"""The animation `dual-view`: a ridge fit is a sum of kernels, weighted by residuals. PRML (6.4), (6.8), (6.9)."""

import numpy as np
from ipywidgets import FloatLogSlider
from matplotlib.axes import Axes

from prml_core import gp
from prml_core.datasets import noisy_sine
from prml_core.plots import BLUE, INK, RED, MovingPanel
from prml_core.plots.axes import segments, true_minus
from prml_core.plots.linear.curves import draw_curves, draw_points
from prml_core.plots.linear.kernels import draw_stems
from prml_core.widgets.player import Control, Player, Run

N, THETA_1 = 12, 64
GRID, HEIGHT = np.linspace(-0.1, 1.1, 73), 300


def dual_view() -> Player:
    """Return a player that adds up the terms aₙk(x, xₙ) of a fit with a Gaussian kernel, from left to right."""
    lam = FloatLogSlider(0.5, min=-2, max=1.5, description="Penalty λ", continuous_update=False)
    return Player("dual-view", _run, lam=Control(lam, (0.05, 0.5, 5)))


def _run(lam: float) -> Run:
    X, t = noisy_sine(N)
    x, K, k = X[:, 0], *(gp.quadratic_exponential_kernel(A, X, 1, THETA_1) for A in (X, GRID))
    a = gp.dual_weights(K, t, lam)
    terms, fitted = (k * a).T, gp.dual_prediction(K, a)

    def data(ax: Axes) -> None:
        draw_points(ax, x, t)
        reach = 1.1 * max(abs(t).max(), abs(a).max(), abs(terms.cumsum(axis=0)).max())
        ax.set(
            title="The fit, term by term", xlabel="input x", ylabel="target t", xlim=GRID[[0, -1]], ylim=(-reach, reach)
        )

    def fit(ax: Axes, n: int) -> None:
        draw_curves(ax, GRID, terms[: n + 1], "terms aₙk(x, xₙ)")
        ax.plot(GRID, terms[: n + 1].sum(axis=0), color=BLUE, linewidth=2.4, label="their sum so far")
        shown = slice(N if n == N - 1 else 0)
        ax.plot(*segments(x[shown], fitted[shown], x[shown], t[shown]), color=RED, label="final residuals")

    def weights(ax: Axes) -> None:
        ax.axhline(0, color=INK, alpha=0.45, linewidth=0.8)
        ax.plot(x, (t - fitted) / lam, "o", color=RED, fillstyle="none", markersize=9, label="final residual / λ")
        ax.set(title="One weight for each point", xlabel="its input xₙ", ylabel="aₙ", xlim=GRID[[0, -1]])

    panels = [
        MovingPanel("Bumps, one centred on each point, add up to a curve through the data.", data, HEIGHT, move=fit),
        MovingPanel(
            "A stem for the weight of each point. It ends at that point's residual divided by λ.",
            weights,
            HEIGHT,
            move=lambda ax, n: draw_stems(ax, x[: n + 1], a[: n + 1]),
        ),
    ]
    captions = [
        f"Term {n + 1} of {N}: weight {a[n]:z.3f}, final residual {t[n] - fitted[n]:z.3f}, λ = {lam:.3g}"
        for n in range(N)
    ]
    return Run(panels, list(map(true_minus, captions)))
