"""Symbols from an alphabet."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.base import Distribution
from prml_core.distributions.blocks import one_type
from prml_core.distributions.discrete import normalised, whole_numbers
from prml_core.distributions.parameters import stochastic
from prml_core.numerics.arrays import Floats, Integers, read_only
from prml_core.numerics.checks import require_room
from prml_core.numerics.compiled import kernel

EMBEDDING_SIZE = 12
SMALL_ALPHABET = 1024  # Up to here, a column for every symbol costs nothing.


@dataclass(frozen=True, eq=False, init=False)
class Categorical(Distribution):
    """p(x = i | φ_k) = probabilities[k, i], for one column of symbols 0, …, M − 1. PRML (13.22)."""

    probabilities: Floats
    only_width: ClassVar[int] = 1

    def __init__(self, probabilities: ArrayLike) -> None:
        vars(self).update(probabilities=stochastic(probabilities, "probabilities", ndim=2))

    @property
    def n_states(self) -> int:
        return len(self.probabilities)

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K)."""
        symbols, observed = self._symbols(X)
        result = np.empty((len(symbols), self.n_states))
        _look_up(self.probabilities, symbols, observed, result)
        return result

    def reestimate(self, X: Floats, gamma: Floats) -> "Categorical":
        """Return each state's share of γ for each symbol. PRML (13.23)."""
        symbols, observed = self._symbols(X)
        if gamma.shape != (shape := (len(symbols), self.n_states)):
            raise ValueError(f"gamma must have shape {shape}, not {gamma.shape}")
        counts = np.zeros(self.probabilities.shape)
        _count(symbols, observed, one_type(gamma), counts)
        return self._of_normalised(normalised(counts, otherwise=self.probabilities))

    def sample(self, states: Integers, rng: np.random.Generator) -> Integers:
        X = np.empty((len(states), 1), np.int64)
        for k, p in enumerate(self.probabilities):
            rows = np.flatnonzero(states == k)
            X[rows, 0] = rng.choice(len(p), len(rows), p=p)
        return X

    def degrees_of_freedom(self) -> dict[str, int]:
        return {"probabilities": int(np.count_nonzero(self.probabilities)) - self.n_states}

    @classmethod
    def sizes(cls, X: Floats) -> tuple[int, int]:
        return len(np.unique(X)), EMBEDDING_SIZE

    @classmethod
    def blank(cls, X: Floats, n_states: int) -> Distribution:
        numbers, observed = whole_numbers(X, 1, 2**53, "symbols must be integers from 0")
        symbols = np.unique(numbers[observed]).astype(np.int64)
        is_sparse = symbols[-1] >= max(SMALL_ALPHABET, 2 * len(symbols))
        M = len(symbols) if is_sparse else symbols[-1] + 1
        require_room("the table of symbols", n_states, M)
        uniform = np.full((n_states, M), 1 / M)
        return SparseCategorical(uniform, tuple(symbols.tolist())) if is_sparse else cls(uniform)

    def features(self, X: Floats, rng: np.random.Generator) -> Floats:
        """Give each symbol a random point, and place it at the mean of its neighbours' points: like sits with like."""
        numbers, observed = self._symbols(X)
        symbols = numbers[:, 0].astype(np.int64)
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

    def _symbols(self, X: ArrayLike) -> tuple[Floats, np.ndarray]:
        largest = self.probabilities.shape[1] - 1
        return whole_numbers(X, 1, largest, f"symbols must be integers in the range 0 to {largest}")


@kernel
def _look_up(probabilities: Floats, symbols: Floats, observed: np.ndarray, result: Floats) -> None:
    for n in range(len(symbols)):
        for k in range(len(probabilities)):
            result[n, k] = np.log(probabilities[k, int(symbols[n, 0])]) if observed[n, 0] else 0.0


@kernel
def _count(symbols: Floats, observed: np.ndarray, gamma: Floats, counts: Floats) -> None:
    for n in range(len(symbols)):
        if observed[n, 0]:
            for k in range(len(counts)):
                counts[k, int(symbols[n, 0])] += gamma[n, k]


@dataclass(frozen=True, eq=False)
class SparseCategorical(Distribution):
    """A `Categorical` over a few large numbers, such as codes or IDs: p(x = symbols[i] | φ_k) = table[k, i]."""

    table: Floats
    symbols: tuple[int, ...]
    """The symbols that can occur, in rising order."""
    only_width: ClassVar[int] = 1

    def __post_init__(self) -> None:
        vars(self).update(table=stochastic(self.table, "table", ndim=2))

    @cached_property
    def probabilities(self) -> Floats:
        """The table with a column for every number up to the largest symbol, made on demand."""
        shape = self.n_states, self.symbols[-1] + 1
        require_room("the probabilities of all numbers up to the largest symbol", *shape, advice="Use .table")
        probabilities = np.zeros(shape)
        probabilities[:, self.symbols] = self.table
        return read_only(probabilities)

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K). It is −∞ for any other symbol."""
        positions, unknown = self._positions(X)
        return np.where(unknown, -np.inf, self._dense.log_density(positions))

    def reestimate(self, X: Floats, gamma: Floats) -> "SparseCategorical":
        return SparseCategorical(self._dense.reestimate(self._positions(X)[0], gamma).probabilities, self.symbols)

    def sample(self, states: Integers, rng: np.random.Generator) -> Integers:
        return np.array(self.symbols)[self._dense.sample(states, rng)]

    def degrees_of_freedom(self) -> dict[str, int]:
        return {"table": self._dense.degrees_of_freedom()["probabilities"]}

    def features(self, X: Floats, rng: np.random.Generator) -> Floats:
        return self._dense.features(self._positions(X)[0], rng)

    @property
    def _dense(self) -> Categorical:
        return Categorical._of_normalised(self.table)

    def _positions(self, X: ArrayLike) -> tuple[Floats, np.ndarray]:
        """Return each symbol's column of the table, or NaN, and the mask of the observed symbols that have none."""
        numbers, observed = whole_numbers(X, 1, 2**53, "symbols must be integers from 0")
        symbols = np.array(self.symbols)
        positions = np.searchsorted(symbols[:-1], numbers)
        known = observed & (symbols[positions] == numbers)
        return np.where(known, positions, np.nan), observed & ~known
