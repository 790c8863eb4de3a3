"""The animation `equivalent-kernel`: a prediction is a weighted sum of the targets. PRML (3.60)-(3.64)."""

import numpy as np
from matplotlib.axes import Axes

from prml_core import linear
from prml_core.plots import INK, RED, MovingPanel
from prml_core.plots.axes import draw_cursor, true_minus
from prml_core.plots.linear.kernels import draw_stems, draw_weighted_targets
from prml_core.plots.linear.regression import draw_data
from prml_core.widgets.linear.families import CURVE, NOISE, design, family_control, wave
from prml_core.widgets.player import Player, Run

N, M, ALPHA = 41, 10, 0.01
PROBES = np.linspace(-1, 0.4, 15)


def equivalent_kernel() -> Player:
    """Return a player that moves the input x at which to predict, and shows the weight of every target."""
    return Player("equivalent-kernel", _run, family=family_control())


def _run(family: str) -> Run:
    X, t = wave(N)
    Phi, phi, curve = (design(family, x, M) for x in (X, PROBES, CURVE))
    p = linear.posterior(Phi, t, np.full(M, ALPHA), NOISE**-2)
    weights = linear.equivalent_kernel(p, phi, Phi)

    def kernel(ax: Axes) -> None:
        ax.axhline(0, color=INK, alpha=0.45, linewidth=0.8)
        ax.set(title="The weight of each target", xlabel="its input xₙ", ylabel="k(x, xₙ)", xlim=(-1.08, 1.08))
        ax.set_ylim(1.3 * weights.min(), 1.05 * weights.max())

    def stems(ax: Axes, step: int) -> None:
        draw_cursor(ax, PROBES[step])
        draw_stems(ax, X[:, 0], weights[step])

    def data(ax: Axes) -> None:
        draw_data(ax, X, t)
        ax.plot(CURVE, linear.predictive_mean(p, curve), color=INK, linewidth=1, label="predictive mean")
        ax.set(title="The targets, sized by weight", xlim=(-1.08, 1.08))

    def weighted(ax: Axes, step: int) -> None:
        draw_cursor(ax, PROBES[step])
        draw_weighted_targets(ax, X[:, 0], t, weights[step])
        ax.plot(PROBES[step], weights[step] @ t, "D", color=RED, markersize=7, label="weighted sum")

    panels = [
        MovingPanel(
            "A stem for each target's weight: large near x, small and of both signs beyond.", kernel, move=stems
        ),
        MovingPanel(
            "The targets, sized by weight. Their weighted sum lies on the predictive mean.", data, move=weighted
        ),
    ]
    captions = [
        f"x = {x:z.1f}: the weights sum to {k.sum():.3f}, and the weighted targets to {k @ t:z.2f}"
        for x, k in zip(PROBES, weights, strict=True)
    ]
    return Run(panels, list(map(true_minus, captions)))
