"""The animation `bias-variance`: as the penalty falls, bias gives way to variance. PRML (3.45)-(3.47)."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.datasets import scattered_sine, sine
from prml_core.plots import BLUE, INK, ORANGE, PURPLE, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.linear.curves import draw_fits, draw_truth
from prml_core.widgets.player import Control, Player, Run, signed

DATA_SETS, NOISE = 100, 0.3
CENTRES, WIDTH = np.linspace(0, 1, 24), 0.1
LOG_LAMBDAS = np.linspace(4, -5, 19)
CURVE, HEIGHT = np.linspace(0, 1, 41), 310


def bias_variance() -> Player:
    """Return a player that lowers λ in the ridge fits to a hundred noisy samples of a sine."""
    N = IntSlider(25, min=10, max=200, description="Points in a data set", continuous_update=False)
    return Player("bias-variance", _run, N=Control(N, (15, 25, 100)))


def _basis(X: np.ndarray) -> np.ndarray:
    return linear.with_bias(linear.gaussian_basis(X, CENTRES, WIDTH))


def _run(N: int) -> Run:
    X, t = scattered_sine(DATA_SETS * N, NOISE)
    problems = list(zip(np.split(_basis(X), DATA_SETS), np.split(t, DATA_SETS), strict=True))
    weights = np.array([[linear.ridge(*problem, lam) for problem in problems] for lam in np.exp(LOG_LAMBDAS)])
    inputs = (np.arange(200) + 0.5) / 200
    _, biases, variances = zip(
        *(linear.bias_variance(W @ _basis(inputs).T, sine(inputs)) for W in weights), strict=True
    )
    totals = np.add(biases, variances)

    def data(ax: Axes) -> None:
        ax.set(
            title="One fit for each data set", xlabel="input x", ylabel="prediction y", xlim=(0, 1), ylim=(-1.8, 1.8)
        )

    def fits(ax: Axes, step: int) -> None:
        draw_fits(ax, CURVE, weights[step] @ _basis(CURVE).T)
        draw_truth(ax, CURVE, sine(CURVE))

    def errors(ax: Axes) -> None:
        ax.plot(LOG_LAMBDAS, biases, "--", color=BLUE, label="bias²")
        ax.plot(LOG_LAMBDAS, variances, "-.", color=ORANGE, label="variance")
        ax.plot(LOG_LAMBDAS, totals, color=PURPLE, label="their sum")
        ax.plot(LOG_LAMBDAS[totals.argmin()], totals.min(), "v", color=INK, fillstyle="none", ms=9, label="least sum")
        ax.set(title="The error, less the noise", xlabel="ln λ, falling", ylabel="mean square error", ylim=(0, 0.33))
        ax.invert_xaxis()

    panels = [
        MovingPanel("Fits to twenty data sets, the average of a hundred, and the true sine.", data, HEIGHT, move=fits),
        MovingPanel(
            "As λ falls, the squared bias falls and the variance rises. Their sum is least in between.",
            errors,
            HEIGHT,
            move=lambda ax, step: draw_cursor(ax, LOG_LAMBDAS[step], biases[step], variances[step]),
        ),
    ]
    captions = [
        f"ln λ = {signed(log)}: bias² {bias:.3f}, variance {variance:.3f}, sum {bias + variance:.3f}"
        for log, bias, variance in zip(LOG_LAMBDAS, biases, variances, strict=True)
    ]
    return Run(panels, captions)
