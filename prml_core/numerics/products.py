"""Products of small matrices with padded rows.

The loops that take most of the time keep several sums going at once, so that none waits for its own last term.
"""

from prml_core.numerics.arrays import Matrix
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import LANES, entry, load, plus, store, total, zeros

FULL, UPPER, LOWER = range(3)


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
def multiply(
    out: Matrix, left: Matrix, right: Matrix, size: int, width: int, left_shape: int, right_shape: int
) -> None:
    """Write left @ right, where `left` has size × size entries. Each is FULL, UPPER or, on the left, LOWER triangular.

    It makes four rows at a time, so up to three more are read from `left` and overwritten in `out`.
    """
    for i in range(0, size, 4):
        start, stop = i if left_shape == UPPER else 0, min(i + 4, size) if left_shape == LOWER else size
        multiply_four(out, left, right, i, start, stop, width, right_shape)


@kernel
def multiply_four(
    out: Matrix, left: Matrix, right: Matrix, i: int, start: int, stop: int, width: int, right_shape: int
) -> None:
    """Write four rows of left[:, start:stop] @ right[start:stop], from row i on."""
    for c in range(0, width, LANES):
        first = second = third = fourth = zeros()
        for k in range(start, min(stop, c + LANES) if right_shape == UPPER else stop):
            values = load(right, k, c)
            first = plus(first, entry(left, i, k), values)
            second = plus(second, entry(left, i + 1, k), values)
            third = plus(third, entry(left, i + 2, k), values)
            fourth = plus(fourth, entry(left, i + 3, k), values)
        store(out, i, c, first)
        store(out, i + 1, c, second)
        store(out, i + 2, c, third)
        store(out, i + 3, c, fourth)


@kernel
def copy_square(out: Matrix, source: Matrix) -> None:
    """Copy the start of `source` into a square matrix that is not padded."""
    size = len(out)
    for i in range(size):
        if size < LANES:
            for j in range(size):
                out[i, j] = entry(source, i, j)
        else:
            for c in range(0, size, LANES):
                store(out, i, min(c, size - LANES), load(source, i, min(c, size - LANES)))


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
    """Copy the block of `source` that begins at this row and column to the start of `out`.

    If `out` is not padded, up to seven entries after the block are overwritten.
    """
    for i in range(height):
        for c in range(0, width, LANES):
            store(out, i, c, load(source, row + i, column + c))
