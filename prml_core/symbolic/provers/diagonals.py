"""One order for entrywise products. A word writes u ∘ v ∘ w as diag(u) diag(v) w, with the greatest column last."""

import itertools
from collections.abc import Iterator

from sympy import Dummy

from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.alphabet import Alphabet
from prml_core.symbolic.provers.words import Polynomial, Word, monomial


def reordered(alphabet: Alphabet, word: Word) -> Polynomial | None:
    """Take one step towards that order, or return None if the word is in it."""
    if not any(map(alphabet.diagonals.__contains__, word)):
        return None
    for place, (left, right) in enumerate(itertools.pairwise(word)):
        if left.rank > right.rank and left in alphabet.diagonals and right in alphabet.diagonals:
            return words.replace(word, place, place + 2, monomial(right, left))
    if not alphabet.diagonal_of:
        return None
    if (exchanged := _exchanged(alphabet, word)) is not None:
        return exchanged
    exchanged = _exchanged(alphabet, words.transpose_word(word))
    return None if exchanged is None else words.transpose(exchanged)


def _exchanged(alphabet: Alphabet, word: Word) -> Polynomial | None:
    for start, middle, stop in _products(alphabet, word):
        if (product := _product(alphabet, word[start:middle], word[middle:stop])) is not None:
            return words.replace(word, start, stop, product)
    return None


def _products(alphabet: Alphabet, word: Word) -> Iterator[tuple[int, int, int]]:
    """Yield where each run of diagonals starts, and where the column that it multiplies starts and stops."""
    start = 0
    for place, letter in enumerate(word):
        if letter not in alphabet.diagonals:
            if start < place and (stop := next((n + 1 for n in range(place, len(word)) if word[n].is_column), None)):
                yield start, place, stop
            start = place + 1


def _product(alphabet: Alphabet, run: Word, column: Word) -> Polynomial | None:
    """Use diag(u) v = diag(v) u, either to cancel v against an inverse or to bring a greater u last."""
    ones, own = alphabet.ones(column[0].rows), alphabet.letters.get(("diag", column))
    for place, letter in enumerate(run):
        for pair in ((letter, own), (own, letter)) if own else ():
            if (cancelled := alphabet.rewriting.rules.get(pair)) is not None and (pair[::-1] not in cancelled):
                return words.replace((*run, ones), place, place + 1, cancelled)
    columns = {
        alphabet.diagonal_of[letter]: place for place, letter in enumerate(run) if letter in alphabet.diagonal_of
    }
    greatest = max(columns, key=_order, default=None)
    if greatest is None or (column != (ones,) and _order(greatest) <= _order(column)):
        return None
    place = columns[greatest]
    return monomial(*run[:place], *run[place + 1 :], *alphabet.diagonal_matrix(column), *greatest)


def _order(column: Word) -> tuple:
    """A column that is about to be summed is better left in the open."""
    is_running = any(isinstance(symbol, Dummy) for letter in column for symbol in letter.symbols)
    return is_running, len(column), words.order(column)
