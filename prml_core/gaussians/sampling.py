"""Draws from a Gaussian. PRML 2.3."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.numerics.arrays import Matrix, Seed
from prml_core.numerics.checks import require_count, require_room
from prml_core.numerics.shapes import as_symmetric, as_vector, correlation_axes


def sample(mu: ArrayLike, Sigma: ArrayLike, n: int = 1, seed: Seed = 0) -> Matrix:
    """Return n draws from N(μ, Σ), as rows. Σ may be singular, as the matrix of a smooth kernel all but is.

    At one seed, the draws move continuously with μ and Σ, so that they can be watched as those change.
    """
    mu = as_vector(mu, "mu")
    root = _square_root(as_symmetric(Sigma, "the covariance", len(mu)))
    require_count(n, "n")
    require_room(f"{n:,} draws", 2, n, len(mu))
    return mu + np.random.default_rng(seed).standard_normal((n, len(mu))) @ root


def _square_root(Sigma: Matrix) -> Matrix:
    """Return an R with RᵀR = Σ, from the symmetric root of the correlations, which has no units."""
    scale, eigenvalues, U = correlation_axes(Sigma, "the covariance")
    return (U * eigenvalues**0.5) @ U.T * scale
