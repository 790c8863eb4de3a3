"""Two animations of why a basis function is pruned, after PRML's figures 7.10 and 7.11."""

import numpy as np
from ipywidgets import FloatSlider, IntSlider
from matplotlib.axes import Axes
from scipy.stats import multivariate_normal

from prml_core.plots import BLUE, INK, RED, MovingPanel
from prml_core.plots.axes import draw_cursor, true_minus
from prml_core.plots.rvm import sparsity as plots
from prml_core.rvm.sparsity import best_alpha, contribution
from prml_core.widgets.player import Control, Player, Run

TARGETS = np.array([1.0, 1.0])
STRETCHES = np.linspace(1, 4, 16)
SQUARED_QUALITIES = np.linspace(0, 4, 21)
LOG_ALPHAS = np.linspace(-5, 5, 81)


def two_point_ellipse() -> Player:
    """Return a player that stretches C along one basis vector at a fixed determinant. PRML (7.92)."""

    def animation(angle: float) -> Run:
        direction = np.radians(45 - angle)
        phi = np.array([np.cos(direction), np.sin(direction)])
        # Noise alone explains these targets best at variance 1, so every C is given determinant 1.
        noises, priors = 1 / STRETCHES, STRETCHES - 1 / STRETCHES
        Cs = [noise * np.eye(2) + prior * np.outer(phi, phi) for noise, prior in zip(noises, priors, strict=True)]
        evidences = np.array([multivariate_normal.logpdf(TARGETS, cov=C) for C in Cs])

        def plane(ax: Axes) -> None:
            plots.draw_target_plane(ax, TARGETS, phi)
            ax.set_title("The targets that the model expects")

        def hill(ax: Axes) -> None:
            ax.plot(STRETCHES, evidences, color=BLUE, label="log evidence")
            ax.axhline(evidences[0], color=INK, alpha=0.5, linestyle=":", linewidth=1.2, label="noise alone")
            ax.set(title="The evidence", xlabel="length of the ellipse ÷ its width", ylabel="ln p(t | α, β)")

        panels = [
            MovingPanel(
                f"An ellipse stretched along a basis vector that points {angle}° away from the targets.",
                plane,
                move=lambda ax, step: plots.draw_contour(ax, Cs[step]),
            ),
            MovingPanel(
                f"The log evidence against the stretch. It is highest at {STRETCHES[evidences.argmax()]:.1f}.",
                hill,
                move=lambda ax, step: draw_cursor(ax, STRETCHES[step], evidences[step]),
            ),
        ]
        lines = (
            f"1/α = {prior:.2f}, 1/β = {noise:.2f}: log evidence {evidence:.2f}"
            for prior, noise, evidence in zip(priors, noises, evidences, strict=True)
        )
        return Run(panels, [true_minus(line) for line in lines])

    angle = IntSlider(60, max=90, step=5, description="Angle to t (°)", continuous_update=False)
    return Player("two-point-ellipse", animation, angle=Control(angle, (25, 45, 60, 80)))


def one_alpha_curve() -> Player:
    """Return a player that raises q² past s, and shows the peak of λ(α) arrive from infinity. PRML (7.97), (7.101)."""

    def animation(s: float) -> Run:
        qualities = np.sqrt(SQUARED_QUALITIES)
        best = np.vectorize(best_alpha)(s, qualities)
        heights = contribution(best, s, qualities)

        def axes(ax: Axes) -> None:
            ax.axhline(0, color=INK, alpha=0.5, linestyle=":", linewidth=1.2, label="pruned")
            ax.set(title="What one basis function adds", xlabel="ln αᵢ", ylabel="λ(αᵢ)", xlim=LOG_ALPHAS[[0, -1]])
            ax.set_ylim(-2.5, max(1.2, 1.2 * heights.max()))

        def curve(ax: Axes, step: int) -> None:
            ax.plot(LOG_ALPHAS, contribution(np.exp(LOG_ALPHAS), s, qualities[step]), color=BLUE, label="λ")
            ax.plot(np.log(best[step]), heights[step], "o", color=RED, markersize=7, label="the peak, by (7.101)")

        def plane(ax: Axes) -> None:
            plots.draw_plane(ax, 0, 4.3)
            ax.set_title("Keep it or prune it")

        def point(ax: Axes, step: int) -> None:
            ax.plot(s, SQUARED_QUALITIES[step], "o", color=RED, markersize=7, label="now")

        panels = [
            MovingPanel("λ against ln α. It has a peak only when q squared exceeds s.", axes, move=curve),
            MovingPanel("A point in the plane of s and q squared, which a diagonal divides.", plane, move=point),
        ]
        captions = [
            f"s = {s:g}, q² = {q_squared:.1f}: "
            + (f"the peak is at α = {alpha:.3g}, where λ = {height:.3f}" if height > 1e-12 else "no peak, so prune")
            for q_squared, alpha, height in zip(SQUARED_QUALITIES, best, heights, strict=True)
        ]
        return Run(panels, captions)

    s = FloatSlider(1, min=0.2, max=4, step=0.1, description="Sparsity s", continuous_update=False)
    return Player("one-alpha-curve", animation, s=Control(s, (0.5, 1, 2)))
