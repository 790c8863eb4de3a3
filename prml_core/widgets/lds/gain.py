"""The animation `gain-settling`: the gain forgets the prior, whatever the data. PRML (13.88), (13.90), (13.92)."""

import numpy as np
from ipywidgets import FloatLogSlider
from matplotlib.axes import Axes

from prml_core.lds import LDS
from prml_core.plots import BLUE, INK, ORANGE, MovingPanel
from prml_core.plots.axes import iteration_axis, powers_of_ten
from prml_core.widgets.player import Control, Player, Run

N = 20
PRIORS = {"P₀ = 10": (10, BLUE, "o-"), "P₀ = 0.01": (0.01, ORANGE, "s--")}


def gain_settling() -> Player:
    """Return a player of the filter's variances for a wandering level, with A = C = Σ = 1, from two priors."""
    Gamma = FloatLogSlider(0.1, min=-2, max=1, description="Γ / Σ", readout_format=".2g", continuous_update=False)
    return Player("gain-settling", _run, Gamma=Control(Gamma, (0.01, 0.1, 1)))


def _run(Gamma: float) -> Run:
    runs = [list(LDS(1, Gamma, 1, 1, 0, P0).filter_steps(np.zeros(N))) for P0, _, _ in PRIORS.values()]
    P, K, V = np.array([[(step.P.item(), step.K.item(), step.V.item()) for step in run] for run in runs]).T
    steady = (Gamma + np.sqrt(Gamma**2 + 4 * Gamma)) / 2  # The root of P = P / (P + 1) + Γ.
    n, limit = np.arange(1, N + 1), steady / (steady + 1)

    def gain_axes(ax: Axes) -> None:
        ax.axhline(limit, color=INK, linestyle=":", linewidth=1, label="steady gain")
        ax.set(title="The gain", ylabel="Kₙ", ylim=(0, 1))
        iteration_axis(ax, N, "step n")

    def gains(ax: Axes, step: int) -> None:
        for k, (label, (_, color, marks)) in enumerate(PRIORS.items()):
            ax.plot(n[: step + 1], K[: step + 1, k], marks, color=color, markersize=3.5, label=label)

    def variance_axes(ax: Axes) -> None:
        ax.set(title="Predict, then correct", ylabel="variance: Pₙ₋₁, then Vₙ", yscale="log", ylim=(0.007, 15))
        powers_of_ten(ax.yaxis)
        iteration_axis(ax, N, "step n")

    def teeth(ax: Axes, step: int) -> None:
        for k, (label, (_, color, marks)) in enumerate(PRIORS.items()):
            heights = np.c_[P[:, k], V[:, k]][: step + 1].ravel()
            ax.plot(n[: step + 1].repeat(2), heights, marks[1:], color=color, linewidth=1.4, label=label)

    panels = [
        MovingPanel(
            "From a broad prior the gain falls, and from a narrow one it rises, to one value.", gain_axes, move=gains
        ),
        MovingPanel(
            "Each prediction adds to the variance and each correction cuts it, until the two balance.",
            variance_axes,
            move=teeth,
        ),
    ]
    captions = [f"n = {i}: gains {a:.3f} and {b:.3f}, heading for {limit:.3f}" for i, (a, b) in zip(n, K, strict=True)]
    return Run(panels, captions)
