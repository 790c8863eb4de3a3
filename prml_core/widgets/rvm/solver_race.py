"""The animation `solver-race`: three solvers climb the same evidence. PRML (7.87), (7.101), (9.67)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.datasets import noisy_sinc
from prml_core.plots import BLUE, GREEN, ORANGE, MovingPanel
from prml_core.plots.axes import iteration_axis
from prml_core.plots.linear.regression import draw_data
from prml_core.rvm import RegressionState, RVMRegressor
from prml_core.widgets.player import Control, Player, Run, ending, signed, spread

N, FRAMES, MAX_ITER = 50, 24, 5000
CURVE = np.linspace(-10, 10, 81)[:, None]
RUNNERS: dict[str, dict[str, Any]] = {
    "sequential": {"label": "sequential", "color": GREEN, "linestyle": "-."},
    "reestimate": {"label": "re-estimation", "color": BLUE, "linestyle": "-"},
    "em": {"label": "EM", "color": ORANGE, "linestyle": "--"},
}


def solver_race() -> Player:
    """Return a player in which the three solvers fit the same noisy samples of sin(x)/x, a step each at a time."""
    width = FloatSlider(2, min=0.5, max=4, step=0.1, description="Kernel width", continuous_update=False)
    return Player("solver-race", _run, width=Control(width, (0.5, 1, 2)))


def _run(width: float) -> Run:
    X, t = noisy_sinc(N)
    histories = {
        solver: list(
            RVMRegressor(gamma=0.5 / width**2, solver=solver, noise_check=False, max_iter=MAX_ITER).steps(X, t)
        )
        for solver in RUNNERS
    }
    iterations = spread(max(map(len, histories.values())), FRAMES)
    # A solver that has finished waits where it is.
    reached = {solver: np.minimum(iterations, len(history) - 1) for solver, history in histories.items()}
    states = {solver: [histories[solver][n] for n in reached[solver]] for solver in RUNNERS}

    def track(alt: str, title: str, ylabel: str, measure: Callable[[RegressionState], float]) -> MovingPanel:
        values = {solver: [measure(state) for state in states[solver]] for solver in RUNNERS}

        def axes(ax: Axes) -> None:
            ax.update_datalim([(0, value) for path in values.values() for value in path])
            ax.autoscale_view()
            ax.set(title=title, ylabel=ylabel)
            iteration_axis(ax, iterations[-1])

        def paths(ax: Axes, step: int) -> None:
            for solver, style in RUNNERS.items():
                ax.plot(reached[solver][: step + 1], values[solver][: step + 1], marker="o", markevery=[-1], **style)

        return MovingPanel(alt, axes, move=paths)

    def data(ax: Axes) -> None:
        draw_data(ax, X, t)
        ax.set_title("The three fits")

    def fits(ax: Axes, step: int) -> None:
        for solver, style in RUNNERS.items():
            ax.plot(CURVE, states[solver][step].predict(CURVE), **style)

    def standing(solver: str, step: int) -> str:
        state = states[solver][step]
        finish = f", done in {state.n_iter}" if state.converged else ending(step < len(iterations) - 1)
        return f"{RUNNERS[solver]['label']} {signed(state.log_evidence)}{finish}"

    panels = [
        track("Each solver's log evidence, step by step.", "The evidence", "ln p(t | α, β)", lambda s: s.log_evidence),
        track(
            "Each solver's number of kernels, step by step.",
            "The size of the model",
            "kernels",
            lambda s: len(s.active),
        ),
        MovingPanel("Noisy samples of sin(x)/x, with each solver's predictive mean.", data, move=fits),
    ]
    captions = [
        f"Iteration {iteration}, log evidence: " + "; ".join(standing(solver, step) for solver in RUNNERS)
        for step, iteration in enumerate(iterations)
    ]
    return Run(panels, captions)
