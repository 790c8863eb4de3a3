"""A matrix that is written out, by its entries or by its blocks."""

from collections.abc import Sequence

from sympy import Expr, S

from prml_core.symbolic.expressions import SCALAR, Blocks, Explicit, Zero, shape
from prml_core.symbolic.reading.sizes import Sizes


def assembled(rows: Sequence[Sequence[Expr]], sizes: Sizes) -> Expr:
    """Return the matrix of these cells. A bare 0 or I takes its size from its row and its column."""
    if all(shape(cell) == SCALAR for row in rows for cell in row):
        return Explicit(rows)
    cells = [[sizes.zero() if cell == 0 else cell for cell in row] for row in rows]
    for row in cells:
        for cell, top in zip(row, cells[0], strict=True):
            sizes.fit(shape(cell)[0], shape(row[0])[0])
            sizes.fit(shape(cell)[1], shape(top)[1])
    return Blocks([S.Zero if x == Zero(1, 1) else x for x in sizes.all_settled(*row)] for row in cells)
