"""The animation `labellings`: Q is the average of the complete-data log likelihoods. PRML (9.30), (9.36), (9.40)."""

from itertools import product

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.mixtures import Gaussian, Mixture
from prml_core.plots import BLUE, GREEN, INK, ORANGE, PURPLE, MovingPanel
from prml_core.widgets.player import Control, Player, Run

POINTS = np.array([-1.6, -0.7, 0.1, 0.6, 1.8])
MEANS = np.linspace(-2.5, 1.5, 41)  # the candidates for μ₁
EVERY_Z = np.eye(2)[list(product(range(2), repeat=len(POINTS)))]


def labellings() -> Player:
    """Return a player that averages ln p(X, Z) over every labelling of five points, the most probable first."""
    width = FloatSlider(1, min=0.5, max=2, step=0.1, description="Width σ", continuous_update=False)
    return Player("labellings", _run, width=Control(width, (0.5, 1, 2)))


def _mixture(mu_1: float, width: float) -> Mixture:
    return Mixture([0.5, 0.5], Gaussian([mu_1, 1], [width**2] * 2))


def _run(width: float) -> Run:
    old = _mixture(-1, width)
    gamma = old.responsibilities(POINTS)
    posterior = (gamma**EVERY_Z).prod(axis=(1, 2))
    order = np.argsort(-posterior, kind="stable")
    Z, posterior = EVERY_Z[order], posterior[order]

    log_joints = np.array([_mixture(mu_1, width).log_joint(POINTS) for mu_1 in MEANS])
    complete, Q = np.einsum("znk,mnk->zm", Z, log_joints), np.einsum("nk,mnk->m", gamma, log_joints)
    covered = posterior.cumsum()
    averages = (posterior[:, None] * complete).cumsum(axis=0) / covered[:, None]

    def components(ax: Axes) -> None:
        grid = np.linspace(-3, 3, 121)
        for density, colour in zip(np.exp(old.log_joint(grid)).T, (BLUE, ORANGE), strict=True):
            ax.plot(grid, density, color=colour)
        ax.set(title="The old mixture, and one labelling", xlabel="x", ylabel="weight × density")

    def labels(ax: Axes, step: int) -> None:
        for k, (colour, marker) in enumerate([(BLUE, "o"), (ORANGE, "s")]):
            own = POINTS[Z[step, :, k] == 1]
            ax.plot(own, np.zeros(len(own)), marker, color=colour, markersize=9, clip_on=False, label=f"label {k + 1}")

    def target(ax: Axes) -> None:
        ax.plot(MEANS, Q, "--", color=INK, label="Q, from γ")
        ax.set(title="Its parabola, and the average", xlabel="candidate mean μ₁", ylabel="ln p(X, Z)")
        ax.set(xlim=MEANS[[0, -1]], ylim=(Q.min() - 0.4 * np.ptp(Q), complete.max() + 0.1 * np.ptp(Q)))

    def parabolas(ax: Axes, step: int) -> None:
        ax.plot(MEANS, complete[step], color=PURPLE, label="this labelling")
        ax.plot(MEANS, averages[step], color=GREEN, linewidth=4, alpha=0.6, label="average so far")

    panels = [
        MovingPanel("Two Gaussians over five points, each point marked with its label.", components, move=labels),
        MovingPanel(
            "Against the first mean, each labelling's log joint is a parabola. Their weighted average settles on Q.",
            target,
            move=parabolas,
        ),
    ]
    captions = [
        f"Labelling {count} of {len(Z)} has probability {own:.3f}. Those so far hold {so_far:.3f}"
        for count, (own, so_far) in enumerate(zip(posterior, covered, strict=True), 1)
    ]
    return Run(panels, captions)
