"""K-means, one equation a function. PRML sections 9.1 and 9.3.2.

These are for reading. `k_means` reaches the same values without an array of N × K × D, and takes gaps.
X has shape (N, D), mu (K, D), and the 1-of-K indicators r (N, K).
"""

import numpy as np
from scipy.special import softmax

from prml_core.numerics.arrays import Matrix, Vector


def squared_distances(X: Matrix, mu: Matrix) -> Matrix:
    """Return ‖x_n − μ_k‖², shape (N, K)."""
    return ((X[:, None] - mu) ** 2).sum(axis=2)


def distortion(X: Matrix, r: Matrix, mu: Matrix) -> float:
    """Return J = Σ_n Σ_k r_nk ‖x_n − μ_k‖². PRML (9.1)."""
    return float((r * squared_distances(X, mu)).sum())


def assign(X: Matrix, mu: Matrix) -> Matrix:
    """Return r_nk: 1 for the nearest centre, the first if there is a tie, and 0 for the rest. PRML (9.2)."""
    return np.eye(len(mu))[squared_distances(X, mu).argmin(axis=1)]


def reestimate_centres(X: Matrix, r: Matrix) -> Matrix:
    """Return μ_k = Σ_n r_nk x_n / Σ_n r_nk. No cluster may be empty. PRML (9.4)."""
    return r.T @ X / r.sum(axis=0)[:, None]


def online_update(mu: Matrix, x: Vector, eta: float) -> Matrix:
    """Return the centres, with the nearest to x moved to μ_k + η (x − μ_k). PRML (9.5)."""
    r = assign(x[None], mu)
    return mu + eta * r.T * (x - mu)


def soft_assign(X: Matrix, pi: Vector, mu: Matrix, epsilon: float) -> Matrix:
    """Return γ_nk ∝ π_k exp(−‖x_n − μ_k‖² / 2ε), for components with covariance εI. PRML (9.42)."""
    return softmax(np.log(pi) - squared_distances(X, mu) / (2 * epsilon), axis=1)
