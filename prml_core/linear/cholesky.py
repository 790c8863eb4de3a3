"""Positive definite matrices, handled through their triangular factors."""

from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from prml_core.numerics.arrays import Floats, Matrix, Vector

BLOCK_ROWS = 512
REFLECTIONS = 8
"""LAPACK applies this many at once."""


class Cholesky:
    """The factorisation UᵀU of a positive definite matrix, which may be empty.

    It calls BLAS and LAPACK directly, since SciPy's checks take longer than the arithmetic of a small matrix.
    """

    U: Matrix

    def __init__(self, matrix: Matrix, *, overwrite: bool = False) -> None:
        # .T is LAPACK's order.
        self.U, failed = lapack.dpotrf(matrix.T, overwrite_a=overwrite) if matrix.size else (matrix, False)
        if failed:
            raise np.linalg.LinAlgError("Matrix is not positive definite")

    @property
    def log_det(self) -> float:
        """The logarithm of the matrix's determinant."""
        return 2 * np.log(self.U.diagonal()).sum()

    @cached_property
    def root_of_inverse(self) -> Matrix:
        """U⁻¹, whose product with its transpose is the inverse of the matrix."""
        return lapack.dtrtri(self.U)[0] if self.U.size else self.U

    def inverse(self) -> Matrix:
        """Return the inverse of the matrix."""
        half = lapack.dpotri(self.U)[0]
        whole = np.add(half, half.T, order="C")
        np.fill_diagonal(whole, half.diagonal())
        return whole

    def solve(self, b: Vector) -> Vector:
        """Return the inverse of the matrix times b. It is far more accurate than a product with the inverse."""
        return lapack.dpotrs(self.U, b)[0] if b.size else b

    def whiten(self, B: Matrix) -> Matrix:
        """Return U⁻ᵀB, whose columns have the inner products that those of B have under the matrix's inverse."""
        return blas.dtrsm(1.0, self.U, B.T, side=True).T if B.size else B

    def quadratic_form(self, rows: Matrix) -> Vector:
        """Return bᵀ(UᵀU)⁻¹b for each row b."""
        if rows.flags.f_contiguous:
            whitened = blas.dtrmm(1.0, self.root_of_inverse, rows, side=True)
        else:  # The same product, transposed, so that BLAS need not reorder the rows.
            whitened = blas.dtrmm(1.0, self.root_of_inverse, rows.T, trans_a=True).T
        return np.einsum("nj,nj->n", whitened, whitened)


def inverse(matrix: Matrix) -> Matrix:
    """Return the inverse of a positive definite matrix."""
    return Cholesky(matrix).inverse()


def low_rank_factor(matrix: Matrix, tolerance: float, max_rank: int) -> Matrix | None:
    """Return an F for which FFᵀ is within the tolerance of a semidefinite matrix, or None if it needs more columns.

    The matrix is overwritten.
    """
    in_lapack_order = matrix if matrix.flags.f_contiguous else matrix.T
    L, pivots, rank, _ = lapack.dpstrf(in_lapack_order, tolerance, lower=True, overwrite_a=True)
    return np.tril(L[:, :rank])[pivots.argsort()] if rank <= max_rank else None


def rotated(Phi: Matrix, t: Floats) -> tuple[Matrix, Floats]:
    """Return R and Qᵀt, where Φ = QR. It takes the rows in blocks that stay in the cache."""
    M, T = Phi.shape[1], np.column_stack([t])
    R, Qt = np.zeros((M, M), order="F"), np.zeros((M, T.shape[1]), order="F")
    for start in range(0, len(Phi) if Qt.size else 0, BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        R, *reflections, _ = lapack.dtpqrt(0, min(REFLECTIONS, M), R, Phi[rows], overwrite_a=True)
        Qt = lapack.dtpmqrt(0, *reflections, Qt, T[rows], trans="T", overwrite_a=True)[0]
    return R, Qt.reshape(M, *t.shape[1:])
