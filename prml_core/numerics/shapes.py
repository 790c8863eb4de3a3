"""Reading the vectors and matrices of an equation. Each comes back as finite floats, or is refused by name."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf

from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.checks import is_positive, require
from prml_core.numerics.reading import finite


def as_positive(value: float, name: str) -> float:
    """Return a finite number above zero."""
    require(is_positive(value), name, "a positive number", value)
    return float(value)


def as_vector(values: ArrayLike, name: str, size: int | None = None) -> Vector:
    """Return a vector, of this size if one is given. A number has one entry, and a column stands for its entries."""
    array = np.atleast_1d(finite(values, name))
    holds = array.shape[1:] in ((), (1,)) and size in (None, len(array))
    require(holds, f"the shape of {name}", "(N,) or (N, 1)" if size is None else f"({size},)", array.shape)
    return array.ravel()


def as_matrix(values: ArrayLike, name: str, rows: int | None = None, columns: int | None = None) -> Matrix:
    """Return a matrix, with so many rows and columns where they are given. A vector is one row."""
    array = finite(values, name)
    matrix = np.atleast_2d(array)
    holds = matrix.ndim == 2 and rows in (None, len(matrix)) and columns in (None, matrix.shape[1])
    expected = f"({'any' if rows is None else rows}, {'any' if columns is None else columns})"
    require(holds, f"the shape of {name}", expected, array.shape)
    return matrix


def as_points(values: ArrayLike, name: str, D: int | None = None) -> Matrix:
    """Return a row for each point. A vector is one point if D is over 1, and otherwise holds points on a line."""
    array = finite(values, name)
    return as_matrix(array[:, None] if array.ndim == 1 and D in (None, 1) else array, name, columns=D)


def as_symmetric(values: ArrayLike, name: str, size: int | None = None) -> Matrix:
    """Return a matrix that is symmetric but for rounding, in whatever units, made exactly so."""
    matrix = as_matrix(values, name, size, size)
    require(matrix.shape == matrix.T.shape, f"the shape of {name}", "square", matrix.shape)
    scale = abs(matrix.diagonal()) ** 0.5
    if (abs(matrix - matrix.T) > 1e-6 * np.outer(scale, scale)).any():
        raise ValueError(f"{name} must be symmetric")
    return (matrix + matrix.T) / 2


def as_definite(values: ArrayLike, name: str, size: int | None = None) -> Matrix:
    """Return a covariance or a precision."""
    matrix = as_symmetric(values, name, size)
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        raise ValueError(f"{name} must be positive definite, but has an eigenvalue that is zero or negative") from None
    return matrix


def as_semidefinite(values: ArrayLike, name: str, size: int | None = None) -> Matrix:
    """Return a covariance that may be singular."""
    matrix = as_symmetric(values, name, size)
    correlation_axes(matrix, name)
    return matrix


def correlation_axes(covariance: Matrix, name: str) -> tuple[Vector, Vector, Matrix]:
    """Return the standard deviations, and the eigenvalues and eigenvectors of the correlations, which have no units."""
    scale = abs(covariance.diagonal()) ** 0.5
    units = np.where(scale > 0, scale, 1)
    eigenvalues, U = np.linalg.eigh(covariance / np.outer(units, units))
    if (eigenvalues < -1e-6).any():
        raise ValueError(f"{name} must be positive semidefinite, but has a negative eigenvalue")
    return scale, eigenvalues.clip(0), U


def column_rank(matrix: Matrix) -> int:
    """Return the number of independent columns, whatever their units."""
    if are_independent(matrix, 1e-4):  # The singular values take ten times as long.
        return matrix.shape[1]
    sizes = abs(matrix).max(axis=0, initial=0)
    return int(np.linalg.matrix_rank(matrix[:, sizes > 0] / sizes[sizes > 0])) if sizes.any() else 0


def are_independent(matrix: Matrix, margin: float) -> bool:
    """Return whether the columns, scaled to length 1, surely have no singular value below a margin of 1e-6 or more."""
    return independent_products(matrix, margin) is not None


def independent_products(matrix: Matrix, margin: float) -> Matrix | None:
    """Return the inner products of the columns if they `are_independent` by this margin, or else None."""
    with np.errstate(all="ignore"):
        products = matrix.T @ matrix
    squares = products.diagonal()
    if not (squares.size and 1e-280 < squares.min() <= squares.max() < np.inf):
        return None
    return None if dpotrf(products - margin**2 * np.diag(squares))[1] else products
