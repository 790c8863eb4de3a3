"""Independent counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from prml_core.distributions.base import Distribution
from prml_core.distributions.discrete import dot_log, whole_numbers
from prml_core.distributions.parameters import matrix, parameter
from prml_core.numerics.arrays import Floats, Integers, ratio
from prml_core.numerics.checks import require


@dataclass(frozen=True, eq=False, init=False)
class Poisson(Distribution):
    """p(x | φ_k) = Π_d λ_kd^x_d exp(−λ_kd) / x_d!, with λ of shape (K, D), or (K,) for one column."""

    rates: Floats

    def __init__(self, rates: ArrayLike) -> None:
        rates = matrix(parameter(rates, "rates"), "rates")
        require(rates >= 0, "rates", "at least 0", rates)
        vars(self).update(rates=rates)

    @property
    def n_columns(self) -> int:
        return self.rates.shape[1]

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k) of the observed columns, shape (N, K)."""
        counts, observed = whole_numbers(X, self.rates.shape[1], np.inf, "counts must be non-negative integers")
        result = dot_log(counts, self.rates)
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
