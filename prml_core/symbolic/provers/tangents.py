"""Lower bounds from ln t ≤ t − 1: each logarithm or exponential among the terms gives way to a tangent."""

from collections.abc import Iterator

from sympy import E, Expr, S

from prml_core.symbolic.expressions import Inverse, Log, Minus, Power, Quotient, free_variables
from prml_core.symbolic.provers.scopes import bound_by
from prml_core.symbolic.provers.summands import Summand


def lower_bounds(terms: list[Summand]) -> Iterator[list[Summand]]:
    logarithms = [term for term in terms if isinstance(term.core, Log)]
    exponentials = [term for term in terms if isinstance(term.core, Power) and term.core.base == E]
    if logarithms:
        yield _without(terms, logarithms) + list(_of_logarithms(logarithms))
    inner = [term for term in logarithms if _running(term)]
    running = frozenset().union(*map(_running, inner))
    for outer in _without(logarithms, inner) if inner else ():  # Jensen's inequality takes every tangent at its point
        if running.isdisjoint(free_variables(point := outer.core.operand)):
            lines = [_tangent(term, Inverse(point) if term.sign == outer.sign else point) for term in inner]
            yield _without(terms, inner) + lines
    if rising := [term for term in exponentials if term.sign > 0]:
        yield _without(terms, rising) + [_of_exponential(term, exponentials) for term in rising]


def _without(terms: list[Summand], dropped: list[Summand]) -> list[Summand]:
    return [term for term in terms if term not in dropped]


def _running(term: Summand) -> frozenset[Expr]:
    return frozenset().union(*map(bound_by, term.layers))


def _partner(term: Summand, others: list[Summand]) -> Summand | None:
    return next((other for other in others if other.sign < 0 and other.layers == term.layers), None)


def _tangent(term: Summand, point: Expr) -> Summand:
    """Use ln c + 1 − c/t ≤ ln t ≤ ln c + t/c − 1, where c is the point."""
    t = term.core.operand
    return term._replace(core=Log(point) + (1 - Quotient(point, t) if term.sign > 0 else Quotient(t, point) - 1))


def _of_logarithms(terms: list[Summand]) -> Iterator[Summand]:
    """Take the tangents at 1, but first join each ln s − ln t that has one weight."""
    falling = [term for term in terms if term.sign < 0]
    for term in (term for term in terms if term.sign > 0):
        if other := _partner(term, falling):
            falling.remove(other)
        yield term._replace(core=1 - Quotient(other.core.operand if other else S.One, term.core.operand))
    yield from (term._replace(core=Minus(term.core.operand, 1)) for term in falling)


def _of_exponential(term: Summand, others: list[Summand]) -> Summand:
    """Use eᵃ ≥ eᵇ (1 + a − b), where eᵇ is subtracted with the same weight, or else b = 0."""
    b = other.core.exponent if (other := _partner(term, others)) else S.Zero
    return term._replace(core=Power(E, b) * (1 + Minus(term.core.exponent, b)))
