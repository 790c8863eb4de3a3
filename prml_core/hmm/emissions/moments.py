"""Weighted averages of each column, over the rows in which that column is observed."""

import numpy as np

from prml_core.hmm.arrays import Floats, ratio, read_only
from prml_core.hmm.compiled import kernel


def weighted_mean(X: Floats, gamma: Floats, otherwise: Floats) -> Floats:
    """Return Σ_n γ_nk x_n / Σ_n γ_nk, shape (K, D), or `otherwise` where a state has seen nothing of a column."""
    return _average(X, gamma, np.zeros(otherwise.shape), False, otherwise)


def refined_mean(X: Floats, gamma: Floats, guess: Floats) -> Floats:
    """Return the weighted mean as a correction to a guess, so that a large offset costs no digits."""
    return guess + _average(X, gamma, guess, False, np.zeros(guess.shape))


def weighted_variance(X: Floats, gamma: Floats, means: Floats, otherwise: Floats) -> Floats:
    """Return Σ_n γ_nk (x_n − μ_k)² / Σ_n γ_nk, shape (K, D)."""
    return _average(X, gamma, means, True, otherwise)


def mean_and_variance(X: Floats) -> tuple[Floats, Floats]:
    """Return each column's mean and variance, shape (1, D). A column with no values gets 0 and 1."""
    gamma, zeros = np.ones((len(X), 1)), np.zeros((1, X.shape[1]))
    mean = refined_mean(X, gamma, weighted_mean(X, gamma, zeros))
    return mean, weighted_variance(X, gamma, mean, zeros + 1)


def _average(X: Floats, gamma: Floats, centres: Floats, squared: bool, otherwise: Floats) -> Floats:
    K, D = centres.shape
    if X.shape[1:] != (D,) or gamma.shape != (len(X), K):
        raise ValueError(f"X and gamma must have shapes (N, {D}) and (N, {K}), not {X.shape} and {gamma.shape}")
    totals, weights = np.zeros((K, D)), np.zeros((K, D))
    _accumulate(read_only(X), gamma, read_only(centres), squared, totals, weights)
    return ratio(totals, weights, otherwise)


@kernel
def _accumulate(X: Floats, gamma: Floats, centres: Floats, squared: bool, totals: Floats, weights: Floats) -> None:
    K, D = centres.shape
    for first in range(0, len(X), 256):  # Each block is read K × D times, from the cache.
        block, block_gamma = X[first : first + 256], gamma[first : first + 256]
        for k in range(K):
            for d in range(D):
                total, weight = 0.0, 0.0
                for n in range(len(block)):
                    residual = block[n, d] - centres[k, d]
                    if not np.isnan(residual):
                        total += block_gamma[n, k] * (residual * residual if squared else residual)
                        weight += block_gamma[n, k]
                totals[k, d] += total
                weights[k, d] += weight
