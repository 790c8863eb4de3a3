"""The M step for one sequence with no gaps, one equation a function. PRML section 13.3.2.

These are for reading. `em` reaches the same values without squaring the means, and takes gaps and several sequences.
`Ez[n]` is E[z_n], `Ezz[n]` is E[z_n z_nᵀ], and `Ezz_lag` holds E[z_n z_{n−1}ᵀ] from the second step on.
"""

import numpy as np
from numpy.linalg import inv

from prml_core.numerics.arrays import Floats, Matrix, Vector


def expectations(mu_hat: Matrix, V_hat: Floats, cross_covariances: Floats) -> tuple[Matrix, Floats, Floats]:
    """Return Ez, Ezz and Ezz_lag. PRML (13.105), (13.107), (13.106)."""
    columns, rows = mu_hat[:, :, None], mu_hat[:, None, :]
    return mu_hat, V_hat + columns @ rows, cross_covariances.mT + columns[1:] @ rows[:-1]


def reestimate_mu0(Ez: Matrix) -> Vector:
    """Return μ₀. PRML (13.110)."""
    return Ez[0]


def reestimate_P0(Ez: Matrix, Ezz: Floats) -> Matrix:
    """Return P₀. PRML (13.111)."""
    return Ezz[0] - np.outer(Ez[0], Ez[0])


def reestimate_A(Ezz: Floats, Ezz_lag: Floats) -> Matrix:
    """Return A. PRML (13.113)."""
    return Ezz_lag.sum(axis=0) @ inv(Ezz[:-1].sum(axis=0))


def reestimate_Gamma(Ezz: Floats, Ezz_lag: Floats, A: Matrix) -> Matrix:
    """Return Γ, for the new A. PRML (13.114)."""
    return (Ezz[1:] - A @ Ezz_lag.mT - Ezz_lag @ A.T + A @ Ezz[:-1] @ A.T).mean(axis=0)


def reestimate_C(X: Matrix, Ez: Matrix, Ezz: Floats) -> Matrix:
    """Return C. PRML (13.115)."""
    return X.T @ Ez @ inv(Ezz.sum(axis=0))


def reestimate_Sigma(X: Matrix, Ez: Matrix, Ezz: Floats, C: Matrix) -> Matrix:
    """Return Σ, for the new C. PRML (13.116)."""
    return (X.T @ X - C @ Ez.T @ X - X.T @ Ez @ C.T + C @ Ezz.sum(axis=0) @ C.T) / len(X)
