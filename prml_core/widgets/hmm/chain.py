"""What the animations of a hidden Markov chain share: an example, the controls, and the panel of data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np
from ipywidgets import FloatSlider, IntSlider
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from prml_core.hmm import HMM, DiagonalGaussian, Gaussian
from prml_core.hmm.sequences import Sequences
from prml_core.numerics.arrays import ratio
from prml_core.numerics.checks import require, require_count
from prml_core.numerics.reading import PLAIN
from prml_core.plots import MovingPanel
from prml_core.plots.hmm import trellis
from prml_core.plots.hmm.states import MAX_STATES
from prml_core.widgets.player import Control, Player, Run, middle

MAX_STEPS = 60
STAYS = (0.4, 0.8, 0.98)


def three_levels() -> tuple[HMM, np.ndarray]:
    """Return a model with a high, a middle and a low state, and ten observations that leave room for doubt."""
    model = HMM(np.full(3, 1 / 3), 0.1 + 0.7 * np.eye(3), Gaussian([1, 0, -1], np.full(3, 0.25)))
    return model, np.array([0.3, 1.2, 0.9, -0.2, 1.3, 0.4, -0.1, -0.6, -1.3, -0.8])


def check_states(K: int) -> None:
    """Raise an error unless there is a colour for each of K states."""
    if not isinstance(K, Integral) or not 1 <= K <= MAX_STATES:
        raise ValueError(f"between 1 and {MAX_STATES} states can be drawn, not {K!r}")


def check_drawable(model: HMM) -> None:
    """Raise an error unless this is a model with a colour for each of its states."""
    if not isinstance(model, HMM):
        raise TypeError(f"model must be an HMM, not {type(model).__name__}")
    check_states(len(model.pi))


def with_stay(model: HMM, stay: float) -> HMM:
    """Return the model with every A_kk set to `stay`. The moves out of a state keep their proportions."""
    identity = np.eye(len(model.A))
    moves = model.A * (1 - identity)
    destinations = ratio(moves, moves.sum(axis=1, keepdims=True), otherwise=identity)  # an absorbing state stays so
    return replace(model, A=stay * identity + (1 - stay) * destinations)


def start_control(starts: Sequence[int]) -> Control:
    """Return a control for the seed of a random start, with these presets."""
    first = middle(starts)
    for start in starts:
        require_count(start, "a start", least=0)
    return Control(IntSlider(first, max=max(20, *starts), description="Random start", continuous_update=False), starts)


def stay_player(name: str, run: Callable[[HMM], Run], model: HMM, stays: Sequence[float] | None) -> Player:
    """Return a player with a control for A_kk, whose presets are `stays`. With None it shows the model as it is."""
    check_drawable(model)
    if stays is None:
        return Player(name, lambda: run(model))
    first = middle(stays)
    if not all(0 <= stay <= 1 for stay in stays):
        raise ValueError(f"stays are probabilities, so they must lie between 0 and 1, not {stays}")
    stay = FloatSlider(first, max=1, step=0.01, description="Chance of staying", continuous_update=False)
    return Player(name, lambda stay: run(with_stay(model, stay)), stay=Control(stay, stays))


def one_sequence(data: Sequences) -> np.ndarray:
    """Return the steps of the only sequence, shape (N, D)."""
    require(len(data.bounds) == 2, "the number of sequences in X", "1, for an animation", len(data.bounds) - 1)
    return data.unpacked()


def inference_player(
    name: str,
    run: Callable[[HMM, np.ndarray], Run],
    model: HMM | None,
    X: ArrayLike | None,
    stays: Sequence[float] | None,
) -> Player:
    """Return a `stay_player` of an algorithm that takes a model and one sequence, or else `three_levels`."""
    if model is None and X is None:
        (model, X), stays = three_levels(), STAYS if stays is None else stays
    if model is None or X is None:
        raise ValueError("give both a model and its observations X, or neither")
    check_drawable(model)
    data = one_sequence(model.read(X))
    model = replace(model, columns=PLAIN)  # X has been held against them, and is now plain numbers.
    if len(data) > MAX_STEPS:
        raise ValueError(f"at most {MAX_STEPS} steps can be drawn, not {len(data)}: pass a stretch, X[:{MAX_STEPS}]")
    return stay_player(name, lambda model: run(model, data), model, stays)


def ending_in(n: int, k: int) -> np.ndarray:
    """Return the `known_states` of the times 0, …, n which say only that the last state is k."""
    return np.append(np.full(n, -1), k)


def log_alphas(model: HMM, X: np.ndarray) -> np.ndarray:
    """Return ln α(z_nk) from its definition, as the likelihood of the data so far and the state. PRML (13.34)."""
    states = range(len(model.pi))
    return np.array(
        [[model.log_likelihood(X[: n + 1], known_states=ending_in(n, k)) for k in states] for n in range(len(X))]
    )


def data_panel(model: HMM, X: np.ndarray, mark: Callable[[Axes, int], object]) -> MovingPanel:
    """Return a panel of the first column of X against time, on which `mark` shows what each step has used."""

    def data(ax: Axes) -> None:
        trellis.draw_series(ax, X[:, 0])
        ax.set_title("The data")
        if isinstance(model.emission, Gaussian | DiagonalGaussian):
            trellis.draw_means(ax, model.emission.means[:, 0])
            ax.set_title("The data, and the mean of each state")

    return MovingPanel("The observations against time, with those in use shaded.", data, trellis.HEIGHT, move=mark)
