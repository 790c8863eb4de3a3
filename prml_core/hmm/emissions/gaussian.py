"""Gaussian emissions with full covariance matrices."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from prml_core.hmm.arrays import Floats, Integers, matrix, observations, parameter, read_only
from prml_core.hmm.emissions import covariance
from prml_core.hmm.emissions.base import Emission
from prml_core.hmm.emissions.diagonal import DiagonalGaussian
from prml_core.hmm.emissions.floor import WIDENING, variance_floor

BLOCK_SIZE = 2**14  # Residuals are made about this many at a time, so that they stay in the cache.


@dataclass(frozen=True, eq=False, init=False)
class Gaussian(Emission):
    """p(x | φ_k) = N(x | μ_k, Σ_k). Means have shape (K, D) and covariances (K, D, D), or (K,) for one column."""

    means: Floats
    covariances: Floats
    start_blur: ClassVar[float] = 0.0

    def __init__(self, means: ArrayLike, covariances: ArrayLike) -> None:
        means, covariances = matrix(parameter(means, "means"), "means"), parameter(covariances, "covariances")
        K, D = means.shape
        if D == 1 and covariances.shape in ((K,), (K, 1)):
            covariances = covariances.reshape(K, 1, 1)
        if covariances.shape != (K, D, D):
            raise ValueError(f"covariances must have shape {(K, D, D)} to match the means, not {covariances.shape}")
        vars(self).update(means=means, covariances=read_only(covariance.checked(covariances)))

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K). Missing columns are integrated out. PRML (2.43), (2.98)."""
        X = observations(X, self.means.shape[1])
        result = np.empty((len(X), len(self.means)))
        for seen, blocks in self._patterns(X):
            W = covariance.whitening(self.covariances[:, seen][:, :, seen])
            log_normaliser = np.log(W.diagonal(axis1=1, axis2=2) / np.sqrt(2 * np.pi)).sum(axis=1)
            for rows, residuals in blocks:
                z = W @ residuals
                result[rows] = log_normaliser - 0.5 * np.einsum("kdn,kdn->kn", z, z).T
        return result

    def reestimate(self, X: Floats, gamma: Floats, fixed: Collection[str] = ()) -> "Gaussian":
        """Return the means and covariances weighted by γ. PRML (13.20), (13.21)."""
        N_k = np.einsum("nk->k", gamma)
        means = self.means if "means" in fixed else self.means + self._residual_sum(X, gamma) / N_k[:, None]
        if "covariances" in fixed:
            return Gaussian(means, self.covariances)
        covariances = self._scatter(X, gamma, means) / N_k[:, None, None]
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
    def blank(cls, X: Floats, n_states: int) -> Self:
        diagonal = DiagonalGaussian.blank(X, n_states)
        return cls(diagonal.means, diagonal.variances[:, None] * np.eye(X.shape[1]))

    def widened(self, X: Floats) -> Self | None:
        nearness, directions = covariance.nearness_to_floor(self.covariances, variance_floor(X))
        collapsed = directions * (nearness > 0.5)[:, :, None]
        if not collapsed.any():
            return None
        covariances = self.covariances + WIDENING * collapsed.mT @ collapsed
        return type(self)(self.means, covariances + covariance.lift(covariances, np.zeros(self.means.shape)))

    def _residual_sum(self, X: Floats, gamma: Floats) -> Floats:
        """Return Σ_n γ_nk E[x_n − μ_k]. Summing residuals, a large offset costs no digits."""
        total = np.zeros(self.means.shape)
        for weights, residuals, _ in self._completed(X, gamma):
            total += (residuals @ weights.mT)[:, :, 0]
        return total

    def _scatter(self, X: Floats, gamma: Floats, means: Floats) -> Floats:
        """Return Σ_n γ_nk E[(x_n − m_k)(x_n − m_k)ᵀ] about new means m_k."""
        total = np.zeros(self.covariances.shape)
        for weights, residuals, uncertainty in self._completed(X, gamma):
            residuals -= (means - self.means)[:, :, None]
            total += (weights * residuals) @ residuals.mT + weights.sum(axis=2, keepdims=True) * uncertainty
        return (total + total.mT) / 2

    def _completed(self, X: Floats, gamma: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Yield blocks of γ, and of the mean and covariance of x − μ_k given what is observed. PRML (2.81), (2.82)."""
        for seen, blocks in self._patterns(X):
            regression, uncertainty = None, np.zeros(self.covariances.shape)
            if not seen.all():
                W = covariance.whitening(self.covariances[:, seen][:, :, seen])
                explained = W @ self.covariances[:, seen]
                regression = explained.mT @ W
                regression[:, seen] = np.eye(seen.sum())
                uncertainty = (self.covariances - explained.mT @ explained) * np.outer(~seen, ~seen)
            for rows, residuals in blocks:
                weights = gamma[rows].T.copy()[:, None]
                yield weights, residuals if regression is None else regression @ residuals, uncertainty

    def _patterns(self, X: Floats) -> Iterator[tuple[np.ndarray, Iterator[tuple[slice | Integers, Floats]]]]:
        """Yield each set of columns that some rows observe, with the blocks of those rows."""
        observed = ~np.isnan(X)
        if observed.all():
            yield observed[0], _residual_blocks(X, None, observed[0], self.means)
            return
        codes = np.packbits(observed, axis=1)
        order = np.lexsort(codes.T)
        changes = np.flatnonzero(np.diff(codes[order], axis=0).any(axis=1)) + 1
        for rows in np.split(order, changes):
            yield observed[rows[0]], _residual_blocks(X, rows, observed[rows[0]], self.means)

    def _floored(self, means: Floats, covariances: Floats, X: Floats, gamma: Floats) -> "Gaussian":
        """Return the update with its covariances raised to the floor, in such a way that Q cannot fall."""
        floor = variance_floor(X)
        nearness, _ = covariance.nearness_to_floor(self.covariances, floor)
        lift = covariance.lift(covariances, floor / np.maximum(nearness[:, :1], 1))  # Never above the present Σ_k.
        raised = Gaussian(means, covariances + lift)
        if not lift.any():
            return raised
        # A matrix on the floor is nearly singular, and its rounding alone can cost more than the update gains.
        candidates = raised, Gaussian(means, self.covariances)
        q_raised, q_kept = (np.einsum("nk,nk->k", gamma, candidate.log_density(X)) for candidate in candidates)
        return Gaussian(means, np.where((q_kept > q_raised)[:, None, None], self.covariances, raised.covariances))


def _residual_blocks(
    X: Floats, rows: Integers | None, seen: np.ndarray, means: Floats
) -> Iterator[tuple[slice | Integers, Floats]]:
    """Yield blocks of the rows (None for all) with their x_n − μ_k in the seen columns, shape (K, columns, rows)."""
    size, centres = max(BLOCK_SIZE // means.size, 256), means[:, seen, None]
    for first in range(0, len(X if rows is None else rows), size):
        block = slice(first, first + size) if rows is None else rows[first : first + size]
        yield block, np.subtract(np.ascontiguousarray(X[block].T[seen]), centres, order="C")
