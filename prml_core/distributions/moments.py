"""Means, variances and covariances weighted by γ. A missing value is left out."""

from itertools import product

import numpy as np

from prml_core.distributions.blocks import BLOCK_ROWS, WIDE, WIDE_ROWS, new_block, one_type, read_block
from prml_core.numerics.arrays import Floats, ratio
from prml_core.numerics.compiled import add_multiple, kernel, quotient
from prml_core.numerics.lanes import LANES
from prml_core.numerics.products import dot


def state_weights(gamma: Floats) -> Floats:
    """Return Σ_n γ_nk, shape (K,). `sum` and `einsum` are several times slower on a tall array."""
    totals = np.zeros(4 * LANES * gamma.shape[1])
    _add_columns(one_type(gamma).ravel(), gamma.shape[1], totals)
    return totals[: gamma.shape[1]]


def weighted_mean(X: Floats, gamma: Floats, guess: Floats) -> Floats:
    """Return Σ_n γ_nk x_n / Σ_n γ_nk, shape (K, D), as a correction to a guess, so that an offset costs no digits."""
    weights, residuals, _ = _power_sums(X, gamma, guess)
    return guess + ratio(residuals, weights, otherwise=0)


def weighted_variance(X: Floats, gamma: Floats, means: Floats, otherwise: Floats | float) -> Floats:
    """Return Σ_n γ_nk (x_n − μ_k)² / Σ_n γ_nk, shape (K, D), or `otherwise` where there is no weight."""
    weights, _, squares = _power_sums(X, gamma, means)
    return ratio(squares, weights, otherwise)


def weighted_moments(X: Floats, gamma: Floats, guess: Floats, otherwise: Floats) -> tuple[Floats, Floats]:
    """Return `weighted_mean` and `weighted_variance`: in one pass, if the guess is so near that no digit cancels."""
    means, variances = np.array(guess, float), np.empty(guess.shape)
    is_exact = _correct(_power_sums(X, gamma, guess), means, variances)
    return means, variances if is_exact else weighted_variance(X, gamma, means, otherwise)


def weighted_covariance(X: Floats, gamma: Floats, means: Floats) -> Floats:
    """Return Σ_n γ_nk (x_n − μ_k)(x_n − μ_k)ᵀ / Σ_n γ_nk, shape (K, D, D), for X with no missing value."""
    (K, D), total = means.shape, np.zeros((*means.shape, means.shape[1]))
    if D < WIDE:
        _add_scatter(one_type(X), one_type(gamma), one_type(means), total, new_block(2 * D + K + 1))
    else:
        for k, first in product(range(K), range(0, len(X), WIDE_ROWS)):
            rows = slice(first, first + WIDE_ROWS)
            residuals = (X[rows] - means[k]) * np.sqrt(gamma[rows, k, None])
            total[k] += residuals.T @ residuals
    return ratio(total, state_weights(gamma)[:, None, None], otherwise=0)


def mean_and_variance(X: Floats) -> tuple[Floats, Floats]:
    """Return each column's mean and variance, shape (1, D). A column with no values gets 0 and 1."""
    gamma = np.ones((len(X), 1))
    rough_mean = weighted_mean(X, gamma, guess=np.zeros((1, X.shape[1])))
    mean = weighted_mean(X, gamma, guess=rough_mean)
    return mean, weighted_variance(X, gamma, mean, otherwise=1)


def middle(X: Floats) -> Floats:
    """Return the median of each column's distinct values, or 0 if it has none, shape (1, D).

    One fill value, such as 1e20, drags the mean so far that subtracting it would leave all other values equal.
    """
    distinct = (np.unique(column[~np.isnan(column)]) for column in X.T)
    return np.array([[np.median(values) if len(values) else 0.0 for values in distinct]])


def _power_sums(X: Floats, gamma: Floats, means: Floats) -> Floats:
    """Return Σ_n γ_nk (x_n − μ_k)^p for p = 0, 1 and 2, shape (3, K, D)."""
    (K, D), sums = means.shape, np.zeros((3, *means.shape))
    if X.shape[1:] != (D,) or gamma.shape != (len(X), K):
        raise ValueError(f"X and gamma must have shapes (N, {D}) and (N, {K}), not {X.shape} and {gamma.shape}")
    _add_power_sums(one_type(X), one_type(gamma), one_type(means), sums, new_block(D + K))
    return sums


@kernel
def _add_columns(entries: Floats, K: int, totals: Floats) -> None:
    """Add up several rows side by side, as one is too short to vectorise, and gather their sums in the first K."""
    for first in range(0, len(entries), len(totals)):
        add_multiple(totals, 1.0, entries[first : first + len(totals)])
    for first in range(K, len(totals), K):
        add_multiple(totals, 1.0, totals[first : first + K])


@kernel
def _add_power_sums(X: Floats, gamma: Floats, means: Floats, sums: Floats, scratch: Floats) -> None:
    K, D = means.shape
    columns, weights = scratch[:D], scratch[D:]
    for first in range(0, len(X), BLOCK_ROWS):
        rows = read_block(X, first, columns)
        read_block(gamma, first, weights)
        for k in range(K):
            for d in range(D):
                mu, total, residuals, squares = means[k, d], 0.0, 0.0, 0.0
                for n in range(rows):
                    residual = columns[d, n] - mu
                    weight, residual = (0.0, 0.0) if np.isnan(residual) else (weights[k, n], residual)
                    total += weight
                    residuals += weight * residual
                    squares += weight * residual * residual
                sums[0, k, d] += total
                sums[1, k, d] += residuals
                sums[2, k, d] += squares


@kernel
def _correct(sums: Floats, means: Floats, variances: Floats) -> bool:
    """Correct the guessed means and write the variances. Return whether each of those has weight and all its digits."""
    is_exact = True
    for k in range(len(means)):
        for d in range(means.shape[1]):
            weight = sums[0, k, d]
            shift = quotient(sums[1, k, d], weight) if weight > 0 else 0.0
            means[k, d] += shift
            variances[k, d] = quotient(sums[2, k, d], weight) - shift * shift
            is_exact &= variances[k, d] > shift * shift
    return is_exact


@kernel
def _add_scatter(X: Floats, gamma: Floats, means: Floats, total: Floats, scratch: Floats) -> None:
    K, D = means.shape
    columns, residuals, weighted, weights = scratch[:D], scratch[D : 2 * D], scratch[2 * D :], scratch[2 * D + 1 :]
    for first in range(0, len(X), BLOCK_ROWS):
        rows = read_block(X, first, columns)
        read_block(gamma, first, weights)
        for k in range(K):
            for i in range(D):
                mu = means[k, i]
                for n in range(rows):
                    residuals[i, n] = columns[i, n] - mu
                    weighted[0, n] = weights[k, n] * residuals[i, n]
                for n in range(rows, rows + -rows % LANES):
                    residuals[i, n] = weighted[0, n] = 0.0
                for j in range(i + 1):
                    total[k, i, j] += dot(weighted, 0, residuals, j, rows)
                    total[k, j, i] = total[k, i, j]
