"""The hidden Markov model, and the questions that it answers."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from prml_core.distributions import Distribution
from prml_core.distributions.parameters import stochastic
from prml_core.hmm.inference import Path, Trellis
from prml_core.hmm.posterior import Posterior
from prml_core.hmm.sampling import prior_path
from prml_core.hmm.sequences import Data, Sequences, as_sequences
from prml_core.numerics.arrays import Floats, Integers, ReadOnlyArrays, Seed, read_only
from prml_core.numerics.checks import require, require_count, require_room
from prml_core.numerics.reading import PLAIN, Columns, read


class Sample(NamedTuple):
    """A draw from p(X, Z)."""

    X: np.ndarray
    """The observations, shape (N, D)."""
    states: Integers
    """The state that emitted each, shape (N,)."""


@dataclass(frozen=True, eq=False, init=False)
class HMM(ReadOnlyArrays):
    """A hidden Markov model with K states. PRML (13.10).

    In every method X has shape (N,) or (N, D), with NaN for a missing value. Independent sequences come in a list, in
    an array of shape (R, N, D), or stacked with their `lengths`; results are always stacked.
    `known_states` gives the state at each step, or −1 or NaN where it is hidden; it counts as data.
    """

    pi: Floats
    """π_k = p(z_1k = 1), shape (K,). PRML (13.8)."""
    A: Floats
    """A_jk = p(z_nk = 1 | z_{n−1,j} = 1), shape (K, K). PRML (13.7)."""
    emission: Distribution
    """p(x_n | φ_k). PRML (13.9)."""
    columns: Columns = field(default=PLAIN, kw_only=True, repr=False)
    """The names and kinds of the columns that the model was fitted to. Later data must match them."""

    def __init__(self, pi: ArrayLike, A: ArrayLike, emission: Distribution, *, columns: Columns = PLAIN) -> None:
        self._assemble(stochastic(pi, "pi", ndim=1), stochastic(A, "A", ndim=2), emission, columns)

    @classmethod
    def of_normalised(cls, pi: Floats, A: Floats, emission: Distribution, columns: Columns) -> "HMM":
        """Return a model whose π and A have just been normalised, and so need no check or copy."""
        return cls.__new__(cls)._assemble(read_only(pi), read_only(A), emission, columns)

    def _assemble(self, pi: Floats, A: Floats, emission: Distribution, columns: Columns) -> "HMM":
        K = len(pi)
        if A.shape != (K, K):
            raise ValueError(f"pi has {K} states, so A must have shape {(K, K)}, not {A.shape}")
        if not isinstance(emission, Distribution):
            raise TypeError(f"emission must be an Emission, such as Gaussian(means, covariances), not {emission!r}")
        if emission.n_states != K:
            raise ValueError(f"pi has {K} states, but the emission has {emission.n_states}")
        vars(self).update(pi=pi, A=A, emission=emission, columns=columns)
        return self

    def log_emissions(self, X: Data) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K). It is zero at a missing step."""
        data = self.read(X)
        self.require_room(data)
        table, row = data.log_emissions(self.emission)
        return table[row]

    def log_likelihood(
        self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None
    ) -> float:
        """Return ln p(X), which is −∞ for impossible data. PRML (13.63)."""
        return self.unroll(self.read(X, lengths, known_states), with_messages=False).log_likelihood()

    def filter(self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None) -> Floats:
        """Return p(z_n | x_1, …, x_n), shape (N, K). PRML (13.55)."""
        return self.unroll(self.read(X, lengths, known_states)).filter()

    def smooth(self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None) -> Posterior:
        """Return γ and ξ, the E step. PRML (13.64), (13.65)."""
        data = self.read(X, lengths, known_states, copy=True)  # ξ may be asked for much later.
        return Posterior.of(self.unroll(data))

    def viterbi(self, X: Data, lengths: ArrayLike | None = None, *, known_states: ArrayLike | None = None) -> Path:
        """Return the most probable path and its ln p(X, Z). PRML (13.68), (13.71)."""
        return self.unroll(self.read(X, lengths, known_states)).best_path()

    def forecast(self, X: ArrayLike, horizon: int = 1) -> "Forecast":
        """Return the law of the step that comes `horizon` steps after the one sequence X. PRML (13.44)."""
        require_count(horizon, "horizon")
        past = self.read(X)
        require(len(past.bounds) == 2, "the number of sequences in X", "1", len(past.bounds) - 1)
        require_room("the sequence up to the horizon", len(past) + horizon)
        row = np.pad(past.row, (0, horizon), constant_values=len(past.values))  # The future is missing.
        data = Sequences(past.values, row, np.array([0, len(row)]), None)
        return Forecast(self, self.unroll(data, with_messages=False).log_filter_at_end())

    def sample(self, N: int, seed: Seed = 0) -> Sample:
        """Draw one sequence of N observations, with its states."""
        require_count(N, "N")
        self.emission.require_room_for_sample(N)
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
        return self.unroll(self.read(X, lengths, known_states)).sample_paths(n_paths, np.random.default_rng(seed))

    def read(
        self, X: Data, lengths: ArrayLike | None = None, known_states: ArrayLike | None = None, *, copy: bool = False
    ) -> Sequences:
        """Return the data laid out for the recursions, if they have this model's columns."""
        data = as_sequences(X, lengths, known_states, n_columns=self.emission.n_columns, copy=copy)
        self.columns.require_same(data.columns)
        return data

    def unroll(self, data: Sequences, *, with_messages: bool = True) -> Trellis:
        """Return the model laid over data that it has read, if there is room for a pass that keeps its messages."""
        self.require_room(data, with_messages=with_messages)
        return self.trellis(data)

    def trellis(self, data: Sequences) -> Trellis:
        """Return what `unroll` does, for a caller that has made sure of the room."""
        return Trellis(self.pi, self.A, partial(data.log_emissions, self.emission), data.bounds)

    def require_room(self, data: Sequences, *, with_messages: bool = True) -> None:
        """Raise a TooLargeError if a pass over the data would not fit in memory."""
        K = len(self.pi)
        require_room(f"{len(data):,} steps with {K} states", data.entries(K, with_messages))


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
        values, columns = read(candidates, "candidates")
        rows = replace(as_sequences(values), columns=columns)  # A list of candidates is never a list of sequences.
        return logsumexp(self.model.log_emissions(rows) + self.log_probabilities, axis=1)

    def sample(self, N: int, seed: Seed = 0) -> Sample:
        """Draw one possible future: this step and the N − 1 after it."""
        return HMM(self.probabilities, self.model.A, self.model.emission).sample(N, seed)
