"""Inverses and determinants of arrays of any kind of number, by Gaussian elimination."""

import numpy as np
import sympy
from flint import arb

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.refuter.dual import Dual, Number, is_nonzero, reciprocal, standard_part


def inverse(matrix: np.ndarray, one: Number) -> np.ndarray:
    size = len(matrix)
    if matrix.dtype == float:
        try:
            return np.linalg.inv(matrix)
        except np.linalg.LinAlgError:
            raise Undefined("the inverse of a singular matrix") from None
    rows = np.hstack([matrix, np.eye(size, dtype=int) * one])
    if _eliminate(rows, one) == 0:
        raise Undefined("the inverse of a singular matrix")
    return rows[:, size:]


def determinant(matrix: np.ndarray, one: Number) -> Number:
    if matrix.dtype == float:
        sign, log_size = np.linalg.slogdet(matrix)
        return sign * sympy.exp(log_size)  # a SymPy float cannot underflow, as |C| would
    return _eliminate(matrix.copy(), one)


def _eliminate(rows: np.ndarray, one: Number) -> Number:
    """Turn the leading square into the identity, in place, and return the determinant that it had."""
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
        rows[k, k:] = rows[k, k:] * reciprocal(rows[k, k])
        others = np.arange(len(rows)) != k
        rows[others, k:] -= rows[others, k : k + 1] * rows[k, k:]
    return product


def _merit(entry: Number) -> float:
    """Floats want the largest pivot. For exact numbers, any but zero will do."""
    value = standard_part(entry)
    return abs(value) if isinstance(value, float) else is_nonzero(value)
