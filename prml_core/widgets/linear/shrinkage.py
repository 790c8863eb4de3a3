"""The animation `shrinkage`: ridge shrinks the weights, and the lasso sets one to zero. PRML (3.28)-(3.30)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.plots import BLUE, INK, RED, MovingPanel
from prml_core.plots.axes import true_minus
from prml_core.plots.linear.weights import draw_error_contour, draw_least_squares, draw_penalty
from prml_core.widgets.player import Control, Player, Run

BEST, LAMBDAS = np.array([0.6, 1.8]), np.linspace(0.1, 2, 20)


def shrinkage() -> Player:
    """Return a player that raises λ in both penalties, for two columns of length 1 with a given inner product."""
    overlap = FloatSlider(0, min=-0.5, max=0.5, step=0.05, description="Overlap φ₁ᵀφ₂", continuous_update=False)
    return Player("shrinkage", _run, overlap=Control(overlap, (-0.4, 0, 0.4)))


def _run(overlap: float) -> Run:
    Phi = np.array([[1, overlap], [0, (1 - overlap**2) ** 0.5]])
    t = Phi @ BEST
    ridge, lasso = (np.array([solve(Phi, t, lam) for lam in LAMBDAS]) for solve in (linear.ridge, linear.lasso))

    def panel(title: str, alt: str, q: float, path: np.ndarray) -> MovingPanel:
        def plane(ax: Axes) -> None:
            ax.axhline(0, color=INK, alpha=0.25, linewidth=0.8)
            ax.axvline(0, color=INK, alpha=0.25, linewidth=0.8)
            draw_least_squares(ax, Phi, t)
            ax.set(title=title, xlabel="w₁", ylabel="w₂", xlim=(-2.1, 2.5), ylim=(-1.1, 3.2), aspect="equal")

        def touch(ax: Axes, step: int) -> None:
            draw_error_contour(ax, Phi, t, path[step], color=BLUE, linewidth=1.4, label="equal error")
            draw_penalty(ax, q, path[step])
            so_far = np.vstack([BEST, path[: step + 1]])
            ax.plot(
                *so_far.T, "o-", color=RED, linewidth=1.2, markersize=7, markevery=[-1], label="solution, and its path"
            )

        return MovingPanel(alt, plane, 350, move=touch)

    panels = [
        panel("Ridge, q = 2", "A contour of the error touches a shrinking disc, off both axes.", 2, ridge),
        panel(
            "Lasso, q = 1", "A contour of the error touches a shrinking diamond, in the end at its corner.", 1, lasso
        ),
    ]
    captions = [
        f"λ = {lam:.1f}: ridge ({r[0]:z.2f}, {r[1]:z.2f}), lasso ({s[0]:z.2f}, {s[1]:z.2f})"
        for lam, r, s in zip(LAMBDAS, ridge, lasso, strict=True)
    ]
    return Run(panels, list(map(true_minus, captions)))
