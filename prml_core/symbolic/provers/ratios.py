"""Cancelling and factorising, by FLINT. It is far quicker than SymPy, whose gcd can stall on many variables."""

import math
from functools import lru_cache

import sympy
from flint import fmpz_mpoly, fmpz_mpoly_ctx
from sympy import Expr, S
from sympy.core.exprtools import decompose_power

from prml_core.symbolic.errors import Unsupported

Ratio = tuple[fmpz_mpoly, fmpz_mpoly]


@lru_cache(maxsize=20_000)
def leaves(value: Expr) -> frozenset[Expr]:
    """Return what a value is made of by + − × and ÷, beside rational numbers. That of exp(−2a) is exp(a)."""
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        return frozenset().union(*map(leaves, value.args))
    return frozenset([] if value.is_Rational else [decompose_power(value)[0]])


def cancelled(value: Expr) -> Expr:
    """Return a value in its lowest terms, as a ratio of polynomials in its leaves."""
    variables = _in_order(leaves(value))
    above, below = _lowest_terms(value, variables)
    return _written(above, variables) / _written(below, variables)


def factored(value: Expr) -> dict[Expr, Expr]:
    """Return a number and the factors that are irreducible in the leaves, each with its exponent."""
    variables = tuple(sympy.ordered(leaves(value)))
    (top, above), (bottom, below) = (side.factor() for side in _lowest_terms(value, variables))
    powers = [*above, *((factor, -count) for factor, count in below)]
    product = sympy.Mul(*(_written(factor, variables) ** int(count) for factor, count in powers))
    number, found = sympy.Rational(int(top), int(bottom)), product.as_powers_dict()
    return {number: found.pop(number, S.Zero) + 1} | found


@lru_cache(maxsize=5_000)
def _in_order(variables: frozenset[Expr]) -> tuple[Expr, ...]:
    """The order settles the sign of a denominator. Symbols come first, as SymPy's polynomials have them."""
    plain = frozenset(x for x in variables if x.is_Symbol or x is sympy.pi)
    first = sympy.Poly(sympy.Add(*plain), expand=False).gens if len(plain) > 1 else plain
    return (*first, *sympy.ordered(variables - plain))


def _lowest_terms(value: Expr, variables: tuple[Expr, ...]) -> Ratio:
    ring = fmpz_mpoly_ctx.get(("x", max(len(variables), 1)), "lex")
    one, generators = ring.constant(1), dict(zip(variables, ring.gens(), strict=False))

    def ratio(x: Expr) -> Ratio:
        if x.is_Rational:
            return one * x.p, one * x.q
        if x in generators:
            return generators[x], one
        if not (x.is_Add or x.is_Mul):
            base, exponent = decompose_power(x)
            above, below = ratio(base)[:: 1 if exponent > 0 else -1]
            if below.is_zero():
                raise Unsupported("the claim divides by zero")
            return above ** abs(exponent), below ** abs(exponent)
        pairs = list(map(ratio, x.args))
        if x.is_Mul:
            return math.prod((a for a, _ in pairs), start=one), math.prod((b for _, b in pairs), start=one)
        common = one
        for _, below in pairs:
            common *= below / common.gcd(below)
        return sum((above * (common / below) for above, below in pairs), 0 * one), common

    above, below = ratio(value)
    shared = above.gcd(below) * (1 if below.leading_coefficient() > 0 else -1)
    return above / shared, below / shared


def _written(polynomial: fmpz_mpoly, variables: tuple[Expr, ...]) -> Expr:
    terms = ((int(c), zip(variables, powers, strict=False)) for powers, c in polynomial.terms())
    return sympy.Add(*(sympy.Mul(c, *(x ** int(n) for x, n in powers if n)) for c, powers in terms))
