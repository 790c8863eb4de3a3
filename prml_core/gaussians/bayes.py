"""The linear-Gaussian model: a prior p(x) = N(μ, Λ⁻¹), and p(y | x) = N(Ax + b, L⁻¹). PRML 2.3.3."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.gaussians.normal import Normal
from prml_core.linear.cholesky import inverse
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.shapes import as_definite, as_matrix, as_vector


def joint(prior: Normal, A: ArrayLike, b: ArrayLike, L: ArrayLike) -> Normal:
    """Return the Gaussian of z, which stacks x over y. PRML (2.105), (2.108)."""
    A, b, L = _as_likelihood(prior, A, b, L)
    x, y = prior, observed_marginal(prior, A, b, L)
    return Normal(np.r_[x.mu, y.mu], np.block([[x.Sigma, x.Sigma @ A.T], [A @ x.Sigma, y.Sigma]]))


def observed_marginal(prior: Normal, A: ArrayLike, b: ArrayLike, L: ArrayLike) -> Normal:
    """Return p(y) = N(Aμ + b, L⁻¹ + AΛ⁻¹Aᵀ). PRML (2.109), (2.110), (2.115)."""
    A, b, L = _as_likelihood(prior, A, b, L)
    return Normal(A @ prior.mu + b, inverse(L) + A @ prior.Sigma @ A.T)


def posterior(prior: Normal, A: ArrayLike, b: ArrayLike, L: ArrayLike, y: ArrayLike) -> Normal:
    """Return p(x | y). PRML (2.111), (2.112), (2.116), (2.117)."""
    A, b, L = _as_likelihood(prior, A, b, L)
    y, mu, Lambda = as_vector(y, "y", len(b)), prior.mu, prior.Lambda
    Sigma = inverse(Lambda + A.T @ L @ A)
    return Normal(Sigma @ (A.T @ L @ (y - b) + Lambda @ mu), Sigma)


def _as_likelihood(prior: Normal, A: ArrayLike, b: ArrayLike, L: ArrayLike) -> tuple[Matrix, Vector, Matrix]:
    A = as_matrix(A, "A", columns=prior.D)
    return A, as_vector(b, "b", len(A)), as_definite(L, "L", len(A))
