"""Ridge regression with a weight for each point, in place of one for each basis function. PRML 6.1."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.gp.model import condition
from prml_core.numerics.arrays import Vector
from prml_core.numerics.shapes import as_matrix, as_positive, as_symmetric, as_vector


def dual_weights(K: ArrayLike, t: ArrayLike, lam: float) -> Vector:
    """Return a = (K + λI)⁻¹t, for the Gram matrix K. PRML (6.8)."""
    K, lam = as_symmetric(K, "K"), as_positive(lam, "lam")
    return condition(K + lam * np.eye(len(K)), as_vector(t, "t", len(K))).a


def dual_prediction(k: ArrayLike, a: ArrayLike) -> Vector:
    """Return y(x) = k(x)ᵀa for each row k(x) of the kernel between new points and the training points. PRML (6.9)."""
    a = as_vector(a, "a")
    return as_matrix(k, "k", columns=len(a)) @ a
