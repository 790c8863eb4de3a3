"""An expression as a polynomial in its random parts: a sum of terms, each linear in every one of its factors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, replace
from functools import reduce

from sympy import Dummy, Expr, Integer, S

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Blocks,
    Diagonal,
    Entry,
    Entrywise,
    Explicit,
    Identity,
    Inverse,
    Log,
    Minus,
    Named,
    Negative,
    Plus,
    Power,
    Quotient,
    SquaredNorm,
    Sum,
    Times,
    Trace,
    Transpose,
    Unit,
    Zero,
    free_variables,
    shape,
    unfold,
)
from prml_core.symbolic.provers.arithmetic import require_small
from prml_core.symbolic.provers.logarithms import split_log
from prml_core.symbolic.rules import Rule

MAX_TERMS = 256
Loop = tuple[Dummy, Expr, Expr]  # an index, with its first and last values


@dataclass(frozen=True)
class Multilinear:
    """The sum, over some loops, of `value(*factors)`. Only the factors are random, and the value is linear in each."""

    factors: tuple[Expr, ...]
    value: Callable[..., Expr]
    loops: tuple[Loop, ...] = ()  # outermost first; no other expression holds their indices

    def then(self, linear: Callable[[Expr], Expr]) -> Multilinear:
        return replace(self, value=lambda *values: linear(self.value(*values)))

    def times(self, other: Multilinear, bilinear: Callable[[Expr, Expr], Expr]) -> Multilinear:
        own = len(self.factors)
        return Multilinear(
            self.factors + other.factors,
            lambda *values: bilinear(self.value(*values[:own]), other.value(*values[own:])),
            self.loops + other.loops,
        )

    def summed(self, body: Expr) -> Expr:
        return reduce(lambda inner, loop: Sum(*loop, inner), reversed(self.loops), body)


@dataclass(frozen=True)
class Expansion:
    """Multiplies out whatever depends on some variables. A part that is no polynomial in them is one factor."""

    variables: Set[Expr]
    used: set[Rule]
    inner: Callable[[Expr], Expr]  # rewrites such a part, if it can

    def terms(self, expr: Expr) -> list[Multilinear]:
        if self.variables.isdisjoint(free_variables(expr)):
            return [Multilinear((), lambda: expr)]
        match expr:
            case Named(_, body):
                return self.terms(body)
            case Plus(left, right):
                return self.terms(left) + self.terms(right)
            case Minus(left, right):
                return self.terms(left) + self.terms(Negative(right))
            case Negative(operand) | Transpose(operand) | Trace(operand) | Diagonal(operand):
                return [term.then(expr.func) for term in self.terms(operand)]
            case Entry(matrix, row, col):
                return [term.then(lambda x: Entry(x, row, col)) for term in self.terms(matrix)]
            case Blocks() | Explicit():
                return self._of_blocks(expr)
            case Times(left, right) | Entrywise(left, right):
                lefts, rights = self.terms(left), self.terms(right)
                require_few(len(lefts) * len(rights))
                return [a.times(b, expr.func) for a in lefts for b in rights]
            case Quotient(numerator, denominator) if self.variables.isdisjoint(free_variables(denominator)):
                return [term.then(lambda x: Quotient(x, denominator)) for term in self.terms(numerator)]
            case Quotient(numerator, denominator):
                return self.terms(Times(numerator, Inverse(denominator)))
            case SquaredNorm(column):
                return self.terms(Transpose(column) * column)
            case Power(base, Integer() as exponent) if exponent >= 0:
                require_small(exponent)
                return self.terms(reduce(Times, [base] * exponent, Identity(shape(base)[0])))
            case Sum(index, first, last):
                loop = (fresh := Dummy(index.name, integer=True), first, last)
                return [replace(term, loops=(loop, *term.loops)) for term in self.terms(expr.opened(fresh))]
            case Log(operand) if (split := split_log(operand, self.used)) is not None:
                return self.terms(split)
            case Log(operand) if isinstance(inverse := unfold(operand), Inverse):
                return self.terms(Negative(Log(inverse.operand)))
        rewritten = self.inner(expr)
        return [Multilinear((expr,), lambda x: x)] if rewritten == expr else self.terms(rewritten)

    def _of_blocks(self, expr: Blocks | Explicit) -> list[Multilinear]:
        def alone(place: tuple[int, int]) -> Callable[[Expr], Expr]:
            return lambda block: expr.func(
                [block if (i, j) == place else Zero(*shape(other)) for j, other in enumerate(row)]
                for i, row in enumerate(expr.entries)
            )

        blocks = {(i, j): block for i, row in enumerate(expr.entries) for j, block in enumerate(row)}
        return [term.then(alone(place)) for place, block in blocks.items() for term in self.terms(block)]


def require_few(count: int) -> None:
    if count > MAX_TERMS:
        raise Unsupported("the claim is too large to check in one step")


def added(terms: Iterable[Expr]) -> Expr:
    """Return the sum of one or more terms, as a balanced tree."""
    first, *others = listed = list(terms)
    half = len(listed) // 2
    return Plus(added(listed[:half]), added(listed[half:])) if others else first


def over_units(size: Expr, body: Callable[[Expr], Expr]) -> Expr:
    """Return ∑ᵢ body(eᵢ)."""
    index = Dummy("i", integer=True)
    return body(S.One) if size == 1 else Sum(index, 1, size, body(Unit(index, size)))
