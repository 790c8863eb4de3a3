"""The kernels of PRML 6.4, as their equations. Each has a row for each point of A and a column for each of B."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.checks import require, require_room
from prml_core.numerics.shapes import as_points, as_positive, as_vector


def basis_kernel(phi_A: ArrayLike, phi_B: ArrayLike, alpha: ArrayLike = 1.0) -> Matrix:
    """Return Σ φⱼ(x)φⱼ(x′)/αⱼ, the covariance of y(x) = wᵀφ(x), from the rows φ(x)ᵀ. PRML (6.1), (6.6), (6.54).

    With one α it is the linear model's. With an α for each basis function it is the RVM's.
    """
    phi_A, phi_B = _as_pair(phi_A, phi_B, "phi_A", "phi_B")
    alpha = _for_each_column(alpha, "alpha", phi_A)
    require(alpha > 0, "alpha", "positive, since a flat prior has no covariance", alpha)
    return phi_A / alpha @ phi_B.T


def ornstein_uhlenbeck_kernel(A: ArrayLike, B: ArrayLike, theta: float) -> Matrix:
    """Return exp(−θ|x − x′|), whose draws are continuous but nowhere smooth. PRML (6.56)."""
    return np.exp(-as_positive(theta, "theta") * cdist(*_as_pair(A, B)))


def quadratic_exponential_kernel(
    A: ArrayLike, B: ArrayLike, theta_0: float, theta_1: float, theta_2: float = 0, theta_3: float = 0
) -> Matrix:
    """Return θ₀ exp(−θ₁‖x − x′‖²/2) + θ₂ + θ₃xᵀx′. PRML (6.63)."""
    _require_not_negative(theta_1=theta_1)
    return relevance_kernel(A, B, theta_0, theta_1, theta_2, theta_3)


def relevance_kernel(
    A: ArrayLike, B: ArrayLike, theta_0: float, eta: ArrayLike, theta_2: float = 0, theta_3: float = 0
) -> Matrix:
    """Return θ₀ exp(−½ Σ ηᵢ(xᵢ − x′ᵢ)²) + θ₂ + θ₃xᵀx′, with an ηᵢ for each input. PRML (6.71), (6.72)."""
    A, B = _as_pair(A, B)
    eta = _for_each_column(eta, "eta", A)
    _require_not_negative(theta_0=theta_0, theta_2=theta_2, theta_3=theta_3)
    require(eta >= 0, "eta", "zero or positive", eta)
    return theta_0 * np.exp(-cdist(A, B, "sqeuclidean", w=eta) / 2) + theta_2 + theta_3 * A @ B.T


def _as_pair(A: ArrayLike, B: ArrayLike, first: str = "A", second: str = "B") -> tuple[Matrix, Matrix]:
    A = as_points(A, first)
    B = as_points(B, second, A.shape[1])
    require_room(f"A kernel between {len(A):,} and {len(B):,} points", 2, len(A), len(B))
    return A, B


def _for_each_column(values: ArrayLike, name: str, points: Matrix) -> Vector:
    D = points.shape[1]
    return as_vector(np.full(D, values) if np.ndim(values) == 0 else values, name, D)


def _require_not_negative(**parameters: float) -> None:
    for name, value in parameters.items():
        require(as_vector(value, name, 1)[0] >= 0, name, "zero or positive", value)
