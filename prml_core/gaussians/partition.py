"""A Gaussian whose variables fall into two groups, a and b, each given by its indices. PRML 2.3.1, 2.3.2."""

import numpy as np
from numpy import ix_
from numpy.typing import ArrayLike

from prml_core.gaussians.normal import Normal
from prml_core.linear.cholesky import inverse
from prml_core.numerics.arrays import Indices, Vector
from prml_core.numerics.checks import require
from prml_core.numerics.shapes import as_vector


def marginal(p: Normal, a: ArrayLike) -> Normal:
    """Return p(x_a) = N(μ_a, Σ_aa). PRML (2.92), (2.93), (2.98)."""
    a = _as_indices(a, "a", p.D)
    return Normal(p.mu[a], p.Sigma[ix_(a, a)])


def conditional(p: Normal, b: ArrayLike, x_b: ArrayLike) -> Normal:
    """Return p(x_a | x_b), where a is every variable that is not in b, in order. PRML (2.81), (2.82)."""
    a, b, x_b = _partition(p, b, x_b)
    mu, Sigma = p.mu, p.Sigma
    gain = Sigma[ix_(a, b)] @ inverse(Sigma[ix_(b, b)])
    return Normal(mu[a] + gain @ (x_b - mu[b]), Sigma[ix_(a, a)] - gain @ Sigma[ix_(b, a)])


def conditional_by_precision(p: Normal, b: ArrayLike, x_b: ArrayLike) -> Normal:
    """Return the same p(x_a | x_b) from the blocks of Λ. PRML (2.73), (2.75), (2.96), (2.97)."""
    a, b, x_b = _partition(p, b, x_b)
    mu, Lambda = p.mu, p.Lambda
    covariance = inverse(Lambda[ix_(a, a)])
    return Normal(mu[a] - covariance @ Lambda[ix_(a, b)] @ (x_b - mu[b]), covariance)


def _partition(p: Normal, b: ArrayLike, x_b: ArrayLike) -> tuple[Indices, Indices, Vector]:
    given = _as_indices(b, "b", p.D)
    require(len(given) < p.D, "b", "only some of the variables", b)
    return np.delete(np.arange(p.D), given), given, as_vector(x_b, "x_b", len(given))


def _as_indices(values: ArrayLike, name: str, D: int) -> Indices:
    indices = np.atleast_1d(values)
    holds = indices.dtype.kind in "iu" and indices.ndim == 1 and 0 < len(indices) == len(set(indices) & set(range(D)))
    require(holds, name, f"one or more distinct indices from 0 to {D - 1}", values)
    return indices
