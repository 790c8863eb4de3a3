"""Matrices that are put together from others."""

from collections.abc import Iterable
from typing import Any

from sympy import Add, Expr

from prml_core.symbolic.errors import ShapeError
from prml_core.symbolic.expressions.node import Node, Shape, mismatch, shape


class Blocks(Node):
    """A partitioned matrix, given a row of blocks at a time."""

    entries: tuple[tuple[Expr, ...], ...]

    def __new__(cls, rows: Iterable[Iterable[Any]]) -> Any:
        return super().__new__(cls, tuple(map(tuple, rows)))

    def checked_shape(self) -> Shape:
        if len(set(map(len, self.entries))) != 1 or not self.entries[0]:
            raise ShapeError("every row of a partitioned matrix must hold the same number of blocks, and at least one")
        for row in self.entries:
            for block, top in zip(row, self.entries[0], strict=True):
                if shape(block)[0] != shape(row[0])[0]:
                    raise mismatch("set these blocks side by side", row[0], block)
                if shape(block)[1] != shape(top)[1]:
                    raise mismatch("set one of these blocks above the other", top, block)
        return Add(*self.heights), Add(*self.widths)

    @property
    def heights(self) -> tuple[Expr, ...]:
        return tuple(shape(row[0])[0] for row in self.entries)

    @property
    def widths(self) -> tuple[Expr, ...]:
        return tuple(shape(block)[1] for block in self.entries[0])
