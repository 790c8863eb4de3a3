"""The normal form of products of letters, and of their inverses and traces."""

import itertools
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

import sympy
from sympy import Expr, S

from prml_core.symbolic.provers import diagonals, words
from prml_core.symbolic.provers.alphabet import Alphabet
from prml_core.symbolic.provers.rewriting import reduce_fully
from prml_core.symbolic.provers.words import Letter, Polynomial, Word, constant, monomial, transpose
from prml_core.symbolic.rules import Rule

MAX_NESTING = 32  # stopping can lose a proof, but never make a false one


class Algebra(Alphabet):
    def __init__(self, used: set[Rule]) -> None:
        super().__init__(used)
        self.first_seen: dict[Hashable, Word] = {}  # for each |I + word|, the rotation in which it was met
        self.busy: set[Hashable] = set()

    def multiply(self, *factors: Polynomial) -> Polynomial:
        product, *others = factors or [monomial()]
        for factor in others:
            self.budget.spend(len(product) * len(factor))
            product = words.multiply(product, factor)
        return self.reduce(product)

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        return reduce_fully(polynomial, self._rewrite, self.budget)

    def _rewrite(self, word: Word) -> Polynomial | None:
        if (rewritten := self._apply_rule(word)) is not None:
            return rewritten
        start = None  # a stretch that begins and ends at size 1 is a scalar
        for place, letter in enumerate(word):
            start = place if letter.is_row else start
            if letter.is_column and start is not None:
                return words.replace(word, start, place + 1, constant(self._trace_word(word[start : place + 1], S.One)))
        return None

    def _apply_rule(self, word: Word) -> Polynomial | None:
        if (rewritten := self.rewriting.rewrite(word)) is not None:
            self.used.add(Rule.INVERSE)
            return rewritten
        for place, (left, right) in enumerate(itertools.pairwise(word)):
            if right.is_column and (picked := self._pick(left, right)) is not None:
                return words.replace(word, place, place + 2, picked)
            if left.is_row and (picked := self._pick(right.T, left.T)) is not None:
                return words.replace(word, place, place + 2, transpose(picked))
        if (reordered := diagonals.reordered(self, word)) is not None:
            self.used.add(Rule.DIAGONAL)
        return reordered

    def _pick(self, left: Letter, column: Letter) -> Polynomial | None:
        """Return what a letter makes of a unit column or of the column of ones, if we know."""
        ones = self.letters.get(("ones", column.rows))
        if column is ones and left.T is ones:
            return constant(column.rows)
        if column is ones and left in self.diagonal_of:
            return monomial(*self.diagonal_of[left])
        if column not in self.index_of:
            return None
        if left in self.diagonals:
            return {(column,): self._diagonal_entry(left, column)}
        if left in self.tables and self.tables[left].kind == "columns":
            return self._listed(left, column)
        if left.T is ones or left.T is column:
            return monomial()
        if left.T in self.index_of and (self.index_of[left.T] - self.index_of[column]).is_nonzero:
            return {}
        return None

    def _listed(self, letter: Letter, unit: Letter) -> Polynomial:
        table = self.tables[letter]
        return table.at(self.index_of[unit] + table.limits[0] - 1)

    def _diagonal_entry(self, diagonal: Letter, unit: Letter) -> Expr:
        self.used.add(Rule.DIAGONAL)
        if diagonal in self.tables:
            return self._listed(diagonal, unit).get((), S.Zero)
        if diagonal in self.diagonal_of:
            return self.reduce(monomial(unit.T, *self.diagonal_of[diagonal])).get((), S.Zero)
        if diagonal in self.inverted:
            terms = self.inverted[diagonal].items()
            entry = sum(c * sympy.Mul(*(self._diagonal_entry(x, unit) for x in word)) for word, c in terms)
            return self.scalars.reciprocal(entry)
        entry = self.scalars.atom(("entry", diagonal, unit), diagonal.symbols | unit.symbols, positive=True)
        self.diagonal_entries[entry] = diagonal, unit
        return entry

    def invert(self, polynomial: Polynomial, size: Expr) -> Polynomial:
        """Return the inverse of a matrix that is known to have one."""
        if size == 1 or not polynomial:
            return constant(self.scalars.reciprocal(polynomial.get((), S.Zero)))
        (word, c), *others = polynomial.items()
        if others or any(letter.rows != letter.cols for letter in word):
            return monomial(self._inverse_letter(polynomial, size))
        return self.multiply(constant(self.scalars.reciprocal(c)), *map(self._invert_letter, reversed(word)))

    def _invert_letter(self, letter: Letter) -> Polynomial:
        if letter not in self.inverse_of:
            inverse = self._inverse_letter(monomial(letter), letter.rows)
            self.inverse_of[letter], self.inverse_of[letter.T] = monomial(inverse), monomial(inverse.T)
        return self.inverse_of[letter]

    def _inverse_letter(self, P: Polynomial, size: Expr) -> Letter:
        """Return a letter L, of which we know only that P L = L P = I."""
        if known := self.letters.get(("inverse", frozenset(transpose(P).items()))):
            return known.T
        is_new = (key := ("inverse", frozenset(P.items()))) not in self.letters
        lone = next(iter(P)) if len(P) == 1 and len(next(iter(P))) == 1 else ()
        is_diagonal = all(letter in self.diagonals for word in P for letter in word)
        L = self.letter(
            key,
            size,
            size,
            self.symbols(P),
            symmetric=is_diagonal or transpose(P) == P,
            definite=self.is_definite(P),
            heavy=not lone,
        )
        if is_new:
            for letter, original in {L: P, L.T: transpose(P)}.items():
                self.inverted[letter] = self.inverse_of[letter] = original
                for pair in ((original, monomial(letter)), (monomial(letter), original)):
                    self.rewriting.pending.append(words.add(words.multiply(*pair), monomial(), S.NegativeOne))
        return self.note_diagonal(L) if is_diagonal else L

    def trace(self, polynomial: Polynomial, size: Expr) -> Expr:
        return words.tidy(sympy.Add(*(c * self._trace_word(word, size) for word, c in polynomial.items())))

    def _trace_word(self, word: Word, size: Expr) -> Expr:
        """Return the trace of a word: an atom, unless one of its rotations can be rewritten."""
        if not word:
            return size
        if size != 1:
            self.used.add(Rule.CYCLIC_TRACE)
            if all(letter in self.diagonals for letter in word):
                return self.reduce(monomial(self.ones(size).T, *word, self.ones(size))).get((), S.Zero)
            for turned in rotations(word):
                if turned[0].is_row:
                    return self.reduce(monomial(*turned)).get((), S.Zero)
        variants = [word, words.transpose_word(word)] if size == 1 else rotations(word)
        with self.first_visit(key := ("trace", frozenset(variants))) as is_first:
            for turned in variants if is_first else []:
                if (rewritten := self._apply_rule(turned)) is not None:
                    return self.trace(self.reduce(rewritten), turned[0].rows)
            for turned in rotations(word) if is_first and size == 1 and self.rewriting.has_outer_products else []:
                if (rewritten := self.rewriting.rewrite(turned)) is not None:
                    return _solved(self.trace(self.reduce(rewritten), turned[0].rows), self.scalars.atoms.get(key))
        atom = self.scalars.atom(key, self.symbols(monomial(*word)), positive=self.is_positive(word))
        self.closed_words[atom] = word
        return atom

    @contextmanager
    def first_visit(self, key: Hashable) -> Iterator[bool]:
        """Guard a recursion: rewriting one rotation of a word can lead back to another, or on to ever longer ones."""
        if key in self.busy or len(self.busy) >= MAX_NESTING:
            yield False
            return
        self.busy.add(key)
        try:
            yield True
        finally:
            self.busy.remove(key)


def _solved(value: Expr, atom: Expr | None) -> Expr:
    """Return an atom's value without the atom. It comes back if a rule turns a word into its own transpose."""
    slope = S.Zero if atom is None else value.diff(atom)
    return words.tidy((value - slope * atom) / (1 - slope)) if slope.is_Number and slope not in (0, 1) else value


def rotations(word: Word) -> list[Word]:
    """Return every rotation of a square word and of its transpose."""
    return [w[cut:] + w[:cut] for w in (word, words.transpose_word(word)) for cut in range(len(w))]
