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
from prml_core.numerics.lanes import LANES, aligned, entry, load, padded, store, zeros
from prml_core.numerics.products import UPPER, add_row, dot, multiply_four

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
    X, (K, D), keys = one_type(X), mu.shape, np.empty(len(X))
    _write_keys(X, 1 + 0.5 ** np.arange(2, D + 2), keys)
    whole, rows = np.flatnonzero(keys == 0), np.flatnonzero(keys > 0)
    G = keys.astype(int).sum() if len(gamma) else 0
    result = _Completion(whole, np.empty(G, np.int64), np.empty((K, G)), np.zeros((K, D, D)))
    W_T, moves = aligned(K, D, padded(D)), aligned(K, D + 4, 2 * padded(D) + LANES)
    W_T[:, :, :D], W_T[:, :, D:] = W.mT, 0
    inputs = X, rows[keys[rows].argsort()], one_type(mu), W_T, log_normaliser, one_type(gamma)
    _complete_rows(
        *inputs, densities, *result[1:], np.empty((2, D), np.int64), moves, np.zeros((3, K, D)), np.zeros((4, D))
    )
    return result


@kernel
def _write_keys(X: Floats, digits: Floats, keys: Floats) -> None:
    """Write keys whose whole part counts a row's gaps, and whose fraction sorts them as a dictionary would."""
    for n in range(len(X)):
        key = 0.0
        for d in range(X.shape[1]):
            key += digits[d] * math.isnan(entry(X, n, d))
        keys[n] = key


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
    lists: Integers,
    moves: Floats,
    work: Floats,
    residuals: Floats,
) -> None:
    """A row keeps the moves of the first gaps that it shares with the row before.

    The states take turns in the inner loops, so that none waits for its own last result.
    """
    (K, D), variances, log_volumes, weights = mu.shape, work[0], work[1], work[2]
    beside, gaps, next_gaps, kept, G = W_T.shape[2], lists[0], lists[1], 0, 0
    M = _list_gaps(X, rows, 0, gaps)
    for g in range(len(rows)):
        n, width, next_M = rows[g], beside + M if len(gamma) else D, _list_gaps(X, rows, g + 1, next_gaps)
        z = D + g % 4
        if z == D:
            _whiten(X, rows[g : g + 4], mu, W_T, residuals, moves)
        for j in range(kept, M):
            _add_move(moves, j, W_T, gaps[j], variances, width)
        for k in range(K):
            if kept < M and not len(gamma):
                log_volumes[k, 0] = _log_volume(variances, k, M)
            for c in range(beside, width, LANES):
                store(moves[k], z, c, zeros())
        _shorten(moves, z, M, variances, width)
        kept = 0
        while next_M == M and kept < M and next_gaps[kept] == gaps[kept]:
            kept += 1
        for k in range(K):
            if len(gamma):
                weights[k, 0] += gamma[n, k]
                for i in range(M):
                    places[G + i], fills[k, G + i] = n * D + gaps[i], mu[k, gaps[i]] + moves[k, z, beside + i]
                if kept < M:
                    _add_spread(spreads[k], weights[k, 0], gaps[:M], moves[k], beside, variances[k])
                    weights[k, 0] = 0
            else:
                densities[n, k] = log_normaliser[k] + log_volumes[k, 0] - dot(moves[k], z, moves[k], z, D) / 2
        G, M, gaps, next_gaps = G + M, next_M, next_gaps, gaps


@kernel
def _whiten(X: Floats, rows: Integers, mu: Floats, W_T: Floats, residuals: Floats, moves: Floats) -> None:
    """Write the z of up to four rows, with each gap at μ, below each state's moves."""
    K, D = mu.shape
    for k in range(K):
        for i in range(len(rows)):
            n = rows[i]
            for d in range(D):
                residuals[i, d] = 0.0 if math.isnan(entry(X, n, d)) else entry(X, n, d) - mu[k, d]
        multiply_four(moves[k, D:], residuals, W_T[k], 0, 0, D, D, UPPER)


@kernel
def _list_gaps(X: Floats, rows: Integers, g: int, gaps: Integers) -> int:
    """Write the missing columns of one of the rows, and return their number. Past the last row there are none."""
    M = 0
    for d in range(X.shape[1] if g < len(rows) else 0):
        gaps[M] = d
        M += math.isnan(entry(X, rows[g], d))
    return M


@kernel
def _add_move(moves: Floats, j: int, W_T: Floats, gap: int, variances: Floats, width: int) -> None:
    """Take a step of Gram-Schmidt: write the move of one more gap, and its variance."""
    K, D, beside = W_T.shape
    for k in range(K):
        for c in range(0, width, LANES):
            store(moves[k], j, c, load(W_T[k], gap, c) if c < D else zeros())
        moves[k, j, beside + j] = 1
    _shorten(moves, j, j, variances, width)
    for k in range(K):
        variances[k, j] = 1 / dot(moves[k], j, moves[k], j, D)


@kernel
def _shorten(moves: Floats, j: int, n_moves: int, variances: Floats, width: int) -> None:
    """Add to row j the multiples of the first moves that leave its z shortest."""
    D = moves.shape[1] - 4
    for i in range(n_moves):
        for k in range(len(moves)):
            add_row(moves[k], j, -entry(variances, k, i) * dot(moves[k], i, moves[k], j, D), moves[k], i, width)


@kernel
def _log_volume(variances: Floats, k: int, M: int) -> float:
    """Return ln ∫ exp(−½‖Δz‖²) over the gaps."""
    log_product, product = 0.0, 1.0
    for i in range(M):
        product *= 2 * math.pi * entry(variances, k, i)
        if i == M - 1 or not 1e-8 < product < 1e8:  # One logarithm serves several gaps.
            log_product, product = log_product + math.log(product), 1.0
    return log_product / 2


@kernel
def _add_spread(spread: Floats, weight: float, gaps: Integers, moves: Floats, beside: int, variances: Floats) -> None:
    """Add the covariance of the gaps, whose moves are independent."""
    for j in range(len(gaps)):
        for m in range(len(gaps)):
            covariance = 0.0
            for i in range(max(j, m), len(gaps)):
                covariance += variances[i] * entry(moves, i, beside + j) * entry(moves, i, beside + m)
            spread[gaps[j], gaps[m]] += weight * covariance
