"""The animation `basis-functions`: least squares with ever more basis functions. PRML (3.3)-(3.5), (3.15), (3.21)."""

import numpy as np
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.datasets import sine
from prml_core.plots import BLUE, MovingPanel
from prml_core.plots.linear.curves import draw_curves, draw_points, draw_truth
from prml_core.widgets.linear.families import CURVE, NOISE, design, family_control, wave
from prml_core.widgets.player import Player, Run

N, SIZES = 20, range(1, 17)


def basis_functions() -> Player:
    """Return a player that fits 1 to 16 basis functions of one family to twenty noisy points of a sine."""
    return Player("basis-functions", _run, family=family_control())


def _run(family: str) -> Run:
    (X, t), truth = wave(N), sine((CURVE + 1) / 2)
    bases = [design(family, CURVE, M) for M in SIZES]
    fits = [phi @ linear.least_squares(design(family, X, M), t) for M, phi in zip(SIZES, bases, strict=True)]
    noises = [linear.maximum_likelihood_beta(design(family, X, M), t) ** -0.5 for M in SIZES]

    def shapes(ax: Axes) -> None:
        ax.set(
            title="The basis functions", xlabel="input x", ylabel="φⱼ(x)", xlim=(-1, 1), xticks=np.linspace(-1, 1, 5)
        )
        ax.set_ylim(bases[-1].min() - 0.05, 1.08)

    def data(ax: Axes) -> None:
        draw_truth(ax, CURVE, truth)
        draw_points(ax, X, t)
        ax.set(title="Their best weighted sum", xlabel="input x", ylabel="target t", ylim=(-2.2, 2.2))

    panels = [
        MovingPanel(
            f"A constant, and the other {family} basis functions.",
            shapes,
            move=lambda ax, step: draw_curves(ax, CURVE, bases[step].T, "φ₀ = 1, and the others", linewidth=1.3),
        ),
        MovingPanel(
            "The fit is too stiff with few basis functions, and follows the noise with many.",
            data,
            move=lambda ax, step: ax.plot(CURVE, fits[step], color=BLUE, label="least squares"),
        ),
    ]
    captions = [
        f"M = {M}: the fit puts the noise, truly {NOISE}, at {noise:.2f}, and misses the truth by "
        f"{np.mean((fit - truth) ** 2) ** 0.5:.2f} (root mean square)"
        for M, noise, fit in zip(SIZES, noises, fits, strict=True)
    ]
    return Run(panels, captions)
