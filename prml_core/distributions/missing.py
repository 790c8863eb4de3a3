"""A Gaussian when some columns of some rows are missing. Such columns are latent, just as Z is.

Let z = W (x − μ), where WᵀW = Σ⁻¹. Changing the M missing values of x moves z within the span of their columns of W,
and ‖z‖ is least at their conditional mean. An orthonormal basis of that span costs DM² for each pattern of gaps, where
factorising the covariance of the seen columns would cost D³.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from prml_core.distributions.blocks import one_type
from prml_core.distributions.covariance import outer
from prml_core.distributions.moments import state_weights, weighted_covariance, weighted_mean
from prml_core.numerics.arrays import Floats, Integers, ratio
from prml_core.numerics.compiled import add_multiple, kernel

STRETCH = 2**14  # Rows are completed this many at a time, so that they stay in the cache from one state to the next.


class _Completion(NamedTuple):
    """What one state makes of N rows, of which G have gaps."""

    X: Floats
    """The data with each gap at its conditional mean, shape (N, D). PRML (2.75)."""
    exponent: Floats
    """ln p(seen values) less the logarithm of the whole Gaussian's normaliser, shape (G,). PRML (2.98)."""
    spread: Floats
    """The conditional covariance of the gaps, summed over the weighted rows, shape (D, D). PRML (2.73)."""


def write_marginals(X: Floats, mu: Floats, W: Floats, log_normaliser: Floats, result: Floats) -> None:
    """Write ln p(seen values | φ_k) into the rows of `result` where X has gaps."""
    for first in range(0, len(X), STRETCH):
        rows, bounds = _gaps(stretch := X[first : first + STRETCH])
        for k, completion in enumerate(_completions(stretch, rows, bounds, mu, W)):
            result[first:, k][rows] = log_normaliser[k] + completion.exponent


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
    return means, covariances


def _completed_moments(X: Floats, gamma: Floats, mu: Floats, W: Floats) -> tuple[Floats, Floats]:
    means, covariances = np.empty(mu.shape), np.empty(W.shape)
    for k, (completed, _, spread) in enumerate(_completions(X, *_gaps(X), mu, W, gamma)):
        weights = gamma[:, [k]]
        means[k] = weighted_mean(completed, weights, guess=mu[[k]])
        covariances[k] = weighted_covariance(completed, weights, means[[k]]) + spread / (weights.sum() or 1)
    return means, covariances


def _gaps(X: Floats) -> tuple[Integers, Integers]:
    """Return the rows that hold a NaN, in groups that miss the same columns, and the bounds of those groups."""
    missing = np.isnan(X)
    rows = np.flatnonzero(np.einsum("nd->n", missing))
    codes = np.packbits(missing.take(rows, axis=0), axis=1)
    order = np.lexsort(codes.T)
    changes = np.flatnonzero(np.diff(codes.take(order, axis=0), axis=0).any(axis=1)) + 1
    return rows[order], np.concatenate([[0], changes, [len(rows)]]) if len(rows) else rows


def _completions(
    X: Floats, rows: Integers, bounds: Integers, mu: Floats, W: Floats, gamma: Floats | None = None
) -> Iterator[_Completion]:
    """Yield each state's completion of X, in arrays that the next one overwrites. Only the spread needs γ."""
    K, D = mu.shape
    result = _Completion(X.copy(), np.empty(len(rows)), np.empty((D, D)))
    missing, Q, V, z = np.empty(D, np.int64), np.empty((D, D)), np.empty((D, D)), np.empty(D)
    for k in range(K):
        weights = np.zeros(len(rows)) if gamma is None else gamma[rows, k]
        result.spread.fill(0)
        mu_k, W_T = one_type(mu[k]), W[k].T.copy()
        _complete(one_type(X), rows, bounds, mu_k, W_T, one_type(weights), *result, missing, Q, V, z)
        yield result


@kernel
def _complete(
    X: Floats,
    rows: Integers,
    bounds: Integers,
    mu: Floats,
    W_T: Floats,
    weights: Floats,
    completed: Floats,
    exponent: Floats,
    spread: Floats,
    missing: Integers,
    Q: Floats,
    V: Floats,
    z: Floats,
) -> None:
    D = len(mu)
    for p in range(len(bounds) - 1):
        M = 0
        for d in range(D):
            if np.isnan(X[rows[bounds[p]], d]):
                missing[M], M = d, M + 1
        log_volume, weight = _orthonormalise(W_T, missing[:M], Q, V), 0.0
        for g in range(bounds[p], bounds[p + 1]):
            n, weight = rows[g], weight + weights[g]
            for d in range(D):  # Begin with each gap at μ.
                z[d] = 0.0
            for d in range(D):
                if np.isnan(X[n, d]):
                    completed[n, d] = mu[d]
                else:
                    add_multiple(z, X[n, d] - mu[d], W_T[d])
            for i in range(M):
                step = -_dot(Q[i], z)
                add_multiple(z, step, Q[i])
                for j in range(i + 1):
                    completed[n, missing[j]] += step * V[i, j]
            exponent[g] = log_volume - 0.5 * _dot(z, z)
        for i in range(M if weight else 0):
            for j in range(i + 1):
                for m in range(i + 1):
                    spread[missing[j], missing[m]] += weight * V[i, j] * V[i, m]


@kernel
def _orthonormalise(W_T: Floats, missing: Integers, Q: Floats, V: Floats) -> float:
    """Run Gram-Schmidt, so that adding V[i] to the gaps adds Q[i] to z. Return ln ∫ exp(−½‖Δz‖²) over the gaps."""
    M, log_volume = len(missing), 0.0
    for i in range(M):
        for d in range(len(W_T)):
            Q[i, d], V[i, d] = W_T[missing[i], d], d == i
        for j in range(i):
            overlap = _dot(Q[j], Q[i])
            add_multiple(Q[i], -overlap, Q[j])
            add_multiple(V[i], -overlap, V[j, :M])
        scale = 1 / math.sqrt(_dot(Q[i], Q[i]))
        for d in range(len(W_T)):
            Q[i, d] *= scale
            V[i, d] *= scale
        log_volume += math.log(math.sqrt(2 * math.pi) * scale)
    return log_volume


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for d in range(len(a)):
        total += a[d] * b[d]
    return total
