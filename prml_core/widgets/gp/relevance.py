"""The animation `relevance`: the evidence switches off the inputs that do not help. PRML (6.70), (6.71)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.datasets import three_inputs
from prml_core.gp import GPRegressor
from prml_core.plots import BLUE, GREEN, ORANGE, MovingPanel
from prml_core.plots.axes import draw_cursor, iteration_axis, powers_of_ten, true_minus
from prml_core.widgets.player import Control, Player, Run, ending, signed

INPUTS = ("x₁, the cause", BLUE, "-"), ("x₂, its blurred copy", ORANGE, "--"), ("x₃, unrelated", GREEN, ":")
FIRST_ETA, HEIGHT = 30, 300
GRID = np.linspace(0, 1, 41)


def relevance() -> Player:
    """Return a player that learns an ηᵢ for each of three inputs, from a start at which they are equal."""
    blur = FloatSlider(0.1, min=0.01, max=0.5, step=0.01, description="Blur of x₂", continuous_update=False)
    return Player("relevance", _run, blur=Control(blur, (0.01, 0.1, 0.3)))


def _run(blur: float) -> Run:
    states = list(GPRegressor().steps(*three_inputs(blur=blur), start=np.full(3, FIRST_ETA**-0.5)))
    etas = np.array([state.theta**-2 for state in states])

    def paths(ax: Axes) -> None:
        for eta, (label, colour, style) in zip(etas.T, INPUTS, strict=True):
            ax.plot(eta, style, color=colour, label=label)
        ax.set(title="The relevance of each input", ylabel="ηᵢ (logarithmic scale)", yscale="log")
        powers_of_ten(ax.yaxis)
        iteration_axis(ax, len(states) - 1)

    def slices(ax: Axes) -> None:
        ax.set(title="The prediction along each input", xlabel="that input, with the others at 0.5", xlim=(0, 1))
        ax.set(ylabel="predictive mean", ylim=(-1.3, 1.3))

    def means(ax: Axes, step: int) -> None:
        for is_varied, (label, colour, style) in zip(np.eye(3), INPUTS, strict=True):
            ax.plot(
                GRID, states[step].predict(np.where(is_varied, GRID[:, None], 0.5)), style, color=colour, label=label
            )

    panels = [
        MovingPanel(
            "Each input's η against the iteration. The cause's stays high, and the unrelated input's sinks.",
            paths,
            HEIGHT,
            move=lambda ax, step: draw_cursor(ax, step, *etas[step]),
        ),
        MovingPanel(
            "The prediction follows the sine along the cause, and goes flat along the unrelated input.",
            slices,
            HEIGHT,
            move=means,
        ),
    ]
    captions = [
        f"Iteration {state.n_iter}: η₁ = {eta[0]:.3g}, η₂ = {eta[1]:.3g}, η₃ = {eta[2]:.3g}, "
        f"log evidence {signed(state.log_evidence)}"
        for state, eta in zip(states, etas, strict=True)
    ]
    captions[-1] += ending(states[-1].converged)
    return Run(panels, list(map(true_minus, captions)))
