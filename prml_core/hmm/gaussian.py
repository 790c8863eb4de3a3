"""Gaussian emissions."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from prml_core.hmm.arrays import Floats, frozen, observations


class Gaussian:
    """p(x | φ_k) = N(x | μ_k, Σ_k), with means (K, D) and covariances (K, D, D)."""

    def __init__(self, means: ArrayLike, covariances: ArrayLike) -> None:
        self.means = frozen(observations(means))
        K, D = self.means.shape
        self.covariances = frozen(covariances).reshape(K, D, D)
        self._factors = np.linalg.cholesky(self.covariances)

    def log_density(self, X: ArrayLike) -> Floats:
        """Return ln p(x_n | φ_k), shape (N, K)."""
        X = observations(X)
        columns = [
            -0.5 * (solve_triangular(L, (X - mu).T, lower=True) ** 2 + np.log(2 * np.pi)).sum(axis=0)
            - np.log(L.diagonal()).sum()
            for mu, L in zip(self.means, self._factors, strict=True)
        ]
        return np.column_stack(columns)

    def reestimate(self, X: Floats, gamma: Floats) -> "Gaussian":
        """Return the means and covariances weighted by γ. PRML (13.20), (13.21)."""
        N_k = gamma.sum(axis=0)
        means = gamma.T @ X / N_k[:, None]
        residuals = X[:, None] - means
        covariances = np.einsum("nk,nki,nkj->kij", gamma, residuals, residuals) / N_k[:, None, None]
        return Gaussian(means, covariances + 1e-10 * np.diag(X.var(axis=0)))

    def sample(self, states: np.ndarray, rng: np.random.Generator) -> Floats:
        """Return one observation for each of the states, shape (N, D)."""
        noise = rng.standard_normal(self.means[states].shape)
        return self.means[states] + np.einsum("nij,nj->ni", self._factors[states], noise)
