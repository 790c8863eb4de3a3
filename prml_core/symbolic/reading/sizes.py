"""Sizes that nobody stated, which follow from the sums and products that they stand in."""

from collections.abc import Sequence

from sympy import Basic, Dummy, Expr, Symbol

from prml_core.symbolic.expressions import SCALAR, Matrix, Times, free_variables, parts, shape, substitute


class Sizes:
    """Sizes that are still open. Each is a Dummy, and one that is called "any" may turn out to be 1."""

    def __init__(self) -> None:
        self.values: dict[Expr, Expr] = {}

    @staticmethod
    def new(*, may_be_one: bool = False) -> Dummy:
        return Dummy("any" if may_be_one else "d", integer=True, positive=True)

    def fit(self, first: Expr, second: Expr) -> None:
        """Make two sizes equal, if one is open."""
        pair = sorted((self.values.get(size, size) for size in (first, second)), key=lambda x: str(x) != "_any")
        for size, value in (pair, pair[::-1]):
            if size.is_Dummy and not value.has(size) and (value != 1 or size.name == "any"):
                self.values = {old: new.xreplace({size: value}) for old, new in self.values.items()} | {size: value}
                return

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
        return self.fitted(expr, shape(expr)[::-1])

    def times(self, left: Expr, right: Expr) -> Expr:
        if SCALAR not in (shape(left), shape(right)):
            self.fit(shape(left)[1], shape(right)[0])
        return Times(*self.all_settled(left, right))

    def named(self, expr: Basic) -> Expr:
        """Call the sizes that are still open d₁, d₂ …"""
        expr = self.settled(expr)
        taken = {part.name for part in parts(expr) if isinstance(part, Symbol | Matrix)}
        names = (name for n in range(1, len(parts(expr)) + 2) if (name := f"d_{n}") not in taken)
        still_open = [part for part in parts(expr) if part.is_Dummy]
        return substitute(expr, {size: Symbol(next(names), integer=True, positive=True) for size in still_open})
