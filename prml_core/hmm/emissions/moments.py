"""Means, variances and covariances weighted by γ. A missing value is left out."""

from collections.abc import Iterator

import numpy as np

from prml_core.compiled import kernel
from prml_core.hmm.arrays import Floats, ratio

BLOCK_SIZE = 2**16  # Residuals are made about this many at a time, so that they stay in the cache.


def column_weights(X: Floats, gamma: Floats) -> Floats:
    """Return Σ_n γ_nk over the rows in which each column is observed, shape (K, D), or (K, 1) if all are complete."""
    observed = ~np.isnan(X)
    return np.einsum("nk->k", gamma)[:, None] if observed.all() else gamma.T @ observed.astype(float)


def weighted_mean(X: Floats, gamma: Floats, guess: Floats) -> Floats:
    """Return Σ_n γ_nk x_n / Σ_n γ_nk, shape (K, D), as a correction to a guess, so that an offset costs no digits."""
    total = np.zeros(guess.shape)
    for weights, residuals in _weighted_blocks(X, gamma, guess):
        total += np.vecdot(weights, residuals)
    return guess + ratio(total, column_weights(X, gamma), otherwise=0)


def weighted_variance(X: Floats, gamma: Floats, means: Floats, otherwise: Floats | float) -> Floats:
    """Return Σ_n γ_nk (x_n − μ_k)² / Σ_n γ_nk, shape (K, D), or `otherwise` where there is no weight."""
    total = np.zeros(means.shape)
    for weights, residuals in _weighted_blocks(X, gamma, means):
        total += np.vecdot(weights, np.square(residuals, out=residuals))
    return ratio(total, column_weights(X, gamma), otherwise)


def weighted_covariance(X: Floats, gamma: Floats, means: Floats) -> Floats:
    """Return Σ_n γ_nk (x_n − μ_k)(x_n − μ_k)ᵀ / Σ_n γ_nk, shape (K, D, D), for X with no missing value."""
    total = np.zeros((*means.shape, means.shape[1]))
    for weights, residuals in _weighted_blocks(X, gamma, means):
        total += (weights * residuals) @ residuals.mT
    return ratio(total, column_weights(X, gamma)[:, :, None], otherwise=0)


def mean_and_variance(X: Floats) -> tuple[Floats, Floats]:
    """Return each column's mean and variance, shape (1, D). A column with no values gets 0 and 1."""
    gamma = np.ones((len(X), 1))
    rough_mean = weighted_mean(X, gamma, guess=np.zeros((1, X.shape[1])))
    mean = weighted_mean(X, gamma, guess=rough_mean)
    return mean, weighted_variance(X, gamma, mean, otherwise=1)


def _weighted_blocks(X: Floats, gamma: Floats, means: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Yield blocks of γ, shape (K, 1, rows), and of x_n − μ_k, shape (K, D, rows). A missing value gives 0."""
    if X.shape[1:] != means.shape[1:]:
        raise ValueError(f"X must have shape (N, {means.shape[1]}), not {X.shape}")
    size, means = max(BLOCK_SIZE // max(means.size, 1), 64), means.copy()
    for first in range(0, len(X), size):
        rows = slice(first, first + size)
        columns = X[rows].T.astype(float, order="C")
        residuals = np.empty((len(means), *columns.shape))
        _subtract(columns, means, residuals)
        yield gamma[rows].T.copy()[:, None], residuals


@kernel
def _subtract(columns: Floats, means: Floats, residuals: Floats) -> None:
    K, D, N = residuals.shape
    for k in range(K):
        for d in range(D):
            mu = means[k, d]
            for n in range(N):
                residual = columns[d, n] - mu
                residuals[k, d, n] = 0.0 if np.isnan(residual) else residual
