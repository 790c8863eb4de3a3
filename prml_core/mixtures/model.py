"""A mixture, and the questions that it answers."""

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions import Distribution
from prml_core.distributions.parameters import observations, stochastic
from prml_core.distributions.rows import Rows, tabulate
from prml_core.mixtures.posterior import marginalise, normalise
from prml_core.numerics.arrays import Floats, Integers, ReadOnlyArrays, Seed, log, read_only
from prml_core.numerics.checks import require_count, require_room
from prml_core.numerics.reading import PLAIN, Columns, read

Components = TypeVar("Components", bound=Distribution)


class Sample(NamedTuple):
    """Draws from p(x, z)."""

    X: np.ndarray
    """The observations, shape (N, D)."""
    labels: Integers
    """The component that made each, shape (N,)."""


@dataclass(frozen=True, eq=False, init=False)
class Mixture(ReadOnlyArrays, Generic[Components]):
    """A mixture of K components, p(x) = Σ_k π_k p(x | φ_k). PRML (9.7), (9.47).

    In every method X has shape (N,) or (N, D), with NaN for a missing value.
    """

    pi: Floats
    """The mixing coefficients π_k = p(z_k = 1), shape (K,). PRML (9.10)."""
    components: Components
    """p(x | φ_k). PRML (9.11)."""
    columns: Columns = field(default=PLAIN, kw_only=True, repr=False)
    """The names and kinds of the columns that the model was fitted to. Later data must match them."""

    def __init__(self, pi: ArrayLike, components: Components, *, columns: Columns = PLAIN) -> None:
        pi = stochastic(pi, "pi", ndim=1)
        if not isinstance(components, Distribution):
            raise TypeError(
                f"components must be a Distribution, such as Gaussian(means, covariances), not {components!r}"
            )
        if components.n_states != len(pi):
            raise ValueError(f"pi has {len(pi)} entries, but there are {components.n_states} components")
        vars(self).update(pi=pi, components=components, columns=columns)

    @classmethod
    def of_normalised(cls, pi: Floats, components: Components, columns: Columns) -> "Mixture":
        """Return a model whose π has just been normalised, and so needs no check or copy."""
        model = cls.__new__(cls)
        vars(model).update(pi=read_only(pi), components=components, columns=columns)
        return model

    def log_joint(self, X: ArrayLike) -> Floats:
        """Return ln π_k + ln p(x_n | φ_k), shape (N, K). PRML (9.36)."""
        data = self.read(X)
        return data.for_each_row(data.table(self.components) + log(self.pi))

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n), shape (N,). It is −∞ for an impossible row. PRML (9.7)."""
        data = self.read(X)
        return data.for_each_row(marginalise(data.table(self.components), self.pi))

    def log_likelihood(self, X: ArrayLike) -> float:
        """Return ln p(X). PRML (9.14)."""
        return float(self.log_density(X).sum())

    def responsibilities(self, X: ArrayLike) -> Floats:
        """Return γ_nk = p(z_k = 1 | x_n), shape (N, K): the E step. PRML (9.13)."""
        data = self.read(X)
        gamma = data.table(self.components)
        require_possible(normalise(gamma, self.pi), data)
        return data.for_each_row(gamma)

    def sample(self, N: int, seed: Seed = 0) -> Sample:
        """Draw N observations: z first, and then x given z. PRML (9.10), (9.11)."""
        require_count(N, "N")
        self.components.require_room_for_sample(N)
        rng = np.random.default_rng(seed)
        labels = rng.choice(len(self.pi), N, p=self.pi)
        return Sample(self.components.sample(labels, rng), labels)

    def read(self, X: ArrayLike) -> Rows:
        """Return the data laid out for the components, if they have this model's columns and there is room."""
        data, K = read_rows(X, self.components.n_columns), len(self.pi)
        self.columns.require_same(data.columns)
        require_room(f"{len(data):,} rows with {K} components", entries(data, K))
        return data


def read_rows(X: ArrayLike, n_columns: int | None = None) -> Rows:
    """Check the data and lay them out."""
    values, columns = read(X, "X")
    values, row = tabulate(observations(values, n_columns))
    return Rows(read_only(values), row, columns=columns)


def entries(data: Rows, K: int) -> int:
    """Return about how many numbers EM holds at once."""
    return len(data) * (2 * K + 3)


def require_possible(log_densities: Floats, data: Rows) -> None:
    """Raise a ValueError if one of the data's values has no density, and so no responsibilities."""
    if len(log_densities) and log_densities.min() == -np.inf:
        n = (data.row == log_densities.argmin()).argmax()
        raise ValueError(f"X is impossible under the model: no component explains the observation at index {n}")
