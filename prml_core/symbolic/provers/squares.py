"""The sign of a normal form: take away squares and known facts, until what is left is plainly not negative."""

from collections.abc import Iterator, Sequence

import sympy
from sympy import Expr, S

from prml_core.symbolic.expressions import Inequality, Statement, shape
from prml_core.symbolic.provers import rank_one, words
from prml_core.symbolic.provers.assuming import AssumingProver
from prml_core.symbolic.provers.scalars import factorise
from prml_core.symbolic.provers.signs import Grade, grade_of_number, grade_of_sum
from prml_core.symbolic.provers.words import Polynomial, Word, constant, monomial, transpose, transpose_word
from prml_core.symbolic.rules import Rule

DEPTH = 3  # how many squares and facts one step may take away
COST = 400  # of one try, in rewriting steps
Piece = tuple[Polynomial, Grade]


class SignProver(AssumingProver):
    def __init__(self, used: set[Rule], given: Sequence[Statement] = ()) -> None:
        super().__init__(used, given)
        self.facts: list[Piece] = []

    def shows(self, surplus: Expr, wanted: Grade) -> bool:
        self.assume([surplus])
        self.algebra.rewriting.complete()
        self.forms.clear()
        stated = [case for case in self.cases if isinstance(case, Inequality)]
        self.facts = [(form, Grade(1 + case.strict)) for case in stated if (form := self.form(case.surplus))]
        return any(self._reaches(self.form(surplus), shape(surplus)[0], wanted, depth) for depth in range(DEPTH + 1))

    def _reaches(self, P: Polynomial, size: Expr, wanted: Grade, depth: int) -> bool:
        self.budget.spend(COST)
        if self._plain(P) >= wanted or (size == 1 and self._by_factors(P.get((), S.Zero), wanted, depth)):
            return True
        for piece, known in self._pieces(P, size, depth - 1) if depth else ():
            rest = self.reduced(words.add(P, piece, S.NegativeOne))
            if rest != P and self._reaches(rest, size, Grade.SEMIDEFINITE if known >= wanted else wanted, depth - 1):
                return True
        return False

    def _by_factors(self, value: Expr, wanted: Grade, depth: int) -> bool:
        """Find the sign of each factor of a product or a ratio."""
        powers = {} if value.is_Atom else factorise(value)
        if [n for base, n in powers.items() if not base.is_number] in ([], [1]):
            return False
        sign = 1
        for base, n in powers.items():
            own = Grade.SEMIDEFINITE if n.is_negative or self.scalars.is_nonzero(base) else wanted
            if n.is_even and own == Grade.SEMIDEFINITE:
                continue
            signs = (1, -1) if n.is_integer else (1,)
            if (found := next((s for s in signs if self._reaches(constant(s * base), S.One, own, depth)), 0)) == 0:
                return False
            sign *= found**n
        return sign == 1

    def _plain(self, P: Polynomial) -> Grade:
        """Return what is known of a sum without moving a term."""
        if P and () not in P and self.algebra.is_definite(P):
            return Grade.DEFINITE
        return grade_of_sum(*(min(self._of_scalar(c), self._of_word(word)) for word, c in P.items()))

    def _of_scalar(self, value: Expr) -> Grade:
        known = max(grade_of_number(value), self._stated({(): value}))
        if value.is_Add:
            known = max(known, grade_of_sum(*map(self._of_scalar, value.args)))
        elif value.is_Mul:
            known = max(known, min(map(self._of_scalar, value.args)))
        elif value.is_Pow:
            known = max(known, self._of_scalar(value.base), Grade(bool(value.exp.is_even)))
        elif (word := self.algebra.closed_words.get(value)) is not None:
            turns = range(len(word) if word[0].rows != 1 else 1)  # a trace may be rotated
            known = max(known, *(self._of_word(word[cut:] + word[:cut]) for cut in turns))
        return known

    def _of_word(self, word: Word) -> Grade:
        """Read a word as Xᵀ S X."""
        if not word:
            return Grade.DEFINITE
        if known := self._stated(monomial(*word)):
            return known
        first, last = word[0], word[-1]
        if len(word) > 1:
            inner = self._of_word(word[1:-1]) if first is last.T else Grade.UNKNOWN
            return inner if self.algebra.is_invertible((last,)) else min(inner, Grade.SEMIDEFINITE)
        original = self.algebra.inverted.get(first)
        return Grade.DEFINITE if first.definite or (original and self._plain(original)) else Grade.UNKNOWN

    def _stated(self, P: Polynomial) -> Grade:
        return max((known for fact, known in self.facts if fact == P), default=Grade.UNKNOWN)

    def _pieces(self, P: Polynomial, size: Expr, depth: int) -> Iterator[Piece]:
        """Yield things that are not negative, and that share a term with P. Any choice of them is sound."""
        if size != 1:
            yield from self._matrix_pieces(P, depth)
            return
        value = P.get((), S.Zero)
        yield from self._scalar_pieces(value)
        for rows, inside in self._opened(value).items():
            for piece, known in self._matrix_pieces(inside, depth):
                yield constant(self.algebra.trace(piece, rows)), known

    def _scalar_pieces(self, value: Expr) -> Iterator[Piece]:
        terms = sympy.Add.make_args(value)
        for fact, known in self.facts:
            own = sympy.Add.make_args(fact[()]) if fact.keys() == {()} and not fact[()].is_Atom else ()
            for multiple in dict.fromkeys(term / other for term in terms for other in own):
                if scale := self._of_multiple(multiple):
                    yield constant(multiple * fact[()]), min(known, scale)
        for x in sorted(value.free_symbols, key=sympy.default_sort_key):
            a, b = value.coeff(x, 2), value.coeff(x, 1)
            if b != 0 and self._of_scalar(a) == Grade.DEFINITE:
                yield constant(a * (x + b / (2 * a)) ** 2), Grade.SEMIDEFINITE

    def _of_multiple(self, multiple: Expr) -> Grade:
        return self._of_scalar(multiple) if self.scalars.is_nonzero(sympy.denom(multiple)) else Grade.UNKNOWN

    def _opened(self, value: Expr) -> dict[Expr, Polynomial]:
        """Return, for each size, a symmetric matrix whose trace gives the terms that hold one trace or 1×1 word."""
        opened: dict[Expr, Polynomial] = {}
        for term in sympy.Add.make_args(value):
            match [x for x in sympy.Mul.make_args(term) if x in self.algebra.closed_words]:
                case [atom]:
                    half = {(word := self.algebra.closed_words[atom]): term / atom / 2}
                    opened[word[0].rows] = words.add(opened.get(word[0].rows, {}), words.add(half, transpose(half)))
        return opened

    def _matrix_pieces(self, P: Polynomial, depth: int) -> Iterator[Piece]:
        for V in dict.fromkeys(word[len(word) - n :] for word in P for n in range(len(word) // 2 + 1)):
            front = transpose_word(V)
            H = {middle: c for word, c in P.items() if (middle := _between(front, word, V)) is not None}
            for fact, known in self.facts:
                for multiple in dict.fromkeys(H[word] / c for word, c in fact.items() if word and word in H):
                    if scale := self._of_multiple(multiple):
                        piece = self._sandwich(monomial(*V), words.add({}, fact, multiple))
                        yield piece, min(known, scale, Grade(1 + self.algebra.is_invertible(V)))
            if V and H and self._reaches(H, V[0].rows, Grade.SEMIDEFINITE, depth):
                yield self._sandwich(self._completed(P, V, H), H), Grade.SEMIDEFINITE

    def _completed(self, P: Polynomial, V: Word, H: Polynomial) -> Polynomial:
        """Return V + H⁻¹B, whose square holds the terms VᵀHV + VᵀB + BᵀV of P. With no inverse at hand, return V."""
        front = transpose_word(V)
        B = {w[len(V) :]: c for w, c in P.items() if w[: len(V)] == front and _between(front, w, V) is None}
        for c in H.values() if B else ():
            if self.scalars.is_nonzero(c) and self.algebra.has_inverse(scaled := words.add({}, H, 1 / c)):
                inverse = rank_one.invert(self.algebra, scaled, V[0].rows)
                self.algebra.rewriting.complete()
                return words.add(monomial(*V), self.algebra.multiply(inverse, B), 1 / c)
        return monomial(*V)

    def _sandwich(self, X: Polynomial, filling: Polynomial) -> Polynomial:
        return self.algebra.multiply(transpose(X), filling, X)


def _between(front: Word, word: Word, back: Word) -> Word | None:
    middle = word[len(front) : len(word) - len(back)]
    return middle if front + middle + back == word else None
