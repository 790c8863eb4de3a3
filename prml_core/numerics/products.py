"""Products of small matrices with padded rows.

The two loops that take most of the time work on three sets of lanes at once, so that no sum waits for the one before.
"""

from prml_core.numerics.arrays import Matrix
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import LANES, entry, load, plus, store, total, zeros


@kernel
def combine(out: Matrix, i: int, weights: Matrix, j: int, rows: Matrix, among: range, c: int, width: int) -> None:
    """Set out[i, c:width] to the sum of weights[k, j] × rows[k, c:width] over some k."""
    while c + 2 * LANES < width:
        first = second = third = zeros()
        for k in among:
            weight = entry(weights, k, j)
            first = plus(first, weight, load(rows, k, c))
            second = plus(second, weight, load(rows, k, c + LANES))
            third = plus(third, weight, load(rows, k, c + 2 * LANES))
        store(out, i, c, first)
        store(out, i, c + LANES, second)
        store(out, i, c + 2 * LANES, third)
        c += 3 * LANES
    while c < width:
        first = zeros()
        for k in among:
            first = plus(first, entry(weights, k, j), load(rows, k, c))
        store(out, i, c, first)
        c += LANES


@kernel
def add_outer(rows: Matrix, n_rows: int, j: int, i: int, start: int, width: int) -> None:
    """Add rows[k, j] × rows[i, start:width] to each of the first rows. Column j is in the first set of lanes."""
    c = (width - 1) // LANES * LANES  # From right to left, so that column j changes last.
    while c - 2 * LANES >= start:
        first, second, third = load(rows, i, c - 2 * LANES), load(rows, i, c - LANES), load(rows, i, c)
        for k in range(n_rows):
            weight = entry(rows, k, j)
            store(rows, k, c - 2 * LANES, plus(load(rows, k, c - 2 * LANES), weight, first))
            store(rows, k, c - LANES, plus(load(rows, k, c - LANES), weight, second))
            store(rows, k, c, plus(load(rows, k, c), weight, third))
        c -= 3 * LANES
    while c >= start:
        values = load(rows, i, c)
        for k in range(n_rows):
            store(rows, k, c, plus(load(rows, k, c), entry(rows, k, j), values))
        c -= LANES


@kernel
def multiply(out: Matrix, left: Matrix, right: Matrix, size: int, width: int, is_upper: bool) -> None:
    """Write left @ right, where `left` has size × size entries and may be upper triangular."""
    for i in range(size):
        combine(out, i, left.T, i, right, range(i if is_upper else 0, size), 0, width)


@kernel
def inner_products(out: Matrix, left: Matrix, right: Matrix, spare: Matrix, is_upper: bool) -> None:
    """Write leftᵀ @ right into a square matrix that is not padded."""
    size = len(out)
    for i in range(size):
        combine(spare, i, left, i, right, range(i + 1 if is_upper else size), 0, size)
    for i in range(size):
        for c in range(0, size - LANES + 1, LANES):
            store(out, i, c, load(spare, i, c))
        for j in range(size - size % LANES, size):
            out[i, j] = entry(spare, i, j)


@kernel
def dot(left: Matrix, i: int, right: Matrix, j: int, width: int) -> float:
    """Return the inner product of two rows, one of which is padded with zeros."""
    sums = zeros()
    for c in range(0, width, LANES):
        sums = plus(sums, load(left, i, c), load(right, j, c))
    return total(sums)


@kernel
def add_row(out: Matrix, i: int, factor: float, source: Matrix, k: int, width: int) -> None:
    """Add a multiple of row k of `source` to row i of `out`."""
    for c in range(0, width, LANES):
        store(out, i, c, plus(load(out, i, c), factor, load(source, k, c)))


@kernel
def copy_block(out: Matrix, source: Matrix, row: int, column: int, height: int, width: int) -> None:
    """Copy the block of `source` that begins at this row and column to the start of `out`."""
    for i in range(height):
        for c in range(0, width, LANES):
            store(out, i, c, load(source, row + i, column + c))
