"""The letters of one proof, and the normal form of their products, inverses and traces."""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

import sympy
from sympy import Expr, S, Symbol

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.provers import diagonals, words
from prml_core.symbolic.provers.rewriting import Rewriting, reduce_fully
from prml_core.symbolic.provers.scalars import Scalars
from prml_core.symbolic.provers.tables import Indices, Table
from prml_core.symbolic.provers.words import Letter, Polynomial, Word, constant, monomial, transpose
from prml_core.symbolic.rules import Rule


class Algebra:
    def __init__(self, used: set[Rule]) -> None:
        self.used, self.budget, self.scalars = used, Budget(), Scalars()
        self.rewriting = Rewriting(self.scalars.may_divide_by, self.budget)
        self.letters: dict[Hashable, Letter] = {}
        self.inverse_of: dict[Letter, Polynomial] = {}  # for each letter that is known to be invertible
        self.inverted: dict[Letter, Polynomial] = {}  # for each letter that was made as an inverse
        self.index_of: dict[Letter, Expr] = {}  # for each column eᵢ
        self.diagonals: list[Letter] = []
        self.sigmoids: dict[Hashable, Letter] = {}  # for each column a, diag(σ(a))
        self.diagonal_of: dict[Letter, Word] = {}  # for each diag(v) of a column that may have any sign, its v
        self.closed_words: dict[Expr, Word] = {}  # for each atom that is a trace or a 1×1 word
        self.diagonal_entries: dict[Expr, tuple[Letter, Letter]] = {}  # for each atom aᵢ, diag(a) and eᵢ
        self.tables: dict[Letter, Table] = {}
        self.indices = Indices()
        self.first_seen: dict[Hashable, Word] = {}  # for each |I + word|, the rotation in which it was met
        self.busy: set[Hashable] = set()

    def letter(
        self,
        key: Hashable,
        rows: Expr,
        cols: Expr,
        symbols: Iterable[Symbol] = (),
        *,
        symmetric: bool = False,
        definite: bool = False,
        heavy: bool = False,
    ) -> Letter:
        """Return the letter for a key. Keys are expressions and tuples, so no reader's name can clash with ours."""
        if key not in self.letters:
            rank, inputs = 2 * len(self.letters), frozenset(symbols) | rows.free_symbols | cols.free_symbols
            letter = self.letters[key] = Letter(rows, cols, rank, inputs, heavy, definite, key)
            letter.T = letter if symmetric or definite else Letter(cols, rows, rank + 1, inputs, heavy)
            letter.T.T = letter
        return self.letters[key]

    def unit(self, index: Expr, size: Expr) -> Word:
        if size == 1:
            return ()
        self.used.add(Rule.ENTRIES)
        letter = self.letter(("unit", index, size), size, S.One, index.free_symbols)
        self.index_of[letter] = index
        return (letter,)

    def ones(self, size: Expr) -> Letter:
        return self.letter(("ones", size), size, S.One)

    def diagonal(self, key: Hashable, size: Expr, symbols: Iterable[Symbol]) -> Letter:
        """Return the letter for a diagonal matrix with positive entries."""
        return self.note_diagonal(self.letter(("diagonal", key), size, size, symbols, definite=True))

    def sigmoid(self, a: Polynomial, size: Expr) -> Polynomial:
        """Return σ(a) as Y·1 for a diagonal Y between 0 and I, or as 1 − Y·1 if Y is that of σ(−a)."""
        key, opposite = ((size, frozenset(P.items())) for P in (a, words.add({}, a, S.NegativeOne)))
        if key not in self.sigmoids and opposite in self.sigmoids:
            self.used.add(Rule.SIGMOID)
            return {(self.ones(size),): S.One, (self.sigmoids[opposite], self.ones(size)): S.NegativeOne}
        self.sigmoids[key] = self.diagonal(("sigmoid", key), size, self.symbols(a))
        return monomial(self.sigmoids[key], self.ones(size))

    def diagonal_matrix(self, column: Word) -> Word:
        """Return diag(column), taking out the diagonal matrices that the column begins with."""
        first, *rest = column
        if rest and first in self.diagonals:
            return first, *self.diagonal_matrix(tuple(rest))
        if column == (self.ones(first.rows),):
            return ()
        if not rest and first in self.index_of:
            return first, first.T
        symbols = self.symbols(monomial(*column))
        letter = self.letter(("diag", column), first.rows, first.rows, symbols, symmetric=True)
        self.diagonal_of[letter] = column
        return (self.note_diagonal(letter),)

    def note_diagonal(self, letter: Letter) -> Letter:
        if letter not in self.diagonals:
            for other in self.diagonals:
                if other.rows == letter.rows:
                    self.rewriting.pending.append({(letter, other): S.One, (other, letter): S.NegativeOne})
            self.diagonals.append(letter)
        return letter

    def orthogonal(self, key: Hashable, size: Expr, symbols: Iterable[Symbol]) -> Letter:
        U = self.letter(key, size, size, symbols)
        if U not in self.inverse_of:
            for letter in (U, U.T):
                self.inverse_of[letter] = monomial(letter.T)
                self.rewriting.pending.append({(letter, letter.T): S.One, (): S.NegativeOne})
        return U

    def symbols(self, polynomial: Polynomial) -> frozenset[Symbol]:
        in_letters = {symbol for word in polynomial for letter in word for symbol in letter.symbols}
        return self.scalars.symbols(*polynomial.values()) | in_letters

    def multiply(self, *factors: Polynomial) -> Polynomial:
        product = monomial()
        for factor in factors:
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
            start = place if letter.rows == 1 else start
            if letter.cols == 1 and start is not None:
                return words.replace(word, start, place + 1, constant(self._trace_word(word[start : place + 1], S.One)))
        return None

    def _apply_rule(self, word: Word) -> Polynomial | None:
        if (rewritten := self.rewriting.rewrite(word)) is not None:
            self.used.add(Rule.INVERSE)
            return rewritten
        for place, (left, right) in enumerate(itertools.pairwise(word)):
            if (picked := self._pick(left, right)) is not None:
                return words.replace(word, place, place + 2, picked)
            if (picked := self._pick(right.T, left.T)) is not None:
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

    def delta_indices(self, atom: Expr) -> tuple[Expr, ...]:
        """Return i and j if an atom is eᵢᵀeⱼ, and otherwise nothing."""
        match self.closed_words.get(atom):
            case (row, column) if row.T in self.index_of and column in self.index_of:
                return self.index_of[row.T], self.index_of[column]
        return ()

    def is_invertible(self, word: Word) -> bool:
        return all(letter.definite or letter in self.inverse_of for letter in word)

    def has_inverse(self, P: Polynomial) -> bool:
        (word, c), *others = P.items()
        is_product = not others and self.is_invertible(word) and self.scalars.is_nonzero(c)
        return is_product or self.is_definite(P) or ("inverse", frozenset(P.items())) in self.letters

    def invertibles(self, size: Expr) -> list[Polynomial]:
        """Return each letter of a size that is known to be invertible, and its inverse."""
        known = [(monomial(letter), inverse) for letter, inverse in self.inverse_of.items() if letter.rows == size]
        return [matrix for pair in known for matrix in pair]

    def is_definite(self, P: Polynomial) -> bool:
        """Say whether P is a positive sum of words Xᵀ S X, with S definite or absent, and one of them invertible.

        A word with a sigmoid Y in its middle may be subtracted from the same word without it, as in Y − Y².
        """
        if not (all(map(_is_sandwich, P)) and any(map(self.is_invertible, P))):
            return False
        bound = words.collect((self._above(word) if c.is_negative else word, c) for word, c in P.items())
        return all(c.is_positive and _is_sandwich(word) for word, c in bound.items())

    def _above(self, sandwich: Word) -> Word:
        """Return a word that is no less, by leaving out a sigmoid from the middle, since Y < I and Y² < Y."""
        middle = len(sandwich) // 2
        if sandwich and sandwich[middle] in self.sigmoids.values():
            self.used.add(Rule.SIGMOID)
            return sandwich[:middle] + sandwich[middle + 1 :]
        return sandwich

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
                if turned[0].rows == 1:
                    return self.reduce(monomial(*turned)).get((), S.Zero)
        variants = [word, words.transpose_word(word)] if size == 1 else rotations(word)
        with self.first_visit(key := ("trace", frozenset(variants))) as is_first:
            for turned in variants if is_first else []:
                if (rewritten := self._apply_rule(turned)) is not None:
                    return self.trace(self.reduce(rewritten), turned[0].rows)
        atom = self.scalars.atom(key, self.symbols(monomial(*word)), positive=self._is_positive_sum(word))
        self.closed_words[atom] = word
        return atom

    def _is_positive_sum(self, word: Word) -> bool:
        """Say whether a word adds up the entries of a positive diagonal, of which there is at least one."""
        has_ones = word[0].T is word[-1] is self.letters.get(("ones", word[-1].rows))
        return (
            has_ones and bool(word[-1].rows.is_positive) and all(x.definite and x in self.diagonals for x in word[1:-1])
        )

    @contextmanager
    def first_visit(self, key: Hashable) -> Iterator[bool]:
        """Guard a recursion: rewriting one rotation of a word can lead back to another."""
        if key in self.busy:
            yield False
            return
        self.busy.add(key)
        try:
            yield True
        finally:
            self.busy.remove(key)


def _is_sandwich(word: Word) -> bool:
    return word == words.transpose_word(word) and (len(word) % 2 == 0 or word[len(word) // 2].definite)


def rotations(word: Word) -> list[Word]:
    """Return every rotation of a square word and of its transpose."""
    return [w[cut:] + w[:cut] for w in (word, words.transpose_word(word)) for cut in range(len(w))]
