"""Gaussians with full covariance matrices."""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dtrmm

from prml_core.distributions import covariance
from prml_core.distributions.blocks import BLOCK_ROWS, WIDE, WIDE_ROWS, new_block, one_type, read_block
from prml_core.distributions.continuous import COLLAPSED, WIDENING, Continuous, checked_floor
from prml_core.distributions.diagonal import DiagonalGaussian
from prml_core.distributions.floor import most_floor, variance_floor
from prml_core.distributions.missing import expected_moments, marginals
from prml_core.distributions.moments import weighted_covariance, weighted_mean
from prml_core.distributions.parameters import as_rows, matrix, parameter, require_no_infinity
from prml_core.numerics.arrays import Floats, Integers, has_gaps, none_zero, read_only
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import LANES, load, plus, store, zeros
from prml_core.numerics.products import combine


@dataclass(frozen=True, eq=False, init=False)
class Gaussian(Continuous):
    """p(x | φ_k) = N(x | μ_k, Σ_k). Means have shape (K, D) and covariances (K, D, D), or (K,) for one column."""

    means: Floats
    covariances: Floats

    def __init__(self, means: ArrayLike, covariances: ArrayLike, *, floor: ArrayLike | None = None) -> None:
        means, covariances = matrix(parameter(means, "means"), "means"), parameter(covariances, "covariances")
        K, D = means.shape
        if D == 1 and covariances.shape in ((K,), (K, 1)):
            covariances = covariances.reshape(K, 1, 1)
        if covariances.shape != (K, D, D):
            raise ValueError(f"covariances must have shape {(K, D, D)} to match the means, not {covariances.shape}")
        covariances = read_only(covariance.checked(covariances))
        vars(self).update(means=means, covariances=covariances, floor=checked_floor(floor, D))

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K). Missing columns are integrated out. PRML (2.43), (2.98)."""
        X, W, log_normaliser = as_rows(X, self.means.shape[1]), self._whitening, self._log_normaliser
        if none_zero(np.isfinite(X)):
            return _joint(self.means, W, log_normaliser, X)
        result = marginals(X, self.means, W, log_normaliser, partial(_joint, self.means, W, log_normaliser))
        if not none_zero(np.isfinite(result)):  # Only then can X hold an infinity.
            require_no_infinity(X)
        return result

    def reestimate(self, X: Floats, gamma: Floats, fixed: Collection[str] = ()) -> "Gaussian":
        """Return the means and covariances weighted by γ. PRML (13.20), (13.21)."""
        if has_gaps(X):
            means, covariances = expected_moments(X, gamma, self.means, self._whitening)
        else:
            means = weighted_mean(X, gamma, guess=self.means)
            covariances = weighted_covariance(X, gamma, means)
        if "means" in fixed:
            means, covariances = self.means, covariances + covariance.outer(means - self.means)
        if "covariances" in fixed:
            return Gaussian(means, self.covariances, floor=self.floor)
        return self._floored(means, covariances, X, gamma)

    def sample(self, states: Integers, rng: np.random.Generator) -> Floats:
        X = rng.standard_normal((len(states), self.means.shape[1]))
        for k, L in enumerate(np.linalg.cholesky(self.covariances)):
            rows = np.flatnonzero(states == k)
            X[rows] = self.means[k] + X[rows] @ L.T
        return X

    def degrees_of_freedom(self) -> dict[str, int]:
        K, D = self.means.shape
        return {"means": K * D, "covariances": K * D * (D + 1) // 2}

    @classmethod
    def sizes(cls, X: Floats) -> tuple[int, int]:
        D = X.shape[1]
        return D * (D + 1), D

    @classmethod
    def blank(cls, X: Floats, n_states: int) -> Self:
        diagonal = DiagonalGaussian.blank(X, n_states)
        return cls(diagonal.means, diagonal.variances[:, None] * np.eye(X.shape[1]))

    def widened(self, X: Floats) -> Self | None:
        if covariance.is_clear(self.covariances, self._whitening, most_floor(X)):
            return None
        floor = variance_floor(X)
        collapsed = covariance.collapsed_directions(self.covariances, COLLAPSED * floor)
        if not collapsed.any():
            return None
        covariances = self.covariances + WIDENING * covariance.outer(np.sqrt(floor)[None]) * (collapsed.mT @ collapsed)
        return type(self)(self.means, covariances + covariance.lift(covariances, np.zeros(self.means.shape)))

    @property
    def _variances(self) -> Floats:
        return self.covariances.diagonal(axis1=1, axis2=2)

    def _raised_to(self, floor: Floats) -> Self:
        return type(self)(self.means, self.covariances + covariance.lift(self.covariances, floor), floor=floor)

    def _lost_directions(self, floor: Floats) -> Integers:
        pooled = (self.covariances + covariance.outer(self.means - self.means.mean(axis=0))).mean(axis=0, keepdims=True)
        directions = covariance.collapsed_directions(np.vstack([pooled, self.covariances]), COLLAPSED * floor)
        counts = directions.any(axis=2).sum(axis=1)
        return counts[1:] - counts[0]

    @cached_property
    def _whitening(self) -> Floats:
        """W_k, kept because for wide data it costs as much as the densities of a thousand rows."""
        return covariance.whitening(self.covariances)

    @cached_property
    def _log_normaliser(self) -> Floats:
        return np.log(self._whitening.diagonal(0, 1, 2) / math.sqrt(2 * math.pi)).sum(axis=1)

    def _floored(self, means: Floats, covariances: Floats, X: Floats, gamma: Floats) -> "Gaussian":
        """Return the update with its covariances raised to the floor, in such a way that Q cannot fall."""
        with suppress(np.linalg.LinAlgError):
            W = covariance.whitening(covariances)
            if covariance.is_clear(covariances, W, self._most_floor(X)):
                return Gaussian._of_valid(means=means, covariances=covariances, floor=self.floor, _whitening=W)
        floor = self._floor_for(X)
        if not covariance.lift(covariances, floor).any():
            return Gaussian(means, covariances, floor=self.floor)
        # A matrix that began below the floor may stay there. The floor gives way by whole halvings: one that followed
        # the matrix exactly would sink by its rounding at every update, and EM would never converge.
        halvings = np.ceil(np.log2(covariance.nearness_to_floor(self._whitening, floor)) - 0.01).clip(min=0)
        raised = Gaussian(means, covariances + covariance.lift(covariances, floor / 2 ** halvings[:, None]))
        # A matrix on the floor is nearly singular, and its rounding alone can cost more than the update gains.
        candidates = raised, Gaussian(means, self.covariances)
        q_raised, q_kept = (np.einsum("nk,nk->k", gamma, candidate.log_density(X)) for candidate in candidates)
        best = np.where((q_kept > q_raised)[:, None, None], self.covariances, raised.covariances)
        return Gaussian(means, best, floor=self.floor)


def _joint(means: Floats, W: Floats, log_normaliser: Floats, X: Floats) -> Floats:
    """Return ln p(x_n | φ_k) for rows with no gap."""
    result, D = np.empty((len(X), len(means))), X.shape[1]
    if D < WIDE:
        _log_density(one_type(X), one_type(means), one_type(W), log_normaliser, result, new_block(2 * D + 2))
        return result
    for k, mu in enumerate(means):
        for first in range(0, len(X), WIDE_ROWS):
            rows = slice(first, first + WIDE_ROWS)
            z = dtrmm(1.0, W[k].T, (X[rows] - mu).T, trans_a=True, overwrite_b=True)
            result[rows, k] = log_normaliser[k] - 0.5 * np.einsum("dn,dn->n", z, z)
    return result


@kernel
def _log_density(X: Floats, means: Floats, W: Floats, log_normaliser: Floats, result: Floats, scratch: Floats) -> None:
    """Subtract ½‖z‖² from the normaliser, where z = W_k (x_n − μ_k)."""
    K, D = means.shape
    columns, residuals, z = scratch[:D], scratch[D : 2 * D], scratch[2 * D :]
    for first in range(0, len(X), BLOCK_ROWS):
        rows, block = read_block(X, first, columns), result[first:]
        for k in range(K):
            for c in range(0, rows, LANES):
                store(z, 1, c, zeros())
            for i in range(D):
                mu = means[k, i]
                for n in range(rows):
                    residuals[i, n] = columns[i, n] - mu
                combine(z, 0, W[k].T, i, residuals, range(i + 1), 0, rows)
                for c in range(0, rows, LANES):
                    store(z, 1, c, plus(load(z, 1, c), load(z, 0, c), load(z, 0, c)))
            for n in range(rows):
                block[n, k] = log_normaliser[k] - z[1, n] / 2
