"""A Gaussian, its density and its geometry. PRML 2.3."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.linear.cholesky import Cholesky, inverse
from prml_core.numerics.arrays import Matrix, ReadOnlyArrays, Vector
from prml_core.numerics.shapes import as_definite, as_points, as_vector


class Normal(ReadOnlyArrays):
    """The Gaussian N(x | μ, Σ). With one variable, μ and the variance Σ may be numbers. PRML (2.42), (2.43)."""

    mu: Vector
    """The mean, shape (D,)."""
    Sigma: Matrix
    """The covariance, shape (D, D), which is positive definite."""

    def __init__(self, mu: ArrayLike, Sigma: ArrayLike) -> None:
        mean = as_vector(mu, "mu").copy()
        if not mean.size:
            raise ValueError("mu must have at least one entry")
        self.__setstate__({"mu": mean, "Sigma": as_definite(Sigma, "Sigma", len(mean))})

    def __repr__(self) -> str:
        return f"Normal(mu={self.mu!r}, Sigma={self.Sigma!r})"

    @property
    def D(self) -> int:
        """The number of variables."""
        return len(self.mu)

    @property
    def Lambda(self) -> Matrix:
        """The precision Σ⁻¹. PRML (2.68)."""
        return inverse(self.Sigma)

    @property
    def log_det_Sigma(self) -> float:
        """The logarithm of the determinant of Σ."""
        return float(Cholesky(self.Sigma).log_det)


def squared_mahalanobis(p: Normal, X: ArrayLike) -> Vector:
    """Return Δ² = (x − μ)ᵀΣ⁻¹(x − μ) for each row x. PRML (2.44)."""
    return Cholesky(p.Sigma).quadratic_form(as_points(X, "X", p.D) - p.mu)


def log_density(p: Normal, X: ArrayLike) -> Vector:
    """Return ln N(x | μ, Σ) for each row x. PRML (2.43)."""
    return -(p.D * np.log(2 * np.pi) + p.log_det_Sigma + squared_mahalanobis(p, X)) / 2


def principal_axes(p: Normal) -> tuple[Vector, Matrix]:
    """Return the eigenvalues λᵢ of Σ, largest first, and U, whose rows are the eigenvectors. PRML (2.45), (2.48).

    The sign of an eigenvector is free, and is chosen so that its first entry is not negative.
    """
    eigenvalues, columns = np.linalg.eigh(p.Sigma)
    columns *= np.where(columns[0] < 0, -1, 1)
    return eigenvalues[::-1], columns.T[::-1]


def principal_coordinates(p: Normal, X: ArrayLike) -> Matrix:
    """Return y = U(x − μ) for each row x. Its entries are independent, with variances λᵢ. PRML (2.51), (2.52)."""
    _, U = principal_axes(p)
    return (as_points(X, "X", p.D) - p.mu) @ U.T
