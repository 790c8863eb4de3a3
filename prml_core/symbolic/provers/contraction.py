"""Sums and products over a whole index range, turned back into matrix products, traces and determinants."""

import sympy
from sympy import Expr, S, Symbol

from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.determinants import determinant
from prml_core.symbolic.provers.scalars import factorise
from prml_core.symbolic.provers.words import Polynomial, Word, constant, monomial, transpose, transpose_word
from prml_core.symbolic.rules import Rule

MAX_POWER = 8
Powers = dict[Expr, Expr]


class Contraction:
    """Sums and multiplies while an index runs from 1 to a size. What has no closed form becomes a new atom."""

    def __init__(self, algebra: Algebra, index: Symbol, size: Expr) -> None:
        self.algebra, self.scalars, self.index, self.size = algebra, algebra.scalars, index, size
        self.unit = algebra.letters.get(("unit", index, size))

    def sum(self, body: Polynomial) -> Polynomial:
        self.algebra.used.add(Rule.LINEARITY)
        total: Polynomial = {}
        for word, coefficient in body.items():
            numerator, denominator = sympy.fraction(words.cancel(coefficient))
            for term in sympy.Add.make_args(numerator):
                fixed, varying = self._split(term / denominator)
                total = words.add(total, self._sum_term(varying, word), fixed)
        return total

    def product(self, body: Expr) -> Expr:
        if body == 0:
            return body
        fixed, varying = self._split(body)
        total = fixed**self.size
        for base, exponent in varying.items():
            if not exponent.is_Integer:
                total *= self._atom("product", base**exponent)
            elif diagonal := self._diagonal(base):
                total *= determinant(self.algebra, diagonal, self.size) ** exponent
            else:
                total *= self._atom("product", base) ** exponent
        return total

    def _varies(self, *values: Expr) -> bool:
        return self.index in self.scalars.symbols(*values)

    def _holds_index(self, word: Word) -> bool:
        return any(self.index in letter.symbols for letter in word)

    def _split(self, term: Expr) -> tuple[Expr, Powers]:
        """Return the part of a product that does not depend on the index, and the factors that do."""
        powers = factorise(term)
        varying = {base: exponent for base, exponent in powers.items() if self._varies(base, exponent)}
        return _product({base: exponent for base, exponent in powers.items() if base not in varying}), varying

    def _atom(self, kind: str, body: Expr) -> Expr:
        return self.scalars.atom((kind, self.index, body), self.scalars.symbols(body, self.size) - {self.index})

    def _sum_term(self, varying: Powers, word: Word) -> Polynomial:
        if not self._holds_index(word):
            closed = self._sum_scalars(varying)
            return {word: self._atom("sum", _product(varying)) if closed is None else closed}
        if (matrices := self._sum_matrices(varying, word)) is not None:
            return matrices
        symbols = (self.algebra.symbols({word: _product(varying)}) | self.size.free_symbols) - {self.index}
        return monomial(
            self.algebra.letter(("sum", self.index, _product(varying), word), word[0].rows, word[-1].cols, symbols)
        )

    def _sum_scalars(self, varying: Powers) -> Expr | None:
        """Use ∑ᵢ aᵢ eᵢeᵢᵀ = diag(a) to join the words that end in eᵢ, if there are at most two such ends."""
        if list(varying.values()) == [1] and (factor := self.scalars.logarithms.get(next(iter(varying)))) is not None:
            diagonal = self._diagonal(factor)
            return self.scalars.log(determinant(self.algebra, diagonal, self.size)) if diagonal else None
        match self._sort(varying):
            case between, [], []:
                return self.algebra.trace(between, self.size)
            case between, [], [loop]:
                return self.algebra.trace(self.algebra.multiply(monomial(*loop), between), self.size)
            case between, [row], []:
                return self._join(row, between, (self.algebra.ones(self.size),)).get((), S.Zero)
            case between, [row, other], []:
                return self._join(row, between, transpose_word(other)).get((), S.Zero)
        return None

    def _sum_matrices(self, varying: Powers, word: Word) -> Polynomial | None:
        """Do the same when one or both of the ends are in the matrix that is being summed."""
        if self.unit not in word:
            has_row = self.unit is not None and self.unit.T in word
            turned = self._sum_matrices(varying, transpose_word(word)) if has_row else None
            return None if turned is None else transpose(turned)
        before, after = word[: word.index(self.unit)], word[word.index(self.unit) + 1 :]
        is_pair = after[:1] == (self.unit.T,)
        if self._holds_index(before + after[is_pair:]):
            return None
        match self._sort(varying), is_pair:
            case (between, [], []), True:
                return self._join(before, between, after[1:])
            case (between, [], []), False:
                return self._join(before, between, (self.algebra.ones(self.size), *after))
            case (between, [row], []), False:
                return self._join(before, between, transpose_word(row) + after)
        return None

    def _sort(self, varying: Powers) -> tuple[Polynomial, list[Word], list[Word]] | None:
        """Sort the factors into a diagonal matrix, the words r of each r eᵢ, and the words W of each eᵢᵀ W eᵢ."""
        between = monomial()
        rows: list[Word] = []
        loops: list[Word] = []
        for base, exponent in varying.items():
            if not exponent.is_Integer or abs(exponent) > MAX_POWER:
                return None
            if diagonal := self._diagonal(base):
                factor = diagonal if exponent > 0 else self.algebra.invert(diagonal, self.size)
                between = self.algebra.multiply(between, *[factor] * abs(exponent))
                continue
            word = self.algebra.closed_words.get(base, ())
            word = word if word[-1:] == (self.unit,) else transpose_word(word)
            if exponent < 0 or self.unit is None or word[-1:] != (self.unit,):
                return None
            is_loop = word[0] is self.unit.T
            if self._holds_index(rest := word[is_loop:-1]):
                return None
            (loops if is_loop else rows).extend([rest] * exponent)
        return between, rows, loops

    def _diagonal(self, factor: Expr) -> Polynomial | None:
        """Return the diagonal matrix whose entry i is the factor, if that is a polynomial in diagonals' entries."""
        letters = {
            entry: letter
            for entry, (letter, unit) in self.algebra.diagonal_entries.items()
            if unit is self.unit and factor.has(entry) and not self._holds_index((letter,))
        }
        if not letters or not factor.is_polynomial(*letters):
            return None
        total: Polynomial = {}
        for powers, coefficient in sympy.Poly(factor, *letters).terms():
            if self._varies(coefficient):
                return None
            word = [letter for letter, power in zip(letters.values(), powers, strict=True) for _ in range(power)]
            total = words.add(total, self.algebra.multiply(constant(coefficient), monomial(*word)))
        return total

    def _join(self, before: Word, between: Polynomial, after: Word) -> Polynomial:
        return self.algebra.multiply(monomial(*before), between, monomial(*after))


def _product(powers: Powers) -> Expr:
    return sympy.Mul(*(base**exponent for base, exponent in powers.items()))
