"""The normal form of a determinant: take out what is invertible, until what is left reads |I + R|."""

import itertools
from collections.abc import Hashable

import sympy
from sympy import Expr, S

from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.algebra import Algebra, rotations
from prml_core.symbolic.provers.rank_one import as_update
from prml_core.symbolic.provers.words import Polynomial, Word, monomial
from prml_core.symbolic.rules import Rule


def determinant(algebra: Algebra, P: Polynomial, size: Expr) -> Expr:
    if size == 1 or not P:
        return P.get((), S.Zero)
    algebra.used.add(Rule.DETERMINANT_PRODUCT)
    if len(P) == 1:
        [(word, c)] = P.items()
        return c**size * sympy.Mul(*(_of_word(algebra, piece) for piece in _square_pieces(word, size)))
    if update := as_update(algebra, P, size):
        return determinant(algebra, update.X, size) * update.scale
    pivots = [word for word, c in P.items() if algebra.is_invertible(word) and algebra.scalars.is_nonzero(c)]
    if not pivots:
        scale = words.common_factor(P)
        return scale**size * _atom(algebra, words.add({}, P, 1 / scale))
    pivot = {(word := min(pivots, key=words.order)): P[word]}
    R = algebra.multiply(algebra.invert(pivot, size), words.add(P, pivot, S.NegativeOne))
    return determinant(algebra, pivot, size) * _of_identity_plus(algebra, R, size)


def _square_pieces(word: Word, size: Expr) -> list[Word]:
    cuts = [0, *(place + 1 for place, letter in enumerate(word) if letter.cols == size)]
    return [word[start:stop] for start, stop in itertools.pairwise(cuts)]


def _of_word(algebra: Algebra, word: Word) -> Expr:
    letter, *others = word
    if not others and letter in algebra.inverted:
        return algebra.scalars.reciprocal(determinant(algebra, algebra.inverted[letter], letter.rows))
    if not others and algebra.inverse_of.get(letter) == monomial(letter.T):  # |U|² = |UᵀU| = 1
        return S.NegativeOne ** algebra.scalars.atom(
            ("reflections", frozenset([letter, letter.T])), letter.symbols, integer=True
        )
    atom = _atom(algebra, monomial(*word), positive=not others and letter.definite)
    if algebra.is_invertible(word):
        algebra.scalars.note_nonzero(atom)
    return atom


def _of_identity_plus(algebra: Algebra, R: Polynomial, size: Expr) -> Expr:
    """Return |I + R|. If R is one word, it may be rotated, even to another size."""
    if len(R) != 1 or () in R:
        P = words.add(R, monomial())
        return _of_identity_plus_several(algebra, R) if len(P) > 1 else determinant(algebra, P, size)
    [(word, c)] = R.items()
    if algebra.is_invertible(word) and algebra.scalars.is_nonzero(c):  # |I + R| = |R| |I + R⁻¹|: take the lesser
        inverse = algebra.invert(R, size)
        if len(inverse) == 1 and () not in inverse and _least_rotation(*inverse) < _least_rotation(word):
            return determinant(algebra, R, size) * _of_identity_plus(algebra, inverse, size)
    with algebra.first_visit(key := ("|I + word|", c, frozenset(rotations(word)))) as is_first:
        for turned in rotations(word) if is_first else []:
            if (reduced := algebra.reduce({turned: c})) != {turned: c}:
                algebra.used.add(Rule.DETERMINANT_IDENTITY)
                return determinant(algebra, words.add(reduced, monomial()), turned[0].rows)
    if algebra.first_seen.setdefault(key, word) not in (word, words.transpose_word(word)):
        algebra.used.add(Rule.DETERMINANT_IDENTITY)
    return algebra.scalars.atom(key, algebra.symbols(R))


def _of_identity_plus_several(algebra: Algebra, R: Polynomial) -> Expr:
    """Return |I + X C Y| for a sum C. The letters of Y X may stand on either side of it."""
    X = _common_start(list(R))
    Y = _common_start([word[len(X) :][::-1] for word in R])[::-1]
    C, outer = {word[len(X) : len(word) - len(Y)]: c for word, c in R.items()}, Y + X
    for cut in range(len(outer)):
        turned = words.add(algebra.multiply(monomial(*outer[cut:]), C, monomial(*outer[:cut])), monomial())
        if len(turned) <= len(R):
            algebra.used.add(Rule.DETERMINANT_IDENTITY)
            return determinant(algebra, turned, outer[cut].rows)
    readings = [(outer, C), (words.transpose_word(outer), words.transpose(C))]
    least = min((words.multiply(monomial(*word), core) for word, core in readings), key=words.polynomial_order)
    algebra.used.update([] if least in (R, words.transpose(R)) else [Rule.DETERMINANT_IDENTITY])
    return _atom(algebra, words.add(least, monomial()))


def _common_start(several: list[Word]) -> Word:
    shared = itertools.takewhile(lambda letters: len(set(letters)) == 1, zip(*several, strict=False))
    return tuple(letters[0] for letters in shared)


def _least_rotation(word: Word) -> tuple:
    return min(map(words.order, rotations(word)))


def _atom(algebra: Algebra, P: Polynomial, *, positive: bool = False) -> Expr:
    key: Hashable = ("determinant", frozenset(frozenset(Q.items()) for Q in (P, words.transpose(P))))
    return algebra.scalars.atom(key, algebra.symbols(P), positive=positive)
