"""The animation `em-gamma-xi`: γ and ξ settle as EM fits a Gaussian HMM. PRML 13.2.1."""

from collections.abc import Sequence

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from prml_core.hmm import HMM, Gaussian, baum_welch_steps, entropy, m_step, q_function
from prml_core.hmm.sequences import as_sequences
from prml_core.numerics.checks import require_count
from prml_core.plots import INK, MovingPanel
from prml_core.plots.axes import label_as_text
from prml_core.plots.hmm import em as plots
from prml_core.plots.hmm.states import MAX_STATES, draw_ellipses, draw_levels, draw_points, name_states
from prml_core.widgets.hmm.chain import check_states, one_sequence, start_control
from prml_core.widgets.player import Control, Player, Run, ending, middle, signed, spread

FRAMES = 18
WINDOW = 40
"""γ and ξ are drawn against time for this many observations."""

MAX_ITER, TOL = 200, 1e-5


def em_gamma_xi(
    X: ArrayLike,
    *,
    states: Sequence[int] = (2, 3, 4),
    starts: Sequence[int] = (0, 1, 2),
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> Player:
    """Return a player of EM fitting a Gaussian HMM to one sequence X, shape (N,) or (N, D).

    `states` and `starts` are the presets for K and for the seed of `random_start`; each control starts at its middle
    one. One column is drawn against time. Of more than two, all are fitted and the first two are drawn.
    """
    data = _complete(one_sequence(as_sequences(X)))
    first_K = middle(states)
    for K in states:
        check_states(K)
    defaults = ("time n", "x") if data.shape[1] == 1 else ("x₁", "x₂")
    labels = xlabel or defaults[0], ylabel or defaults[1]

    def animation(K: int, start: int) -> Run:
        check_states(K)
        return em_run(data, random_start(data, K, start), *labels)

    size = IntSlider(first_K, min=1, max=MAX_STATES, description="States K", continuous_update=False)
    return Player("em-gamma-xi", animation, K=Control(size, states), start=start_control(starts))


def _complete(data: np.ndarray) -> np.ndarray:
    if np.isnan(data).any():
        raise ValueError("X contains NaN, NaT, NA or a masked entry, but this animation takes no missing values")
    return data


def random_start(X: ArrayLike, K: int, seed: int) -> HMM:
    """Return a naive first guess: K random rows of X as the means, the data's own variances, and uniform π and A."""
    sequences = as_sequences(X)
    X = _complete(sequences.unpacked())
    require_count(K, "K")
    distinct = np.unique(X, axis=0)
    if len(distinct) < K:
        raise ValueError(f"{K} states need {K} distinct observations, but X has {len(distinct)}")
    if not np.ptp(X, axis=0).all():
        raise ValueError("every column of X must vary")
    means = distinct[np.sort(np.random.default_rng(seed).choice(len(distinct), K, replace=False))]
    emission = Gaussian(means, [np.diag(X.var(axis=0))] * K)
    return HMM(np.full(K, 1 / K), np.full((K, K), 1 / K), emission, columns=sequences.columns)


def em_run(X: np.ndarray, start: HMM, xlabel: str, ylabel: str) -> Run:
    """Run EM, and return the panels and captions of the chosen iterations."""
    (N, D), K = X.shape, len(start.pi)
    history = list(baum_welch_steps(start, X, max_iter=MAX_ITER, tol=TOL))
    models = [step.model for step in history]
    iterations = spread(len(history), FRAMES)
    posteriors = [models[i].smooth(X) for i in iterations]
    updates = [*models[1:], m_step(models[-1], X, posteriors[-1])]
    likelihoods = np.array([step.log_likelihood for step in history])
    each_posterior = (model.smooth(X) for model in models)  # one at a time, since ξ is large
    bounds = np.array([q_function(new, X, q) + entropy(q) for new, q in zip(updates, each_posterior, strict=True)])
    points = np.c_[np.arange(1, N + 1), X] if D == 1 else X[:, :2]
    window = min(N, WINDOW)

    def data_axes(ax: Axes) -> None:
        ax.update_datalim(points)
        ax.margins(0.06)
        name_states(ax, K)
        ax.set_title("The data, coloured by γ, and each emission to 2σ")
        label_as_text(ax, xlabel, ylabel)

    def draw_data(ax: Axes, i: int) -> None:
        draw_points(ax, points, posteriors[i].gamma)
        (draw_levels if D == 1 else draw_ellipses)(ax, models[iterations[i]].emission)

    def time_axes(ax: Axes) -> None:
        plots.posterior_axes(ax, window, K)
        ax.plot([], [], color=INK, alpha=0.8, label="ξ: the heavier the link, the likelier the move")
        ax.set_title(f"γ and ξ over the first {window} observations")

    def draw_time(ax: Axes, i: int) -> None:
        plots.draw_posterior(ax, posteriors[i].gamma[:window], posteriors[i].xi[: window - 1])

    def table_axes(ax: Axes) -> None:
        plots.table_axes(ax, K)
        ax.set_title("Expected transitions, and the A they imply")

    def likelihood_axes(ax: Axes) -> None:
        plots.likelihood_axes(ax, likelihoods)
        ax.set_title("The log likelihood and its bound")

    panels = [
        MovingPanel(f"The data, coloured by γ, under {K} Gaussian emissions.", data_axes, move=draw_data),
        MovingPanel("γ at each time as a stacked bar, above a trellis whose links show ξ.", time_axes, move=draw_time),
        MovingPanel(
            "Two tables: the expected number of each transition, and the same with each row scaled to sum to one.",
            table_axes,
            240,
            move=lambda ax, i: plots.draw_transitions(ax, posteriors[i].xi_sum, updates[iterations[i]].A),
        ),
        MovingPanel(
            f"The log likelihood climbs from {likelihoods[0]:.1f} to {likelihoods[-1]:.1f}, with its bound beneath it.",
            likelihood_axes,
            240,
            move=lambda ax, i: plots.draw_climb(ax, likelihoods[: iterations[i] + 1], bounds),
        ),
    ]
    captions = [
        f"Iteration {i}: ln p(X) = {signed(likelihoods[i])}, entropy of the path {signed(entropy(posterior))}"
        for i, posterior in zip(iterations, posteriors, strict=True)
    ]
    captions[-1] += ending(history[-1].converged)
    if models[-1].emission.spikes(X, range(D)):
        captions[-1] += ". A state has collapsed to a spike, where the likelihood has no maximum"
    return Run(panels, captions)
