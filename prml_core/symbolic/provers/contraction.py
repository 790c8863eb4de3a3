"""One term, summed or multiplied over one index, as a product of matrices. `tables` says how."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

import sympy
from sympy import Expr, S

from prml_core.symbolic.expressions import substitute
from prml_core.symbolic.provers import reading_back, words
from prml_core.symbolic.provers.algebra import Algebra, rotations
from prml_core.symbolic.provers.arithmetic import require_small
from prml_core.symbolic.provers.determinants import determinant
from prml_core.symbolic.provers.scalars import Powers, product_of
from prml_core.symbolic.provers.tables import Kind, Loop, Table
from prml_core.symbolic.provers.words import Letter, Polynomial, Word, constant, monomial, transpose, transpose_word
from prml_core.symbolic.rules import Rule


class Contraction:
    def __init__(self, algebra: Algebra, form: Callable[[Expr], Polynomial], loop: Loop) -> None:
        self.algebra, self.scalars, self.form, self.loop = algebra, algebra.scalars, form, loop
        self.index, self.size = loop.index, loop.size
        self.unit = algebra.letters.get(("unit", loop.position, loop.size))

    def at(self, P: Polynomial, value: Expr) -> Polynomial:
        """Return a polynomial at another value of the index."""
        if value == self.index:
            return P
        return self.form(substitute(reading_back.node(self.algebra, P), {self.index: value}))

    def varies(self, *values: Expr) -> bool:
        return self.index in self.scalars.symbols(*values)

    def holds_index(self, word: Word) -> bool:
        return any(self.index in letter.symbols for letter in word)

    def selected(self, powers: Powers) -> Expr | None:
        """Return the one value of the index that a Kronecker delta among the factors lets through."""
        for base, exponent in powers.items():
            word = self.algebra.closed_words.get(base, ())
            for row, column in (word, transpose_word(word)) if len(word) == 2 and exponent.is_positive else ():
                if column is self.unit and row.T in self.algebra.index_of and not self.holds_index((row,)):
                    return self.algebra.index_of[row.T] + self.loop.first - 1
        return None

    def sum(self, powers: Powers, word: Word) -> Polynomial:
        """Sum a word times some factors, each of which depends on the index."""
        if not self.holds_index(word):
            return {word: self._sum_scalars(powers)}
        before, core, after = self._split(word)
        return self.algebra.multiply(monomial(*before), self._sum_core(powers, core), monomial(*after))

    def product(self, base: Expr, exponent: Expr) -> Expr:
        """Multiply a factor that depends on the index, where no logarithm can turn that into a sum."""
        if not exponent.is_Integer:
            base, exponent = base**exponent, S.One
        return determinant(self.algebra, self._diagonal(base), self.size) ** exponent

    def is_of_diagonals(self, factor: Expr) -> bool:
        """Say whether a factor is a polynomial in the entries of the claim's own positive diagonals."""
        varying = [x for x in factor.free_symbols if self.varies(x)]
        entries = (self.algebra.diagonal_entries.get(x, (None, None)) for x in varying)
        is_entry = all(D and unit is self.unit and not self.holds_index((D,)) for D, unit in entries)
        return is_entry and bool(factor.is_polynomial(*varying))

    def is_power_of_index(self, powers: Powers) -> bool:
        return all(base == self.index and n.is_Integer and n > 0 for base, n in powers.items())

    def _sum_scalars(self, powers: Powers) -> Expr:
        weight = product_of(powers)
        if not powers:
            return self.size
        if self.is_power_of_index(powers):
            require_small(powers[self.index])
            self.algebra.used.add(Rule.POWER_SUMS)
            return sympy.summation(weight, tuple(self.loop))
        if (factor := self.scalars.logarithms.get(weight)) is not None and self.is_of_diagonals(factor):
            return self.scalars.log(determinant(self.algebra, self._diagonal(factor), self.size))
        match [(base, turned) for base in powers if powers[base] == 1 and (turned := self._as_trace(base))]:
            case [(base, (fixed, core))]:
                inner = self._sum_core({x: n for x, n in powers.items() if x != base}, core)
                return self.algebra.trace(self.algebra.multiply(inner, monomial(*fixed)), core[0].rows)
        return self.algebra.trace(self._diagonal(weight), self.size)

    def _sum_core(self, powers: Powers, core: Word) -> Polynomial:
        """Sum a word that begins and ends with the index: a column, a row, the one times the other, or a matrix."""
        cut = next((place for place, letter in enumerate(core) if letter.rows == 1), len(core))
        if cut == len(core) and core[-1].cols != 1:
            return monomial(self._table("sum", {core: product_of(powers)}))
        left, right = self._columns(core[:cut]), self._columns(transpose_word(core[cut:]))
        return self.algebra.multiply(left, self._diagonal(product_of(powers)), transpose(right))

    def _columns(self, column: Word) -> Polynomial:
        if not column:
            return monomial(self.algebra.ones(self.size).T)
        return monomial() if column == (self.unit,) else monomial(self._table("columns", monomial(*column)))

    def _split(self, word: Word) -> tuple[Word, Word, Word]:
        """Return the ends of a word that are free of the index, and the core between them. diag(v) 1 stays whole."""
        places = [place for place, letter in enumerate(word) if self.index in letter.symbols]
        start, stop = places[0], places[-1] + 1
        start -= start > 0 and self._is_column(word[start], word[start - 1].T)
        stop += stop < len(word) and self._is_column(word[stop - 1], word[stop])
        return word[:start], word[start:stop], word[stop:]

    def _is_column(self, diagonal: Letter, ones: Letter) -> bool:
        return diagonal in self.algebra.diagonals and ones.key == ("ones", diagonal.rows)

    def _word_of(self, atom: Expr) -> Word:
        if atom in self.algebra.diagonal_entries:
            diagonal, unit = self.algebra.diagonal_entries[atom]
            return self.algebra.ones(diagonal.rows).T, diagonal, unit
        word = self.algebra.closed_words.get(atom, ())
        return word if self.holds_index(word) else ()

    def _as_row(self, atom: Expr) -> tuple[Word, Word] | None:
        """Read an atom as a fixed row times a column that varies."""
        word = self._word_of(atom)
        for turned in (word, transpose_word(word)) if word and word[0].rows == 1 else ():
            row, column, after = self._split(turned)
            if row and not after:
                return row, column
        return None

    def _as_trace(self, atom: Expr) -> tuple[Word, Word] | None:
        """Read any other atom as the trace of a fixed matrix times one that varies, with as much fixed as can be."""
        if atom in self.algebra.diagonal_entries or self._as_row(atom):
            return None
        readings = list(self._readings(self._word_of(atom)))
        return min(readings, key=lambda reading: (len(reading[1]), *map(words.order, reading)), default=None)

    def _readings(self, word: Word) -> Iterator[tuple[Word, Word]]:
        for turned in rotations(word):
            before, core, after = self._split(turned)
            is_whole = not after or not (self._is_column(core[-1], after[0]) or self._is_column(core[0], after[-1].T))
            is_clear = after or len(word) == 2 or word[0].rows != 1  # with nothing fixed, a cut would be arbitrary
            if not before and core[0].rows != 1 and core[-1].cols != 1 and is_whole and is_clear:
                yield after, core

    def _diagonal(self, factor: Expr) -> Polynomial:
        """Return the diagonal matrix that lists a scalar."""
        if not self.varies(factor):
            return constant(factor)
        if factor.is_Add:
            return reduce(words.add, map(self._diagonal, factor.args))
        if factor.is_Mul:
            return self.algebra.multiply(*map(self._diagonal, factor.args))
        if factor.is_Pow and factor.exp.is_Integer:
            require_small(factor.exp)
            base = self._diagonal(factor.base)
            base = base if factor.exp > 0 else self.algebra.invert(base, self.size)
            return self.algebra.multiply(*[base] * abs(factor.exp))
        if reading := self._as_row(factor):
            row, column = reading
            entries = self.algebra.multiply(transpose(self._columns(column)), transpose(monomial(*row)))
            return words.collect((self.algebra.diagonal_matrix(word), c) for word, c in entries.items())
        return monomial(self._table("diagonal", {(): factor}))

    def _table(self, kind: Kind, value: Polynomial) -> Letter:
        """Return the letter that lists or sums a value. Its index is the first that the value does not use."""
        algebra, (rows, cols) = self.algebra, words.shape(value)
        algebra.used.add(Rule.SUMS_AS_PRODUCTS)
        symbols = (algebra.symbols(value) - {self.index}).union(*(limit.free_symbols for limit in self.loop.limits))
        own = Contraction(algebra, self.form, algebra.indices.loop(self.loop.limits, symbols))
        value = self.at(value, own.index)
        key, turned = ((kind, own.loop, frozenset(P.items())) for P in (value, transpose(value)))
        if kind == "sum" and turned in algebra.letters:
            return algebra.letters[turned].T
        is_positive = bool(value) and algebra.is_definite(value)
        if kind == "diagonal":
            letter = algebra.letter(key, self.size, self.size, symbols, symmetric=True, definite=is_positive)
            algebra.note_diagonal(letter)
        elif kind == "columns":
            letter = algebra.letter(key, rows, self.size, symbols)
        else:
            definite = is_positive and bool(self.size.is_positive)
            letter = algebra.letter(key, rows, cols, symbols, symmetric=key == turned, definite=definite)
        algebra.tables.setdefault(letter, Table(kind, self.loop.limits, partial(own.at, value)))
        return letter
