"""The checks that turn what a user passes into parameters and observations."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.numerics.arrays import Floats, read_only
from prml_core.numerics.checks import require
from prml_core.numerics.reading import finite, floats


def parameter(values: ArrayLike, name: str) -> Floats:
    """Return a finite, read-only copy."""
    return read_only(finite(values, name).copy())


def matrix(array: Floats, name: str) -> Floats:
    """Return a matrix as it is, and a vector as one column."""
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"{name} must be a vector or a matrix that is not empty, but has shape {array.shape}")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def stochastic(values: ArrayLike, name: str, ndim: int) -> Floats:
    """Return probabilities that sum to 1 along the last axis, mending the rounding of single precision."""
    p = parameter(values, name)
    if p.ndim != ndim or p.size == 0:
        raise ValueError(f"{name} must be a {'vector' if ndim == 1 else 'matrix'}, but has shape {p.shape}")
    require(p >= 0, name, "at least 0", p)
    totals = p.sum(axis=-1, keepdims=True)
    worst = abs(totals - 1).argmax()
    total = totals.item(worst)
    if abs(total - 1) > 1e-6:
        culprit = name if ndim == 1 else f"row {worst} of {name}"
        raise ValueError(f"{culprit} must sum to 1, but sums to {total:.9g}")
    return p if abs(total - 1) < 1e-12 else read_only(p / totals)


def as_rows(X: ArrayLike, columns: int | None) -> Floats:
    """Return the data with shape (N, D), whatever their values."""
    X = matrix(floats(X, "X"), "X")
    if columns not in (None, X.shape[1]):
        raise ValueError(f"X has {X.shape[1]} column(s), but the model has {columns}. Each row of X is one observation")
    return X


def observations(X: ArrayLike, columns: int | None = None) -> Floats:
    """Return the data with shape (N, D). NaN marks a missing value."""
    X = as_rows(X, columns)
    require_no_infinity(X)
    return read_only(X)


def require_no_infinity(X: Floats) -> None:
    """Raise a ValueError that names the first infinite value."""
    if np.count_nonzero(infinite := np.isinf(X)):
        require(~infinite, "X", "finite, or NaN where a value is missing", X)
