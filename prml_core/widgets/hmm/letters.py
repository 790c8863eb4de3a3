"""The animation `letters`: EM sorts an alphabet into two states. PRML (13.23)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from prml_core.hmm import HMM, Categorical, baum_welch_steps
from prml_core.plots import INK, MovingPanel
from prml_core.plots.axes import draw_cursor, iteration_axis
from prml_core.plots.hmm import letters as plots
from prml_core.widgets.hmm.chain import start_control
from prml_core.widgets.player import Player, Run, ending, signed, spread

FRAMES = 16
EXCERPT = 4 * plots.LINE
TOL = 1e-6


def letters(text: str, *, starts: Sequence[int] = (0, 1, 2)) -> Player:
    """Return a player of EM fitting two states to a text. `starts` are the presets for the seed of `random_model`."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, not {type(text).__name__}")
    if not text:
        raise ValueError("the text is empty")
    return Player("letters", lambda start: _run(text, start), start=start_control(starts))


def random_model(symbols: int, seed: int) -> HMM:
    """Return a model of two states whose probabilities are uniform but for some noise."""
    rng = np.random.default_rng(seed)
    return HMM([0.5, 0.5], rng.dirichlet([5, 5], 2), Categorical(rng.dirichlet(np.full(symbols, 5), 2)))


def _run(text: str, seed: int) -> Run:
    alphabet, X = np.unique(list(text), return_inverse=True)
    history = list(baum_welch_steps(random_model(len(alphabet), seed), X, tol=TOL))
    likelihoods, iterations = np.array([step.log_likelihood for step in history]), spread(len(history), FRAMES)
    models = [history[i].model for i in iterations]
    tables = [model.emission.parameters["probabilities"] for model in models]

    def bars(ax: Axes) -> None:
        plots.alphabet_axes(ax, alphabet.tolist(), np.max(tables))
        ax.set_title("What each state emits")

    def climb(ax: Axes) -> None:
        ax.plot(likelihoods / len(X), color=INK, alpha=0.6)
        iteration_axis(ax, len(history) - 1)
        ax.set(title="The log likelihood", ylabel="ln p(X) / N")

    def page(ax: Axes) -> None:
        plots.set_text(ax, text[:EXCERPT])
        ax.set_title("The likelier state of each letter")

    panels = [
        MovingPanel(
            "A bar for each letter's probability, upwards in state 1 and downwards in state 2.",
            bars,
            move=lambda ax, i: plots.draw_emissions(ax, tables[i]),
        ),
        MovingPanel(
            "The opening words, with a mark above each letter of state 1 and below each of state 2.",
            page,
            move=lambda ax, i: plots.highlight(ax, models[i].smooth(X).gamma[:EXCERPT].argmax(axis=1)),
        ),
        MovingPanel(
            f"The log likelihood climbs from {likelihoods[0]:.0f} to {likelihoods[-1]:.0f}.",
            climb,
            220,
            move=lambda ax, i: draw_cursor(ax, iterations[i], likelihoods[iterations[i]] / len(X)),
        ),
    ]
    captions = [f"Iteration {i}: ln p(X) = {signed(likelihoods[i])}" for i in iterations]
    captions[-1] += ending(history[-1].converged)
    return Run(panels, captions)
