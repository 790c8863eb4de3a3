"""Basis functions of one input. Each gives a design matrix, with a row φ(x)ᵀ for each input x. PRML 3.1."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from prml_core.numerics.arrays import Matrix
from prml_core.numerics.checks import require_count
from prml_core.numerics.shapes import as_points, as_positive, as_vector

BLOCK_ROWS = 3000  # The powers of so many inputs stay in the cache, where `np.vander` makes one power at a time.


def polynomial_basis(x: ArrayLike, M: int) -> Matrix:
    """Return φⱼ(x) = xʲ for j from 0 to M − 1. PRML (3.16)."""
    require_count(M, "M")
    x = as_vector(x, "x")
    Phi, powers = np.empty((len(x), M)), np.ones((M, min(len(x), BLOCK_ROWS)))
    for first in range(0, len(x), BLOCK_ROWS):
        block = x[first : first + BLOCK_ROWS]
        powers = powers[:, : len(block)]
        for lower, higher in pairwise(powers):
            np.multiply(lower, block, out=higher)
        Phi[first : first + BLOCK_ROWS] = powers.T
    return Phi


def gaussian_basis(x: ArrayLike, mu: ArrayLike, s: float) -> Matrix:
    """Return φⱼ(x) = exp(−(x − μⱼ)² / 2s²) for each centre μⱼ. PRML (3.4)."""
    x, mu, s = as_vector(x, "x"), as_vector(mu, "mu"), as_positive(s, "s")
    return np.exp(-((x[:, None] - mu) ** 2) / (2 * s**2))


def sigmoid_basis(x: ArrayLike, mu: ArrayLike, s: float) -> Matrix:
    """Return φⱼ(x) = σ((x − μⱼ)/s) for each centre μⱼ. PRML (3.5), (3.6)."""
    x, mu, s = as_vector(x, "x"), as_vector(mu, "mu"), as_positive(s, "s")
    return expit((x[:, None] - mu) / s)


def with_bias(Phi: ArrayLike) -> Matrix:
    """Return the design matrix with φ₀ = 1 as a new first column. PRML (3.2), (3.3)."""
    Phi = as_points(Phi, "Phi")
    return np.column_stack([np.ones(len(Phi)), Phi])
