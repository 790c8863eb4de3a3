"""Showing that the surplus of one side over the other is not negative, or is positive."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from sympy import Expr, S, Tuple

from prml_core.symbolic.errors import Unproved, Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Average,
    Determinant,
    Entry,
    Inequality,
    Inverse,
    Log,
    Matrix,
    Member,
    Minus,
    OverVector,
    Probability,
    Product,
    Sigmoid,
    Sign,
    Sum,
    Times,
    Transpose,
    UnderLaw,
    margins,
    primed,
    shape,
    substitute,
)
from prml_core.symbolic.provers.equalities import prove_equal
from prml_core.symbolic.provers.matrix_prover import MatrixProver
from prml_core.symbolic.provers.record import Record
from prml_core.symbolic.provers.remainders import remainder
from prml_core.symbolic.provers.scopes import at_fixed_indices, bound_by, inside, lies_within, picks
from prml_core.symbolic.provers.signs import (
    Facts,
    Grade,
    flat_factors,
    grade,
    grade_of_sum,
    is_definite,
    is_semidefinite,
)
from prml_core.symbolic.provers.squares import SignProver
from prml_core.symbolic.provers.structures import zero_like
from prml_core.symbolic.provers.substitution import redeclared, substituted
from prml_core.symbolic.provers.summands import Summand, added, multiplied_out, summands
from prml_core.symbolic.provers.tangents import lower_bounds
from prml_core.symbolic.rules import Rule

# What the matrix prover takes as a whole, and so must be told the sign of.
WHOLES = Sum | Product | UnderLaw | OverVector | Determinant | Entry | Member | Applied | Probability | Sigmoid


def prove_order(sides: Tuple, sign: Sign, given: Facts, record: Record) -> None:
    record.rules |= {Rule.SQUARES, Rule.HYPOTHESIS} if given else {Rule.SQUARES}
    for (lhs, rhs), facts in dict.fromkeys([substituted(*redeclared(sides, given)), (sides, given)]):
        claim = Inequality(lhs, sign, rhs)
        if Ordering(record).shows(claim.surplus, facts, Grade(1 + claim.strict)):
            return
    reason = "the trusted rules do not show the sign of the difference"
    raise Unproved(lambda: remainder(MatrixProver(set()), *sides), reason)


@dataclass
class Ordering:
    record: Record

    def shows(self, surplus: Expr, facts: Facts, wanted: Grade) -> bool:
        """Try each lower bound that the tangents of logarithms and exponentials give, and the surplus itself."""
        terms = summands(surplus, facts)
        bounds = () if _is_plain(surplus, terms, facts, wanted) else lower_bounds(terms)
        if any(self._by_squares(added(bound, surplus), facts, wanted) for bound in bounds):
            self.record.rules.add(Rule.TANGENT)
            return True
        return self._by_squares(surplus, facts, wanted) or self.by_other_complement(surplus, facts, wanted)

    def _is_zero(self, expr: Expr, facts: Facts) -> bool:
        with suppress(Unsupported):
            prove_equal(Tuple(expr, zero_like(expr)), facts, self.record)
            return True
        return False

    def _by_squares(self, surplus: Expr, facts: Facts, wanted: Grade) -> bool:
        facts = at_fixed_indices(facts, Tuple(surplus, *facts))
        terms = summands(surplus, facts)
        return (
            _is_plain(surplus, terms, facts, wanted)
            or self._by_comparison(added(terms, surplus), facts, wanted)
            or self._termwise(terms, facts, wanted)
            or self._by_spare_terms(terms, surplus, facts, wanted)
        )

    def by_other_complement(self, surplus: Expr, facts: Facts, wanted: Grade) -> bool:
        """If X and Y are definite, X − BᵀY⁻¹B has the sign of Y − BX⁻¹Bᵀ: both are complements in [X Bᵀ; B Y]."""
        terms = summands(multiplied_out(surplus), facts)
        for place, term in enumerate(terms):
            for left, Y, right in _round_inverses(term):
                if is_definite(Y, facts) and self._is_zero(Transpose(left) - right, facts):
                    for X in _lower_parts(terms[:place] + terms[place + 1 :], surplus, facts):
                        other = Y + term._replace(core=right * Inverse(X) * left).whole()
                        if self._by_squares(X, facts, Grade.DEFINITE) and self._by_squares(other, facts, wanted):
                            self.record.rules.add(Rule.ELIMINATION)
                            return True
        return False

    def _termwise(self, terms: list[Summand], facts: Facts, wanted: Grade) -> bool:
        """Compare inside a sum, an average or a multiple that all the terms share, or inside two logarithms."""
        match terms:
            case [Summand(a, (), Log(s)), Summand(b, (), Log(t))] if a == -b:
                if self._by_squares(Minus(s, t) if a > 0 else Minus(t, s), facts, wanted):
                    self.record.rules.add(Rule.TANGENT)  # ln s − ln t ≥ (s − t) / s
                    return True
        match list({term.layers[:1] for term in terms}):
            case [[layer]] if grade(layer, facts) >= wanted:
                body = added([term._replace(layers=term.layers[1:]) for term in terms], terms[0].core)
                return self._by_squares(body, facts if isinstance(layer, Times) else inside(layer, facts), wanted)
        return False

    def _by_spare_terms(self, terms: list[Summand], like: Expr, facts: Facts, wanted: Grade) -> bool:
        """Look for terms that are not negative, without which the sum is zero: none of them, all of them, or one."""
        spare = [term for term in terms if _grade(term, facts)]
        for dropped in dict.fromkeys([(), tuple(spare), *zip(spare)]):
            rest = list(terms)
            for term in dropped:
                rest.remove(term)
            is_enough = grade_of_sum(*(_grade(term, facts) for term in dropped)) >= wanted
            if is_enough and self._is_zero(added(rest, like), facts):
                return True
        return False

    def _by_comparison(self, surplus: Expr, facts: Facts, wanted: Grade) -> bool:
        """Ask the normal form. If that fails, tell it how the parts compare."""
        if self._by_form(surplus, facts, wanted):
            return True
        terms = tuple(_terms_of_sums(surplus, facts))
        cases = itertools.chain([(surplus, terms)] if terms else [], self._with_reversed_inverses(surplus, facts))
        if any(self._by_form(case, facts + more, wanted) for case, more in cases):
            self.record.rules.add(Rule.ORDER)
            return True
        return False

    def _by_form(self, surplus: Expr, facts: Facts, wanted: Grade) -> bool:
        prover = SignProver(used := set[Rule](), (*facts, *_signs_of_parts(surplus, facts)))
        with suppress(Unsupported):
            if prover.shows(surplus, wanted):
                self.record.note(used, prover.assumed_nonzero)
                return True
        return False

    def _with_reversed_inverses(self, surplus: Expr, facts: Facts) -> Iterator[tuple[Expr, Facts]]:
        """Where Y ≥ X > 0, write X⁻¹ as Y⁻¹ + Δ, and keep of Δ only that it is not negative."""
        found = [x for x in _outer_parts(surplus) if isinstance(x, Inverse | Matrix | Member) and shape(x) != SCALAR]
        for greater, lesser in itertools.permutations([x for x in found if is_definite(x, facts)], 2):
            if isinstance(lesser, Inverse) and greater.shape == lesser.shape:
                gain = lesser.operand - (greater.operand if isinstance(greater, Inverse) else greater.I)
                if self._by_form(gain, facts, Grade.SEMIDEFINITE):
                    known = Grade(1 + self._by_form(gain, facts, Grade.DEFINITE))
                    delta = primed(Matrix("Delta", *gain.shape, "symmetric"), surplus, *facts)
                    yield substitute(surplus, {greater: lesser + delta, lesser: lesser}), (_at_least(delta, known),)


def _is_plain(surplus: Expr, terms: list[Summand], facts: Facts, wanted: Grade) -> bool:
    return max(grade(surplus, facts), grade_of_sum(*(_grade(term, facts) for term in terms))) >= wanted


def _grade(term: Summand, facts: Facts) -> Grade:
    if term.sign < 0:
        return Grade.UNKNOWN
    return min(grade(term.core, term.facts), grade(term._replace(core=S.One).whole(), facts))


def _lower_parts(terms: list[Summand], like: Expr, facts: Facts) -> Iterator[Expr]:
    """Yield a sum, and then each of its terms if none is negative."""
    yield added(terms, like)
    if len(terms) > 1 and all(_grade(term, facts) for term in terms):
        yield from (term.whole() for term in terms)


def _round_inverses(term: Summand) -> Iterator[tuple[Expr, Expr, Expr]]:
    """Yield each way to read a subtracted term as a multiple of L Y⁻¹ R."""
    if term.sign < 0 and all(isinstance(layer, Times) for layer in term.layers):
        chain = list(flat_factors(term.core))
        if all(shape(left)[1] == shape(right)[0] for left, right in itertools.pairwise(chain)):
            for place, middle in enumerate(chain[1:-1], 1):
                if isinstance(middle, Inverse):
                    yield reduce(Times, chain[:place]), middle.operand, reduce(Times, chain[place + 1 :])


def _at_least(expr: Expr, known: Grade) -> Inequality:
    return Inequality(expr, ">" if known == Grade.DEFINITE else ">=", zero_like(expr))


def _outer_parts(expr: Expr) -> list[Expr]:
    """Return the parts that stand under no binder."""
    inner = [] if bound_by(expr) else [part for argument in expr.args for part in _outer_parts(argument)]
    return list(dict.fromkeys([expr, *inner]))


def _signs_of_parts(surplus: Expr, facts: Facts) -> Iterator[Inequality]:
    for part in _outer_parts(surplus):
        for related in _bounded_by(part):
            if known := grade(related, facts):
                yield _at_least(related, known)


def _bounded_by(part: Expr) -> Iterator[Expr]:
    """Yield what may be known to be positive and holds a part: itself, its complement to one, or its variance."""
    if isinstance(part, WHOLES) or (isinstance(part, Matrix) and part.shape == SCALAR):
        yield part
        if part.shape == SCALAR:
            yield part.with_scope(Minus(1, part.body)) if isinstance(part, Sum) else Minus(1, part)
    if isinstance(part, Average) and part.shape[1] == 1:
        yield part.law.cov(part.body)


def _terms_of_sums(surplus: Expr, facts: Facts) -> Iterator[Inequality]:
    """Yield that a sum of terms that are not negative is at least each one that the claim picks out."""
    for loop in _outer_parts(surplus):
        if isinstance(loop, Sum) and is_semidefinite(loop.body, inside(loop, facts)):
            indices = [index for index in picks(surplus) if lies_within(index, loop, margins(surplus))]
            yield from (Inequality(loop, ">=", loop.opened(index)) for index in indices)
