"""The animation `mixture-em`: E steps recolour the points, and M steps move the Gaussians. PRML figure 9.8."""

from collections.abc import Sequence

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import entr

from prml_core.mixtures import Gaussian, Mixture, em_steps
from prml_core.mixtures.model import read_rows
from prml_core.numerics.checks import require
from prml_core.plots import BLUE, INK, RED, MovingPanel
from prml_core.plots.axes import iteration_axis, label_as_text
from prml_core.plots.hmm.em import likelihood_axes
from prml_core.plots.hmm.states import MAX_STATES
from prml_core.plots.mixtures.clusters import draw_components, draw_points, name_components
from prml_core.plots.mixtures.line import draw_mixture_density, grid_for
from prml_core.widgets.baum_welch import MAX_ITER, TOL, random_start
from prml_core.widgets.hmm.chain import start_control
from prml_core.widgets.player import Control, Player, Run, ending, middle, signed, spread

ROUNDS, MOST_POINTS = 12, 600


def mixture_em(
    X: ArrayLike,
    start: Mixture | None = None,
    *,
    components: Sequence[int] = (2, 3, 4),
    starts: Sequence[int] = (0,),
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> Player:
    """Return a player of EM fitting Gaussians to X, shape (N,) or (N, D), half a round at a time.

    It begins at `start`, or else at random rows: `components` and `starts` are then the presets for K and the seed.
    Of more than two columns, all are fitted and the first two are drawn.
    """
    if not (start is None or (isinstance(start, Mixture) and isinstance(start.components, Gaussian))):
        raise TypeError(f"start must be a Mixture whose components are a Gaussian, not {start!r}")
    data = (start.read(X) if start else read_rows(X)).unpacked()
    complete = data[~np.isnan(data).any(axis=1)]
    require(len(complete) > 1, "the number of rows of X with no missing value", "at least 2", len(complete))
    defaults = ("x", "density") if data.shape[1] == 1 else ("x₁", "x₂")
    labels = xlabel or defaults[0], ylabel or defaults[1]
    if start:
        _require_drawable(len(start.pi))
        return Player("mixture-em", lambda: _run(data, Mixture(start.pi, start.components), labels))

    def animation(K: int, start: int) -> Run:
        chain = random_start(complete, K, start)
        return _run(data, Mixture(chain.pi, chain.emission), labels)

    size = IntSlider(middle(components), min=1, max=MAX_STATES, description="Components K", continuous_update=False)
    for K in components:
        _require_drawable(K)
    return Player("mixture-em", animation, K=Control(size, components), start=start_control(starts))


def _require_drawable(K: int) -> None:
    require(K in range(1, MAX_STATES + 1), "the number of components to draw", f"between 1 and {MAX_STATES}", K)


def _bound(old: Mixture, new: Mixture, X: np.ndarray) -> float:
    """Return L(q, θ_new), where q is the posterior under θ_old. PRML (9.74)."""
    q = old.responsibilities(X)
    return float(q[q > 0] @ new.log_joint(X)[q > 0] + entr(q).sum())


def _run(X: np.ndarray, start: Mixture, labels: tuple[str, str]) -> Run:
    history = list(em_steps(start, X, max_iter=MAX_ITER, tol=TOL))
    models, heights = [step.model for step in history], np.array([step.log_likelihood for step in history])
    rounds = spread(len(history), ROUNDS + 1)[1:]
    bounds = {i: _bound(models[i - 1], models[i], X) for i in rounds}
    # Each step shows the parameters after some round, and the responsibilities under those of some round.
    halves = [(0, None), *(half for i in rounds for half in ((i - 1, i - 1), (i, i - 1)))]
    panels = [
        (_line_panel if X.shape[1] == 1 else _plane_panel)(X[:: len(X) // MOST_POINTS + 1], models, halves, labels),
        _climb_panel(heights, bounds, halves),
    ]
    captions = [f"The start: ln p(X) = {signed(heights[0])}"]
    for i in rounds:
        captions.append(f"Round {i}, E step: new responsibilities lift the bound to ln p(X) = {signed(heights[i - 1])}")
        captions.append(
            f"Round {i}, M step: the bound rises to {signed(bounds[i])}, and ln p(X) to {signed(heights[i])}"
        )
    captions[-1] += ending(history[-1].converged)
    if models[-1].components.spikes(X, range(X.shape[1])):
        captions[-1] += ". A component has collapsed to a spike, where the likelihood has no maximum"
    return Run(panels, captions)


Halves = list[tuple[int, int | None]]


def _gamma(models: list[Mixture], i: int | None, X: np.ndarray) -> np.ndarray | None:
    return None if i is None else models[i].responsibilities(X)


def _plane_panel(X: np.ndarray, models: list[Mixture], halves: Halves, labels: tuple[str, str]) -> MovingPanel:
    def axes(ax: Axes) -> None:
        ax.update_datalim(np.vstack([X[:, :2], models[0].components.means[:, :2]]))
        ax.margins(0.08)
        name_components(ax, len(models[0].pi), "k =")
        ax.set_title("Points inked by γ, and Gaussians to 1 s.d.")
        label_as_text(ax, *labels)

    def move(ax: Axes, step: int) -> None:
        parameters, posterior = halves[step]
        draw_points(ax, X, _gamma(models, posterior, X))
        draw_components(ax, models[parameters].components.means, models[parameters].components.covariances)

    return MovingPanel("The points change colour and the ellipses move, in turn, until both settle.", axes, move=move)


def _line_panel(X: np.ndarray, models: list[Mixture], halves: Halves, labels: tuple[str, str]) -> MovingPanel:
    seen = X[~np.isnan(X)]
    low, high = seen.min() - np.ptp(seen) / 10, seen.max() + np.ptp(seen) / 10
    bars, edges = np.histogram(seen, 24, (low, high), density=True)
    top = 1.5 * bars.max()
    points = np.c_[X, -top * np.random.default_rng(0).uniform(0.03, 0.12, len(X))]

    def axes(ax: Axes) -> None:
        ax.stairs(bars, edges, fill=True, color=INK, alpha=0.1)
        ax.set(title="The mixture, over points inked by γ", xlim=(low, high), ylim=(-0.15 * top, top))
        label_as_text(ax, *labels)

    def move(ax: Axes, step: int) -> None:
        parameters, posterior = halves[step]
        gaussians = models[parameters].components
        draw_points(ax, points, _gamma(models, posterior, X))
        draw_mixture_density(
            ax, models[parameters], grid_for(gaussians.means, gaussians.covariances, low, high), 2 * top
        )

    return MovingPanel("The points change colour and the bells move, in turn, until both settle.", axes, move=move)


def _climb_panel(heights: np.ndarray, bounds: dict[int, float], halves: Halves) -> MovingPanel:
    path = np.array([(i, heights[i] if q in (None, i) else bounds[i]) for i, q in halves])

    def axes(ax: Axes) -> None:
        likelihood_axes(ax, heights)
        iteration_axis(ax, len(heights) - 1, "round")
        ax.set_title("The log likelihood and its bound")
        if (rise := heights[-1] - bounds[1]) > 0:  # A poor start would flatten all that follows it.
            ax.set_ylim(max(heights[0], bounds[1] - rise / 4) - rise / 20, heights[-1] + rise / 20)

    def move(ax: Axes, step: int) -> None:
        last = halves[step][0]
        ax.plot(heights[: last + 1], "o-", color=BLUE, markevery=[last], markersize=6, linewidth=1.4, label="ln p(X)")
        ax.plot(*path[: step + 1].T, "o--", color=RED, markevery=[step], markersize=3.5, linewidth=1.2, label="bound L")

    alt = f"The log likelihood climbs from {heights[0]:.1f} to {heights[-1]:.1f}, with its bound in stairs beneath it."
    return MovingPanel(alt, axes, move=move)
