"""Normal forms turned back into expressions: to give an index another value, and to show a reader what is left."""

from collections.abc import Iterable, Set
from functools import lru_cache, reduce
from typing import Any

import sympy
from sympy import Expr, S

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Determinant,
    Diagonal,
    Entry,
    Identity,
    Inverse,
    Log,
    Minus,
    Negative,
    Ones,
    Plus,
    Power,
    Quotient,
    Sigmoid,
    Sum,
    Times,
    Trace,
    Transpose,
    Unit,
    Zero,
    as_expression,
)
from prml_core.symbolic.expressions.node import Shape
from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.scalars import is_plainly_positive
from prml_core.symbolic.provers.tables import Loop
from prml_core.symbolic.provers.words import Letter, Polynomial, Word, monomial

NO_NAME = "the prover cannot rename an index in this claim"

# The same few coefficients are read back again and again.
_terms = lru_cache(maxsize=5_000)(lambda value: value.as_ordered_terms())
_fraction = lru_cache(maxsize=5_000)(sympy.fraction)


def node(algebra: Algebra, P: Polynomial, own_shape: Shape | None = None) -> Expr:
    """Return an expression that equals a polynomial. Without a shape, a lone multiple of I is read as a scalar."""
    rows, cols = own_shape or words.shape(P)
    if not P:
        return S.Zero if (rows, cols) == SCALAR else Zero(rows, cols)
    terms: list[tuple[Expr, Expr]] = []
    for word in sorted(P, key=words.order):
        if word or rows != 1:
            terms.append((P[word], _word(algebra, word) if word else Identity(rows)))
        else:
            terms += [(term, S.One) for term in _terms(P[word])]
    return _added((c.could_extract_minus_sign(), _multiple(algebra, c, x)) for c, x in terms)


def opened(algebra: Algebra, word: Word, place: int, taken: Set[Expr] = frozenset()) -> tuple[Loop, Polynomial]:
    """Return a loop and a term that sum to a word, by opening the table or the diagonal at a place in it."""
    letter = word[place]
    if letter not in algebra.tables and letter.T in algebra.tables:
        loop, term = opened(algebra, words.transpose_word(word), len(word) - 1 - place, taken)
        return loop, words.transpose(term)
    table = algebra.tables.get(letter)
    loop = algebra.indices.loop(table.limits if table else (S.One, letter.rows), taken | algebra.symbols({word: S.One}))
    if table and table.kind == "sum":
        return loop, algebra.reduce(words.replace(word, place, place + 1, table.at(loop.index)))
    (unit,) = algebra.unit(loop.position, loop.size)
    before, after = monomial(*word[: place + 1], unit), monomial(unit.T, *word[place + 1 :])
    return loop, algebra.multiply(algebra.reduce(before), algebra.reduce(after))


def _added(terms: Iterable[tuple[bool, Expr]]) -> Expr:
    """Add terms, each of which says whether it is subtracted."""
    (is_negative, total), *others = sorted(terms, key=lambda term: term[0])
    total = Negative(total) if is_negative else total
    for is_negative, term in others:
        total = Minus(total, term) if is_negative else Plus(total, term)
    return total


def _multiplied(factors: Iterable[Expr]) -> Expr:
    return reduce(Times, [factor for factor in factors if factor != 1] or [S.One])


def _multiple(algebra: Algebra, c: Expr, matrix: Expr) -> Expr:
    """Return c times a matrix, without the minus sign that c may have."""
    return _multiplied([_scalar(algebra, -c if c.could_extract_minus_sign() else c), matrix])


def _scalar(algebra: Algebra, value: Expr) -> Expr:
    if value in algebra.scalars.keys:
        return _atom(algebra, value)
    if value.is_Add or (value.is_Mul and value.could_extract_minus_sign()):
        return _added((c.could_extract_minus_sign(), _multiple(algebra, c, S.One)) for c in _terms(value))
    if value.is_Atom:
        return as_expression(value)
    above, below = _fraction(value, exact=True)
    if below != 1:
        return Quotient(_scalar(algebra, above), _scalar(algebra, below))
    if value.is_Mul:
        return _multiplied(_scalar(algebra, factor) for factor in value.as_ordered_factors())
    if isinstance(value, sympy.Pow | sympy.exp):
        return Power(_scalar(algebra, value.base), _scalar(algebra, value.exp))
    if isinstance(value, sympy.Abs):
        return Power(Power(_scalar(algebra, value.args[0]), 2), S.Half)
    if isinstance(value, sympy.log):
        return Log(_scalar(algebra, value.args[0]))
    raise Unsupported(NO_NAME)


def _atom(algebra: Algebra, atom: Expr) -> Expr:
    match algebra.scalars.keys[atom]:
        case ("trace", _):
            return _closed(algebra, algebra.closed_words[atom])
        case ("entry", diagonal, unit):
            return Entry(_letter(algebra, diagonal).operand, algebra.index_of[unit], 1)
        case ("positive", key):
            return _leaf(algebra, key)
        case ("ln", factor) if is_plainly_positive(factor) or factor in algebra.scalars.signs:
            return Log(_scalar(algebra, algebra.scalars.signs.get(factor, 1) * factor))
        case ("ln", factor):
            return Log(Power(_scalar(algebra, factor), 2)) / 2
        case ("sigmoid", terms):
            return Sigmoid(node(algebra, dict(terms)))
        case ("determinant", variants):
            return Determinant(node(algebra, min(map(dict, variants), key=words.polynomial_order)))
        case ("|I + word|", c, variants):
            return Determinant(node(algebra, {(): S.One, min(variants, key=words.order): c}))
        case ("reflections", letters):
            return (1 - Determinant(_letter(algebra, min(letters, key=lambda letter: letter.rank)))) / 2
        case key:
            return _leaf(algebra, key)


def _table_place(algebra: Algebra, word: Word) -> int | None:
    return next((place for place, x in enumerate(word) if x in algebra.tables or x.T in algebra.tables), None)


def _closed(algebra: Algebra, word: Word) -> Expr:
    """Return a 1×1 word, or the trace of a square one."""
    if (place := _table_place(algebra, word)) is not None:
        loop, term = opened(algebra, word, place)
        return Sum(*loop, _scalar(algebra, algebra.trace(term, word[0].rows)))
    if word[0].rows != 1:
        return Trace(_word(algebra, word))
    if word[0].T in algebra.index_of or word[-1] in algebra.index_of:
        return _entry(algebra, min(word, words.transpose_word(word), key=lambda w: _reading_order(algebra, w)))
    return _word(algebra, min(word, words.transpose_word(word), key=words.order))


def _reading_order(algebra: Algebra, word: Word) -> tuple:
    return word[0].T not in algebra.index_of, sum(letter.key is None for letter in word), words.order(word)


def _entry(algebra: Algebra, word: Word) -> Expr:
    """Return a word that begins with eᵢᵀ as an entry."""
    unit, *rest = word
    col = algebra.index_of[rest.pop()] if rest[-1] in algebra.index_of else 1
    return Entry(_word(algebra, tuple(rest)) if rest else Identity(unit.cols), algebra.index_of[unit.T], col)


def _word(algebra: Algebra, word: Word) -> Expr:
    if (place := _table_place(algebra, word)) is not None:
        loop, term = opened(algebra, word, place)
        return Sum(*loop, node(algebra, term, (word[0].rows, word[-1].cols)))
    factors = [_letter(algebra, letter) for letter in word]
    if len(factors) > 1 and isinstance(factors[-1], Ones) and isinstance(factors[-2], Diagonal):
        factors[-2:] = [factors[-2].operand]
    return _multiplied(factors)


def _letter(algebra: Algebra, letter: Letter) -> Expr:
    match letter.key:
        case None:
            return Transpose(_letter(algebra, letter.T))
        case ("unit", index, size):
            return Unit(index, size)
        case ("ones", size):
            return Ones(size, 1)
        case ("diagonal", ("sigmoid", (size, terms))):
            return Diagonal(Sigmoid(node(algebra, dict(terms), (size, S.One))))
        case ("diagonal", key):
            return Diagonal(_leaf(algebra, key))
        case ("diag", column):
            return Diagonal(_word(algebra, column))
        case ("inverse", terms):
            return Inverse(node(algebra, dict(terms)))
        case key:
            return _leaf(algebra, key)


def _leaf(algebra: Algebra, key: Any) -> Expr:
    match key:
        case Expr():
            return key
        case ("applied", function, arguments):
            return Applied(function, tuple(node(algebra, dict(terms), own) for own, terms in arguments))
    raise Unsupported(NO_NAME)
