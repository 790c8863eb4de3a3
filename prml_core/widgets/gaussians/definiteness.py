"""The animation `definiteness`: past a limit, a symmetric matrix is no covariance. PRML exercise 2.20."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.plots import BLUE, GREEN, INK, RED, MovingPanel
from prml_core.plots.axes import draw_cursor, true_minus
from prml_core.widgets.player import Control, Player, Run

COVARIANCES = np.linspace(0, 2.4, 13)
DEGREES = np.linspace(0, 180, 61)


def definiteness() -> Player:
    """Return a player that raises the off-diagonal entry of a 2×2 matrix until an eigenvalue is negative."""
    variance = FloatSlider(1, min=0.5, max=4, step=0.5, description="Variance Σ₂₂", continuous_update=False)
    return Player("definiteness", _run, variance=Control(variance, (1, 2, 4)))


def _run(variance: float) -> Run:
    matrices = np.array([[[1, c], [c, variance]] for c in COVARIANCES])
    smallest, largest = np.linalg.eigvalsh(matrices).T
    a = np.array([np.cos(np.radians(DEGREES)), np.sin(np.radians(DEGREES))])

    def frame(ax: Axes) -> None:
        ax.axhline(0, color=INK, alpha=0.45, linewidth=0.8)
        ax.set_ylim(smallest[-1] - 0.3, largest[-1] + 0.3)

    def directions(ax: Axes) -> None:
        frame(ax)
        ax.set(title="The variance along a unit vector a", xlabel="direction of a (degrees)", ylabel="aᵀΣa")
        ax.set(xlim=(0, 180), xticks=range(0, 181, 45))

    def along(ax: Axes, step: int) -> None:
        ax.plot(DEGREES, (a * (matrices[step] @ a)).sum(axis=0), color=BLUE, label="aᵀΣa")

    def eigenvalues(ax: Axes) -> None:
        frame(ax)
        ax.plot(COVARIANCES, largest, color=RED, label="λ₁")
        ax.plot(COVARIANCES, smallest, "--", color=GREEN, label="λ₂")
        ax.set(title="The eigenvalues", xlabel="off-diagonal entry Σ₁₂", ylabel="eigenvalue")

    panels = [
        MovingPanel("A wave over the directions, whose trough sinks below zero.", directions, move=along),
        MovingPanel(
            "Two eigenvalues that move apart, until the smaller is negative.",
            eigenvalues,
            move=lambda ax, step: draw_cursor(ax, COVARIANCES[step], largest[step], smallest[step]),
        ),
    ]
    captions = [
        f"Σ₁₂ = {c:.1f}: eigenvalues {high:.2f} and {low:z.2f}"
        for c, high, low in zip(COVARIANCES, largest, smallest, strict=True)
    ]
    return Run(panels, list(map(true_minus, captions)))
