"""Compiled loops read tall arrays a block at a time, transposed, so that the loop over n can be vectorised."""

import numpy as np

from prml_core.numerics.arrays import Floats, read_only
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import aligned

BLOCK_ROWS = 192  # Few enough to stay in the cache, and a multiple of the three sets of lanes in a product.
WIDE = 48  # From this many columns, BLAS is faster than a compiled loop over pairs of them.
WIDE_ROWS = 512  # The rows in each of its products.


def new_block(n_columns: int) -> Floats:
    """Return room for a block of so many columns."""
    return aligned(n_columns, BLOCK_ROWS)


def one_type(array: Floats) -> Floats:
    """Return the array as contiguous, read-only doubles. Every other kind of array would be compiled for afresh."""
    return read_only(np.ascontiguousarray(array, float))


@kernel
def read_block(X: Floats, first: int, columns: Floats) -> int:
    """Transpose the block that begins at row `first` into `columns`, and return its number of rows."""
    block = X[first : first + BLOCK_ROWS]
    for d in range(X.shape[1]):
        for n in range(len(block)):
            columns[d, n] = block[n, d]
    return len(block)
