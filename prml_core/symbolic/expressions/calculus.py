"""Logarithms, derivatives, and sums and products over an index."""

from sympy import Expr, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions.matrices import Matrix
from prml_core.symbolic.expressions.node import Entry, Index, Node, Shape, scalar_shape, shape


class Log(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        return scalar_shape("the operand of a logarithm", self.operand)


class Derivative(Node):
    """The partial derivative by a real symbol, or by one entry of a matrix whose entries are free."""

    operand: Expr
    variable: Expr

    def checked_shape(self) -> Shape:
        match self.variable:
            case Symbol(is_integer=None | False) | Entry(Matrix(symmetric=False)):
                return shape(self.operand)
        raise Unsupported(f"cannot differentiate by {self.variable}: it must be a real symbol or a free entry")


class Indexed(Node):
    """A body repeated while an index runs from `first` to `last`, both included."""

    index: Symbol
    first: Index
    last: Index
    body: Expr

    @property
    def free_symbols(self) -> set[Symbol]:
        return self.body.free_symbols - {self.index} | self.first.free_symbols | self.last.free_symbols


class Sum(Indexed):
    def checked_shape(self) -> Shape:
        return shape(self.body)


class Product(Indexed):
    def checked_shape(self) -> Shape:
        return scalar_shape("the body of a product over an index", self.body)
