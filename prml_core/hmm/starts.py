"""Starting points for EM. Each is the model implied by a rough guess at the state of every step."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import scipy

from prml_core.distributions import Distribution
from prml_core.distributions.starts import implied_by
from prml_core.hmm.guesses import free_guesses, left_to_right_guesses
from prml_core.hmm.model import HMM
from prml_core.hmm.sequences import UNKNOWN, Sequences
from prml_core.numerics.arrays import Floats, Integers


def starts(
    data: Sequences, emission: Distribution, n_starts: int, left_to_right: bool, rng: np.random.Generator
) -> Iterator[HMM]:
    """Yield up to `n_starts` different models with emissions of the given kind."""
    K, seen = emission.n_states, set()
    data.log_emissions(emission)  # Refuse data that do not belong to the family, before any clustering.
    for guess in islice((left_to_right_guesses if left_to_right else free_guesses)(data, emission, rng), n_starts):
        if data.known_states is not None:
            guess = _reconciled(guess, data.known_states, K, rename=not left_to_right)
        if (key := hash(guess.tobytes())) not in seen:
            seen.add(key)
            pi, A = _left_to_right_chain(data.bounds, K) if left_to_right else _free_chain(guess, K)
            yield HMM(pi, A, implied_by(guess, emission, data), columns=data.columns)


def _reconciled(guess: Integers, known_states: Integers, K: int, rename: bool) -> Integers:
    """Return the guess with the known states written in, after renaming its clusters to agree with them."""
    known = known_states != UNKNOWN
    if rename:
        _, names = scipy.optimize.linear_sum_assignment(
            _pair_counts(guess[known], known_states[known], K), maximize=True
        )
        guess = names[guess]
    return np.where(known, known_states, guess)


def _pair_counts(first: Integers, second: Integers, K: int) -> Integers:
    return np.bincount(first * K + second, minlength=K * K).reshape(K, K)


def _free_chain(guess: Integers, K: int) -> tuple[Floats, Floats]:
    """Return a uniform π, and an A half way between the guess's transitions and uniform ones."""
    moves = _pair_counts(guess[:-1], guess[1:], K) + 1 / K
    return np.full(K, 1 / K), (moves / moves.sum(axis=1, keepdims=True) + 1 / K) / 2


def _left_to_right_chain(bounds: Integers, K: int) -> tuple[Floats, Floats]:
    """Return π and A for a chain that climbs through its states once in a typical sequence."""
    move = min(K / np.diff(bounds).mean(), 0.5)
    A = (1 - move) * np.eye(K) + move * np.eye(K, k=1)
    A[-1, -1] = 1
    return np.eye(K)[0], A
