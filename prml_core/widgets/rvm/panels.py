"""What the animations of an RVM's solvers share: the panels of the fit and of the evidence."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots import BLUE, MovingPanel
from prml_core.plots.linear.regression import draw_data
from prml_core.plots.rvm.regression import draw_evidence, draw_fit
from prml_core.rvm import ClassificationState, RegressionState


def fit_panel(states: Sequence[RegressionState], X: np.ndarray, t: np.ndarray, *labels: str) -> MovingPanel:
    """Return a panel of each state's prediction over the data. The labels are those of the two axes."""

    def data(ax: Axes) -> None:
        draw_data(ax, X, t, *labels)
        ax.set_title("The fit")

    alt = "The data, the predictive mean and its band, with a ring around each point whose kernel survives."
    return MovingPanel(alt, data, move=lambda ax, step: draw_fit(ax, states[step], X, t))


def evidence_panel(
    states: Sequence[RegressionState | ClassificationState],
    iterations: np.ndarray,
    height: float = 220,
    unit: str = "iteration",
) -> MovingPanel:
    """Return a panel of the log evidence of the states, which were reached at these iterations."""
    evidences = np.array([state.log_evidence for state in states])

    def climb(ax: Axes) -> None:
        draw_evidence(ax, evidences, iterations, unit)
        if isinstance(states[0], ClassificationState):
            ax.set(title="The approximate evidence", ylabel="ln p(t | α)")
        else:
            ax.set_title("The evidence")

    def now(ax: Axes, step: int) -> None:
        ax.plot(iterations[step], evidences[step], "o", color=BLUE, markersize=7, label="now")

    alt = f"The log evidence against the {unit}, from {evidences[0]:.1f} to {evidences[-1]:.1f}."
    return MovingPanel(alt, climb, height, move=now)
