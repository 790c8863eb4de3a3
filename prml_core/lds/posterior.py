"""What inference finds: a Gaussian for each step."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prml_core.numerics.arrays import Floats, Integers, Matrix, ReadOnlyArrays, read_only


class Moments(NamedTuple):
    """A Gaussian for each of N steps."""

    means: Matrix
    """Shape (N, L) for states, and (N, D) for observations."""
    covariances: Floats
    """Shape (N, L, L) or (N, D, D)."""

    @property
    def deviations(self) -> Matrix:
        """The standard deviations, in the shape of the means."""
        return np.sqrt(self.covariances.diagonal(axis1=1, axis2=2))


@dataclass(frozen=True, eq=False)
class Posterior(ReadOnlyArrays):
    """The Gaussian of each state: α̂(z_n) from the filter, or γ(z_n) from the smoother. PRML (13.84), (13.98)."""

    means: Matrix
    """μ_n or μ̂_n, shape (N, L)."""
    log_likelihood: float
    """ln p(X). PRML (13.63)."""
    table: Floats = field(repr=False)
    """The covariances that occur. Steps at which they have settled share one."""
    slots: Integers = field(repr=False)
    """Each step's row of the table."""

    @cached_property
    def covariances(self) -> Floats:
        """V_n or V̂_n, shape (N, L, L)."""
        return self.table if len(self.table) == len(self.slots) else read_only(self.table.take(self.slots, axis=0))

    @property
    def deviations(self) -> Matrix:
        """The standard deviations, shape (N, L)."""
        return Moments(self.means, self.table).deviations[self.slots]


@dataclass(frozen=True, eq=False)
class Smoothed(Posterior):
    """The Gaussian of each state and of each pair of neighbours, given all the data. PRML (13.98), (13.103)."""

    pairs: Floats | Callable[[], Floats] = field(repr=False)
    """The `cross_table`, or the pass that makes it."""
    bounds: Integers = field(repr=False)

    @property
    def cross_table(self) -> Floats:
        """cov[z_{n−1}, z_n] for each slot, which is zero where a sequence begins."""
        return self.pairs() if callable(self.pairs) else self.pairs

    @cached_property
    def cross_covariances(self) -> Floats:
        """cov[z_{n−1}, z_n] for each transition of R sequences, shape (N − R, L, L). PRML (13.104)."""
        return read_only(self.cross_table[np.delete(self.slots, self.bounds[:-1])])
