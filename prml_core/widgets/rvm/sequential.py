"""The animation `sequential-rvm`: add, re-estimate and delete, on the plane of sᵢ and qᵢ². PRML 7.2.2."""

from itertools import pairwise

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes
from sklearn.metrics.pairwise import rbf_kernel

from prml_core.datasets import noisy_sinc
from prml_core.plots import MovingPanel
from prml_core.plots.axes import powers_of_ten
from prml_core.plots.rvm import sparsity as plots
from prml_core.rvm import RegressionState, RVMRegressor
from prml_core.rvm.sparsity import active_factors, best_alpha, contribution, pruned_factors
from prml_core.widgets.player import Control, Player, Run, ending, signed
from prml_core.widgets.rvm.panels import evidence_panel, fit_panel

TOL = 1e-3
"""Looser than the estimator's own, which would add a tail of moves too small to see."""


def sequential_rvm() -> Player:
    """Return a player of every move of the sequential solver, on samples of sin(x)/x whose noise level is known."""
    width = FloatSlider(2, min=0.5, max=4, step=0.1, description="Kernel width", continuous_update=False)
    noise = FloatSlider(0.1, min=0.03, max=0.5, step=0.01, description="Noise", continuous_update=False)
    return Player("sequential-rvm", sequential_run, width=Control(width, (1, 2, 3)), noise=Control(noise, (0.1,)))


def survey(state: RegressionState, X: np.ndarray, t: np.ndarray, kernels: np.ndarray) -> np.ndarray:
    """Return α, s and q of every kernel, as three rows."""
    # Every kernel is first taken for a pruned one, and then the active ones are put right.
    s, q = pruned_factors(state.posterior, state.features(X), t - state.offset, kernels)
    table = np.array([np.full(len(t), np.inf), s, q])
    variances = state.posterior.variances[: len(state.active)]
    table[:, state.active] = state.alpha, *active_factors(state.alpha, state.m, variances)
    return table


def describe_move(old: float, new: float) -> str:
    """Name the move that takes a precision from old to new."""
    if np.isfinite(new):
        return "re-estimate" if np.isfinite(old) else "add"
    return "delete"


def sequential_run(width: float, noise: float) -> Run:
    """Fit at a fixed β, and return the panels and captions of the start and of each move."""
    (X, t), gamma = noisy_sinc(noise=noise), 0.5 / width**2
    states = list(RVMRegressor(gamma=gamma, beta=noise**-2, noise_check=False, tol=TOL).steps(X, t))
    kernels = rbf_kernel(X, gamma=gamma)
    alpha, s, q = np.stack([survey(state, X, t, kernels) for state in states], axis=1)
    gains = contribution(np.vectorize(best_alpha)(s, q), s, q) - contribution(alpha, s, q)
    chosen = [np.flatnonzero(old != new) for old, new in pairwise([*alpha, alpha[-1]])]

    def plane(ax: Axes) -> None:
        plots.draw_plane(ax, np.quantile(s, 0.01) / 10, 3 * max(s.max(), (q**2).max()))
        ax.set(title="Every kernel, in or out", xlim=(ax.get_xlim()[0], 3 * s.max()))
        ax.set(xscale="log", yscale="log")
        powers_of_ten(ax.xaxis)
        powers_of_ten(ax.yaxis)

    def offers(ax: Axes) -> None:
        ax.set(
            title="What each kernel's best move would gain",
            xlabel="centre of the kernel",
            ylabel="rise in log evidence",
        )
        ax.set(xlim=1.05 * X[[0, -1], 0], yscale="log", ylim=(TOL / 3, 3 * gains.max()))
        powers_of_ten(ax.yaxis)

    panels = [
        MovingPanel(
            "Every kernel as a point in the plane of s and q squared. The active ones end above the diagonal.",
            plane,
            move=lambda ax, k: plots.draw_candidates(ax, s[k], q[k] ** 2, states[k].active, chosen[k]),
        ),
        fit_panel(states, X, t),
        MovingPanel(
            "The gain in log evidence that each kernel offers, against its centre.",
            offers,
            220,
            move=lambda ax, k: plots.draw_candidates(ax, X[:, 0], gains[k], states[k].active, chosen[k]),
        ),
        evidence_panel(states, np.arange(len(states)), unit="move"),
    ]
    plans = [
        f"Next, {describe_move(alpha[k, i], alpha[k + 1, i])} the kernel at x = {signed(X[i, 0])}"
        for k, (i,) in enumerate(chosen[:-1])
    ]
    plans.append("No move is left" + ending(states[-1].converged))
    captions = [
        f"Move {k}: {len(state.active)} active, log evidence {signed(state.log_evidence)}. {plan}"
        for k, (state, plan) in enumerate(zip(states, plans, strict=True))
    ]
    return Run(panels, captions)
