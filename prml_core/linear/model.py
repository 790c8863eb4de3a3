"""The Bayesian linear model at given hyperparameters: its posterior and its predictions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from prml_core.linear.arguments import checked
from prml_core.linear.belief import Belief
from prml_core.linear.cholesky import Cholesky
from prml_core.numerics.arrays import Matrix, ReadOnlyArrays, Vector, read_only
from prml_core.numerics.shapes import as_matrix


@dataclass(frozen=True, eq=False)
class Posterior(ReadOnlyArrays):
    """The Gaussian p(w | t, α, β) = N(w | m, Σ). PRML (7.81)."""

    alpha: Vector
    """The prior precision of each weight, shape (M,). Zero is a flat prior."""
    beta: float
    """The precision of the noise."""
    m: Vector
    """The mean, shape (M,)."""
    root: Matrix
    """The triangular square root of Σ, shape (M, M). Variances made from it cannot be negative."""

    def __post_init__(self) -> None:
        self.__setstate__(vars(self))

    @property
    def Sigma(self) -> Matrix:
        """The covariance, shape (M, M)."""
        return self.root @ self.root.T

    @cached_property
    def variances(self) -> Vector:
        """The diagonal of Σ, shape (M,)."""
        return read_only(np.vecdot(self.root, self.root))

    @cached_property
    def gamma(self) -> Vector:
        """How well the data determine each weight, from 0 to 1, shape (M,). PRML (7.89)."""
        return read_only(1 - self.alpha * self.variances)

    @property
    def log_det_Sigma(self) -> float:
        """The logarithm of the determinant of Σ."""
        return 2 * np.log(self.root.diagonal()).sum()


@checked
def posterior(Phi: Matrix, t: Vector, alpha: Vector, beta: float) -> Posterior:
    """Return the posterior over the weights. PRML (3.53), (3.54), (7.82), (7.83)."""
    A = np.diag(alpha)
    precision = Cholesky(A + beta * (Phi.T @ Phi))  # Σ⁻¹
    m = beta * precision.solve(Phi.T @ t)
    return Posterior(alpha, beta, m, precision.root_of_inverse)


def predictive_mean(posterior: Posterior | Belief, phi: Matrix) -> Vector:
    """Return mᵀφ(x) for each row φ(x) of phi. PRML (3.58), (7.90)."""
    return phi @ posterior.m


def predictive_variance(posterior: Posterior | Belief, phi: Matrix) -> Vector:
    """Return 1/β + φ(x)ᵀΣφ(x) for each row φ(x) of phi. PRML (3.59), (7.91)."""
    return 1 / posterior.beta + weight_variance(posterior, phi)


def weight_variance(posterior: Posterior | Belief, phi: Matrix) -> Vector:
    """Return φ(x)ᵀΣφ(x), the variance that comes from not knowing the weights, for each row φ(x) of phi."""
    whitened = posterior.root.T @ phi.T
    return np.einsum("jn,jn->n", whitened, whitened)


def equivalent_kernel(posterior: Posterior | Belief, phi: ArrayLike, Phi: ArrayLike) -> Matrix:
    """Return k(x, x′) = βφ(x)ᵀΣφ(x′), for each row φ(x) of phi and φ(x′) of Phi. PRML (3.62), (3.65).

    Under a prior of mean zero, it is the weight of the target at x′ in the prediction at x.
    """
    M, root = len(posterior.m), posterior.root
    phi, Phi = as_matrix(phi, "phi", columns=M), as_matrix(Phi, "Phi", columns=M)
    return posterior.beta * (phi @ root) @ (Phi @ root).T
