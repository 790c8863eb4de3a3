"""Observed sequences, checked once and laid out for the recursions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions import Distribution
from prml_core.distributions.parameters import observations
from prml_core.numerics.arrays import Floats, Integers, none_zero, read_only
from prml_core.numerics.checks import require
from prml_core.numerics.compiled import kernel
from prml_core.numerics.reading import PLAIN, Columns
from prml_core.numerics.sequences import one_for_each_step, read_sequences

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Sequences:
    """N steps in R sequences. Symbols and counts repeat, so each is kept, and its density computed, only once."""

    values: Floats
    """The observations that occur, shape (U, D). None is wholly missing."""
    row: Integers
    """x_n is values[row[n]], or wholly missing if row[n] is U. Shape (N,)."""
    bounds: Integers
    """Sequence r runs from step bounds[r] up to step bounds[r + 1]. Shape (R + 1,)."""
    known_states: Integers | None
    """The state at each step, or UNKNOWN. Shape (N,)."""
    columns: Columns = PLAIN

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def n_observed(self) -> int:
        """The number of steps that are not wholly missing."""
        return int(np.count_nonzero(self.row < len(self.values)))

    def entries(self, K: int, with_messages: bool) -> int:
        """Return about how many numbers a pass with K states holds at its peak."""
        N, table = len(self), K * len(self.values)
        if self.known_states is not None:
            table, making = N * K, N * K + table
        else:
            making = 2 * table if self.n_observed < N else table
        return max(making, table + with_messages * N * (K + 1)) + N + len(self.values)

    def unpacked(self) -> Floats:
        """Return X, shape (N, D)."""
        return np.vstack([self.values, np.full(self.values.shape[1], np.nan)])[self.row]

    def log_emissions(self, emission: Distribution) -> tuple[Floats, Integers]:
        """Return a new table and its index, such that table[index[n], k] is ln p(x_n | φ_k).

        A missing step has probability 1 in every state, and a step whose state is known has 0 in all the others.
        """
        K = emission.n_states
        table = _checked_log_density(emission, self.values) if len(self.values) else np.empty((0, K))
        if self.n_observed < len(self):
            table = np.vstack([table, np.zeros(K)])
        if self.known_states is None:
            return table, self.row
        known = self.known_states[:, None]
        require(known < K, "known_states", f"below the number of states, {K}", known)
        table = table[self.row]
        table[(known != UNKNOWN) & (known != np.arange(K))] = -np.inf
        return table, np.arange(len(self))

    def weights(self, gamma: Floats) -> Floats:
        """Return the total γ of each of the values, shape (U, K)."""
        if len(gamma) != len(self):
            raise ValueError(f"X has {len(self)} steps, but the posterior has {len(gamma)}")
        if len(self.values) == len(self):
            return gamma
        totals = np.zeros((len(self.values) + 1, gamma.shape[1]))
        _add_rows(gamma, self.row, totals)
        return totals[:-1]


Data = ArrayLike | Sequences


def as_sequences(
    X: Data,
    lengths: ArrayLike | None = None,
    known_states: ArrayLike | None = None,
    *,
    n_columns: int | None = None,
    copy: bool = False,
) -> Sequences:
    """Check the data and lay them out, unless that is done already."""
    if isinstance(X, Sequences):
        return X
    X, bounds, columns = read_sequences(X, lengths, n_columns)
    values, row = _tabulate(observations(X, n_columns))
    known = None if known_states is None else _known_states(known_states, bounds)
    return Sequences(read_only(values.copy() if copy else values), row, bounds, known, columns)


def _tabulate(X: Floats) -> tuple[Floats, Integers]:
    N, D = X.shape
    if D == 1 and 0 <= (largest := np.fmax.reduce(X[:, 0])) < N:
        position, row = np.full(int(largest) + 1, -1), np.empty(N, np.int64)
        if U := _index_integers(X[:, 0], position, row):
            return position.argsort()[-U:, None].astype(float), row
    if not np.count_nonzero(np.isnan(X)):
        return X, np.arange(N)
    observed = ~np.isnan(X).all(axis=1)
    return X[observed], np.where(observed, observed.cumsum() - 1, observed.sum())


@kernel
def _index_integers(x: Floats, position: Integers, row: Integers) -> int:
    """Number the values in order of appearance. Return how many there are, or 0 unless all are whole numbers."""
    U, any_missing = 0, False
    for n in range(len(x)):
        if x[n] >= 0 and x[n] == np.floor(x[n]):
            value = np.uint32(x[n])
            if position[value] < 0:
                position[value], U = U, U + 1
            row[n] = position[value]
        elif np.isnan(x[n]):
            row[n], any_missing = -1, True
        else:
            return 0
    if any_missing:
        for n in range(len(x)):
            row[n] = U if row[n] < 0 else row[n]
    return U


@kernel
def _add_rows(gamma: Floats, row: Integers, totals: Floats) -> None:
    for n in range(len(row)):
        for k in range(gamma.shape[1]):
            totals[row[n], k] += gamma[n, k]


def _known_states(known_states: ArrayLike, bounds: Integers) -> Integers:
    states = one_for_each_step(known_states, "known_states", bounds)
    states = np.where(np.isnan(states), UNKNOWN, states)
    valid = (states >= UNKNOWN) & (states < 2**31) & (states == np.floor(states))
    require(valid, "known_states", "state numbers, or -1 or NaN where the state is unknown", states)
    return states.astype(np.int64)


def _checked_log_density(emission: Distribution, X: Floats) -> Floats:
    """Call a family that may be the reader's own: the compiled loops trust the shape, and overwrite the result."""
    shape, name = (len(X), emission.n_states), type(emission).__name__
    table = np.asarray(emission.log_density(X), float, order="C")
    if not (table.flags.owndata and table.flags.writeable):
        table = table.copy()
    if table.shape != shape:
        raise ValueError(f"{name}.log_density must return shape {shape}, not {table.shape}")
    if not none_zero(table < np.inf):
        x = X[(table < np.inf).all(axis=1).argmin()]
        raise ValueError(f"{name}.log_density returned NaN or +inf for the observation {x}")
    return table
