"""The linear dynamical system, and the questions that it answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.parameters import observations
from prml_core.gaussians import sample
from prml_core.lds.inference import Engine
from prml_core.lds.kalman import predict
from prml_core.lds.posterior import Moments, Posterior, Smoothed
from prml_core.lds.recursions import propagate
from prml_core.lds.roots import root
from prml_core.numerics.arrays import Floats, Matrix, ReadOnlyArrays, Seed, Vector, read_only
from prml_core.numerics.checks import require, require_count, require_room
from prml_core.numerics.reading import PLAIN, Columns
from prml_core.numerics.sequences import Stack, read_sequences
from prml_core.numerics.shapes import as_matrix, as_semidefinite, as_vector

PARAMETERS = ("A", "Gamma", "C", "Sigma", "mu0", "P0")


class Sample(NamedTuple):
    """A draw from p(X, Z)."""

    X: Matrix
    """The observations, shape (N, D)."""
    states: Matrix
    """The state that emitted each, shape (N, L)."""


class Forecast(NamedTuple):
    """The Gaussians of the steps after a sequence, with a row for each."""

    observations: Moments
    states: Moments


class FilterStep(NamedTuple):
    """One step of the filter: a prediction, and its correction by x_n."""

    x: Vector
    predicted: Vector
    """Aμ_{n−1}, or μ₀ at the first step."""
    P: Matrix
    """P_{n−1}, or P₀ at the first step. PRML (13.88)."""
    K: Matrix
    """The gain, shape (L, D), with a column of zeros for each missing value. PRML (13.92)."""
    mu: Vector
    """PRML (13.89)."""
    V: Matrix
    """PRML (13.90)."""


@dataclass(frozen=True, eq=False, init=False)
class LDS(ReadOnlyArrays):
    """A linear dynamical system with L states and D observed columns. PRML (13.75)-(13.77).

    The covariances may be singular, and a parameter with one entry may be a number. In every method X has shape (N,)
    or (N, D), with NaN for a missing value. Independent sequences come in a list, in an array of shape (R, N, D), or
    stacked with their `lengths`; results are always stacked.
    """

    A: Matrix
    """The mean of z_n is Az_{n−1}. Shape (L, L)."""
    Gamma: Matrix
    """The covariance of z_n about that mean, shape (L, L)."""
    C: Matrix
    """The mean of x_n is Cz_n. Shape (D, L)."""
    Sigma: Matrix
    """The covariance of x_n about that mean, shape (D, D)."""
    mu0: Vector
    """The mean of z_1, on which no A acts. Shape (L,)."""
    P0: Matrix
    """The covariance of z_1, shape (L, L)."""
    columns: Columns = field(default=PLAIN, kw_only=True, repr=False)
    """The names and kinds of the columns that the model was fitted to. Later data must match them."""

    def __init__(
        self,
        A: ArrayLike,
        Gamma: ArrayLike,
        C: ArrayLike,
        Sigma: ArrayLike,
        mu0: ArrayLike,
        P0: ArrayLike,
        *,
        columns: Columns = PLAIN,
    ) -> None:
        A = as_matrix(A, "A")
        require(A.size > 0 and A.shape == A.T.shape, "the shape of A", "square and not empty", A.shape)
        L = len(A)
        C = as_matrix(C, "C", columns=L)
        require(len(C) > 0, "the shape of C", f"(D, {L}), with D at least 1", C.shape)
        Gamma, Sigma = as_semidefinite(Gamma, "Gamma", L), as_semidefinite(Sigma, "Sigma", len(C))
        values = A, Gamma, C, Sigma, as_vector(mu0, "mu0", L), as_semidefinite(P0, "P0", L)
        self.__setstate__({name: x.copy() for name, x in zip(PARAMETERS, values, strict=True)} | {"columns": columns})

    def with_valid(self, **changes: Floats | Columns) -> "LDS":
        """Return a copy with new parameters that are valid by construction, and so need no check."""
        model = LDS.__new__(LDS)
        model.__setstate__(self.__getstate__() | changes)
        return model

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "engine"}

    @cached_property
    def engine(self) -> Engine:
        """The recursions, for data that this model has `read`."""
        return Engine(self.A, self.Gamma, self.C, self.Sigma, self.mu0, self.P0)

    def read(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Stack:
        """Return the data stacked, if they have this model's columns."""
        data = read_data(X, lengths, len(self.C))
        self.columns.require_same(data.columns)
        return data

    def log_likelihood(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        """Return ln p(X). PRML (13.63), (13.91)."""
        return self.engine.log_likelihood(self.read(X, lengths))

    def filter(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Posterior:
        """Return p(z_n | x_1, …, x_n) for each step. PRML (13.89), (13.90)."""
        return self.engine.filter(self.read(X, lengths))

    def smooth(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Smoothed:
        """Return p(z_n | X) for each step, the E step. PRML (13.100), (13.101), (13.104)."""
        return self.engine.smooth(self.read(X, lengths), with_pairs=False)

    def filter_steps(self, X: ArrayLike) -> Iterator[FilterStep]:
        """Yield the filter's prediction, gain and correction at each step of one sequence."""
        data = self._read_one(X)
        return self._filter_steps(read_only(data.X.copy()), self.engine.filter(data))

    def emit(self, states: Posterior | Moments) -> Moments:
        """Return the Gaussian of a new observation of each state: N(Cμ, CVCᵀ + Σ). PRML (2.115), (13.76)."""
        (N, L), D = states.means.shape, len(self.C)
        require(len(self.A) == L, "the number of states", str(len(self.A)), L)
        require_room(f"the covariances of {N:,} observations", N, D, D + L)
        covariances = self.C @ states.covariances @ self.C.T
        covariances += self.Sigma
        return Moments(states.means @ self.C.T, covariances)

    def forecast(self, X: ArrayLike, horizon: int = 1) -> Forecast:
        """Return the Gaussians of each of the `horizon` steps after the one sequence X."""
        require_count(horizon, "horizon")
        past = self._read_one(X).X
        require_room("the sequence up to the horizon", len(past) + horizon, past.shape[1])
        filtered = self.filter(np.pad(past, ((0, horizon), (0, 0)), constant_values=np.nan))  # The future is missing.
        states = Moments(filtered.means[-horizon:].copy(), filtered.table[filtered.slots[-horizon:]])
        return Forecast(self.emit(states), states)

    def sample(self, N: int, seed: Seed = 0) -> Sample:
        """Draw one sequence. At one seed, it moves continuously with the parameters. PRML (13.78)-(13.83)."""
        require_count(N, "N")
        (D, L), rng = self.C.shape, np.random.default_rng(seed)
        require_room(f"a sample of {N:,} steps", N, 3 * (D + L))
        Z = sample(np.zeros(L), self.Gamma, N, rng)
        Z[0] = sample(self.mu0, self.P0, 1, rng)[0]
        propagate(self.A, Z)
        if not np.isfinite(Z[-1]).all():
            raise ValueError(f"the states overflow: A makes them grow too fast for a sample of {N:,} steps")
        return Sample(Z @ self.C.T + sample(np.zeros(D), self.Sigma, N, rng), Z)

    def _read_one(self, X: ArrayLike) -> Stack:
        data = self.read(X)
        require(len(data.bounds) == 2, "the number of sequences in X", "1", len(data.bounds) - 1)
        return data

    def _filter_steps(self, X: Matrix, filtered: Posterior) -> Iterator[FilterStep]:
        predicted, P, noise = self.mu0, self.P0, root(self.Sigma)
        for x, mu, V in zip(X, filtered.means, filtered.covariances, strict=True):
            seen, U, K = ~np.isnan(x), root(P), np.zeros(self.C.T.shape)
            # The gain regresses z_n on x_n. Their roots give it where CPCᵀ + Σ would be singular to rounding.
            Q, F = np.linalg.qr(np.vstack([U @ self.C.T, noise])[:, seen])
            K[:, seen] = np.linalg.solve(F, Q[: len(U)].T @ U).T
            yield FilterStep(*map(read_only, (x, predicted, P, K, mu, V)))
            predicted, P = predict(mu, V, self.A, self.Gamma)


def read_data(X: ArrayLike, lengths: ArrayLike | None, n_columns: int | None = None) -> Stack:
    """Return one sequence or several, checked and stacked, with X of shape (N, D)."""
    values, bounds, columns = read_sequences(X, lengths, n_columns)
    return Stack(observations(values, n_columns), bounds, columns)
