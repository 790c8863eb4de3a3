"""Square roots of covariances. A root of V is a matrix U with UᵀU = V.

Each column of U is a variable, and each row an independent standard Gaussian that the variables are made of. Rotating
the rows leaves V as it is. Once U is upper triangular, its first columns depend only on its first rows, so the rows
below them are a root of the other variables' conditional covariance, PRML (2.82). No covariance is ever subtracted.
"""

import math

import numpy as np

from prml_core.numerics.arrays import Matrix, read_only
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import LANES, load, plus, store, workspace, zero_before, zeros
from prml_core.numerics.products import add_outer, add_row, combine

NO_VARIANCE = 1e-290
"""Below this a variance counts as zero, before its reciprocal can overflow."""
EXPLAINED = 1e-15
"""A variable is a function of others if they explain all but this share of its variance."""
SETTLED = 1e-12
"""A root has settled when no entry moves by this share of its variable's conditional standard deviation."""


def root(covariance: Matrix) -> Matrix:
    """Return the upper triangular root of a positive semidefinite matrix."""
    size = len(covariance)
    work = workspace(3, size + 1, size)
    triangular_root(read_only(covariance), work[0], work[1], work[2])
    return work[0, :size, :size]


@kernel
def triangular_root(covariance: Matrix, top: Matrix, rows: Matrix, left: Matrix) -> None:
    """Write the upper triangular root into `top`, which holds zeros. The other two matrices are overwritten."""
    size = len(covariance)
    rank = cholesky(covariance, rows, left)
    for j in range(size):
        reflect(top, rows, rank, j, size)


@kernel
def cholesky(covariance: Matrix, rows: Matrix, left: Matrix) -> int:
    """Write the rows of a root, and return how many there are. Each takes up the variable that is least explained."""
    size = len(covariance)
    for i in range(size):
        for j in range(size):
            left[i, j] = covariance[i, j]
    for rank in range(size):
        pivot, most = -1, EXPLAINED * size
        for j in range(size):
            if left[j, j] > NO_VARIANCE and left[j, j] > most * covariance[j, j]:
                pivot, most = j, left[j, j] / covariance[j, j]
        if pivot < 0:
            return rank
        scale = 1 / math.sqrt(left[pivot, pivot])
        for j in range(size):
            rows[rank, j] = scale * left[pivot, j]
        for i in range(size):
            add_row(left, i, -rows[rank, i], rows, rank, size)
        left[pivot, pivot] = 0
    return size


@kernel
def reflect(top: Matrix, rows: Matrix, n_rows: int, j: int, width: int) -> None:
    """Move column j of `rows` into row j of the upper triangular `top`, by Householder's reflection.

    The two matrices, one over the other, stay a root of the same covariance, but for the columns before j, which are
    done with. The last row of `rows` is overwritten.
    """
    first, spare = j - j % LANES, len(rows) - 1
    combine(rows, spare, rows, j, rows, range(n_rows), first, width)
    if rows[spare, j] < NO_VARIANCE:
        return
    old = top[j, j]
    new = math.sqrt(old * old + rows[spare, j])
    for c in range(first, width, LANES):
        before, dots = load(top, j, c), zero_before(load(rows, spare, c), j - c)
        after = plus(plus(zeros(), old / new, before), 1 / new, dots)
        store(top, j, c, after)
        store(rows, spare, c, plus(zeros(), -1 / (old + new), plus(before, 1.0, after)))
    add_outer(rows, n_rows, j, spare, first, width)


@kernel
def has_settled(new: Matrix, old: Matrix, size: int) -> bool:
    """Return whether two upper triangular roots agree, in any units."""
    for j in range(size):
        for i in range(j + 1):
            if not np.abs(new[i, j] - old[i, j]) <= SETTLED * new[j, j]:
                return False
    return True
