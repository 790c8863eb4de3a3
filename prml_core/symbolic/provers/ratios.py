"""Cancelling and factorising, by FLINT. It is far quicker than SymPy, but knows only ratios of polynomials."""

import math
from functools import lru_cache

import sympy
from flint import fmpz_mpoly, fmpz_mpoly_ctx
from sympy import Expr, S

from prml_core.symbolic.errors import Unsupported

Ratio = tuple[fmpz_mpoly, fmpz_mpoly]


@lru_cache(maxsize=20_000)
def is_ratio(value: Expr) -> bool:
    """Say whether a value is made of symbols, π and rational numbers by + − × and ÷ alone."""
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        return all(map(is_ratio, value.args))
    return value.is_Symbol or value.is_Rational or value is sympy.pi


def cancelled(value: Expr) -> Expr:
    """Return what `sympy.cancel` does."""
    variables = _variables(value)
    above, below = _lowest_terms(value, variables)
    return _written(above, variables) / _written(below, variables)


def factored(value: Expr) -> dict[Expr, Expr]:
    """Return a number and the irreducible factors, each with its exponent."""
    variables = _variables(value)
    (top, above), (bottom, below) = (side.factor() for side in _lowest_terms(value, variables))
    powers = [*above, *((factor, -count) for factor, count in below)]
    product = sympy.Mul(*(_written(factor, variables) ** int(count) for factor, count in powers))
    return {sympy.Rational(int(top), int(bottom)): S.One} | product.as_powers_dict()


def _variables(value: Expr) -> tuple[Expr, ...]:
    return _in_order(frozenset(value.atoms(sympy.Symbol, sympy.NumberSymbol)))


@lru_cache(maxsize=5_000)
def _in_order(variables: frozenset[Expr]) -> tuple[Expr, ...]:
    """The order settles the sign of a denominator. With SymPy's, a value has one form whichever library found it."""
    return sympy.Poly(sympy.Add(*variables), expand=False).gens if len(variables) > 1 else tuple(variables)


def _lowest_terms(value: Expr, variables: tuple[Expr, ...]) -> Ratio:
    ring = fmpz_mpoly_ctx.get(("x", max(len(variables), 1)), "lex")
    one, generators = ring.constant(1), dict(zip(variables, ring.gens(), strict=False))

    def ratio(x: Expr) -> Ratio:
        if x.is_Atom:
            return (one * x.p, one * x.q) if x.is_Rational else (generators[x], one)
        if x.is_Pow:
            above, below = ratio(x.base)[:: 1 if x.exp.p > 0 else -1]
            if below.is_zero():
                raise Unsupported("the claim divides by zero")
            return above ** abs(x.exp.p), below ** abs(x.exp.p)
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
