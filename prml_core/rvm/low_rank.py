"""A thin factor that stands in for an RBF kernel matrix, which has low rank in few dimensions."""

import math

import numpy as np
from numba import njit

from prml_core.rvm.arrays import Matrix, Vector

TOLERANCE = 1e-12
"""The largest error that a factor leaves in any entry of a kernel matrix."""


def rbf_factor(X: Matrix, gamma: float, max_rank: int) -> Matrix | None:
    """Return F, shape (rank, N), for which FᵀF is the RBF kernel matrix; or None if max_rank is too few.

    This is Cholesky's method, pivoting on the point that is worst explained so far.
    """
    # A sample needs no more than the whole does, so it tells early of a hopeless case.
    stride = len(X) // (2 * max_rank)
    if stride > 4 and rbf_factor(X[::stride], gamma, max_rank) is None:
        return None
    coordinates = np.array(X.T, order="C")
    factor, unexplained, pivot = np.empty((max_rank, len(X))), np.ones(len(X)), 0
    for rank in range(max_rank):
        pivot = _extend(factor, rank, pivot, unexplained, coordinates, gamma)
        if unexplained[pivot] < TOLERANCE:
            return factor[: rank + 1]
    return None


@njit(cache=True, nogil=True, error_model="numpy")
def _extend(factor: Matrix, rank: int, pivot: int, unexplained: Vector, coordinates: Matrix, gamma: float) -> int:
    """Write the next row of the factor, and return the pivot for the one after."""
    row, N = factor[rank], len(unexplained)
    for n in range(N):
        row[n] = 0
    for d in range(len(coordinates)):
        centre = coordinates[d, pivot]
        for n in range(N):
            difference = coordinates[d, n] - centre
            row[n] += difference * difference
    for n in range(N):
        row[n] = math.exp(-gamma * row[n])
    for earlier in range(rank):
        weight = factor[earlier, pivot]
        for n in range(N):
            row[n] -= weight * factor[earlier, n]
    scale, largest = 1 / math.sqrt(unexplained[pivot]), -1.0
    for n in range(N):
        row[n] *= scale
        unexplained[n] -= row[n] * row[n]
        if unexplained[n] > largest:
            pivot, largest = n, unexplained[n]
    return pivot
