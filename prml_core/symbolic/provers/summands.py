"""An expression as a signed sum, looking through whatever keeps the order: sums, averages and positive multiples."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from sympy import E, Expr

from prml_core.symbolic.expressions import (
    SCALAR,
    Average,
    Expectation,
    Inverse,
    Log,
    Minus,
    Negative,
    Plus,
    Quotient,
    Sum,
    SumOver,
    Times,
    parts,
    shape,
    unfold,
)
from prml_core.symbolic.provers.scopes import inside
from prml_core.symbolic.provers.signs import Facts, is_semidefinite
from prml_core.symbolic.provers.structures import zero_like


class Summand(NamedTuple):
    sign: int
    layers: tuple[Expr, ...]  # the sums, averages and multiples round it, outermost first, each with 1 for its body
    core: Expr
    facts: Facts  # what holds inside the layers

    def whole(self) -> Expr:
        size = reduce(lambda body, layer: wrapped(layer, body), reversed(self.layers), self.core)
        return size if self.sign > 0 else Negative(size)


def wrapped(layer: Expr, body: Expr | int) -> Expr:
    match layer:
        case Times(multiple):
            return Times(multiple, body)
        case Average(law):
            return law(body)
    return layer.with_scope(body)


def added(terms: Iterable[Summand], like: Expr) -> Expr:
    return reduce(Plus, [term.whole() for term in terms], zero_like(like))


def summands(expr: Expr, facts: Facts) -> list[Summand]:
    """Return the terms of an expression, without those that cancel as they stand."""
    terms: list[Summand] = []
    for term in _summands(expr, 1, (), facts):
        opposite = term._replace(sign=-term.sign)
        terms.remove(opposite) if opposite in terms else terms.append(term)
    return terms


def multiplied_out(expr: Expr) -> Expr:
    """Open each difference that is a factor of a product, as in (I − KC)P."""
    match whole := unfold(expr):
        case Plus(left, right) | Minus(left, right):
            return whole.func(multiplied_out(left), multiplied_out(right))
        case Times():
            left, right = map(multiplied_out, whole.args)
            if isinstance(left, Minus):
                return Minus(*(multiplied_out(Times(term, right)) for term in left.args))
            if isinstance(right, Minus):
                return Minus(*(multiplied_out(Times(left, term)) for term in right.args))
    return expr


def _summands(expr: Expr, sign: int, layers: tuple[Expr, ...], facts: Facts) -> Iterator[Summand]:
    match expr := unfold(expr):
        case Plus(left, right) | Minus(left, right):
            yield from _summands(left, sign, layers, facts)
            yield from _summands(right, sign if isinstance(expr, Plus) else -sign, layers, facts)
        case Negative(operand):
            yield from _summands(operand, -sign, layers, facts)
        case Sum() | SumOver() | Average() | Expectation():
            yield from _summands(expr.body, sign, (*layers, wrapped(expr, 1)), inside(expr, facts))
        case Times() | Quotient() if multiple := _as_multiple(expr, facts):
            own, size, body = multiple
            yield from _summands(body, sign * own, (*layers, Times(size, 1)), facts)
        case _ if expr != zero_like(expr):
            yield Summand(sign, layers, expr, facts)


def _as_multiple(product: Times | Quotient, facts: Facts) -> tuple[int, Expr, Expr] | None:
    """Return the sign and the size of a scalar factor, and the other factor. A logarithm is never the scalar."""
    left, right = product.args
    pairs = [(Inverse(right), left)] if isinstance(product, Quotient) else [(left, right), (right, left)]
    for scalar, body in sorted(pairs, key=lambda pair: (_holds(pair[0], Log), E in parts(pair[0]))):
        sign, size = _without_minus(scalar)
        if shape(size) == SCALAR and is_semidefinite(size, facts):
            return sign, size, body
    sign, size = _without_minus(product)
    return (sign, 1, size) if size != product else None


def _holds(expr: Expr, kind: type) -> bool:
    return any(isinstance(part, kind) for part in parts(expr))


def _without_minus(expr: Expr) -> tuple[int, Expr]:
    match expr:
        case Negative(operand):
            sign, size = _without_minus(operand)
            return -sign, size
        case Times() | Quotient():
            (first, left), (second, right) = map(_without_minus, expr.args)
            return first * second, expr.func(left, right)
    return 1, expr
