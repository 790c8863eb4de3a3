"""The evidence as a function of one αᵢ, for arrays of basis functions at once. PRML 7.2.2."""

import numpy as np

from prml_core.linear.model import Posterior
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.rvm.moves import best_ratio, gain


def active_factors(p: Posterior) -> tuple[Vector, Vector]:
    """Return the sparsity s and the quality q of each basis function in the model. PRML (7.104), (7.105)."""
    return 1 / p.variances - p.alpha, p.m / p.variances


def pruned_factors(p: Posterior, Phi: Matrix, t: Vector, pruned: Matrix) -> tuple[Vector, Vector]:
    """Return s = S and q = Q for each column of `pruned`, which the model of Φ leaves out. PRML (7.106), (7.107)."""
    S = p.beta * np.sum(pruned**2, axis=0) - p.beta**2 * np.sum((pruned.T @ Phi @ p.root) ** 2, axis=1)
    Q = p.beta * pruned.T @ (t - Phi @ p.m)
    return S, Q


def contribution(alpha: Vector | float, s: Vector | float, q: Vector | float) -> Vector:
    """Return λ(α), which is the solver's gain from adding a basis function at that precision. PRML (7.97)."""
    with np.errstate(invalid="ignore"):
        return np.vectorize(gain)(s, q, 1.0, np.inf, alpha)


def best_alpha(s: Vector | float, q: Vector | float) -> Vector:
    """Return the α at which λ is highest, or infinity. PRML (7.101)."""
    return np.vectorize(best_ratio)(s, q, 1.0)
