"""A thin factor that stands in for an RBF kernel matrix, which has low rank in few dimensions."""

import math

import numpy as np
from numba.extending import register_jitable

from prml_core.kernels.rbf import Gamma, write_row
from prml_core.numerics import compiled
from prml_core.numerics.arrays import Matrix, Vector

FIRST_ROOM = 64
"""The rows that are allocated at first. The room doubles as they run out."""
SPELL_ENTRIES = 100_000
"""The number of entries of the factor that one call of compiled code writes, or one row if that is more."""


def rbf_factor(X: Matrix, gamma: Gamma, max_rank: int, tolerance: float) -> Matrix | None:
    """Return F, shape (rank, N), for which FᵀF is all but the RBF kernel matrix; or None if max_rank is too few.

    This is Cholesky's method, pivoting on the point that is worst explained so far.
    """
    # A sample needs no more than the whole does, so it tells early of a hopeless case.
    stride = len(X) // (max_rank + max_rank // 8 + 1)
    if stride > 3 and rbf_factor(X[::stride], gamma, max_rank, tolerance) is None:
        return None
    points, coordinates, gammas = np.array(X, order="C"), np.array(X.T, order="C"), np.full(X.shape[1], gamma, float)
    factor, unexplained, rank = np.empty((min(max_rank, FIRST_ROOM), len(X))), np.ones(len(X)), 0
    while rank < max_rank:  # In spells, between which Python can hear Ctrl-C.
        if rank == len(factor):
            factor = np.vstack([factor, np.empty((min(rank, max_rank - rank), len(X)))])
        spell = factor[: rank + 1 + SPELL_ENTRIES // len(X)]
        rank, is_exact = _extend(spell, rank, unexplained, points, coordinates, gammas, tolerance)
        if is_exact:
            return factor[:rank]
    return None


@compiled.kernel
def _extend(
    factor: Matrix, first: int, unexplained: Vector, X: Matrix, X_T: Matrix, gamma: Vector, tolerance: float
) -> tuple[int, bool]:
    """Write rows of the factor, from the first given. Return the rank reached, and whether it is enough."""
    pivot, N = _largest(unexplained), len(unexplained)
    for rank in range(first, len(factor)):
        row = factor[rank]
        write_row(row, X_T, X[pivot], gamma)
        for earlier in range(rank):
            weight = factor[earlier, pivot]
            for n in range(N):
                row[n] -= weight * factor[earlier, n]
        scale = 1 / math.sqrt(unexplained[pivot])
        for n in range(N):
            row[n] *= scale
            unexplained[n] -= row[n] * row[n]
        pivot = _largest(unexplained)
        if unexplained[pivot] < tolerance:
            return rank + 1, True
    return len(factor), False


@register_jitable
def _largest(values: Vector) -> int:
    """Return the argmax, in a loop that is quick to compile."""
    best, largest = 0, values[0]
    for n in range(len(values)):
        if values[n] > largest:
            best, largest = n, values[n]
    return best
