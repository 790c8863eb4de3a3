"""Models to test on, and the dense joint Gaussian of all their states and observations."""

from fractions import Fraction

import numpy as np

from prml_core.lds import LDS

SPIRAL = LDS(
    [[0.8, 0.4], [-0.3, 0.85]],
    [[0.4, 0.1], [0.1, 0.2]],
    [[1, 0.3], [-0.5, 1]],
    [[0.5, 0.2], [0.2, 0.7]],
    [2, -1],
    np.eye(2),
)


def random_model(L, D, rng):
    G, S, P = (rng.normal(size=(size, size + 2)) for size in (L, D, L))
    A = rng.uniform(0.3, 1) * np.linalg.qr(rng.normal(size=(L, L))).Q
    return LDS(A, G @ G.T, rng.normal(size=(D, L)), S @ S.T, rng.normal(size=L), P @ P.T)


def with_gaps(X, share, seed=0):
    return np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X)


def dense(model, X, exact=False):
    """Return ln p(X) and the posterior of all (z_n, x_n): means (N, L + D), and covariances (N, L + D, N, L + D)."""
    number = np.frompyfunc(Fraction, 1, 1) if exact else np.asarray
    (N, D), L = X.shape, len(model.A)
    A, C, size = number(model.A), number(model.C), N * (L + D)
    # Each variable is a linear function of μ₀ + u, the w_n and the v_n.
    weights, noise = number(np.eye(size)).reshape(N, L + D, size), number(np.zeros((N, L + D, N, L + D)))
    for n in range(N):
        if n:
            weights[n, :L] += A @ weights[n - 1, :L]
        weights[n, L:] += C @ weights[n, :L]
        noise[n, :L, n, :L], noise[n, L:, n, L:] = number(model.Gamma if n else model.P0), number(model.Sigma)
    weights = weights.reshape(size, size)
    mean, covariance = weights[:, :L] @ number(model.mu0), weights @ noise.reshape(size, size) @ weights.T
    values, total = np.c_[np.full((N, L), np.nan), X].ravel(), 0
    for i in np.flatnonzero(~np.isnan(values)):
        error, variance = number(values[i]) - mean[i], covariance[i, i]
        total -= (np.log(2 * np.pi * float(variance)) + float(error**2 / variance)) / 2
        gain = covariance[i] / variance
        mean, covariance = mean + gain * error, covariance - np.outer(gain, covariance[i])
    return total, mean.astype(float).reshape(N, -1), covariance.astype(float).reshape(N, L + D, N, L + D)
