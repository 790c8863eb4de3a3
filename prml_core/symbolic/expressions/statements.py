"""Definitions and equations."""

from functools import lru_cache

from sympy import Basic, Expr, sympify

from prml_core.symbolic.expressions.binding import substitute
from prml_core.symbolic.expressions.node import SCALAR, Node, Shape, common_shape, shape
from prml_core.symbolic.expressions.traversal import map_arguments


class Named(Node):
    """A definition, which prints as its name and means its body. The label is its equation's number, or empty."""

    name: str
    body: Expr
    label: str

    def checked_shape(self) -> Shape:
        return shape(self.body)


class Notation(Named):
    """A definition that prints as LaTeX, with `#1`, `#2` … standing for the expressions in `shown`.

    Call it to put other indices in place of its `indices`.
    """

    name: str
    body: Expr
    label: str
    shown: tuple[Basic, ...]
    indices: tuple[Basic, ...]

    def __call__(self, *indices: Expr) -> Expr:
        if len(indices) != len(self.indices):
            raise TypeError(f"{self} takes the indices {self.indices}, but got {indices}")
        return substitute(self, dict(zip(self.indices, indices, strict=True)))


class Foreign(Node):
    """A SymPy expression that the checker has no rule for. It can be shown, and leaves any claim undecided."""

    original: Basic

    def checked_shape(self) -> Shape:
        return tuple(map(sympify, self.original.shape)) if getattr(self.original, "is_Matrix", False) else SCALAR


class Equation(Node):
    """A line of a chain of equivalences."""

    left: Expr
    right: Expr

    def checked_shape(self) -> Shape:
        return common_shape("equate", self.left, self.right)


@lru_cache(maxsize=10_000)
def without_names(expr: Expr) -> Expr:
    """Return an expression with every name in it, however deep, replaced by what it means."""
    return without_names(expr.body) if isinstance(expr, Named) else map_arguments(without_names, expr)


def unfold(expr: Expr) -> Expr:
    """Return what a name means; any other expression is returned as it is."""
    return unfold(expr.body) if isinstance(expr, Named) else expr
