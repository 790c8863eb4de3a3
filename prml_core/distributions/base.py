"""What inference and EM need from a family of densities."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import ClassVar, Self

import numpy as np

from prml_core.distributions.moments import mean_and_variance, middle, state_weights
from prml_core.distributions.parameters import parameter
from prml_core.numerics.arrays import Floats, Integers, ReadOnlyArrays
from prml_core.numerics.checks import require_room

# A state whose total γ is below this has no weight: dividing by it could overflow.
NO_WEIGHT = 1e-150


@dataclass(frozen=True, eq=False)
class Distribution(ReadOnlyArrays, ABC):
    """One density for each of K states.

    A family is a frozen dataclass with a `log_density` and a `reestimate`. Its array fields are its parameters, and
    their first axis runs over the states. Both methods treat the rows of X alike and separately, because a value
    that repeats may be passed only once, with its total weight. Wholly missing rows are not passed at all.
    """

    only_width: ClassVar[int | None] = None
    """The number of columns, if it is the same for every member."""
    start_blur: ClassVar[float] = 0.1
    """The most weight that `fit` spreads over all states in a start, as EM never recovers from a probability of 0."""

    def __post_init__(self) -> None:
        for name in _field_names(type(self)):
            if np.ndim(value := getattr(self, name)):
                vars(self)[name] = parameter(value, name)

    @abstractmethod
    def log_density(self, X: Floats) -> Floats:
        """Return ln p(x_n | φ_k) as a new array of shape (N, K), for X of shape (N, D)."""

    @abstractmethod
    def reestimate(self, X: Floats, gamma: Floats) -> "Distribution":
        """Return the member that maximises Σ_n Σ_k γ_nk ln p(x_n | φ_k). Every state has some weight."""

    def sample(self, states: Integers, rng: np.random.Generator) -> np.ndarray:
        """Return one observation for each of the states, shape (N, D)."""
        raise NotImplementedError(f"{type(self).__name__} needs a sample(states, rng) method to draw data")

    def require_room_for_sample(self, N: int) -> None:
        """Raise a TooLargeError if N observations and their states would not fit in memory."""
        one_observation = self.sample(np.zeros(1, np.int64), np.random.default_rng(0))
        require_room(f"a sample of {N:,} observations", N, 3 * one_observation.size + 1)

    @property
    def parameters(self) -> dict[str, Floats]:
        """The array fields, by name."""
        values = {name: getattr(self, name) for name in _field_names(type(self))}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray) and value.ndim}

    @property
    def n_states(self) -> int:
        """K."""
        for value in self.parameters.values():
            return len(value)
        raise TypeError(f"{type(self).__name__} must be a frozen dataclass with an array field, one row a state")

    @property
    def n_columns(self) -> int | None:
        """D, if the family can tell."""
        return self.only_width

    def degrees_of_freedom(self) -> dict[str, int]:
        """Return how many free numbers each parameter holds, for AIC and BIC."""
        return {name: value.size for name, value in self.parameters.items()}

    def updated(self, X: Floats, gamma: Floats, fixed: Collection[str] = ()) -> "Distribution":
        """Return `reestimate`, except that the parameters named in `fixed`, and states with no weight, are kept."""
        held = self.parameters.keys() & set(fixed) if fixed else set()
        visited = [weight > NO_WEIGHT for weight in state_weights(gamma).tolist()]
        if not any(visited) or (held and held == self.parameters.keys()):
            return self
        if sum(visited) == self.n_states:
            options = {"fixed": held} if held else {}  # Only a family with several parameters needs to accept it.
            return self.reestimate(X, gamma, **options)
        visited_only = replace(self, **{name: value[visited] for name, value in self.parameters.items()})
        merged = {name: value.copy() for name, value in self.parameters.items()}
        for name, value in visited_only.updated(X, gamma.compress(visited, axis=1), held).parameters.items():
            merged[name][visited] = value
        return replace(self, **merged)

    @classmethod
    def sizes(cls, X: Floats) -> tuple[int, int]:
        """Return about how many numbers a member for X holds for each state, and how many `features` for each row."""
        return X.shape[1], X.shape[1]

    @classmethod
    def blank(cls, X: Floats, n_states: int) -> "Distribution":
        """Return a member of the right shape for X, from which `fit` makes its starts."""
        raise TypeError(f"pass fit any {cls.__name__} with {n_states} states, in place of the class")

    def suited_to(self, X: Floats) -> Self:
        """Return the member as `fit` should use it on X, which here has a row for every step."""
        return self

    def features(self, X: Floats, rng: np.random.Generator) -> Floats:
        """Return the points that `fit` clusters, one a step: the standardised data, with 0 for a missing value."""
        _, variance = mean_and_variance(X)
        return np.nan_to_num((X - middle(X)) / np.sqrt(np.where(variance > 0, variance, 1)))

    def widened(self, X: Floats) -> Self | None:
        """Return a copy in which every density that has collapsed to a spike is widened, or None if none has."""
        return None

    def spikes(self, X: Floats, names: Sequence[Hashable]) -> list[str]:
        """Say what each spike sits on, the oddest first. A constant or copied column makes none."""
        return []

    def fill_values(self, X: Floats) -> list[tuple[int, float]]:
        """Return each column and value that looks like a code for missing data: it repeats, far from all others."""
        return []


@cache
def _field_names(family: type[Distribution]) -> list[str]:
    return [field.name for field in fields(family)]
