"""The animation `length-scale`: the evidence chooses how fast a process may vary. PRML (6.69), (6.70)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core import gp
from prml_core.datasets import scattered_sine
from prml_core.plots import BLUE, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.linear.curves import draw_points
from prml_core.plots.linear.evidence import draw_pair, draw_tangent
from prml_core.plots.linear.regression import draw_prediction
from prml_core.widgets.player import Control, Player, Run, signed

N, NOISE = 20, 0.25
LOGS = np.linspace(-1, 9, 21)
GRID = np.linspace(-0.05, 1.05, 166)


def length_scale() -> Player:
    """Return a player that raises θ₁, the inverse square of the length scale, with θ₀ = 1 and β held still."""
    noise = FloatSlider(NOISE, min=0.1, max=1, step=0.05, description="Assumed noise", continuous_update=False)
    return Player("length-scale", _run, noise=Control(noise, (0.15, NOISE, 0.6)))


def _run(noise: float) -> Run:
    X, t = scattered_sine(N, NOISE)
    matrices = [gp.quadratic_exponential_kernel(X, X, 1, theta_1) for theta_1 in np.exp(LOGS)]
    processes = [gp.condition(gp.covariance(K, noise**-2), t) for K in matrices]
    evidences = np.array([gp.log_evidence(process) for process in processes])
    fits, volumes = np.transpose([(-t @ process.a / 2, -process.C.log_det / 2) for process in processes])
    by_log = [-theta_1 / 2 * (X - X.T) ** 2 * K for theta_1, K in zip(np.exp(LOGS), matrices, strict=True)]
    slopes = list(map(gp.evidence_gradient, processes, by_log))

    def data(ax: Axes) -> None:
        draw_points(ax, X, t)
        ax.set(title="The prediction", xlabel="input x", ylabel="target t", xlim=GRID[[0, -1]], ylim=(-2, 2))

    def fit(ax: Axes, step: int) -> None:
        k, process = gp.quadratic_exponential_kernel(GRID, X, 1, np.exp(LOGS[step])), processes[step]
        draw_prediction(
            ax, GRID, gp.predictive_mean(process, k), gp.predictive_variance(process, k, 1 + noise**2) ** 0.5
        )

    def hill(ax: Axes) -> None:
        ax.plot(LOGS, evidences, color=BLUE, label="log evidence")
        ax.set(title="The evidence", xlabel="ln θ₁", ylabel="ln p(t | θ)", ymargin=0.1)

    def tangent(ax: Axes, step: int) -> None:
        draw_tangent(ax, LOGS[step], evidences[step], slopes[step])
        draw_cursor(ax, LOGS[step], evidences[step])

    def parts(ax: Axes) -> None:
        draw_pair(ax, LOGS, {"fit, −½ tᵀC⁻¹t": fits, "simplicity, −½ ln|C|": volumes})
        ax.set(title="Its two parts", xlabel="ln θ₁", ylabel="value")

    panels = [
        MovingPanel(
            "The prediction is too stiff at a small θ₁, and at a large one fails between points.", data, move=fit
        ),
        MovingPanel(
            f"The log evidence, which is highest near ln θ₁ = {LOGS[evidences.argmax()]:g}.", hill, move=tangent
        ),
        MovingPanel(
            "Against ln θ₁, the term for the fit rises and levels off, while that for simplicity falls.",
            parts,
            move=lambda ax, step: draw_cursor(ax, LOGS[step], fits[step], volumes[step]),
        ),
    ]
    captions = [
        f"ln θ₁ = {signed(log)}, a length scale of {np.exp(-log / 2):.2g}: log evidence {signed(evidence)}, "
        f"slope {signed(slope)}"
        for log, evidence, slope in zip(LOGS, evidences, slopes, strict=True)
    ]
    return Run(panels, captions)
