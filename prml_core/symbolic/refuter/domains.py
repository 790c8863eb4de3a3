"""Which values a symbol or a matrix may take, given how it was declared."""

from functools import lru_cache

import numpy as np
from flint import fmpq
from sympy import Rational, Symbol

from prml_core.symbolic.expressions import Matrix
from prml_core.symbolic.refuter.dual import Number, as_sympy, is_nonzero, is_positive, vanishes
from prml_core.symbolic.refuter.elimination import determinant


@lru_cache(maxsize=10_000)
def fits(symbol: Symbol, value: Rational) -> bool:
    return all(getattr(value, f"is_{fact}") == holds for fact, holds in symbol.assumptions0.items())


def admits(leaf: Symbol | Matrix, array: np.ndarray) -> bool:
    """Say whether a symbol or a matrix may certainly take a value."""
    match leaf:
        case Matrix(structure="general"):
            return True
        case Matrix(structure="positive"):
            return all(map(is_positive, array.flat))
        case Matrix(structure="symmetric"):
            return vanishes(array - array.T)
        case Matrix(structure="positive definite"):
            return is_definite(array, fmpq(1))
        case Matrix(structure="orthogonal"):
            return vanishes(array.T @ array - np.eye(len(array), dtype=int))
    if isinstance(value := array.item(), fmpq):
        return fits(leaf, as_sympy(value))
    return is_nonzero(value) and fits(leaf, Rational(1 if is_positive(value) else -1, 2))  # only its sign is known


def is_definite(array: np.ndarray, one: Number) -> bool:
    """Say whether a matrix is symmetric and positive definite, by Sylvester's criterion."""
    minors = (determinant(array[:n, :n], one) for n in range(1, len(array) + 1))
    return vanishes(array - array.T, array) and all(map(is_positive, minors))
