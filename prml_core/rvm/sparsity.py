"""The evidence as a function of one αᵢ. PRML 7.2.2.

The compiled loop of the sequential algorithm calls the first three functions as they stand.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from prml_core.linear.model import Posterior
from prml_core.numerics.arrays import Matrix, Vector


@register_jitable(error_model="numpy")
def contribution(alpha: Any, s: Any, q: Any) -> Any:
    """Return λ(α) = ½[ln α − ln(α + s) + q²/(α + s)], which is 0 at α = ∞. PRML (7.97)."""
    return (q**2 / (alpha + s) - np.log1p(s / alpha)) / 2


@register_jitable(error_model="numpy")
def best_alpha(s: float, q: float) -> float:
    """Return the α at which λ is highest. PRML (7.101)."""
    return s**2 / (q**2 - s) if q**2 > s else np.inf


@register_jitable(error_model="numpy")
def active_factors(alpha: Any, m: Any, variance: Any) -> tuple[Any, Any]:
    """Return the sparsity s and the quality q of a function in the model, from mᵢ and Σᵢᵢ. PRML (7.104), (7.105)."""
    return 1 / variance - alpha, m / variance


def pruned_factors(p: Posterior, Phi: Matrix, t: Vector, pruned: Matrix) -> tuple[Vector, Vector]:
    """Return s = S and q = Q for each column of `pruned`, which the model of Φ leaves out. PRML (7.106), (7.107)."""
    S = p.beta * np.sum(pruned**2, axis=0) - p.beta**2 * np.sum((pruned.T @ Phi @ p.root) ** 2, axis=1)
    Q = p.beta * pruned.T @ (t - Phi @ p.m)
    return S, Q
