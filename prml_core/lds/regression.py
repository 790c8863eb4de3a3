"""The regression that every M step is: of z_n on z_{n−1}, of x_n on z_n, and of z_1 on a constant.

The sums of PRML (13.113)-(13.116) are kept as a triangular root, so that large means cancel before they are squared,
and the noise's covariance is never negative.
"""

import numpy as np

from prml_core.lds.roots import rotate, triangular_root
from prml_core.numerics.arrays import Floats, Mask, Matrix, read_only
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import workspace

BATCH = 32
COLLINEAR = 1e-13
"""An input adds nothing if the others explain all but this share of its size. It then keeps its weights."""


def regress(
    inputs: Matrix, targets: Matrix, used: Mask, covariance: Matrix, weights: Matrix, *, hold_weights: bool
) -> tuple[Matrix, Matrix]:
    """Return the W that minimises Σ E‖y − Wz‖² over the rows that are used, and the mean of E[(y − Wz)(y − Wz)ᵀ].

    The rows are the means of z and y, and `covariance` is the sum of the covariances of z stacked over y.
    """
    size, weights, noise = len(covariance), weights.copy(), np.zeros((len(weights), len(weights)))
    work = workspace(3, max(size, BATCH) + 2, size)
    _regress(read_only(inputs), read_only(targets), used, covariance, weights, hold_weights, noise, work)
    return weights, noise


@kernel
def _regress(
    inputs: Matrix, targets: Matrix, used: Mask, covariance: Matrix, W: Matrix, hold: bool, noise: Matrix, work: Floats
) -> None:
    (D, L), R, rows = W.shape, work[0], work[1]
    triangular_root(covariance, R, rows, work[2])
    n_rows = count = 0
    for n in range(len(inputs)):
        if used[n]:
            for j in range(L):
                rows[n_rows, j] = inputs[n, j]
            for d in range(D):
                rows[n_rows, L + d] = targets[n, d]
            n_rows += 1
        if n_rows == BATCH or n == len(inputs) - 1:
            rotate(R, rows, n_rows, L + D, L + D)
            n_rows, count = 0, count + n_rows
    for j in range(L - 1, -1, -1):  # Back substitution, which leaves a root of the residuals in the targets' columns.
        size = 0.0
        for i in range(j):
            size += abs(R[i, j])
        for d in range(D):
            if not hold and R[j, j] > COLLINEAR * size:
                W[d, j] = R[j, L + d] / R[j, j]
            for i in range(j + 1):
                R[i, L + d] -= R[i, j] * W[d, j]
    for d in range(D):
        for e in range(d + 1):
            total = 0.0
            for i in range(L + D):
                total += R[i, L + d] * R[i, L + e]
            noise[d, e] = noise[e, d] = total / count
