"""The animation `incremental-em`: an M step after every point, against one after every pass. PRML (9.78), (9.79)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.mixtures import Gaussian, Mixture, em_steps
from prml_core.mixtures.updates import refresh_counts, refresh_mu, refresh_Sigma, responsibilities
from prml_core.plots import GREEN, INK, PURPLE, MovingPanel
from prml_core.plots.axes import iteration_axis
from prml_core.plots.mixtures.clusters import draw_components, draw_points
from prml_core.widgets.mixtures.examples import faithful, faithful_axes, poor_start
from prml_core.widgets.player import Control, Player, Run, signed

N, PASSES, FRAMES_A_PASS = 100, 10, 2
ORDERS = ("as recorded", "by duration")


def incremental_em() -> Player:
    """Return a player of both kinds of EM on 100 eruptions, at equal numbers of responsibilities computed."""
    order = Dropdown(options=ORDERS, description="Visit the points")
    return Player("incremental-em", _run, order=Control(order, ORDERS))


def _incremental(X: np.ndarray, gamma: np.ndarray, model: Mixture) -> Iterator[Mixture]:
    """Yield the model for each frame, from one that an M step has made of these responsibilities."""
    N_k, (mu, Sigma) = gamma.sum(axis=0), model.components.parameters.values()
    for visit in range(len(X) * PASSES):
        if visit % (len(X) // FRAMES_A_PASS) == 0:
            yield Mixture(N_k / len(X), Gaussian(mu, Sigma))
        n = visit % len(X)
        d = X[n] - mu
        p = np.exp(-np.einsum("ki,kij,kj->k", d, np.linalg.inv(Sigma), d) / 2) / np.sqrt(np.linalg.det(Sigma))
        old, gamma[n] = gamma[n].copy(), responsibilities(N_k, p[None])
        N_k = refresh_counts(N_k, old, gamma[n])
        mu, Sigma = refresh_mu(mu, N_k, X[n], old, gamma[n]), refresh_Sigma(Sigma, mu, N_k, X[n], old, gamma[n])


def _run(order: str) -> Run:
    X = faithful()[:N]
    X = X[X[:, 0].argsort(kind="stable")] if order == "by duration" else X
    batch = [step.model for step in em_steps(poor_start(), X, max_iter=PASSES, tol=None)]
    passes = 1 + np.arange((PASSES - 1) * FRAMES_A_PASS + 1) / FRAMES_A_PASS  # Both begin with a whole pass.
    quick = list(islice(_incremental(X, batch[0].responsibilities(X), batch[1]), len(passes)))
    slow = [batch[int(done)] for done in passes]
    ours, theirs = ([model.log_likelihood(X) for model in models] for models in (quick, slow))

    def plane(ax: Axes) -> None:
        faithful_axes(ax, "Two fits, for the same work")
        draw_points(ax, X)
        ax.plot([], [], color=GREEN, label="incremental")
        ax.plot([], [], "--", color=PURPLE, label="batch")

    def fits(ax: Axes, step: int) -> None:
        draw_components(ax, *quick[step].components.parameters.values(), color=GREEN)
        draw_components(ax, *slow[step].components.parameters.values(), color=PURPLE, linestyle="--", linewidth=1.8)

    def race(ax: Axes) -> None:
        ax.plot(passes, ours, passes, theirs, color=INK, alpha=0)
        ax.set(title="The likelihood", ylabel="ln p(X)")
        iteration_axis(ax, PASSES, "passes through the data")

    def climbs(ax: Axes, step: int) -> None:
        past = slice(step + 1)
        ax.plot(passes[past], ours[past], "o-", color=GREEN, markevery=[step], label="incremental")
        ax.plot(passes[past], theirs[past], "--", color=PURPLE, drawstyle="steps-post", label="batch")

    panels = [
        MovingPanel(
            "Two pairs of ellipses move towards the same clusters, the incremental pair ahead.", plane, move=fits
        ),
        MovingPanel("The incremental likelihood rises within each pass, and batch EM's in stairs.", race, move=climbs),
    ]
    captions = [
        f"Pass {done:g}: ln p(X) = {signed(one)} for incremental EM, and {signed(other)} for batch EM"
        for done, one, other in zip(passes, ours, theirs, strict=True)
    ]
    return Run(panels, captions)
