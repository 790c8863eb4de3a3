"""Observations, laid out for a family of densities."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from prml_core.distributions.base import Distribution
from prml_core.numerics.arrays import Floats, Integers
from prml_core.numerics.compiled import kernel
from prml_core.numerics.reading import PLAIN, Columns


@dataclass(frozen=True, eq=False)
class Rows:
    """N observations. Symbols and counts repeat, so each is kept, and its density computed, only once."""

    values: Floats
    """The observations that occur, shape (U, D). None is wholly missing."""
    row: Integers
    """x_n is values[row[n]], or wholly missing if row[n] is U. Shape (N,)."""
    columns: Columns = field(default=PLAIN, kw_only=True)

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def n_observed(self) -> int:
        """The number of rows that are not wholly missing."""
        U = len(self.values)
        return U if len(self.row) == U else int(np.count_nonzero(self.row < U))

    @property
    def names(self) -> Sequence[Hashable]:
        """What to call each column in a message."""
        return self.columns.names or range(self.values.shape[1])

    def unpacked(self) -> Floats:
        """Return X, shape (N, D)."""
        return np.vstack([self.values, np.full(self.values.shape[1], np.nan)]).take(self.row, axis=0)

    def densities(self, member: Distribution) -> Floats:
        """Return ln p(x | φ_k) for each of the values, as a new array of shape (U, K)."""
        return _checked_log_density(member, self.values) if len(self.values) else np.empty((0, member.n_states))

    def table(self, member: Distribution) -> Floats:
        """Return a new table in which table[row[n], k] is ln p(x_n | φ_k). A missing row has probability 1."""
        table = self.densities(member)
        is_whole = len(table) == len(self) or self.n_observed == len(self)
        return table if is_whole else np.vstack([table, np.zeros(member.n_states)])

    def for_each_row(self, table: Floats) -> Floats:
        """Return table[row], which is the table itself if no row repeats or is missing."""
        return table if len(self.values) == len(self) else table[self.row]

    def weights(self, gamma: Floats) -> Floats:
        """Return the total γ of each of the values, shape (U, K)."""
        if len(gamma) != len(self):
            raise ValueError(f"X has {len(self)} steps, but the posterior has {len(gamma)}")
        if len(self.values) == len(self):
            return gamma
        totals = np.zeros((len(self.values) + 1, gamma.shape[1]))
        _add_rows(gamma, self.row, totals)
        return totals[:-1]


def tabulate(X: Floats) -> tuple[Floats, Integers]:
    """Return the `values` and the `row` of `Rows`."""
    N, D = X.shape
    if D == 1 and 0 <= (largest := np.fmax.reduce(X[:, 0])) < N:
        position, row = np.full(int(largest) + 1, -1), np.empty(N, np.int64)
        if U := _index_integers(X[:, 0], position, row):
            return position.argsort()[-U:, None].astype(float), row
    suspects = np.isnan(X[:, 0]).nonzero()[0]
    if not len(suspects) or not len(empty := suspects[np.isnan(X[suspects]).all(axis=1)]):
        return X, np.arange(N)
    observed = np.ones(N, bool)
    observed[empty] = False
    return X.compress(observed, axis=0), np.where(observed, observed.cumsum() - 1, N - len(empty))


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


@kernel
def _has_nan_or_infinity(values: Floats) -> bool:
    """−∞ does not count."""
    found = False
    for i in range(len(values)):
        found |= not values[i] < np.inf
    return found


def _checked_log_density(member: Distribution, X: Floats) -> Floats:
    """Call a family that may be the reader's own: the compiled loops trust the shape, and overwrite the result."""
    shape, name = (len(X), member.n_states), type(member).__name__
    table = np.asarray(member.log_density(X), float, order="C")
    if not (table.flags.owndata and table.flags.writeable):
        table = table.copy()
    if table.shape != shape:
        raise ValueError(f"{name}.log_density must return shape {shape}, not {table.shape}")
    if _has_nan_or_infinity(table.ravel()):
        x = X[(table < np.inf).all(axis=1).argmin()]
        raise ValueError(f"{name}.log_density returned NaN or +inf for the observation {x}")
    return table
