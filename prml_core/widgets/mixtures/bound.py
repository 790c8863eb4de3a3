"""The animation `lifting-the-bound`: the bound touches ln p(X), and θ climbs it. PRML figures 9.11 to 9.14."""

from typing import Any

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes
from scipy.special import ndtri

from prml_core.mixtures.updates import kl_divergence, log_likelihood, lower_bound, reestimate_mu, responsibilities
from prml_core.plots import BLUE, GREEN, INK, RED, MovingPanel
from prml_core.plots.axes import draw_cursor, segments, true_minus
from prml_core.widgets.player import Control, Player, Run

# Two clumps, and a mixture of N(θ, 1) with a fixed N(0, 3²), in which only θ is learned.
X = np.r_[2 + ndtri(np.arange(0.5, 9) / 9), -3 + 0.6 * ndtri(np.arange(0.5, 5) / 5)][:, None]
PI, SIGMAS = np.array([0.5, 0.5]), np.array([1, 3])
THETAS, ROUNDS, FLOOR, TOP = np.linspace(-6, 6, 97), 6, -46, -30.5


def lifting_the_bound() -> Player:
    """Return a player of EM for one mean, with ln p(X) split into L and KL after every half step."""
    start = FloatSlider(-0.4, min=-5.5, max=5.5, step=0.1, description="Start θ", continuous_update=False)
    return Player("lifting-the-bound", _run, start=Control(start, (-1.2, -0.4, 4.5)))


def _densities(theta: float) -> np.ndarray:
    return np.exp(-(((X - [theta, 0]) / SIGMAS) ** 2) / 2) / (np.sqrt(2 * np.pi) * SIGMAS)


def _run(start: float) -> Run:
    theta, grid = start, [_densities(value) for value in THETAS]
    states = [(theta, 0.85 * responsibilities(PI, _densities(theta)) + 0.075)]  # Any q will do to begin with.
    for _ in range(ROUNDS):
        q = responsibilities(PI, _densities(theta))
        states.append((theta, q))
        theta = reestimate_mu(X, q)[0, 0]
        states.append((theta, q))
    L = np.array([lower_bound(q, PI * _densities(theta)) for theta, q in states])
    KL = np.array([kl_divergence(q, responsibilities(PI, _densities(theta))) for theta, q in states])
    curves = [[lower_bound(q, PI * p) for p in grid] for _, q in states[:1] + states[1::2]]
    floor = min(FLOOR, L[0] - 2)

    def landscape(ax: Axes) -> None:
        ax.plot(THETAS, [log_likelihood(PI, p) for p in grid], color=BLUE, label="ln p(X | θ)")
        ax.set(title="The bound under the likelihood", xlabel="θ", ylabel="log probability", ylim=(floor, TOP))

    def bound(ax: Axes, step: int) -> None:
        theta, latest = states[step][0], (step + 1) // 2
        if latest:
            ax.plot(THETAS, curves[latest - 1], color=RED, alpha=0.25, linewidth=1)
            touch = 2 * latest - 1  # the last E step
            ax.plot(states[touch][0], L[touch], "o", color=INK, fillstyle="none", markersize=9)
        ax.plot(THETAS, curves[latest], color=RED, label="L(q, θ)")
        ax.plot([theta, theta], [L[step], L[step] + KL[step]], color=GREEN, linewidth=4, label="KL(q ‖ p)")
        draw_cursor(ax, theta, L[step])

    def ledger(ax: Axes) -> None:
        ax.set(title="ln p(X | θ) = L + KL", xlabel="after each step", ylabel="log probability", ylim=(floor, TOP))
        ax.set_xticks(range(len(states)), ["0", *"EM" * ROUNDS])
        ax.set_xlim(-0.7, len(states) - 0.3)

    def bars(ax: Axes, step: int) -> None:
        x, low, high = np.arange(step + 1), L[: step + 1], (L + KL)[: step + 1]
        thick: dict[str, Any] = {"linewidth": 15, "solid_capstyle": "butt"}
        ax.plot(*segments(x, np.full(len(x), floor), x, low), color=RED, alpha=0.55, **thick)
        ax.plot(*segments(x, low, x, high), color=GREEN, **thick)
        ax.plot(*segments(x - 0.42, high, x + 0.42, high), color=BLUE, label="ln p(X | θ)")
        ax.plot([], [], "s", color=RED, alpha=0.55, markersize=8, label="L")
        ax.plot([], [], "s", color=GREEN, markersize=8, label="KL")

    panels = [
        MovingPanel("A parabola touches a curve with two peaks from below; θ moves to its top.", landscape, move=bound),
        MovingPanel(
            "Bars of L with KL on top: each E step fills the gap, and each M step opens one.", ledger, move=bars
        ),
    ]
    names = ["The start, with an arbitrary q", *(f"Round {i + 1}, {half} step" for i in range(ROUNDS) for half in "EM")]
    captions = [
        true_minus(f"{name}: θ = {theta:z.2f}, L = {low:.2f}, KL = {kl:z.2f}, ln p(X | θ) = {low + kl:.2f}")
        for name, (theta, _), low, kl in zip(names, states, L, KL, strict=True)
    ]
    return Run(panels, captions)
