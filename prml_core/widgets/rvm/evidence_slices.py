"""Three animations that walk along the evidence of a small model, one hyperparameter at a time. PRML (7.85)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from ipywidgets import FloatSlider, IntSlider
from matplotlib.axes import Axes
from sklearn.metrics.pairwise import rbf_kernel

from prml_core import rvm
from prml_core.datasets import noisy_sinc
from prml_core.plots import BLUE, PURPLE, MovingPanel
from prml_core.plots.axes import draw_cursor, true_minus
from prml_core.plots.linear.evidence import draw_pair, draw_tangent
from prml_core.plots.linear.regression import draw_data, draw_predictive
from prml_core.widgets.player import Control, Player, Run

N, STEPS, NOISE = 30, 33, 0.1
CURVE = np.linspace(-10, 10, 101)[:, None]


def bumps(X: np.ndarray, M: int) -> np.ndarray:
    """Return the design matrix of M Gaussian bumps that cover [−10, 10], each a little narrower than their spacing."""
    width = 0.7 * 20 / (M - 1)
    return rbf_kernel(X, np.linspace(-10, 10, M)[:, None], gamma=0.5 / width**2)


@dataclass(frozen=True)
class Slice:
    """The posteriors at a row of values of one hyperparameter, given by their logarithms."""

    name: str
    logs: np.ndarray
    X: np.ndarray
    Phi: np.ndarray
    t: np.ndarray
    posteriors: list[rvm.Posterior]

    @classmethod
    def of(
        cls, name: str, logs: np.ndarray, alphas: np.ndarray, betas: np.ndarray | float, noise: float = NOISE
    ) -> "Slice":
        X, t = noisy_sinc(N, noise)
        Phi = bumps(X, alphas.shape[1])
        settings = zip(alphas, np.broadcast_to(betas, len(logs)), strict=True)
        return cls(name, logs, X, Phi, t, [rvm.posterior(Phi, t, alpha, beta) for alpha, beta in settings])

    def gradients(self) -> list[tuple[np.ndarray, float]]:
        return [rvm.evidence_gradient(self.Phi, self.t, p.alpha, p.beta) for p in self.posteriors]

    @cached_property
    def evidences(self) -> np.ndarray:
        return np.array([rvm.log_evidence(self.Phi, self.t, p.alpha, p.beta) for p in self.posteriors])

    def run(
        self, title: str, pair: Mapping[str, np.ndarray], slopes: np.ndarray | None = None, bump: int | None = None
    ) -> Run:
        """Return the fit, the evidence with its slope by the logarithm, and the pair of curves that explains it."""
        evidences, basis = self.evidences, bumps(CURVE, self.Phi.shape[1])
        xlabel = f"ln {self.name}"

        def data(ax: Axes) -> None:
            draw_data(ax, self.X, self.t)
            ax.set(title="The fit", ylim=(self.t.min() - 0.3, self.t.max() + 0.3))

        def fit(ax: Axes, step: int) -> None:
            p = self.posteriors[step]
            draw_predictive(ax, CURVE[:, 0], p, basis)
            if bump is not None:
                ax.plot(CURVE, p.m[bump] * basis[:, bump], "--", color=PURPLE, label="mᵢ φᵢ(x)")

        def hill(ax: Axes) -> None:
            ax.plot(self.logs, evidences, color=BLUE, label="log evidence")
            ax.set(title="The evidence", xlabel=xlabel, ylabel="ln p(t | α, β)")
            ax.margins(y=0.12)

        def climb(ax: Axes, step: int) -> None:
            draw_cursor(ax, self.logs[step], evidences[step])
            if slopes is not None:
                draw_tangent(ax, self.logs[step], evidences[step], slopes[step])

        def balance(ax: Axes) -> None:
            draw_pair(ax, self.logs, pair)
            ax.set(title=title, xlabel=xlabel, ylabel="value")

        def weigh(ax: Axes, step: int) -> None:
            draw_cursor(ax, self.logs[step], *(curve[step] for curve in pair.values()))

        best = self.logs[evidences.argmax()]
        panels = [
            MovingPanel(f"The log evidence against {xlabel}. It is highest at {best:.1f}.", hill, move=climb),
            MovingPanel(f"{' and '.join(pair)}, against {xlabel}.", balance, move=weigh),
            MovingPanel("Noisy samples of sin(x)/x, with the predictive mean and its band.", data, move=fit),
        ]
        lines = (f"{xlabel} = {x:.2f}: log evidence {y:.2f}" for x, y in zip(self.logs, evidences, strict=True))
        return Run(panels, [true_minus(line) for line in lines])


def occams_razor() -> Player:
    """Return a player that raises all the αᵢ together, and shows the two terms of the evidence that compete."""

    def animation(noise: float) -> Run:
        logs = np.linspace(-6, 10, STEPS)
        walk = Slice.of("α", logs, np.exp(logs)[:, None] * np.ones(N), noise**-2, noise)
        misfits = np.array([p.beta * walk.t @ (walk.t - walk.Phi @ p.m) for p in walk.posteriors])  # tᵀC⁻¹t
        log_dets = -2 * walk.evidences - N * np.log(2 * np.pi) - misfits
        return walk.run("Its two terms", {"−½ ln|C|": -log_dets / 2, "−½ tᵀC⁻¹t": -misfits / 2})

    noise = FloatSlider(0.15, min=0.05, max=0.5, step=0.01, description="Noise", continuous_update=False)
    return Player("occams-razor", animation, noise=Control(noise, (0.1, 0.15, 0.3)))


def alpha_slice() -> Player:
    """Return a player that raises one αᵢ of nine, and shows where γᵢ meets αᵢmᵢ². PRML (7.87)."""
    M = 9

    def animation(bump: int) -> Run:
        logs, i = np.linspace(-4.1, 11.9, STEPS), bump - 1  # one step falls on the peak of bump 7
        walk = Slice.of("αᵢ", logs, np.where(np.arange(M) == i, np.exp(logs)[:, None], 10), NOISE**-2)
        gammas, sizes = np.transpose([(p.gamma[i], p.alpha[i] * p.m[i] ** 2) for p in walk.posteriors])
        slopes = np.exp(logs) * [by_alpha[i] for by_alpha, _ in walk.gradients()]
        return walk.run("The balance in (7.87)", {"γᵢ": gammas, "αᵢmᵢ²": sizes}, slopes, i)

    bump = IntSlider(7, min=1, max=M, description="Bump i", continuous_update=False)
    return Player("alpha-slice", animation, bump=Control(bump, (5, 6, 7)))


def beta_slice() -> Player:
    """Return a player that raises β, and shows where N − Σγᵢ meets β‖t − Φm‖². PRML (7.88)."""

    def animation(M: int) -> Run:
        logs = np.linspace(2, 6, STEPS)
        walk = Slice.of("β", logs, np.full((STEPS, M), 10.0), np.exp(logs))
        left = np.array([N - p.gamma.sum() for p in walk.posteriors])
        misfits = np.array([p.beta * np.sum((walk.t - walk.Phi @ p.m) ** 2) for p in walk.posteriors])
        slopes = np.exp(logs) * [by_beta for _, by_beta in walk.gradients()]
        return walk.run("The balance in (7.88)", {"N − Σγᵢ": left, "β‖t − Φm‖²": misfits}, slopes)

    M = IntSlider(9, min=3, max=N, description="Bumps M", continuous_update=False)
    return Player("beta-slice", animation, M=Control(M, (5, 9, 20)))
