"""Arithmetic on partitioned matrices, block by block. A matrix that is not partitioned is a grid of one block."""

from collections.abc import Callable, Iterable
from functools import reduce

from sympy import Expr

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Blocks,
    Explicit,
    Identity,
    Minus,
    Negative,
    Ones,
    Plus,
    Quotient,
    Times,
    Transpose,
    Zero,
    shape,
    unfold,
)

Sizes = tuple[Expr, ...]


def is_whole(grid: Blocks) -> bool:
    return len(grid.heights) == len(grid.widths) == 1


def is_zero(block: Expr) -> bool:
    return block == 0 or isinstance(unfold(block), Zero)


def diagonal(grid: Blocks) -> list[Expr]:
    if grid.heights != grid.widths:
        raise Unsupported(f"the blocks on the diagonal of {grid} are not square")
    return [row[place] for place, row in enumerate(grid.entries)]


def each(function: Callable[..., Expr], *grids: Blocks) -> Blocks:
    """Apply a function to the blocks that stand in the same place."""
    finest = max(grids, key=lambda grid: len(grid.heights) * len(grid.widths))
    fitted = [cut(grid, finest.heights, finest.widths).entries for grid in grids]
    return Blocks(map(function, *rows) for rows in zip(*fitted, strict=True))


def transpose(grid: Blocks) -> Blocks:
    return Blocks(map(_transposed, column) for column in zip(*grid.entries, strict=True))


def multiply(left: Blocks, right: Blocks) -> Blocks:
    if left.shape == SCALAR:
        return each(lambda block: _times(left.entries[0][0], block), right)
    if right.shape == SCALAR:
        return multiply(right, left)
    inner = max(left.widths, right.heights, key=len)
    left = cut(left, inner if is_whole(left) and left.heights == left.widths else left.heights, inner)
    right = cut(right, inner, inner if is_whole(right) and right.heights == right.widths else right.widths)
    columns = list(zip(*right.entries, strict=True))
    return Blocks([added(map(_times, row, column)) for column in columns] for row in left.entries)


def join(rows: Iterable[Iterable[Blocks]]) -> Blocks:
    """Return one grid for a grid of grids."""
    table = [list(row) for row in rows]
    heights = [max((grid.heights for grid in row), key=len) for row in table]
    widths = [max((grid.widths for grid in column), key=len) for column in zip(*table, strict=True)]
    joined: list[list[Expr]] = []
    for row, own in zip(table, heights, strict=True):
        fitted = [cut(grid, own, across).entries for grid, across in zip(row, widths, strict=True)]
        joined += [[block for piece in pieces for block in piece] for pieces in zip(*fitted, strict=True)]
    return Blocks(joined)


def cut(grid: Blocks, heights: Sizes, widths: Sizes) -> Blocks:
    """Return a grid with these sizes. Only what is made of identities, zeros, ones and entries can be cut anew."""
    if (grid.heights, grid.widths) == (heights, widths):
        return grid

    def pieces(expr: Expr) -> Blocks:
        match expr := unfold(expr):
            case Zero() | Ones():
                return Blocks([expr.func(height, width) for width in widths] for height in heights)
            case Explicit(entries) if {*heights, *widths} == {1}:
                return Blocks(entries)
            case Identity() if heights == widths:
                return on_diagonal(list(map(Identity, heights)))
            case Plus(left, right) | Minus(left, right):
                return each(expr.func, pieces(left), pieces(right))
            case Negative(matrix):
                return each(Negative, pieces(matrix))
            case Times(scale, matrix) if shape(scale) == SCALAR:
                return each(lambda block: _times(scale, block), pieces(matrix))
            case Times(matrix, scale) | Quotient(matrix, scale) if shape(scale) == SCALAR:
                return each(lambda block: expr.func(block, scale), pieces(matrix))
        raise Unsupported(f"{expr} is not partitioned as the matrices beside it are")

    return pieces(grid.entries[0][0] if is_whole(grid) else grid)


def on_diagonal(squares: list[Expr]) -> Blocks:
    sizes = [shape(square)[0] for square in squares]
    return Blocks(
        [square if row == col else Zero(sizes[row], width) for col, width in enumerate(sizes)]
        for row, square in enumerate(squares)
    )


# Zeros and identities are left out as blocks combine, so that a triangular matrix is seen to be one.


def added(blocks: Iterable[Expr]) -> Expr:
    return reduce(lambda a, b: b if is_zero(a) else a if is_zero(b) else Plus(a, b), blocks)


def subtracted(left: Expr, right: Expr) -> Expr:
    return left if is_zero(right) else Negative(right) if is_zero(left) else Minus(left, right)


def _times(left: Expr, right: Expr) -> Expr:
    product = Times(left, right)
    if is_zero(left) or is_zero(right):
        return Zero(*product.shape)
    for unit, other in ((left, right), (right, left)):
        if (unit == 1 or isinstance(unit, Identity)) and shape(other) == product.shape:
            return other
    return product


def _transposed(block: Expr) -> Expr:
    if is_zero(block):
        return Zero(*reversed(shape(block)))
    if isinstance(block, Transpose):
        return block.operand
    return block if shape(block) == SCALAR or isinstance(block, Identity) else Transpose(block)
