"""Matrices, and the scalars that are made from them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, get_args

from sympy import Expr, S, Symbol

from prml_core.symbolic.errors import ShapeError
from prml_core.symbolic.expressions.binding import Unknown
from prml_core.symbolic.expressions.node import (
    SCALAR,
    Index,
    Node,
    Shape,
    common_shape,
    describe_shape,
    scalar_shape,
    shape,
    square_shape,
)

# "positive" speaks of entries. A simplex is positive and sums to one, and a 1-of-K code is a unit vector. Each of those
# two holds of every column, unless it names the rows.
Structure = Literal[
    "general",
    "positive",
    "simplex",
    "simplex rows",
    "1-of-K",
    "1-of-K rows",
    "orthonormal columns",
    "symmetric",
    "positive definite",
    "orthogonal",
]
SQUARE = ("symmetric", "positive definite", "orthogonal")


class Structured:
    """An unknown whose values are matrices of one shape and structure."""

    if TYPE_CHECKING:
        name: str
        rows: Index
        cols: Index
        structure: Structure

    def checked_shape(self) -> Shape:
        if self.structure not in get_args(Structure):
            raise ValueError(f"structure must be one of {get_args(Structure)}, not {self.structure!r}")
        if self.structure in SQUARE and self.rows != self.cols:
            raise ShapeError(f"{self.name} is {self.structure}, so it must be square, not {self.rows}×{self.cols}")
        return self.rows, self.cols

    @property
    def symmetric(self) -> bool:
        return self.structure in ("symmetric", "positive definite")


class Matrix(Structured, Unknown, Node):
    """Any real matrix of this shape and structure."""

    name: str
    rows: Index
    cols: Index
    structure: Structure


class Varying(Unknown, Node):
    """Any matrix that is a smooth function of one scalar."""

    name: str
    rows: Index
    cols: Index
    variable: Symbol

    def checked_shape(self) -> Shape:
        return self.rows, self.cols


class Explicit(Node):
    """A matrix that is given entry by entry, a row at a time."""

    entries: tuple[tuple[Expr, ...], ...]

    def __new__(cls, rows: Iterable[Iterable[Any]]) -> Any:
        return super().__new__(cls, tuple(map(tuple, rows)))

    def checked_shape(self) -> Shape:
        for row in self.entries:
            for entry in row:
                scalar_shape("an entry", entry)
        return S(len(self.entries)), S(len(self.entries[0]))


class Identity(Node):
    size: Index

    def checked_shape(self) -> Shape:
        return self.size, self.size


class Zero(Node):
    rows: Index
    cols: Index

    def checked_shape(self) -> Shape:
        return self.rows, self.cols


class Ones(Node):
    rows: Index
    cols: Index

    def checked_shape(self) -> Shape:
        return self.rows, self.cols


class Entrywise(Node):
    """The product of two matrices of one shape, entry by entry."""

    left: Expr
    right: Expr

    def checked_shape(self) -> Shape:
        return common_shape("multiply entry by entry", self.left, self.right)


class Unit(Node):
    """The column eᵢ: one at the index, zero elsewhere."""

    index: Index
    size: Index

    def checked_shape(self) -> Shape:
        return self.size, S.One


def _column_size(role: str, expr: Expr) -> Expr:
    rows, cols = shape(expr)
    if cols != 1:
        raise ShapeError(f"{role} must be a column, but {describe_shape(expr)}")
    return rows


class Diagonal(Node):
    """The diagonal matrix that holds a column's entries."""

    operand: Expr

    def checked_shape(self) -> Shape:
        size = _column_size("a diagonal", self.operand)
        return size, size


class Sigmoid(Node):
    """The logistic function 1 / (1 + e⁻ᵃ) of a scalar, or of each entry of a column."""

    operand: Expr

    def checked_shape(self) -> Shape:
        return _column_size("the operand of a sigmoid", self.operand), S.One


class SquaredNorm(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        _column_size("the operand of a norm", self.operand)
        return SCALAR


class Trace(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        square_shape("the operand of a trace", self.operand)
        return SCALAR


class Determinant(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        square_shape("the operand of a determinant", self.operand)
        return SCALAR
