"""Independent bits."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.base import Distribution
from prml_core.distributions.discrete import dot_log, whole_numbers
from prml_core.distributions.parameters import matrix, parameter
from prml_core.numerics.arrays import Floats, Integers, ratio
from prml_core.numerics.checks import require

JUST_BELOW_ONE = np.nextafter(1, 0)  # A probability rounded up to 1 would make an observed 0 impossible.


@dataclass(frozen=True, eq=False, init=False)
class Bernoulli(Distribution):
    """p(x | φ_k) = Π_d μ_kd^x_d (1 − μ_kd)^(1 − x_d), with μ of shape (K, D), or (K,) for one column. PRML (9.44)."""

    probabilities: Floats

    def __init__(self, probabilities: ArrayLike) -> None:
        mu = matrix(parameter(probabilities, "probabilities"), "probabilities")
        require((mu >= 0) & (mu <= 1), "probabilities", "between 0 and 1", mu)
        vars(self).update(probabilities=mu)

    @property
    def n_columns(self) -> int:
        return self.probabilities.shape[1]

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k) of the observed columns, shape (N, K)."""
        mu = self.probabilities
        ones, observed = whole_numbers(X, mu.shape[1], 1, "Bernoulli observations must be 0 or 1")
        return dot_log(ones, mu) + dot_log(np.subtract(observed, ones, out=ones), 1 - mu)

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
