"""A Gaussian when some columns of some rows are missing. Such columns are latent, just as Z is.

Let z = W (x − μ), where WᵀW = Σ⁻¹. Changing the M missing values of x moves z within the span of their columns of W,
and ‖z‖ is least at their conditional mean. An orthogonal basis of that span costs DM² for each pattern of gaps, where
factorising the covariance of the seen columns would cost D³.

Each state has a matrix of moves. A move is a row: a change of z, and beside it the change of the gaps that causes it.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prml_core.distributions.blocks import one_type
from prml_core.distributions.covariance import outer
from prml_core.distributions.moments import state_weights, weighted_covariance, weighted_mean
from prml_core.numerics.arrays import Floats, Integers, ratio
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import LANES, aligned, entry, load, padded, plus, store, zeros
from prml_core.numerics.products import add_row, dot

STRETCH = 2**14  # Rows are completed this many at a time, so that they stay in the cache from one state to the next.


class _Completion(NamedTuple):
    """What K states make of the G gaps in some rows."""

    whole: Integers
    """The rows that have none."""
    places: Integers
    """The flat index of each gap, shape (G,)."""
    fills: Floats
    """Its conditional mean, shape (K, G). PRML (2.75)."""
    spreads: Floats
    """The conditional covariance of the gaps, summed over the weighted rows, shape (K, D, D). PRML (2.73)."""


def marginals(X: Floats, mu: Floats, W: Floats, log_normaliser: Floats, joint: Callable[[Floats], Floats]) -> Floats:
    """Return ln p(seen values | φ_k), shape (N, K), with `joint` for the rows that have no gap. PRML (2.98)."""
    result = np.empty((len(X), len(mu)))
    for first in range(0, len(X), STRETCH):
        stretch, densities = X[first : first + STRETCH], result[first:]
        whole = _complete(stretch, mu, W, log_normaliser, densities, gamma=result[:0]).whole
        densities[whole] = joint(stretch.take(whole, axis=0))
    return result


def expected_moments(X: Floats, gamma: Floats, mu: Floats, W: Floats) -> tuple[Floats, Floats]:
    """Return the weighted means and covariances that are expected if each state fills the gaps from its Gaussian."""
    N_k, means, covariances = np.zeros((len(mu), 1)), mu, np.zeros(W.shape)
    for first in range(0, len(X), STRETCH):
        weights = gamma[first : first + STRETCH]
        own_means, own_covariances = _completed_moments(X[first : first + STRETCH], weights, mu, W)
        # Pool the stretch with those before it, as the two components of a mixture.
        N_own = state_weights(weights)[:, None]
        N_k = N_k + N_own
        share, distance = ratio(N_own, N_k, otherwise=0), own_means - means
        means, w = means + share * distance, share[:, :, None]
        covariances = (1 - w) * covariances + w * own_covariances + w * (1 - w) * outer(distance)
    return means, (covariances + covariances.mT) / 2


def _completed_moments(X: Floats, gamma: Floats, mu: Floats, W: Floats) -> tuple[Floats, Floats]:
    _, places, fills, spreads = _complete(X, mu, W, np.empty(0), np.empty((0, 0)), gamma)
    completed, means, covariances = X.copy(), np.empty(mu.shape), np.empty(W.shape)
    for k in range(len(mu)):
        weights = gamma[:, [k]]
        completed.put(places, fills[k])
        means[k] = weighted_mean(completed, weights, guess=mu[[k]])
        covariances[k] = weighted_covariance(completed, weights, means[[k]]) + spreads[k] / (weights.sum() or 1)
    return means, covariances


def _complete(
    X: Floats, mu: Floats, W: Floats, log_normaliser: Floats, densities: Floats, gamma: Floats
) -> _Completion:
    """Write the log densities or, if γ has rows, return the completion."""
    (K, D), missing = mu.shape, np.isnan(X)
    # Sorting by this key brings together the rows with the same gaps, and those whose loops are equally long.
    keys = missing @ (1 + np.cos(np.arange(D)) / (2 * D))
    whole, rows = np.split(keys.argsort(), [len(X) - np.count_nonzero(keys)])
    G = np.count_nonzero(missing) if len(gamma) else 0
    result = _Completion(whole, np.empty(G, np.int64), np.empty((K, G)), np.zeros((K, D, D)))
    W_T, moves = aligned(K, D, padded(D)), aligned(K, D + 1, 2 * padded(D))
    W_T[:, :, :D], W_T[:, :, D:] = W.mT, 0
    inputs = one_type(X), rows, one_type(mu), W_T, log_normaliser, one_type(gamma)
    _complete_rows(*inputs, densities, *result[1:], np.empty(D, np.int64), moves, np.empty((4, K, D)))
    return result


@kernel
def _complete_rows(
    X: Floats,
    rows: Integers,
    mu: Floats,
    W_T: Floats,
    log_normaliser: Floats,
    gamma: Floats,
    densities: Floats,
    places: Integers,
    fills: Floats,
    spreads: Floats,
    gaps: Integers,
    moves: Floats,
    work: Floats,
) -> None:
    """The states take turns in the inner loops, so that none waits for its own last result."""
    (K, D), residuals, variances, log_volumes, weights = mu.shape, work[0], work[1], work[2], work[3]
    beside, is_new, M, width, G = -(-D // LANES) * LANES, True, 0, 0, 0
    for g in range(len(rows)):
        n = rows[g]
        if is_new:
            M = 0
            for d in range(D):
                gaps[M] = d
                M += math.isnan(entry(X, n, d))
            width = beside + M if len(gamma) else D
            _orthogonalise(W_T, gaps[:M], beside, width, moves, variances, log_volumes)
        for k in range(K):  # The last row of the moves holds z, which begins with each gap at μ.
            for d in range(D):
                residuals[k, d] = 0.0 if math.isnan(entry(X, n, d)) else entry(X, n, d) - mu[k, d]
        for k in range(K):
            for c in range(0, width, LANES):
                z = zeros()
                for d in range(min(c + LANES, D) if c < D else 0):
                    z = plus(z, entry(residuals, k, d), load(W_T[k], d, c))
                store(moves[k], D, c, z)
        for i in range(M):
            for k in range(K):
                _project(moves[k], D, i, variances[k, i], D, width)
        was_new, is_new = is_new, g + 1 == len(rows)
        for d in range(0 if is_new else D):
            is_new |= math.isnan(entry(X, n, d)) != math.isnan(entry(X, rows[g + 1], d))
        for k in range(K):
            if len(gamma):
                weights[k, 0] = gamma[n, k] + (0.0 if was_new else weights[k, 0])
                for i in range(M):
                    places[G + i], fills[k, G + i] = n * D + gaps[i], mu[k, gaps[i]] + moves[k, D, beside + i]
                if is_new:
                    _add_spread(spreads[k], weights[k, 0], gaps[:M], moves[k], beside, variances[k])
            else:
                densities[n, k] = log_normaliser[k] + log_volumes[k, 0] - dot(moves[k], D, moves[k], D, D) / 2
        G += M


@kernel
def _orthogonalise(
    W_T: Floats, gaps: Integers, beside: int, width: int, moves: Floats, variances: Floats, log_volumes: Floats
) -> None:
    """Run Gram-Schmidt on the moves of single gaps. Write each one's variance, and ln ∫ exp(−½‖Δz‖²) over the gaps."""
    K, D, M = len(W_T), moves.shape[1] - 1, len(gaps)
    for k in range(K):
        for i in range(M):
            for c in range(0, width, LANES):
                store(moves[k], i, c, load(W_T[k], gaps[i], c) if c < D else zeros())
            moves[k, i, beside + i] = 1
    for i in range(M):
        for k in range(K):
            variances[k, i] = 1 / dot(moves[k], i, moves[k], i, D)
            for j in range(i + 1, M):
                _project(moves[k], j, i, variances[k, i], D, width)
    for k in range(K):
        log_product, product = 0.0, 1.0
        for i in range(M):
            product *= 2 * math.pi * variances[k, i]
            if i == M - 1 or not 1e-8 < product < 1e8:  # One logarithm serves several gaps.
                log_product, product = log_product + math.log(product), 1.0
        log_volumes[k, 0] = log_product / 2


@kernel
def _project(moves: Floats, j: int, i: int, variance: float, D: int, width: int) -> None:
    """Add to row j the multiple of move i that leaves its z shortest."""
    add_row(moves, j, -variance * dot(moves, i, moves, j, D), moves, i, width)


@kernel
def _add_spread(spread: Floats, weight: float, gaps: Integers, moves: Floats, beside: int, variances: Floats) -> None:
    """Add the covariance of the gaps, whose moves are independent."""
    for j in range(len(gaps)):
        for m in range(len(gaps)):
            covariance = 0.0
            for i in range(max(j, m), len(gaps)):
                covariance += variances[i] * entry(moves, i, beside + j) * entry(moves, i, beside + m)
            spread[gaps[j], gaps[m]] += weight * covariance
