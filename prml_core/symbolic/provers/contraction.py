"""Sums and products over a whole index range, turned back into matrix products, traces and determinants."""

import sympy
from sympy import Expr, S, Symbol

from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.determinants import determinant
from prml_core.symbolic.provers.scalars import factorise
from prml_core.symbolic.provers.words import Polynomial, Word, monomial, transpose_word
from prml_core.symbolic.rules import Rule

MAX_POWER = 8


class Contraction:
    """Sums and multiplies scalars while an index runs from 1 to a size."""

    def __init__(self, algebra: Algebra, index: Symbol, size: Expr) -> None:
        self.algebra, self.scalars, self.index, self.size = algebra, algebra.scalars, index, size
        self.unit = algebra.letters.get(("unit", index, size))

    def sum(self, body: Expr) -> Expr:
        self.algebra.used.add(Rule.LINEARITY)
        numerator, denominator = sympy.fraction(sympy.cancel(body))
        total = S.Zero
        for term in sympy.Add.make_args(numerator) if body != 0 else ():
            constant, varying = self._split(term / denominator)
            closed = self._sum_in_closed_form(varying)
            total += constant * (self._atom("sum", _product(varying)) if closed is None else closed)
        return total

    def product(self, body: Expr) -> Expr:
        if body == 0:
            return body
        constant, varying = self._split(body)
        total = constant**self.size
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

    def _split(self, term: Expr) -> tuple[Expr, dict[Expr, Expr]]:
        """Return the part of a product that does not depend on the index, and the factors that do."""
        powers = factorise(term)
        varying = {base: exponent for base, exponent in powers.items() if self._varies(base, exponent)}
        return _product({base: exponent for base, exponent in powers.items() if base not in varying}), varying

    def _atom(self, kind: str, body: Expr) -> Expr:
        return self.scalars.atom((kind, self.index, body), self.scalars.symbols(body, self.size) - {self.index})

    def _diagonal(self, factor: Expr) -> Polynomial | None:
        """Return diag(a) if the factor is aᵢ."""
        diagonal, unit = self.algebra.diagonal_entries.get(factor, (None, None))
        return monomial(diagonal) if diagonal and unit is self.unit and self.index not in diagonal.symbols else None

    def _sum_in_closed_form(self, varying: dict[Expr, Expr]) -> Expr | None:
        """Use ∑ᵢ aᵢ eᵢeᵢᵀ = diag(a) to join the words that end in eᵢ, if there are at most two such ends."""
        for entry in list(self.algebra.diagonal_entries):
            if (diagonal := self._diagonal(entry)) and varying == {self.scalars.log_magnitude(entry): 1}:
                return self.scalars.log(determinant(self.algebra, diagonal, self.size))
        between, strands = monomial(), []
        for base, exponent in varying.items():
            if not exponent.is_Integer or abs(exponent) > MAX_POWER:
                return None
            if diagonal := self._diagonal(base):
                factor = diagonal if exponent > 0 else self.algebra.invert(diagonal, self.size)
                between = self.algebra.multiply(between, *[factor] * abs(exponent))
            elif exponent > 0 and base in self.algebra.closed_words:
                strands += [self.algebra.closed_words[base]] * exponent
            else:
                return None
        match [self._open(strand) for strand in strands]:
            case []:
                return self.algebra.trace(between, self.size)
            case [(2, loop)]:
                return self.algebra.trace(self.algebra.multiply(monomial(*loop), between), self.size)
            case [(1, row)]:
                return self._join(row, between, (self.algebra.ones(self.size),))
            case [(1, row), (1, other)]:
                return self._join(row, between, transpose_word(other))
        return None

    def _open(self, strand: Word) -> tuple[int, Word] | None:
        """Take eᵢ off a word's ends. Return how many it had and the rest, turned so that a lone eᵢ came last."""
        if self.unit is None:
            return None
        strand = strand if strand[-1] is self.unit else transpose_word(strand)
        if strand[-1] is not self.unit:
            return None
        ends, rest = (2, strand[1:-1]) if strand[0] is self.unit.T else (1, strand[:-1])
        return None if any(self.index in letter.symbols for letter in rest) else (ends, rest)

    def _join(self, row: Word, between: Polynomial, column: Word) -> Expr:
        return self.algebra.multiply(monomial(*row), between, monomial(*column)).get((), S.Zero)


def _product(powers: dict[Expr, Expr]) -> Expr:
    return sympy.Mul(*(base**exponent for base, exponent in powers.items()))
