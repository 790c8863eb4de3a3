"""Logarithms, derivatives, and sums and products over an index."""

from sympy import Expr, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions.binding import Binder
from prml_core.symbolic.expressions.families import Member
from prml_core.symbolic.expressions.matrices import Matrix
from prml_core.symbolic.expressions.node import SCALAR, Entry, Index, Node, Shape, scalar_shape, shape

FREE_ENTRIES = ("general", "positive")  # the structures under which one entry can move alone


class Log(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        return scalar_shape("the operand of a logarithm", self.operand)


class Derivative(Binder, Node):
    """The partial derivative by a real symbol, by one free entry of a matrix, or by a whole matrix or member.

    That of a scalar by a matrix has the matrix's shape, and is symmetric if the matrix is. That of a column by a
    column has a row for each entry of the first, as in PRML (C.18).
    """

    operand: Expr
    variable: Expr

    places, closes = (1, 0), False

    @property
    def bound(self) -> Expr:
        whole = self.variable.matrix if isinstance(self.variable, Entry) else self.variable
        return whole.family if isinstance(whole, Member) else whole

    def checked_shape(self) -> Shape:
        own = shape(self.operand)
        match self.variable:
            case Symbol(is_integer=None | False):
                return own
            case Entry(Matrix() | Member() as whole) if whole.structure in FREE_ENTRIES:
                return own
            case Matrix() | Member() as whole if whole.structure in FREE_ENTRIES or whole.symmetric:
                if own == SCALAR:
                    return whole.shape
                if own[1] == whole.shape[1] == 1 and not whole.symmetric:
                    return own[0], whole.shape[0]
        raise Unsupported(f"cannot differentiate {self.operand} by {self.variable}")


class Gradient(Derivative):
    """A derivative that is written with ∇."""


class At(Binder, Node):
    """The value of an expression when a symbol takes a value. Derivatives inside are taken first."""

    operand: Expr
    variable: Symbol
    value: Expr

    places = (1, 0)

    def checked_shape(self) -> Shape:
        if self.variable not in [
            Symbol(str(self.variable), **facts) for facts in ({}, {"real": True}, {"positive": True})
        ]:
            raise Unsupported(f"only a real or a positive symbol can be set to a value, not {self.variable}")
        scalar_shape("the value of a symbol", self.value)
        return shape(self.operand)


class Indexed(Binder, Node):
    """A body repeated while an index runs from `first` to `last`, both included."""

    index: Symbol
    first: Index
    last: Index
    body: Expr

    places = (0, 3)


class Sum(Indexed):
    def checked_shape(self) -> Shape:
        return shape(self.body)


class Product(Indexed):
    def checked_shape(self) -> Shape:
        return scalar_shape("the body of a product over an index", self.body)
