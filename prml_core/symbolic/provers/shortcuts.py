"""Simpler claims from which a claim follows: its parts that differ, and the same claim about any matrices."""

from collections.abc import Iterator

from sympy import Basic, Dummy, Expr, Tuple

from prml_core.symbolic.expressions import (
    SCALAR,
    Binder,
    Indexed,
    Integral,
    Log,
    Matrix,
    Minus,
    Named,
    Negative,
    OverStates,
    Plus,
    Quotient,
    Times,
    free_variables,
    map_arguments,
    parts,
    primed,
    shape,
    unfold,
)
from prml_core.symbolic.provers.scopes import bound_in
from prml_core.symbolic.provers.signs import Facts, is_definite

# Equal parts make these equal.
TRANSPARENT = Plus | Minus | Negative | Times | Quotient | Log | Indexed | OverStates | Integral


def differing_parts(lhs: Expr, rhs: Expr) -> Iterator[Tuple]:
    """Yield, from the inside out, each pair of parts outside which the sides read the same."""
    lhs, rhs = as_one_integral(lhs), as_one_integral(rhs)
    if isinstance(lhs, TRANSPARENT) and type(lhs) is type(rhs) and _runs_as_declared(lhs):
        match [(left, right) for left, right in zip(lhs.args, rhs.args, strict=True) if left != right]:
            case [(left, right)] if shape(left) == shape(right) and (not isinstance(lhs, Binder) or left is lhs.scope):
                yield from differing_parts(left, right)
                yield Tuple(left, right)


def _runs_as_declared(expr: Expr) -> bool:
    """What was declared of an index is void under its sum, but would be believed of a part taken out of it."""
    if not isinstance(expr, Indexed):
        return True
    value = Dummy(integer=True, positive=expr.first.is_positive or None)
    return expr.index.assumptions0.items() <= value.assumptions0.items()


def as_one_integral(expr: Expr) -> Expr:
    """Take the other factor of a product, or the divisor, inside an integral whose variable it does not hold."""
    if isinstance(expr := unfold(expr), Times | Quotient):
        for place in range(2 if isinstance(expr, Times) else 1):
            inner, other = as_one_integral(expr.args[place]), expr.args[1 - place]
            if isinstance(inner, Integral) and inner.variable not in free_variables(other):
                return inner.with_scope(expr.func(*((other, inner.body) if place else (inner.body, other))))
    return expr


def generalised(sides: Tuple, facts: Facts = (), *, innermost: bool = False) -> Tuple:
    """Put any matrix in place of each named one that both sides hold. Of its body, only definiteness is kept.

    With `innermost`, so too for those on one side whose bodies hold no name.
    """
    varying, stand_ins = bound_in(sides), dict[Basic, Matrix]()
    for name in (x for x in parts(sides) if isinstance(x, Named) and x.shape != SCALAR):
        is_innermost = innermost and not any(isinstance(x, Named) for x in parts(name.body))
        if (is_innermost or all(name in parts(side) for side in sides)) and varying.isdisjoint(free_variables(name)):
            structure = "positive definite" if is_definite(name, facts) else "general"
            stand_ins[name] = primed(Matrix("X", *name.shape, structure), sides, *stand_ins.values())

    def replaced(expr: Basic) -> Basic:
        if expr in stand_ins or stand_ins.keys().isdisjoint(parts(expr)):
            return stand_ins.get(expr, expr)
        return replaced(expr.body) if isinstance(expr, Named) else map_arguments(replaced, expr)

    return replaced(sides)
