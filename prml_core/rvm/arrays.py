"""The arrays that the RVM passes around."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool]

BLOCK = 2**17
"""The number of entries in a block of a large matrix: few enough to stay in the cache."""


def read_only(array: np.ndarray) -> np.ndarray:
    """Forbid changes to an array, and return it."""
    array.setflags(write=False)
    return array
