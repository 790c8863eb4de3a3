"""EM for a mixture, one equation a function. PRML sections 9.2 to 9.4.

These are for reading. `em` reaches the same values in logarithms, which cannot underflow, and takes gaps.
X has shape (N, D), mu (K, D) and Sigma (K, D, D). `p[n, k]` is the density of x_n under component k.
"""

import numpy as np
from scipy.special import xlogy

from prml_core.gaussians import Normal, log_density
from prml_core.numerics.arrays import Floats, Matrix, Vector


def gaussian_densities(X: Matrix, mu: Matrix, Sigma: Floats) -> Matrix:
    """Return N(x_n | μ_k, Σ_k), shape (N, K). PRML (9.11)."""
    return np.exp([log_density(Normal(mu_k, Sigma_k), X) for mu_k, Sigma_k in zip(mu, Sigma, strict=True)]).T


def bernoulli_densities(X: Matrix, mu: Matrix) -> Matrix:
    """Return p(x_n | μ_k) = Π_i μ_ki^x_ni (1 − μ_ki)^(1 − x_ni), shape (N, K). PRML (9.48)."""
    x = X[:, None]
    return (mu**x * (1 - mu) ** (1 - x)).prod(axis=2)


def responsibilities(pi: Vector, p: Matrix) -> Matrix:
    """Return γ_nk = π_k p_nk / Σ_j π_j p_nj: the E step. PRML (9.13), (9.23), (9.56)."""
    return pi * p / (pi * p).sum(axis=1, keepdims=True)


def log_likelihood(pi: Vector, p: Matrix) -> float:
    """Return Σ_n ln Σ_k π_k p_nk. PRML (9.14), (9.28), (9.51)."""
    return float(np.log((pi * p).sum(axis=1)).sum())


def effective_counts(gamma: Matrix) -> Vector:
    """Return N_k = Σ_n γ_nk. PRML (9.18), (9.27), (9.57)."""
    return gamma.sum(axis=0)


def reestimate_mu(X: Matrix, gamma: Matrix) -> Matrix:
    """Return μ_k = Σ_n γ_nk x_n / N_k, for Gaussians and for bits alike. PRML (9.17), (9.24), (9.58), (9.59)."""
    return gamma.T @ X / effective_counts(gamma)[:, None]


def reestimate_Sigma(X: Matrix, gamma: Matrix, mu: Matrix) -> Floats:
    """Return Σ_k = Σ_n γ_nk (x_n − μ_k)(x_n − μ_k)ᵀ / N_k, for the new means. PRML (9.19), (9.25)."""
    d = X[:, None] - mu
    return np.einsum("nk,nki,nkj->kij", gamma, d, d) / effective_counts(gamma)[:, None, None]


def reestimate_pi(gamma: Matrix) -> Vector:
    """Return π_k = N_k / N, where the Lagrangian is stationary. PRML (9.20), (9.21), (9.22), (9.26), (9.60)."""
    return effective_counts(gamma) / len(gamma)


def q_function(gamma: Matrix, pi: Vector, p: Matrix) -> float:
    """Return Q = Σ_n Σ_k γ_nk (ln π_k + ln p_nk), with 0 ln 0 = 0. PRML (9.40), (9.55)."""
    return float((xlogy(gamma, pi) + xlogy(gamma, p)).sum())


def mixture_mean(pi: Vector, mu: Matrix) -> Vector:
    """Return E[x] = Σ_k π_k μ_k. PRML (9.49)."""
    return pi @ mu


def mixture_covariance(pi: Vector, mu: Matrix, Sigma: Floats) -> Matrix:
    """Return cov[x] = Σ_k π_k (Σ_k + μ_k μ_kᵀ) − E[x] E[x]ᵀ. PRML (9.50)."""
    mean = mixture_mean(pi, mu)
    return sum(pi[k] * (Sigma[k] + np.outer(mu[k], mu[k])) for k in range(len(pi))) - np.outer(mean, mean)


def lower_bound(q: Matrix, joint: Matrix) -> float:
    """Return L(q, θ) = Σ_Z q(Z) ln [p(X, Z | θ) / q(Z)], for independent points. PRML (9.71)."""
    return float((xlogy(q, joint) - xlogy(q, q)).sum())


def kl_divergence(q: Matrix, posterior: Matrix) -> float:
    """Return KL(q ‖ p) = −Σ_Z q(Z) ln [p(Z | X, θ) / q(Z)], for independent points. PRML (9.72)."""
    return float(-(xlogy(q, posterior) - xlogy(q, q)).sum())


def refresh_counts(N_k: Vector, gamma_old: Vector, gamma_new: Vector) -> Vector:
    """Return the N_k after one point's responsibilities have changed. PRML (9.79)."""
    return N_k + gamma_new - gamma_old


def refresh_mu(mu: Matrix, N_new: Vector, x: Vector, gamma_old: Vector, gamma_new: Vector) -> Matrix:
    """Return the means after the responsibilities of the point x have changed. PRML (9.78)."""
    return mu + ((gamma_new - gamma_old) / N_new)[:, None] * (x - mu)


def refresh_Sigma(Sigma: Floats, mu: Matrix, N_new: Vector, x: Vector, gamma_old: Vector, gamma_new: Vector) -> Floats:
    """Return the covariances that go with `refresh_mu`, from the old means. PRML exercise 9.27."""
    share, d = ((gamma_new - gamma_old) / N_new)[:, None, None], x - mu
    return (1 - share) * (Sigma + share * np.einsum("ki,kj->kij", d, d))
