"""The animation `forward-backward`: α and β sweep the trellis, and meet as γ and ξ. PRML 13.2.2."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax

from prml_core.hmm import HMM
from prml_core.numerics.arrays import log
from prml_core.plots import GREEN, INK, PURPLE, SKY, MovingPanel
from prml_core.plots.axes import draw_bars
from prml_core.plots.hmm import trellis
from prml_core.widgets.hmm.chain import data_panel, inference_player, log_alphas
from prml_core.widgets.player import Player, Run, signed

ALPHA, BETA, GAMMA = PURPLE, SKY, GREEN


def forward_backward(
    model: HMM | None = None, X: ArrayLike | None = None, *, stays: Sequence[float] | None = None
) -> Player:
    """Return a player of the two sweeps over one short sequence X, or over an example.

    `stays` adds a control for the self-transition probability, with these presets.
    """
    return inference_player("forward-backward", _run, model, X, stays)


def log_betas(model: HMM, X: np.ndarray) -> np.ndarray:
    """Return ln β(z_nk) from its definition, as the likelihood of the later data given the state. PRML (13.35)."""
    onwards = [replace(model, pi=row) for row in model.A]
    earlier = [[rest.log_likelihood(X[n:]) for rest in onwards] for n in range(1, len(X))]
    return np.array([*earlier, np.zeros(len(onwards))])


def _run(model: HMM, X: np.ndarray) -> Run:
    posterior = model.smooth(X)
    N, K = posterior.gamma.shape
    log_alpha, log_beta = log_alphas(model, X), log_betas(model, X)
    alpha, beta = softmax(log_alpha, axis=1), softmax(log_beta, axis=1)
    # The terms of (13.36) and of (13.38), each as a share of the column that it adds to.
    log_moves = log(model.A) + model.log_emissions(X)[1:, None]
    forwards, backwards = log_alpha[:-1, :, None] + log_moves, log_moves + log_beta[1:, None]
    times = [*range(N), *reversed(range(N))]

    def messages(ax: Axes) -> None:
        trellis.empty_trellis(ax, N, K)
        ax.plot([], [], "o", color=ALPHA, fillstyle="left", markeredgewidth=0, markersize=11, label="α")
        ax.plot([], [], "o", color=BETA, fillstyle="right", markeredgewidth=0, markersize=11, label="β")
        ax.plot([], [], color=INK, alpha=0.5, label="the terms being added")
        ax.set_title("α and β, scaled to sum to one at each time")

    def sweep(ax: Axes, step: int) -> None:
        n = times[step]
        trellis.shade_times(ax, n, n)
        trellis.draw_discs(ax, alpha[: step + 1], ALPHA, half="left")
        if step >= N:
            trellis.draw_discs(ax, beta[n:], BETA, first=n, half="right")
        if 0 < step < N:
            trellis.draw_links(ax, softmax(forwards[n - 1 : n]), ALPHA, first=n - 1)
        elif step > N:
            trellis.draw_links(ax, softmax(backwards[n : n + 1]), BETA, first=n)

    def marginals(ax: Axes) -> None:
        trellis.empty_trellis(ax, N, K)
        ax.plot([], [], "o", color=GAMMA, markersize=9, label="γ")
        ax.plot([], [], color=INK, alpha=0.7, linewidth=3, label="ξ")
        ax.set_title("γ and ξ, wherever α and β have met")

    def meet(ax: Axes, step: int) -> None:
        if step >= N:
            n = times[step]
            trellis.draw_links(ax, posterior.xi[n:], first=n)
            trellis.draw_discs(ax, posterior.gamma[n:], GAMMA, first=n)

    def split_data(ax: Axes, step: int) -> None:
        n = times[step]
        trellis.shade_times(ax, 0, n, ALPHA, "explained by α")
        trellis.shade_times(ax, n + 1, N - 1 if step >= N else n, BETA, "explained by β")

    def column(ax: Axes) -> None:
        ax.set(title="The shaded column", xlabel="state", ylabel="share", xticks=np.arange(K) + 1)
        ax.set(xlim=(0.5, K + 0.5), ylim=(0, 1))

    def multiply(ax: Axes, step: int) -> None:
        n, states, met = times[step], np.arange(K) + 1, step >= N
        draw_bars(ax, states - 0.25, alpha[n], 0.23, color=ALPHA, label="α")
        draw_bars(ax, states, met * beta[n], 0.23, color=BETA, label="β")
        draw_bars(ax, states + 0.25, met * posterior.gamma[n], 0.23, color=GAMMA, label="γ: their product, rescaled")

    height = trellis.HEIGHT
    panels = [
        MovingPanel("A trellis that α fills from the left, and then β from the right.", messages, height, move=sweep),
        MovingPanel("A trellis with γ as the areas of its nodes and ξ as its links.", marginals, height, move=meet),
        data_panel(model, X, split_data),
        MovingPanel("Bars of α, β and γ for each state, at the present time.", column, height, move=multiply),
    ]
    so_far, in_all = logsumexp(log_alpha, axis=1), logsumexp(log_alpha + log_beta, axis=1)
    captions = [f"Forward, time {n + 1}: ln Σα = {signed(so_far[n])}, for the data so far" for n in times[:N]]
    captions += [f"Backward, time {n + 1}: ln Σαβ = {signed(in_all[n])}, for all the data" for n in times[N:]]
    return Run(panels, captions)
