"""What the families of symbols, bits and counts share."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.parameters import observations
from prml_core.numerics.arrays import Floats
from prml_core.numerics.compiled import kernel


def whole_numbers(X: ArrayLike, columns: int, largest: float, rule: str) -> tuple[Floats, np.ndarray]:
    """Return the data with 0 for a missing value, and the mask of what is observed."""
    X = observations(X, columns)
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
            if x < 0 or x > largest or x != np.floor(x):
                return x
            numbers[n, d], observed[n, d] = x, x == X[n, d]
    return None


def dot_log(X: Floats, p: Floats) -> Floats:
    """Return Σ_d x_nd ln p_kd with 0 ln 0 = 0, shape (N, K)."""
    result = X @ np.log(np.where(p > 0, p, 1)).T
    if not p.all():
        result[X @ (p == 0).T > 0] = -np.inf
    return result
