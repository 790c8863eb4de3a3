"""Inverses, determinants and linear equations, for arrays of any kind of number, by Gaussian elimination."""

import numpy as np
import sympy
from flint import arb, fmpq, fmpq_mat

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.refuter.dual import Dual, Number, boxed, is_nonzero, reciprocal, standard_part
from prml_core.symbolic.refuter.polynomials import Polynomial

MAX_SYMBOLIC = 16
FEW_PRODUCTS = 50  # fewer are done before FLINT's copies would be made


def inverse(matrix: np.ndarray, one: Number) -> np.ndarray:
    size = len(matrix)
    if matrix.dtype == float:
        try:
            return np.linalg.inv(matrix)
        except np.linalg.LinAlgError:
            raise Undefined("the inverse of a singular matrix") from None
    if size == 1 and is_nonzero(matrix[0, 0]):
        return boxed(reciprocal(matrix[0, 0]))
    if (exact := _rational(matrix)) and exact.det():
        return _as_array(exact.inv())
    rows = np.hstack([matrix, np.eye(size, dtype=int) * one])
    if _eliminate(rows, one) == 0:
        raise Undefined("the inverse of a singular matrix")
    return rows[:, size:]


def determinant(matrix: np.ndarray, one: Number) -> Number:
    if matrix.dtype == float:
        sign, log_size = np.linalg.slogdet(matrix)
        return sign * sympy.exp(log_size)  # a SymPy float cannot underflow, as |C| would
    if len(matrix) == 1:
        return matrix[0, 0]
    if any(isinstance(x, Polynomial) for x in matrix.flat):
        return _without_division(matrix, one)
    return exact.det() if (exact := _rational(matrix)) else _eliminate(matrix.copy(), one)


def _without_division(matrix: np.ndarray, one: Number) -> Number:
    """Return the determinant by the recurrence of Faddeev and LeVerrier, which divides only by whole numbers."""
    identity = np.eye(len(matrix), dtype=int) * one
    adjugate = identity
    for k in range(1, len(matrix) + 1):
        rest = matrix @ adjugate
        minors = rest.trace() * (one / k)  # the sum of the principal minors of size k
        adjugate = identity * minors - rest
    return minors


def shortest(matrix: np.ndarray, wanted: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """Return the x with matrix @ x = wanted, if there is one, for which ∑ x²/freedom is least."""
    spread = (matrix * freedom).T
    return spread @ _solve(product(matrix, spread), wanted)


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if left.size * right.shape[1] > FEW_PRODUCTS and (a := _rational(left)) and (b := _rational(right)):
        return _as_array(a * b)
    return left @ right


def _rational(matrix: np.ndarray) -> fmpq_mat | None:
    """Return a matrix of rationals as FLINT holds it, where it is worked on far faster."""
    entries = matrix.ravel().tolist() if isinstance(matrix.flat[0], fmpq) else []
    return fmpq_mat(len(matrix), matrix.shape[1], entries) if set(map(type, entries)) == {fmpq} else None


def _as_array(matrix: fmpq_mat) -> np.ndarray:
    return np.fromiter(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def _solve(matrix: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return an x with matrix @ x = wanted, if there is one. Unknowns that are left free are zero."""
    rows, x, pivots = np.c_[matrix, wanted], 0 * matrix[0], {}
    if exact := _rational(rows):
        rows = _as_array(exact.rref()[0])
        leads = (next((col for col, entry in enumerate(row[:-1]) if entry), None) for row in rows)
        pivots = {row: col for row, col in enumerate(leads) if col is not None}
    for col in () if exact else range(len(x)):
        free = (row for row in range(len(rows)) if row not in pivots and is_nonzero(rows[row, col]))
        if (row := next(free, None)) is not None:
            pivots[row] = col
            _clear_column(rows, row, col)
    x[list(pivots.values())] = rows[list(pivots), -1]
    return x


def _clear_column(rows: np.ndarray, row: int, col: int) -> None:
    """Change what lies to the right of a pivot. Its own column is never read again."""
    rest = rows[:, col + 1 :]
    if rest.size:
        rest[row] *= boxed(reciprocal(rows[row, col]))[0]
        for n, x in enumerate(rows[:, col]):
            if n != row and not x == 0:  # noqa: SIM201 (an interval may be neither)
                rest[n] -= rows[n, col : col + 1] * rest[row]


def _eliminate(rows: np.ndarray, one: Number) -> Number:
    """Return the determinant of the leading square, and multiply any further columns by its inverse, in place."""
    if one is sympy.S.One and sum(not standard_part(x).is_number for x in rows.flat) > MAX_SYMBOLIC:
        raise Unsupported(f"cannot write out an inverse or a determinant of more than {MAX_SYMBOLIC} symbolic entries")
    product = one
    for k in range(len(rows)):
        pivot = max(range(k, len(rows)), key=lambda row: _merit(rows[row, k]))
        if _merit(rows[pivot, k]) == 0:
            if any(isinstance(entry, Dual | arb) for entry in rows.flat):
                raise Undefined("elimination cannot carry a derivative or an interval through a singular matrix")
            return 0 * one
        if pivot != k:
            rows[[k, pivot]], product = rows[[pivot, k]], -product
        product = product * rows[k, k]
        top = k if rows.shape[1] == len(rows) else 0  # a determinant has no more use for the rows above
        _clear_column(rows[top:], k - top, k)
    return product


def _merit(entry: Number) -> float:
    """Floats want the largest pivot. For exact numbers, any but zero will do."""
    value = standard_part(entry)
    return abs(value) if isinstance(value, float) else is_nonzero(value)
