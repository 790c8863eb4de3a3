"""Positive definite matrices, handled through their triangular factors."""

from typing import cast

import numpy as np
from scipy.linalg import blas, lapack

from prml_core.rvm.arrays import Matrix, Vector

LARGE = 2048
"""SciPy holds the interpreter during LAPACK calls. Beyond this size, that would hold up Ctrl-C."""


class Cholesky:
    """The factorisation UᵀU of a positive definite matrix, which may be empty.

    It calls BLAS and LAPACK directly, since SciPy's checks take longer than the arithmetic of a small active set.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.U = _factorise(matrix)

    def solve(self, b: Vector) -> Vector:
        """Return the inverse of the matrix times b. It is far more accurate than a product with the inverse."""
        return lapack.dpotrs(self.U, b)[0] if b.size else b

    def whiten(self, B: Matrix) -> Matrix:
        """Return U⁻ᵀB, whose columns have the inner products that those of B have under the matrix's inverse."""
        return blas.dtrsm(1.0, self.U, B.T, side=True).T if B.size else B

    def root_of_inverse(self) -> Matrix:
        """Return U⁻¹, whose product with its transpose is the inverse of the matrix."""
        return _invert(self.U) if self.U.size else self.U


def _factorise(matrix: Matrix) -> Matrix:
    if 0 < len(matrix) <= LARGE:
        U, failed = lapack.dpotrf(matrix)
        if not failed:
            return U
    return cast(Matrix, np.linalg.cholesky(matrix).T)  # It raises LinAlgError on a matrix that is not positive.


def _invert(U: Matrix) -> Matrix:
    if len(U) <= LARGE:
        return lapack.dtrtri(U)[0]
    half = len(U) // 2
    first, last = _invert(U[:half, :half]), _invert(U[half:, half:])
    return np.block([[first, -first @ U[:half, half:] @ last], [np.zeros((len(last), half)), last]])
