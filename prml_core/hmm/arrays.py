"""Array types, and the checks that turn what a user passes into them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def frozen(values: ArrayLike) -> Floats:
    """Return a read-only copy."""
    array = np.array(values, dtype=float, order="C")
    array.flags.writeable = False
    return array


def observations(X: ArrayLike) -> Floats:
    """Return the data with shape (N, D)."""
    array = np.asarray(X, dtype=float)
    return array.reshape(len(array), -1)
