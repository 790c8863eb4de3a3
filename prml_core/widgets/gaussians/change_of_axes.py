"""The animation `change-of-axes`: a shift and a turn make a Gaussian's variables independent. PRML (2.50)-(2.56)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.gaussians import Normal, principal_axes, sample
from prml_core.plots import BLUE, INK, MovingPanel
from prml_core.plots.axes import draw_bars, true_minus
from prml_core.plots.gaussians.densities import draw_arms, draw_contours
from prml_core.widgets.player import Control, Player, Run

MU, DEVIATIONS = np.array([1.5, 1.0]), np.array([1.4, 1.2])
SHIFTS, TURNS = 6, 12


def change_of_axes() -> Player:
    """Return a player that moves a Gaussian to the origin, and turns its eigenvectors onto the axes."""
    rho = FloatSlider(0.8, min=-0.95, max=0.95, step=0.05, description="Correlation", continuous_update=False)
    return Player("change-of-axes", _run, correlation=Control(rho, (-0.5, 0.3, 0.8, 0.95)))


def _run(correlation: float) -> Run:
    p = Normal(MU, np.outer(DEVIATIONS, DEVIATIONS) * [[1, correlation], [correlation, 1]])
    eigenvalues, U = principal_axes(p)
    angle, offsets = np.arctan2(U[0, 1], U[0, 0]), sample(p.mu, p.Sigma, 80) - p.mu
    arms = eigenvalues[:, None] ** 0.5 * _onto_axes(angle)
    centres = np.vstack([np.linspace(p.mu, 0, SHIFTS + 1), np.zeros((TURNS, 2))])
    angles = np.r_[np.zeros(SHIFTS), np.linspace(0, angle, TURNS + 1)]
    turns = [_onto_axes(so_far) for so_far in angles]
    moved = [Normal(centre, R @ p.Sigma @ R.T) for centre, R in zip(centres, turns, strict=True)]

    def plane(ax: Axes) -> None:
        ax.axhline(0, color=INK, alpha=0.25, linewidth=0.8)
        ax.axvline(0, color=INK, alpha=0.25, linewidth=0.8)
        ax.set(title="The Gaussian, at Δ = 1 and 2", xlabel="first coordinate", ylabel="second coordinate")
        ax.set(xlim=(-4.8, 4.8), ylim=(-3, 3.8), aspect="equal")

    def cloud(ax: Axes, step: int) -> None:
        points = centres[step] + offsets @ turns[step].T
        ax.plot(*points.T, "o", color=INK, alpha=0.45, markersize=3, markeredgewidth=0, label="draws")
        draw_contours(ax, moved[step])
        draw_arms(ax, centres[step], arms @ turns[step].T, ["√λ₁ u₁", "√λ₂ u₂"])

    def entries(ax: Axes) -> None:
        for i, (value, name) in enumerate(zip(eigenvalues, ("λ₁", "λ₂"), strict=True)):
            ax.plot([i - 0.42, i + 0.42], [value] * 2, "--", color=INK, linewidth=1.2, label="" if i else "eigenvalue")
            ax.text(i, value + 0.12, name, ha="center")
        ax.axhline(0, color=INK, alpha=0.45, linewidth=0.8)
        ax.set_xticks(range(3), ["first variance", "second variance", "covariance"], size=10)
        ax.set(title="Its covariance matrix", xlabel="entry", ylabel="value", xlim=(-0.6, 2.6), ylim=(-1.8, 3.9))

    def bars(ax: Axes, step: int) -> None:
        draw_bars(ax, np.arange(3), moved[step].Sigma[[0, 1, 0], [0, 1, 1]], 0.6, color=BLUE, alpha=0.6, label="now")

    panels = [
        MovingPanel("Draws from a Gaussian, with its ellipses and their two half-axes.", plane, move=cloud),
        MovingPanel("Bars for the two variances and the covariance, beside the eigenvalues.", entries, move=bars),
    ]
    actions = ["As given", *["Subtracting μ"] * SHIFTS, *(f"Turned {np.degrees(abs(a)):.0f}°" for a in angles[-TURNS:])]
    captions = [
        f"{action}: variances {q.Sigma[0, 0]:.2f} and {q.Sigma[1, 1]:.2f}, covariance {q.Sigma[0, 1]:z.2f}, "
        f"determinant {np.exp(q.log_det_Sigma):.2f}"
        for action, q in zip(actions, moved, strict=True)
    ]
    return Run(panels, list(map(true_minus, captions)))


def _onto_axes(angle: float) -> np.ndarray:
    """Return the rotation whose rows are the unit vector at this angle and the one a quarter turn on."""
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
