"""Which values a symbol or a matrix may take, given how it was declared."""

from functools import lru_cache

import numpy as np
from flint import fmpq
from sympy import Rational, Symbol

from prml_core.symbolic.expressions import Structured
from prml_core.symbolic.refuter.dual import as_sympy, differs, is_nonzero, is_positive, reciprocal, vanishes


@lru_cache(maxsize=10_000)
def fits(symbol: Symbol, value: Rational) -> bool:
    return all(getattr(value, f"is_{fact}") == holds for fact, holds in symbol.assumptions0.items())


def admits(leaf: Symbol | Structured, array: np.ndarray) -> bool:
    """Say whether a symbol or a matrix may certainly take a value. With more axes, say so of each matrix along them."""
    if isinstance(leaf, Structured):
        return all(_has(leaf.structure, matrix) for matrix in array.reshape(-1, *array.shape[-2:]))
    if isinstance(value := array.item(), fmpq):
        return fits(leaf, as_sympy(value))
    return is_nonzero(value) and fits(leaf, Rational(1 if is_positive(value) else -1, 2))  # only its sign is known


def _has(structure: str, matrix: np.ndarray) -> bool:
    match structure:
        case "positive":
            return all(map(is_positive, matrix.flat))
        case "simplex":
            return _has("positive", matrix) and vanishes(matrix.sum(axis=0) - 1)
        case "1-of-K":
            return all(x == 0 or x == 1 for x in matrix.flat) and vanishes(matrix.sum(axis=0) - 1)
        case "simplex rows" | "1-of-K rows":
            return _has(structure.removesuffix(" rows"), matrix.T)
        case "symmetric":
            return vanishes(matrix - matrix.T)
        case "positive definite":
            return is_definite(matrix)
        case "orthogonal" | "orthonormal columns":
            return vanishes(matrix.T @ matrix - np.eye(matrix.shape[1], dtype=int))
    return True


def is_definite(array: np.ndarray) -> bool:
    """Say whether a matrix is symmetric and positive definite. A symbolic one has the benefit of the doubt."""
    return vanishes(array - array.T, array) and bool(_pivots_have_sign(array, strict=True))


def has_sign(array: np.ndarray, *, strict: bool) -> bool | None:
    """Say whether a matrix is symmetric and positive definite, or semidefinite. None if the intervals cannot tell."""
    if differs(array - array.T):
        return False
    verdict = _pivots_have_sign(array, strict)
    return verdict if not verdict or vanishes(array - array.T, array) else None


def _pivots_have_sign(rest: np.ndarray, strict: bool) -> bool | None:
    """Eliminate down the diagonal. A semidefinite matrix can have a zero there only in a row of zeros."""
    while len(rest):
        pivot, row, rest = rest[0, 0], rest[:1, 1:], rest[1:, 1:]
        if is_positive(pivot):
            rest = rest - row.T @ row * reciprocal(pivot)
        elif is_nonzero(pivot) or (pivot == 0 and (strict or differs(row))):
            return False
        elif not all(x == 0 for x in (pivot, *row.flat)):
            return None
    return True
