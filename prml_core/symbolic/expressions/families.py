"""Families of matrices, such as x₁ … x_N, and functions about which nothing is known, such as φ(x)."""

from __future__ import annotations

from typing import Any, Literal

from sympy import Expr

from prml_core.symbolic.errors import ShapeError
from prml_core.symbolic.expressions.binding import Unknown
from prml_core.symbolic.expressions.matrices import Structure, Structured
from prml_core.symbolic.expressions.node import Index, Node, Shape, shape


class Family(Structured, Unknown, Node):
    """Any `members` real matrices of one shape and structure. It has no value itself: `x[n]` is one of them."""

    name: str
    members: Index
    rows: Index
    cols: Index
    structure: Structure

    def __getitem__(self, index: Any) -> Member:
        if isinstance(index, tuple):
            raise ShapeError(f"a member of {self.name} has one index; for its entry, write {self.name}[n][i]")
        return Member(self, index)


class Member(Node):
    family: Family
    index: Index

    def checked_shape(self) -> Shape:
        return self.family.rows, self.family.cols

    @property
    def structure(self) -> Structure:
        return self.family.structure

    @property
    def symmetric(self) -> bool:
        return self.family.symmetric


class Function(Structured, Unknown, Node):
    """Any function with values of this shape and structure. It has no value itself: `phi(x)` has.

    If its arguments are "exchangeable", as a kernel's are, their order does not matter.
    """

    name: str
    rows: Index
    cols: Index
    structure: Structure
    order: Literal["ordered", "exchangeable"]

    def __call__(self, *arguments: Any) -> Applied:
        return Applied(self, arguments)


class Applied(Node):
    function: Function
    arguments: tuple[Expr, ...]

    def checked_shape(self) -> Shape:
        if not self.arguments:
            raise TypeError(f"{self.function.name} needs an argument")
        if self.function.order == "exchangeable" and len(set(map(shape, self.arguments))) > 1:
            raise ShapeError(f"the arguments of {self.function.name} can change places, so they must have one shape")
        return self.function.rows, self.function.cols
