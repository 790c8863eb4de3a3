"""Emissions of symbols, bits and counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from prml_core.hmm.arrays import (
    Floats,
    Integers,
    distributions,
    log,
    matrix,
    observations,
    parameter,
    ratio,
    read_only,
    require,
    require_room,
)
from prml_core.hmm.emissions.base import Emission
from prml_core.numerics.compiled import kernel

EMBEDDING_SIZE = 12
JUST_BELOW_ONE = np.nextafter(1, 0)  # A probability rounded up to 1 would make an observed 0 impossible.


@dataclass(frozen=True, eq=False, init=False)
class Categorical(Emission):
    """p(x = i | φ_k) = probabilities[k, i], for one column of symbols 0, …, M − 1. PRML (13.22)."""

    probabilities: Floats

    def __init__(self, probabilities: ArrayLike) -> None:
        vars(self).update(probabilities=distributions(probabilities, "probabilities", ndim=2))

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K)."""
        symbols, observed = self._symbols(X)
        return log(np.where(observed, self.probabilities.T.take(symbols, axis=0), 1.0))

    def reestimate(self, X: Floats, gamma: Floats) -> "Categorical":
        """Return each state's share of γ for each symbol. PRML (13.23)."""
        symbols, observed = self._symbols(X)
        counts = np.zeros(self.probabilities.shape)
        np.add.at(counts.T, symbols, gamma * observed)
        return self._of_normalised(ratio(counts, counts.sum(axis=1, keepdims=True), otherwise=self.probabilities))

    def sample(self, states: Integers, rng: np.random.Generator) -> Integers:
        X = np.empty((len(states), 1), np.int64)
        for k, p in enumerate(self.probabilities):
            rows = np.flatnonzero(states == k)
            X[rows, 0] = rng.choice(len(p), len(rows), p=p)
        return X

    def degrees_of_freedom(self) -> dict[str, int]:
        return {"probabilities": int(np.count_nonzero(self.probabilities)) - self.n_states}

    @classmethod
    def blank(cls, X: Floats, n_states: int) -> Self:
        M = int(_whole_numbers(X, 1, np.inf, "symbols must be integers from 0")[0].max()) + 1
        require_room("the table of symbols up to the largest in X", n_states, M)
        return cls(np.full((n_states, M), 1 / M))

    def features(self, X: Floats, rng: np.random.Generator) -> Floats:
        """Give each symbol a random point, and place it at the mean of its neighbours' points: like sits with like."""
        symbols, observed = self._symbols(X)
        points = rng.standard_normal((self.probabilities.shape[1], EMBEDDING_SIZE))
        neighbour = np.roll(points[symbols] * observed, rng.choice([-1, 1]), axis=0)
        company = np.zeros(points.shape)
        np.add.at(company, symbols, neighbour * observed)
        company /= np.bincount(symbols, observed[:, 0], len(points))[:, None] + 1
        return super().features(np.where(observed, company[symbols], np.nan), rng)

    @classmethod
    def _of_normalised(cls, probabilities: Floats) -> Self:
        """Return a member whose rows have just been normalised, and so need no check or copy."""
        member = cls.__new__(cls)
        vars(member).update(probabilities=read_only(probabilities))
        return member

    def _symbols(self, X: ArrayLike) -> tuple[Integers, np.ndarray]:
        largest = self.probabilities.shape[1] - 1
        symbols, observed = _whole_numbers(X, 1, largest, f"symbols must be integers in the range 0 to {largest}")
        return symbols[:, 0].astype(np.int64), observed


@dataclass(frozen=True, eq=False, init=False)
class Bernoulli(Emission):
    """p(x | φ_k) = Π_d μ_kd^x_d (1 − μ_kd)^(1 − x_d), with μ of shape (K, D), or (K,) for one column. PRML (9.44)."""

    probabilities: Floats

    def __init__(self, probabilities: ArrayLike) -> None:
        mu = matrix(parameter(probabilities, "probabilities"), "probabilities")
        require((mu >= 0) & (mu <= 1), mu, "probabilities must lie between 0 and 1")
        vars(self).update(probabilities=mu)

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k) of the observed columns, shape (N, K)."""
        mu = self.probabilities
        ones, observed = _whole_numbers(X, mu.shape[1], 1, "Bernoulli observations must be 0 or 1")
        return _dot_log(ones, mu) + _dot_log(np.subtract(observed, ones, out=ones), 1 - mu)

    def reestimate(self, X: Floats, gamma: Floats) -> "Bernoulli":
        """Return the means weighted by γ. PRML (9.59)."""
        ones, zeros = gamma.T @ (X == 1), gamma.T @ (X == 0)
        mu = ratio(ones, ones + zeros, otherwise=self.probabilities)
        return Bernoulli(np.where(zeros > 0, np.minimum(mu, JUST_BELOW_ONE), mu))

    def sample(self, states: Integers, rng: np.random.Generator) -> Integers:
        return rng.binomial(1, self.probabilities[states])

    @classmethod
    def blank(cls, X: Floats, n_states: int) -> Self:
        return cls(np.full((n_states, X.shape[1]), 0.5))


@dataclass(frozen=True, eq=False, init=False)
class Poisson(Emission):
    """p(x | φ_k) = Π_d λ_kd^x_d exp(−λ_kd) / x_d!, with λ of shape (K, D), or (K,) for one column."""

    rates: Floats

    def __init__(self, rates: ArrayLike) -> None:
        rates = matrix(parameter(rates, "rates"), "rates")
        require(rates >= 0, rates, "rates must not be negative")
        vars(self).update(rates=rates)

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k) of the observed columns, shape (N, K)."""
        counts, observed = _whole_numbers(X, self.rates.shape[1], np.inf, "counts must be non-negative integers")
        result = _dot_log(counts, self.rates)
        result -= observed @ self.rates.T
        result -= gammaln(counts + 1).sum(axis=1, keepdims=True)
        return result

    def reestimate(self, X: Floats, gamma: Floats) -> "Poisson":
        """Return the mean counts weighted by γ."""
        return Poisson(ratio(gamma.T @ np.nan_to_num(X), gamma.T @ ~np.isnan(X), otherwise=self.rates))

    def sample(self, states: Integers, rng: np.random.Generator) -> Integers:
        return rng.poisson(self.rates[states])

    @classmethod
    def blank(cls, X: Floats, n_states: int) -> Self:
        return cls(np.ones((n_states, X.shape[1])))

    def features(self, X: Floats, rng: np.random.Generator) -> Floats:
        """Take square roots, whose spread is much the same at every rate."""
        return super().features(np.sqrt(X), rng)


def _whole_numbers(X: ArrayLike, columns: int, largest: float, rule: str) -> tuple[Floats, np.ndarray]:
    """Return the data with 0 for a missing value, and the mask of what is observed."""
    X = observations(X, columns)
    numbers, observed = np.empty(X.shape), np.empty(X.shape, bool)
    if (wrong := _read_whole_numbers(X, float(largest), numbers, observed)) is not None:
        raise ValueError(f"{rule}, but found {wrong:.12g}")
    return numbers, observed


@kernel
def _read_whole_numbers(X: Floats, largest: float, numbers: Floats, observed: np.ndarray) -> float | None:
    """Fill in both results, and return the first value that is not a whole number from 0 to `largest`."""
    for n in range(len(X)):
        for d in range(X.shape[1]):
            x = 0.0 if np.isnan(X[n, d]) else X[n, d]
            if x < 0 or x > largest or x != np.floor(x):
                return x
            numbers[n, d], observed[n, d] = x, x == X[n, d]
    return None


def _dot_log(X: Floats, p: Floats) -> Floats:
    """Return Σ_d x_nd ln p_kd with 0 ln 0 = 0, shape (N, K)."""
    result = X @ np.log(np.where(p > 0, p, 1)).T
    if not p.all():
        result[X @ (p == 0).T > 0] = -np.inf
    return result
