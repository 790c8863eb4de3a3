"""One order for entrywise products. A word writes u ∘ v ∘ w as diag(u) diag(v) w, with the greatest column last."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sympy import Dummy

from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.words import Polynomial, Word, monomial

if TYPE_CHECKING:
    from prml_core.symbolic.provers.algebra import Algebra


def reordered(algebra: Algebra, word: Word) -> Polynomial | None:
    """Take one step towards that order, or return None if the word is in it."""
    for place, (left, right) in enumerate(itertools.pairwise(word)):
        if left.rank > right.rank and left in algebra.diagonals and right in algebra.diagonals:
            return words.replace(word, place, place + 2, monomial(right, left))
    if not algebra.diagonal_of:
        return None
    if (exchanged := _exchanged(algebra, word)) is not None:
        return exchanged
    exchanged = _exchanged(algebra, words.transpose_word(word))
    return None if exchanged is None else words.transpose(exchanged)


def _exchanged(algebra: Algebra, word: Word) -> Polynomial | None:
    for start, middle, stop in _products(algebra, word):
        if (product := _product(algebra, word[start:middle], word[middle:stop])) is not None:
            return words.replace(word, start, stop, product)
    return None


def _products(algebra: Algebra, word: Word) -> Iterator[tuple[int, int, int]]:
    """Yield where each run of diagonals starts, and where the column that it multiplies starts and stops."""
    start = 0
    for place, letter in enumerate(word):
        if letter not in algebra.diagonals:
            stop = next((end + 1 for end in range(place, len(word)) if word[end].cols == 1), None)
            if start < place and stop:
                yield start, place, stop
            start = place + 1


def _product(algebra: Algebra, run: Word, column: Word) -> Polynomial | None:
    """Use diag(u) v = diag(v) u, either to cancel v against an inverse or to bring a greater u last."""
    ones, own = algebra.ones(column[0].rows), algebra.letters.get(("diag", column))
    for place, letter in enumerate(run):
        for pair in ((letter, own), (own, letter)):
            if (cancelled := algebra.rewriting.rules.get(pair)) is not None and (pair[::-1] not in cancelled):
                return words.replace((*run, ones), place, place + 1, cancelled)
    columns = {algebra.diagonal_of[letter]: place for place, letter in enumerate(run) if letter in algebra.diagonal_of}
    greatest = max(columns, key=_order, default=None)
    if greatest is None or (column != (ones,) and _order(greatest) <= _order(column)):
        return None
    place = columns[greatest]
    return monomial(*run[:place], *run[place + 1 :], *algebra.diagonal_matrix(column), *greatest)


def _order(column: Word) -> tuple:
    """A column that is about to be summed is better left in the open."""
    is_running = any(isinstance(symbol, Dummy) for letter in column for symbol in letter.symbols)
    return is_running, len(column), words.order(column)
