"""What the Gaussian families share: a floor under their variances, and the diagnosis of a spike. PRML figure 9.7."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.base import Distribution
from prml_core.distributions.floor import FLOOR, MOST_STEPS, most_floor, rounding_floor, spreads, variance_floor
from prml_core.distributions.moments import middle
from prml_core.distributions.parameters import parameter
from prml_core.numerics.arrays import Floats, Integers
from prml_core.numerics.checks import require

COLLAPSED = 2
"""A variance has collapsed if it is less than this many times the floor."""

WIDENING = 0.25 / FLOOR
"""Widening takes a standard deviation from the floor to half the spread, which is about that of the whole column."""


@dataclass(frozen=True, eq=False, init=False)
class Continuous(Distribution):
    """A family with means and variances."""

    means: Floats
    floor: tuple[float, ...] | None = field(default=None, kw_only=True, repr=False)
    """The least variance that EM may give each column. By default it is 10⁻¹⁰ of the column's squared spread."""
    start_blur: ClassVar[float] = 0.0

    @property
    def n_states(self) -> int:
        return len(self.means)

    @property
    def n_columns(self) -> int:
        return self.means.shape[1]

    def suited_to(self, X: Floats) -> Self:
        """Return a copy whose floor keeps a state from collapsing on one value of a flag or a rating."""
        return self._raised_to(np.array(self.floor) if self.floor else np.maximum(variance_floor(X), rounding_floor(X)))

    def spikes(self, X: Floats, names: Sequence[Hashable]) -> list[str]:
        floor, varies = variance_floor(X), np.fmax.reduce(X) > np.fmin.reduce(X)
        on_a_value = (self._variances < COLLAPSED * floor) & varies
        oddness = abs(self.means - middle(X)) / spreads(X)
        found = []
        for k, d in sorted(np.argwhere(on_a_value), key=lambda pair: -oddness[tuple(pair)]):
            value = X[np.nanargmin(abs(X[:, d] - self.means[k, d])), d]
            found.append(f"state {k} sits on the value {value:.12g} in column {names[d]!r}")
        flat = (self._lost_directions(floor) > 0) & ~on_a_value.any(axis=1)
        return found + [f"state {k} lies flat, on too few distinct points" for k in np.flatnonzero(flat)]

    def fill_values(self, X: Floats) -> list[tuple[int, float]]:
        found = []
        for d, column in enumerate(X.T):
            values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            if len(values) > MOST_STEPS:
                inner_range = values[-2] - values[1]
                for end, next_in in (0, 1), (-1, -2):
                    if counts[end] > 1 and abs(values[end] - values[next_in]) > inner_range:
                        found.append((d, values[end]))
        return found

    @property
    @abstractmethod
    def _variances(self) -> Floats:
        """The variance of each column in each state, shape (K, D)."""

    @abstractmethod
    def _raised_to(self, floor: Floats) -> Self:
        """Return a copy that has this floor, and lies above it."""

    def _lost_directions(self, floor: Floats) -> Integers:
        """Return how many more directions, of any kind, each state has collapsed in than the data have."""
        return np.zeros(self.n_states, np.int64)

    def _floor_for(self, X: Floats) -> Floats:
        return np.array(self.floor) if self.floor else variance_floor(X)

    def _most_floor(self, X: Floats) -> Floats | float:
        return np.array(self.floor) if self.floor else most_floor(X)

    @classmethod
    def _of_valid(cls, **attributes: object) -> Self:
        """Return a member whose parameters are valid by construction, and so need no check or copy."""
        member = cls.__new__(cls)
        member.__setstate__(attributes)
        return member


def checked_floor(floor: ArrayLike | None, D: int) -> tuple[float, ...] | None:
    """Return a floor as a tuple, which is not taken for a parameter."""
    if floor is None:
        return None
    floor = parameter(floor, "floor")
    require(floor.shape == (D,), "the shape of floor", f"({D},), one variance for each column", floor.shape)
    require(floor > 0, "floor", "positive", floor)
    return tuple(floor.tolist())
