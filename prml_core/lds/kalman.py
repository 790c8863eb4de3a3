"""The Kalman filter and smoother, one equation a function. PRML section 13.3.1.

These are for reading. They subtract covariances, and so lose digits under a broad prior, where `LDS` does not.
"""

import numpy as np
from numpy.linalg import inv

from prml_core.gaussians import Normal, log_density
from prml_core.numerics.arrays import Matrix, Vector


def predict(mu: Vector, V: Matrix, A: Matrix, Gamma: Matrix) -> tuple[Vector, Matrix]:
    """Return the next state's mean Aμ_{n−1} and covariance P_{n−1}, before x_n is seen. PRML (13.87), (13.88)."""
    return A @ mu, A @ V @ A.T + Gamma


def gain(P: Matrix, C: Matrix, Sigma: Matrix) -> Matrix:
    """Return the Kalman gain K_n. PRML (13.92), (13.97)."""
    return P @ C.T @ inv(C @ P @ C.T + Sigma)


def correct(predicted: Vector, P: Matrix, x: Vector, K: Matrix, C: Matrix) -> tuple[Vector, Matrix]:
    """Return μ_n and V_n. At the first step the prediction is μ₀ and P₀. PRML (13.89), (13.90), (13.94), (13.95)."""
    I = np.eye(len(P))
    return predicted + K @ (x - C @ predicted), (I - K @ C) @ P


def log_normaliser(predicted: Vector, P: Matrix, x: Vector, C: Matrix, Sigma: Matrix) -> float:
    """Return ln c_n, whose sum over the steps is ln p(X). PRML (13.91), (13.96)."""
    return log_density(Normal(C @ predicted, C @ P @ C.T + Sigma), x).item()


def smoother_gain(V: Matrix, P: Matrix, A: Matrix) -> Matrix:
    """Return J_n, from V_n and P_n. PRML (13.102)."""
    return V @ A.T @ inv(P)


def smooth(
    mu: Vector, V: Matrix, next_mu_hat: Vector, next_V_hat: Matrix, J: Matrix, P: Matrix, A: Matrix
) -> tuple[Vector, Matrix]:
    """Return μ̂_n and V̂_n, from the filter at step n and the smoother at step n + 1. PRML (13.100), (13.101)."""
    return mu + J @ (next_mu_hat - A @ mu), V + J @ (next_V_hat - P) @ J.T


def cross_covariance(J: Matrix, next_V_hat: Matrix) -> Matrix:
    """Return cov[z_n, z_{n+1}], given all the data. PRML (13.104)."""
    return J @ next_V_hat
