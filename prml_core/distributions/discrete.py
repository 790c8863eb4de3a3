"""What the families of symbols, bits and counts share."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.parameters import as_rows
from prml_core.numerics.arrays import SMALLEST, Floats, read_only
from prml_core.numerics.compiled import kernel, quotient


def whole_numbers(X: ArrayLike, columns: int, largest: float, rule: str) -> tuple[Floats, np.ndarray]:
    """Return the data with 0 for a missing value, and the mask of what is observed."""
    X = read_only(as_rows(X, columns))
    numbers, observed = np.empty(X.shape), np.empty(X.shape, bool)
    if (wrong := _read_whole_numbers(X, float(largest), numbers, observed)) is not None:
        raise ValueError(f"{rule}, not {wrong:.12g}")
    return numbers, observed


@kernel
def _read_whole_numbers(X: Floats, largest: float, numbers: Floats, observed: np.ndarray) -> float | None:
    """Fill in both results, and return the first value that is not a whole number from 0 to `largest`."""
    for n in range(len(X)):
        for d in range(X.shape[1]):
            x = 0.0 if np.isnan(X[n, d]) else X[n, d]
            if x < 0 or x > largest or x - np.floor(x) != 0:  # ∞ − ∞ is not 0.
                return x
            numbers[n, d], observed[n, d] = x, x == X[n, d]
    return None


def normalised(counts: Floats, otherwise: Floats) -> Floats:
    """Return a vector, or each row of a matrix, divided by its sum. Where that is zero, return `otherwise`."""
    counts, result = np.asarray(counts, float), np.array(otherwise, float, order="C")
    if counts.shape != result.shape:
        raise ValueError(f"the counts must have shape {result.shape}, not {counts.shape}")
    _normalise(counts.ravel(), result.shape[-1], result.ravel())
    return result


@kernel
def _normalise(counts: Floats, width: int, result: Floats) -> None:
    """A positive count never underflows to zero, which would make Q = −∞."""
    for first in range(0, len(counts), width):
        total = 0.0
        for i in range(first, first + width):
            total += counts[i]
        if total > 0:
            for i in range(first, first + width):
                result[i] = max(quotient(counts[i], total), SMALLEST) if counts[i] > 0 else 0.0


def dot_log(X: Floats, p: Floats) -> Floats:
    """Return Σ_d x_nd ln p_kd with 0 ln 0 = 0, shape (N, K)."""
    result = X @ np.log(np.where(p > 0, p, 1)).T
    if not p.all():
        result[X @ (p == 0).T > 0] = -np.inf
    return result
