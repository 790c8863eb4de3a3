"""PRML's formulas written out directly, with N×N matrices, and the random problems on which tests compare."""

import numpy as np
from hypothesis import strategies as st
from scipy.stats import Covariance, multivariate_normal

SOLVERS = ["sequential", "reestimate", "em"]
seeds = st.integers(0, 2**32 - 1)


def random_model(seed):
    """Return Φ, t, α and β, with N above or below M."""
    rng = np.random.default_rng(seed)
    N, M = rng.integers(1, 12), rng.integers(1, 8)
    return rng.normal(size=(N, M)), rng.normal(size=N), rng.lognormal(size=M), rng.lognormal()


def sparse_problem(seed, N=60, M=8, noise=0.3):
    """Return features, and targets that depend on the first two."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, M))
    return X, rng.normal(2 * X[:, 0] - X[:, 1], noise)


def covariance(Phi, alpha, beta):
    """PRML (7.86). β may also be one precision for each row."""
    return np.eye(len(Phi)) / beta + Phi / alpha @ Phi.T


def direct_log_evidence(Phi, t, alpha, beta):
    """PRML (7.85)."""
    C = Covariance.from_cholesky(np.linalg.cholesky(covariance(Phi, alpha, beta)))
    return multivariate_normal(np.zeros(len(t)), C).logpdf(t)


def direct_posterior(Phi, t, alpha, beta):
    """Return m, Σ and γ. PRML (7.82), (7.83), (7.89)."""
    Sigma = np.linalg.inv(np.diag(alpha) + beta * Phi.T @ Phi)
    return beta * Sigma @ Phi.T @ t, Sigma, 1 - alpha * Sigma.diagonal()


def gains_of_adding(candidates, t, C):
    """Return the most that each column could add to the log evidence. PRML (7.97)-(7.101)."""
    solved = np.linalg.solve(C, candidates)
    theta = np.maximum((t @ solved) ** 2 / np.sum(candidates * solved, axis=0), 1)
    return (theta - 1 - np.log(theta)) / 2
