"""Observed sequences, checked once and laid out for the recursions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions import Distribution
from prml_core.distributions.parameters import observations
from prml_core.distributions.rows import Rows, tabulate
from prml_core.numerics.arrays import Floats, Integers, read_only
from prml_core.numerics.checks import require
from prml_core.numerics.sequences import one_for_each_step, read_sequences

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Sequences(Rows):
    """N steps in R sequences."""

    bounds: Integers
    """Sequence r runs from step bounds[r] up to step bounds[r + 1]. Shape (R + 1,)."""
    known_states: Integers | None
    """The state at each step, or UNKNOWN. Shape (N,)."""

    def entries(self, K: int, with_messages: bool) -> int:
        """Return about how many numbers a pass with K states holds at its peak."""
        N, table = len(self), K * len(self.values)
        if self.known_states is not None:
            table, making = N * K, N * K + table
        else:
            making = 2 * table if self.n_observed < N else table
        return max(making, table + with_messages * N * (K + 1)) + N + len(self.values)

    def log_emissions(self, emission: Distribution) -> tuple[Floats, Integers]:
        """Return a new table and its index, such that table[index[n], k] is ln p(x_n | φ_k).

        A missing step has probability 1 in every state, and a step whose state is known has 0 in all the others.
        """
        K, table = emission.n_states, self.table(emission)
        if self.known_states is None:
            return table, self.row
        known = self.known_states[:, None]
        require(known < K, "known_states", f"below the number of states, {K}", known)
        table = table[self.row]
        table[(known != UNKNOWN) & (known != np.arange(K))] = -np.inf
        return table, np.arange(len(self))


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
    values, row = tabulate(observations(X, n_columns))
    known = None if known_states is None else _known_states(known_states, bounds)
    return Sequences(read_only(values.copy() if copy else values), row, bounds, known, columns=columns)


def _known_states(known_states: ArrayLike, bounds: Integers) -> Integers:
    states = one_for_each_step(known_states, "known_states", bounds)
    states = np.where(np.isnan(states), UNKNOWN, states)
    valid = (states >= UNKNOWN) & (states < 2**31) & (states == np.floor(states))
    require(valid, "known_states", "state numbers, or -1 or NaN where the state is unknown", states)
    return states.astype(np.int64)
