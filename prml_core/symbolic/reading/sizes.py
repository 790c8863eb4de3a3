"""Sizes that nobody stated, which follow from the sums and products that they stand in."""

import re
from collections.abc import Sequence

from sympy import Basic, Dummy, Expr, Symbol

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions import SCALAR, Matrix, Times, free_variables, parts, shape, substitute


class Sizes:
    """Sizes that are still open. Each is a Dummy, and one that is called "any" may turn out to be 1."""

    def __init__(self) -> None:
        self.values: dict[Expr, Expr] = {}

    @staticmethod
    def new(*, may_be_one: bool = False) -> Dummy:
        return Dummy("any" if may_be_one else "d", integer=True, positive=True)

    def zero(self) -> Expr:
        return nodes.Zero(self.new(may_be_one=True), self.new(may_be_one=True))

    def fit(self, first: Expr, second: Expr) -> None:
        """Make two sizes equal, if one is open."""
        pair = sorted((size.xreplace(self.values) for size in (first, second)), key=lambda x: str(x) != "_any")
        for size, value in (pair, pair[::-1]):
            if size.is_Dummy and not value.has(size) and (value != 1 or size.name == "any"):
                self.values = {old: new.xreplace({size: value}) for old, new in self.values.items()} | {size: value}
                return

    def fit_blocks(self, first: Sequence[Expr], second: Sequence[Expr]) -> None:
        """Make two partitions agree, if they have as many parts."""
        for pair in zip(first, second, strict=False) if len(first) == len(second) > 1 else ():
            self.fit(*pair)

    def fit_ones(self, lines: Basic) -> None:
        """Give each bare 1 whose length is still open, as in 1ᵀ1, that of the others if they agree."""
        lengths = [part.rows for part in parts(self.settled(lines)) if isinstance(part, nodes.Ones)]
        if len({x for x in lengths if not x.is_Dummy}) <= 1:
            for length in lengths:
                self.fit(length, lengths[0])

    def matched(self, left: Expr, right: Expr) -> list[Expr]:
        """Return two expressions with one shape, if their open sizes allow it."""
        for axis in (0, 1):
            self.fit_blocks(_partition(left, axis), _partition(right, axis))
        return self.all_settled(self.fitted(left, shape(right)), right)

    def settled(self, expr: Basic) -> Expr:
        known = {size: self.values[size] for size in free_variables(expr) if size in self.values}
        return substitute(expr, known) if known else expr

    def all_settled(self, *exprs: Expr) -> list[Expr]:
        return [self.settled(expr) for expr in exprs]

    def fitted(self, expr: Expr, wanted: Sequence[Expr]) -> Expr:
        """Return the expression with this shape, if its open sizes allow it."""
        for size, other in zip(shape(expr), wanted, strict=True):
            self.fit(size, other)
        return self.settled(expr)

    def square(self, expr: Expr) -> Expr:
        self.fit_blocks(_partition(expr, 0), _partition(expr, 1))
        return self.fitted(expr, shape(expr)[::-1])

    def times(self, left: Expr, right: Expr) -> Expr:
        if SCALAR not in (shape(left), shape(right)):
            self.fit_blocks(_partition(left, 1), _partition(right, 0))
            self.fit(shape(left)[1], shape(right)[0])
        return Times(*self.all_settled(left, right))

    def named(self, expr: Basic) -> Expr:
        """Call the sizes that are still open d₁, d₂ …"""
        expr = self.settled(expr)
        taken = {part.name for part in parts(expr) if isinstance(part, Symbol | Matrix)}
        names = (name for n in range(1, len(parts(expr)) + 2) if (name := f"d_{n}") not in taken)
        still_open = [part for part in parts(expr) if part.is_Dummy]
        return substitute(expr, {size: Symbol(next(names), integer=True, positive=True) for size in still_open})


def was_left_open(size: Symbol) -> bool:
    return bool(size.is_integer and re.fullmatch(r"d_\d+", size.name))


def _partition(expr: Expr, axis: int) -> Sequence[Expr]:
    """Return the heights of a matrix's blocks or, along axis 1, their widths."""
    match expr:
        case nodes.Blocks():
            return expr.widths if axis else expr.heights
        case nodes.Transpose(operand) | nodes.Inverse(operand):
            return _partition(operand, 1 - axis)
        case nodes.Named(_, inner) | nodes.Negative(inner) | nodes.Quotient(inner) | nodes.Average(_, inner):
            return _partition(inner, axis)
        case nodes.Plus(left, right) | nodes.Minus(left, right):
            return _partition(left, axis) or _partition(right, axis)
        case Times(left, right):
            return _partition(right if shape(left) == SCALAR or (axis and shape(right) != SCALAR) else left, axis)
    return ()
