"""Square roots of covariances. A root of V is a matrix U with UᵀU = V.

Each column of U is a variable, and each row an independent standard Gaussian that the variables are made of. Rotating
the rows leaves V as it is. Once U is upper triangular, its first columns depend only on its first rows, so the rows
below them are a root of the other variables' conditional covariance, PRML (2.82). No covariance is ever subtracted.
"""

import math

import numpy as np

from prml_core.numerics.arrays import Matrix, read_only
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import LANES, entry, load, plus, store, workspace, zero_before, zeros
from prml_core.numerics.products import add_row, combine

NO_VARIANCE = 1e-290
"""Below this a variance counts as zero, before its reciprocal can overflow."""
EXPLAINED = 1e-15
"""A variable is a function of others if they explain all but this share of its variance."""
PASS = -1.0
"""On the diagonal of a root, which is otherwise never negative, it marks a variable that is left out."""
SETTLED = 1e-12
"""A root has settled when no entry moves by this share of its variable's conditional standard deviation."""


def root(covariance: Matrix) -> Matrix:
    """Return the upper triangular root of a positive semidefinite matrix."""
    size = len(covariance)
    work = workspace(3, size + 2, size)
    triangular_root(read_only(covariance), work[0], work[1], work[2])
    return work[0, :size, :size]


@kernel
def triangular_root(covariance: Matrix, top: Matrix, rows: Matrix, left: Matrix) -> None:
    """Write the upper triangular root into `top`, which holds zeros. The other two matrices are overwritten."""
    size = len(covariance)
    rotate(top, rows, cholesky(covariance, rows, left), size, size)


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
def rotate(top: Matrix, rows: Matrix, n_rows: int, size: int, width: int) -> None:
    """Move the first `size` columns of `rows` into the upper triangular `top`, by Householder's reflections.

    The two matrices, one over the other, stay a root of the same covariance, but those columns of `rows` are done with.
    A column is passed over if its diagonal entry is PASS. The two rows after the first `n_rows` are overwritten.
    """
    dots, j = n_rows + 1, _next_column(top, 0, size)  # Row `dots` holds the products of column j with every column.
    for c in range(0, width, LANES):
        store(rows, n_rows, c, zeros())
    combine(rows, dots, rows, j, rows, range(n_rows), j - j % LANES, width)
    while j < size:
        following, old, squares = _next_column(top, j + 1, size), entry(top, j, j), entry(rows, dots, j)
        new = math.sqrt(old * old + squares)
        kept, gained, lost = (1.0, 0.0, 0.0) if squares < NO_VARIANCE else (old / new, 1 / new, -1 / (old + new))
        for c in range(j - j % LANES, width, LANES):
            before = load(top, j, c)
            after = plus(plus(zeros(), kept, before), gained, zero_before(load(rows, dots, c), j - c))
            store(top, j, c, after)
            if following < min(c + LANES, width):
                change = zero_before(plus(zeros(), lost, plus(before, 1.0, after)), j + 1 - c)
                even = odd = zeros()  # One pass reflects the rows and finds the next products, in two sums.
                for k in range(0, n_rows, 2):
                    first = plus(load(rows, k, c), entry(rows, k, j), change)
                    second = plus(load(rows, k + 1, c), entry(rows, k + 1, j), change)
                    store(rows, k, c, first)
                    store(rows, k + 1, c, second)
                    even = plus(even, entry(rows, k, following), first)
                    odd = plus(odd, entry(rows, k + 1, following), second)
                store(rows, dots, c, plus(even, 1.0, odd))
        j = following


@kernel
def _next_column(top: Matrix, j: int, size: int) -> int:
    while j < size and entry(top, j, j) == PASS:
        j += 1
    return j


@kernel
def has_settled(new: Matrix, old: Matrix, size: int) -> bool:
    """Return whether two upper triangular roots agree, in any units."""
    for j in range(size):
        for i in range(j + 1):
            if not np.abs(new[i, j] - old[i, j]) <= SETTLED * new[j, j]:
                return False
    return True
