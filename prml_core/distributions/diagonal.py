"""Gaussians whose columns are independent given the state."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.blocks import BLOCK_ROWS, new_block, read_block
from prml_core.distributions.continuous import COLLAPSED, WIDENING, Continuous, checked_floor
from prml_core.distributions.floor import most_floor, variance_floor
from prml_core.distributions.moments import mean_and_variance, middle, weighted_moments, weighted_variance
from prml_core.distributions.parameters import matrix, observations, parameter
from prml_core.numerics.arrays import Floats, Integers, none_zero
from prml_core.numerics.checks import require, require_squarable
from prml_core.numerics.compiled import kernel


@dataclass(frozen=True, eq=False, init=False)
class DiagonalGaussian(Continuous):
    """p(x | φ_k) = Π_d N(x_d | μ_kd, σ²_kd). Both parameters have shape (K, D), or (K,) for one column."""

    means: Floats
    variances: Floats

    def __init__(self, means: ArrayLike, variances: ArrayLike, *, floor: ArrayLike | None = None) -> None:
        means = matrix(parameter(means, "means"), "means")
        variances = matrix(parameter(variances, "variances"), "variances")
        if variances.shape != means.shape:
            raise ValueError(f"variances must have the shape of the means, {means.shape}, not {variances.shape}")
        require(variances > 0, "variances", "positive", variances)
        vars(self).update(means=means, variances=variances, floor=checked_floor(floor, means.shape[1]))

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k) of the observed columns, shape (N, K)."""
        X = observations(X, self.means.shape[1])
        result = np.empty((len(X), len(self.means)))
        _log_density(X, self.means, self.variances, result, np.empty((2, *self.means.shape)), new_block(X.shape[1] + 1))
        return result

    def reestimate(self, X: Floats, gamma: Floats, fixed: Collection[str] = ()) -> "DiagonalGaussian":
        """Return the means and variances weighted by γ. PRML (13.20), (13.21)."""
        if "means" in fixed:
            means, variances = self.means, weighted_variance(X, gamma, self.means, otherwise=self.variances)
        else:
            means, variances = weighted_moments(X, gamma, guess=self.means, otherwise=self.variances)
        if "variances" in fixed:
            return DiagonalGaussian(means, self.variances, floor=self.floor)
        if none_zero((variances > self._most_floor(X)) & np.isfinite(variances)):
            return DiagonalGaussian._of_valid(means=means, variances=variances, floor=self.floor)
        # Raising a variance that began below the floor could lower Q.
        variances = np.maximum(variances, np.minimum(self._floor_for(X), self.variances))
        return DiagonalGaussian(means, variances, floor=self.floor)

    def sample(self, states: Integers, rng: np.random.Generator) -> Floats:
        return rng.normal(self.means[states], np.sqrt(self.variances)[states])

    @classmethod
    def blank(cls, X: Floats, n_states: int) -> Self:
        require_squarable(X)
        _, variance = mean_and_variance(X)
        variance = np.maximum(variance, variance_floor(X))
        return cls(middle(X).repeat(n_states, axis=0), variance.repeat(n_states, axis=0))

    def widened(self, X: Floats) -> Self | None:
        if self.variances.min() > COLLAPSED * most_floor(X):
            return None
        floor = variance_floor(X)
        collapsed = self.variances < COLLAPSED * floor
        return type(self)(self.means, self.variances + WIDENING * floor * collapsed) if collapsed.any() else None

    @property
    def _variances(self) -> Floats:
        return self.variances

    def _raised_to(self, floor: Floats) -> Self:
        return type(self)(self.means, np.maximum(self.variances, floor), floor=floor)


@kernel
def _log_density(X: Floats, means: Floats, variances: Floats, result: Floats, work: Floats, scratch: Floats) -> None:
    K, D = means.shape
    inverse_sigma, log_normaliser, columns, total = work[0], work[1], scratch, scratch[D]
    for k in range(K):
        for d in range(D):
            inverse_sigma[k, d], log_normaliser[k, d] = (
                1 / np.sqrt(variances[k, d]),
                np.log(2 * np.pi * variances[k, d]),
            )
    for first in range(0, len(X), BLOCK_ROWS):
        rows, block = read_block(X, first, columns), result[first:]
        for k in range(K):
            for n in range(rows):
                total[n] = 0.0
            for d in range(D):
                mu, scale, constant = means[k, d], inverse_sigma[k, d], log_normaliser[k, d]
                for n in range(rows):
                    z = (columns[d, n] - mu) * scale
                    term = z * z + constant
                    total[n] += 0.0 if np.isnan(term) else term
            for n in range(rows):
                block[n, k] = -0.5 * total[n]
