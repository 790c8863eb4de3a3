"""The animation `classifier-pruning`: a decision boundary as its kernels are pruned. PRML (7.116), figure 7.12."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.datasets import ripley
from prml_core.plots import MovingPanel
from prml_core.plots.rvm.classification import draw_boundary, draw_classes
from prml_core.rvm import RVMClassifier
from prml_core.widgets.player import Control, Player, Run, ending, signed, spread
from prml_core.widgets.rvm.panels import evidence_panel

FRAMES = 14


def classifier_pruning() -> Player:
    """Return a player of re-estimation on Ripley's data, for a choice of the kernel's width."""
    (X, t), (X_test, t_test) = ripley("train"), ripley("test")

    def animation(width: float) -> Run:
        history = list(RVMClassifier(gamma=0.5 / width**2, solver="reestimate", calibrate=False).steps(X, t))
        iterations = spread(len(history), FRAMES)
        states = [history[i] for i in iterations]

        def data(ax: Axes) -> None:
            draw_classes(ax, X, t)
            ax.set_title("The boundary")

        panels = [
            MovingPanel(
                "Two overlapping classes and the boundary between them, with a ring around each surviving point.",
                data,
                move=lambda ax, k: draw_boundary(ax, states[k].decision_function, X[states[k].active], "survivor"),
            ),
            evidence_panel(states, iterations, height=280),
        ]
        captions = [
            f"Iteration {iteration}: {len(state.active)} of {len(t)} kernels left, log evidence "
            f"{signed(state.log_evidence)}, test error {np.mean((state.decision_function(X_test) > 0) != t_test):.1%}"
            for iteration, state in zip(iterations, states, strict=True)
        ]
        captions[-1] += ending(history[-1].converged)
        return Run(panels, captions)

    width = FloatSlider(0.35, min=0.1, max=1, step=0.05, description="Kernel width", continuous_update=False)
    return Player("classifier-pruning", animation, width=Control(width, (0.15, 0.35, 0.7)))
