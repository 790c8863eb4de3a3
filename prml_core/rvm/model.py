"""The Bayesian linear model at given hyperparameters: its posterior and its predictions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from prml_core.rvm.arrays import Matrix, Vector


@dataclass(frozen=True, eq=False)
class Posterior:
    """The Gaussian p(w | t, α, β) = N(w | m, Σ). PRML (7.81)."""

    alpha: Vector
    """The prior precision of each weight, shape (M,). Zero is a flat prior."""
    beta: float
    """The precision of the noise."""
    m: Vector
    """The mean, shape (M,)."""
    root: Matrix
    """The triangular square root of Σ, shape (M, M). Variances made from it cannot be negative."""

    @property
    def Sigma(self) -> Matrix:
        """The covariance, shape (M, M)."""
        return self.root @ self.root.T

    @cached_property
    def variances(self) -> Vector:
        """The diagonal of Σ, shape (M,)."""
        return np.vecdot(self.root, self.root)

    @cached_property
    def gamma(self) -> Vector:
        """How well the data determine each weight, from 0 to 1, shape (M,). PRML (7.89)."""
        return 1 - self.alpha * self.variances

    @property
    def log_det_Sigma(self) -> float:
        """The logarithm of the determinant of Σ."""
        return 2 * np.log(self.root.diagonal()).sum()


def posterior(Phi: Matrix, t: Vector, alpha: Vector, beta: float) -> Posterior:
    """Return the posterior over the weights. PRML (7.82), (7.83)."""
    A = np.diag(alpha)
    root = root_of_inverse(A + beta * (Phi.T @ Phi))  # Σ = root @ root.T
    m = beta * (root @ (root.T @ (Phi.T @ t)))
    return Posterior(alpha, beta, m, root)


def predictive_mean(posterior: Posterior, phi: Matrix) -> Vector:
    """Return mᵀφ(x) for each row φ(x) of phi. PRML (7.90)."""
    return phi @ posterior.m


def predictive_variance(posterior: Posterior, phi: Matrix) -> Vector:
    """Return 1/β + φ(x)ᵀΣφ(x) for each row φ(x) of phi. PRML (7.91)."""
    return 1 / posterior.beta + np.sum((phi @ posterior.root) ** 2, axis=1)


def root_of_inverse(precision: Matrix) -> Matrix:
    """Return the upper triangular U for which U Uᵀ is the inverse of a positive definite matrix."""
    if not precision.size:
        return precision
    # SciPy's checked wrappers take longer than the factorisation of a typical, small active set.
    cholesky, failed = lapack.dpotrf(precision)
    if failed:
        raise np.linalg.LinAlgError("the posterior precision is not positive definite: alpha is too small for Phi")
    return lapack.dtrtri(cholesky, overwrite_c=True)[0]
