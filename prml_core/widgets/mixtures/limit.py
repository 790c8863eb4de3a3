"""The animation `hardening`: as ε shrinks, EM for round Gaussians becomes K-means. PRML (9.42), (9.43)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.mixtures import Gaussian, Mixture, em, k_means_steps
from prml_core.mixtures.distortion import soft_assign
from prml_core.plots import BLUE, INK, MovingPanel
from prml_core.plots.axes import true_minus
from prml_core.plots.mixtures.clusters import draw_borders, draw_centres, draw_components, draw_points, name_components
from prml_core.widgets.mixtures.examples import faithful, faithful_axes, poor_start
from prml_core.widgets.player import Control, Player, Run

EPSILONS = (1.5, 1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.003, 0.001)
ALONG = np.union1d(np.linspace(-0.4, 1.4, 91), np.linspace(0.48, 0.52, 21))


def hardening() -> Player:
    """Return a player of the means that EM finds on Old Faithful, with π and the covariances εI held."""
    pi_1 = FloatSlider(0.5, min=0.05, max=0.95, step=0.05, description="π₁", continuous_update=False)
    return Player("hardening", _run, pi_1=Control(pi_1, (0.1, 0.5, 0.9)))


def _run(pi_1: float) -> Run:
    X, pi = faithful(), np.array([pi_1, 1 - pi_1])
    *_, hard = k_means_steps(poor_start().components.means, X)
    starts = (Mixture(pi, Gaussian(hard.centres, [epsilon * np.eye(2)] * 2)) for epsilon in EPSILONS)
    models = [em(start, X, fixed=("pi", "covariances"), tol=1e-6).model for start in starts]
    means = [model.components.means for model in models]
    gammas = [model.responsibilities(X) for model in models]
    line = hard.centres[0] + np.outer(ALONG, hard.centres[1] - hard.centres[0])

    def plane(ax: Axes) -> None:
        faithful_axes(ax, "EM's circles, and K-means' crosses")
        draw_borders(ax, hard.centres)
        name_components(ax, 2)

    def fit(ax: Axes, step: int) -> None:
        draw_points(ax, X, gammas[step])
        draw_components(ax, means[step], models[step].components.covariances)
        draw_centres(ax, hard.centres)

    def section(ax: Axes) -> None:
        ax.plot([ALONG[0], 0.5, 0.5, ALONG[-1]], [1, 1, 0, 0], ":", color=INK, linewidth=1.2, label="r of K-means")
        ax.set(title="From one cross to the other", xlabel="position on the line through them")
        ax.set_ylabel("share of component 1")
        ax.set_xticks([0, 0.5, 1], ["cross 1", "half way", "cross 2"])

    def share(ax: Axes, step: int) -> None:
        ax.plot(ALONG, soft_assign(line, pi, means[step], EPSILONS[step])[:, 0], color=BLUE, label="γ of EM")

    panels = [
        MovingPanel(
            "Two circles shrink onto the centres of K-means, and the points' colours turn pure.", plane, move=fit
        ),
        MovingPanel("A gentle slope steepens into a step, half way between the centres.", section, move=share),
    ]
    captions = [
        f"ε = {epsilon:g}: {np.count_nonzero(gamma.max(axis=1) < 0.99)} in doubt, and "
        + true_minus(
            f"−2εQ = {-2 * epsilon * (gamma * model.log_joint(X)).sum():.1f} against J = {hard.distortion:.1f}"
        )
        for epsilon, model, gamma in zip(EPSILONS, models, gammas, strict=True)
    ]
    return Run(panels, captions)
