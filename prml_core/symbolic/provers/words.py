"""Polynomials in letters that do not commute. A letter is a matrix, and a word is a product of them."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import sympy
from sympy import Expr, S, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.provers import ratios

MAX_TERMS = 1_500
MAX_DEGREE = 256


@dataclass(eq=False)
class Letter:
    rows: Expr
    cols: Expr
    rank: int  # letters are ordered by it
    symbols: frozenset[Symbol]  # all that its value depends on, however deeply
    heavy: bool = False  # the inverse of a sum, which rewriting removes if it can
    definite: bool = False
    key: Any = None  # what it stands for; a transpose has none of its own
    T: Letter = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.is_row, self.is_column = self.rows == 1, self.cols == 1  # asked of every word, and slow in SymPy


Word = tuple[Letter, ...]  # the empty word is the identity
Polynomial = dict[Word, Expr]  # each word's scalar coefficient, none of them zero


def order(word: Word) -> tuple:
    """Order words by their heavy letters, then by length, then as a dictionary does. Multiplying keeps the order."""
    heavy = sorted((letter.rank for letter in word if letter.heavy), reverse=True)
    return heavy, len(word), [letter.rank for letter in word]


def polynomial_order(P: Polynomial) -> list:
    return [(order(word), sympy.default_sort_key(P[word])) for word in sorted(P, key=order)]


def shape(P: Polynomial) -> tuple[Expr, Expr]:
    """Return the rows and columns. Zero and the multiples of I fit any size, and count as scalars."""
    return next(((word[0].rows, word[-1].cols) for word in P if word), (S.One, S.One))


def common_factor(P: Polynomial) -> Expr:
    """Return the greatest factor that the coefficients visibly share, over their common denominator."""
    marks = [sympy.Dummy() for _ in P]
    marked = sympy.Add(*(mark * c for mark, c in zip(marks, P.values(), strict=True)))
    return sympy.gcd_terms(marked, clear=True).as_independent(*marks, as_Add=False)[0]


def partial_terms(coefficient: Expr) -> list[Expr]:
    """Return the terms of a coefficient's numerator, each over the denominator."""
    if not _divides_by_a_sum(coefficient):
        return list(sympy.Add.make_args(coefficient))
    numerator, denominator = sympy.fraction(cancel(coefficient))
    return [term / denominator for term in sympy.Add.make_args(numerator)]


@lru_cache(maxsize=20_000)
def tidy(coefficient: Expr) -> Expr:
    """Return a rational function in one form, so that zero is always recognised: multiplied out, if it can be."""
    if all(map(_is_plain, sympy.Add.make_args(coefficient))):
        return coefficient
    _require_few_terms(coefficient)
    if _divides_by_a_sum(coefficient):
        coefficient = cancel(coefficient)
    return coefficient if _divides_by_a_sum(coefficient) else _multiplied_out(coefficient)


def _is_plain(term: Expr) -> bool:
    return all(x.is_Atom or (x.is_Pow and x.base.is_Atom and x.exp.is_Atom) for x in sympy.Mul.make_args(term))


@lru_cache(maxsize=20_000)
def _multiplied_out(value: Expr) -> Expr:
    """Do as SymPy's `expand` does. It would go through each factor of each term again, however often it is met."""
    if _is_plain(value):
        return value
    if not (value.is_Add or value.is_Mul):
        return value.expand(log=False, basic=False)
    if (arguments := tuple(map(_multiplied_out, value.args))) == value.args and not any(x.is_Add for x in arguments):
        return value
    if value.is_Add:
        return sympy.Add(*arguments)
    products = itertools.starmap(sympy.Mul, itertools.product(*map(sympy.Add.make_args, arguments)))
    return sympy.Add(*(x if x == value else _multiplied_out(x) for x in products))  # √(a + b) √(a + b) is a sum


def _require_few_terms(value: Expr) -> None:
    if _expanded_terms(value) > MAX_TERMS:
        raise Unsupported("the claim is too large to check in one step")


@lru_cache(maxsize=20_000)
def _expanded_terms(value: Expr) -> int:
    """Estimate the work of multiplying out, without doing it."""
    if value.is_Pow and value.exp.is_Integer:
        return math.comb(_expanded_terms(value.base) + abs(value.exp) - 1, abs(value.exp))
    counts = map(_expanded_terms, value.args)
    return sum(counts) if value.is_Add else math.prod(counts)


@lru_cache(maxsize=5_000)
def degree(value: Expr) -> int:
    """Return the highest power inside any sum. To SymPy's polynomials, exp(0.123 a) is a 123rd power."""
    powers = (power for total in value.atoms(sympy.Add) for power in total.atoms(sympy.Pow, sympy.exp))
    return max(
        (abs(term.as_coeff_Mul()[0].p) for power in powers for term in sympy.Add.make_args(power.exp)), default=1
    )


@lru_cache(maxsize=5_000)
def cancel(value: Expr) -> Expr:
    """Return a ratio in its lowest terms, unless that would take too long."""
    if degree(value) > MAX_DEGREE:
        raise Unsupported(f"a sum holds a power of degree above {MAX_DEGREE}")
    _require_few_terms(value)
    if all(map(_stands_alone, ratios.leaves(value))):
        return ratios.cancelled(value)
    above, below = map(_multiplied_out, value.as_numer_denom())  # roots and exponentials combine only in SymPy
    return ratios.cancelled(sympy.Mul(above, sympy.Pow(below, -1, evaluate=False), evaluate=False))


def _stands_alone(leaf: Expr) -> bool:
    """Say whether SymPy would neither rewrite a leaf nor merge it with another."""
    return not isinstance(leaf, sympy.Pow | sympy.exp | sympy.Abs) and leaf != sympy.E and _multiplied_out(leaf) == leaf


@lru_cache(maxsize=20_000)
def _divides_by_a_sum(value: Expr) -> bool:
    is_divisor = value.is_Pow and value.base.is_Add and not value.exp.is_positive
    return is_divisor or any(map(_divides_by_a_sum, value.args))


def collect(terms: Iterable[tuple[Word, Expr]]) -> Polynomial:
    grouped: dict[Word, list[Expr]] = {}
    for word, coefficient in terms:
        grouped.setdefault(word, []).append(coefficient)
    collected = {}
    for word, own in grouped.items():
        if (total := S.One if len(own) == 1 and own[0] is S.One else _total(*own)) is not S.Zero:
            collected[word] = total
    return collected


@lru_cache(maxsize=20_000)
def _total(*coefficients: Expr) -> Expr:
    return tidy(sympy.Add(*coefficients))


def scaled(a: Expr, b: Expr) -> Expr:
    """Return the product of two coefficients. Most are one."""
    return b if a is S.One else a if b is S.One else _product(a, b)


_product = lru_cache(maxsize=20_000)(operator.mul)


def constant(value: Expr) -> Polynomial:
    return {} if (c := tidy(S(value))) is S.Zero else {(): c}


def monomial(*letters: Letter) -> Polynomial:
    return {letters: S.One}


def add(first: Polynomial, second: Polynomial, times: Expr = S.One) -> Polynomial:
    """Return first + times·second."""
    return collect([*first.items(), *[(word, scaled(times, c)) for word, c in second.items()]])


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    return collect([(u + v, scaled(a, b)) for u, a in left.items() for v, b in right.items()])


def replace(word: Word, start: int, stop: int, replacement: Polynomial) -> Polynomial:
    return {word[:start] + middle + word[stop:]: c for middle, c in replacement.items()}


def transpose_word(word: Word) -> Word:
    return tuple([letter.T for letter in reversed(word)])


def transpose(polynomial: Polynomial) -> Polynomial:
    return {transpose_word(word): c for word, c in polynomial.items()}
