"""The hidden Markov model, and the questions that it answers."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from prml_core.hmm.arrays import (
    Floats,
    Integers,
    ReadOnlyArrays,
    Seed,
    distributions,
    observations,
    read_only,
    require_count,
    require_room,
)
from prml_core.hmm.emissions import Emission
from prml_core.hmm.inference import Path, Trellis
from prml_core.hmm.posterior import Posterior
from prml_core.hmm.sampling import prior_path
from prml_core.hmm.sequences import Data, Sequences, as_sequences


class Sample(NamedTuple):
    """A draw from p(X, Z)."""

    X: np.ndarray
    """The observations, shape (N, D)."""
    states: Integers
    """The state that emitted each, shape (N,)."""


@dataclass(frozen=True, eq=False, init=False)
class HMM(ReadOnlyArrays):
    """A hidden Markov model with K states. PRML (13.10).

    In every method X has shape (N,) or (N, D), with NaN for a missing value. `lengths` splits it into independent
    sequences. `known_states` gives the state at each step, or −1 or NaN where it is hidden; it counts as data.
    """

    pi: Floats
    """π_k = p(z_1k = 1), shape (K,). PRML (13.8)."""
    A: Floats
    """A_jk = p(z_nk = 1 | z_{n−1,j} = 1), shape (K, K). PRML (13.7)."""
    emission: Emission
    """p(x_n | φ_k). PRML (13.9)."""

    def __init__(self, pi: ArrayLike, A: ArrayLike, emission: Emission) -> None:
        self._assemble(distributions(pi, "pi", ndim=1), distributions(A, "A", ndim=2), emission)

    @classmethod
    def of_normalised(cls, pi: Floats, A: Floats, emission: Emission) -> "HMM":
        """Return a model whose π and A have just been normalised, and so need no check or copy."""
        return cls.__new__(cls)._assemble(read_only(pi), read_only(A), emission)

    def _assemble(self, pi: Floats, A: Floats, emission: Emission) -> "HMM":
        K = len(pi)
        if A.shape != (K, K):
            raise ValueError(f"pi has {K} states, so A must have shape {(K, K)}, not {A.shape}")
        if not isinstance(emission, Emission):
            raise TypeError(f"emission must be an Emission, such as Gaussian(means, covariances), not {emission!r}")
        if emission.n_states != K:
            raise ValueError(f"pi has {K} states, but the emission has {emission.n_states}")
        vars(self).update(pi=pi, A=A, emission=emission)
        return self

    def log_emissions(self, X: Data) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K). It is zero at a missing step."""
        data = as_sequences(X)
        require_room("the emission densities", len(data), len(self.pi))
        table, row = data.log_emissions(self.emission)
        return table[row]

    def log_likelihood(
        self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None
    ) -> float:
        """Return ln p(X), which is −∞ for impossible data. PRML (13.63)."""
        return self.unroll(as_sequences(X, lengths, known_states)).log_likelihood()

    def filter(self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None) -> Floats:
        """Return p(z_n | x_1, …, x_n), shape (N, K). PRML (13.55)."""
        return self.unroll(as_sequences(X, lengths, known_states)).filter()

    def smooth(self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None) -> Posterior:
        """Return γ and ξ, the E step. PRML (13.64), (13.65)."""
        data = as_sequences(X, lengths, known_states, copy=True)  # ξ may be asked for much later.
        return Posterior.of(self.unroll(data))

    def viterbi(self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None) -> Path:
        """Return the most probable path and its ln p(X, Z). PRML (13.68), (13.71)."""
        return self.unroll(as_sequences(X, lengths, known_states)).best_path()

    def forecast(self, X: ArrayLike, horizon: int = 1) -> "Forecast":
        """Return the law of the step that comes `horizon` steps after the one sequence X. PRML (13.44)."""
        require_count(horizon, "horizon")
        X = observations(X)
        require_room("the sequence up to the horizon", len(X) + horizon, X.shape[1])
        future = np.full((horizon, X.shape[1]), np.nan)
        return Forecast(self, self.unroll(as_sequences(np.vstack([X, future]))).log_filter_at_end())

    def sample(self, N: int, seed: Seed = 0) -> Sample:
        """Draw one sequence of N observations, with its states."""
        require_count(N, "N")
        one_observation = self.emission.sample(np.zeros(1, np.int64), np.random.default_rng(0))
        require_room("the sample", N, one_observation.size)
        rng, states = np.random.default_rng(seed), np.empty(N, np.int64)
        prior_path(self.pi, self.A, rng.random(N), states)
        return Sample(self.emission.sample(states, rng), states)

    def sample_posterior(
        self,
        X: Data,
        lengths: ArrayLike | None = None,
        *,
        known_states: ArrayLike | None = None,
        n_paths: int = 1,
        seed: Seed = 0,
    ) -> Integers:
        """Draw whole paths from p(Z | X), shape (n_paths, N)."""
        require_count(n_paths, "n_paths")
        return self.unroll(as_sequences(X, lengths, known_states)).sample_paths(n_paths, np.random.default_rng(seed))

    def unroll(self, data: Sequences) -> Trellis:
        """Return the model laid over data that have been checked."""
        return Trellis(self.pi, self.A, partial(data.log_emissions, self.emission), data.bounds)


@dataclass(frozen=True, eq=False)
class Forecast:
    """The law of one future step: a mixture of the model's emissions."""

    model: HMM
    log_probabilities: Floats
    """ln p(z_{N+h} | X), shape (K,)."""

    @property
    def probabilities(self) -> Floats:
        """p(z_{N+h} | X), shape (K,)."""
        return np.exp(self.log_probabilities)

    def log_density(self, candidates: ArrayLike) -> Floats:
        """Return ln p(x_{N+h} | X) for each row of `candidates`. PRML (13.44)."""
        return logsumexp(self.model.log_emissions(candidates) + self.log_probabilities, axis=1)

    def sample(self, N: int, seed: Seed = 0) -> Sample:
        """Draw one possible future: this step and the N − 1 after it."""
        return HMM(self.probabilities, self.model.A, self.model.emission).sample(N, seed)
