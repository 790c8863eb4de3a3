"""The passes that a claim goes through, and what its proof rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sympy import Expr, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Determinant,
    Inequality,
    Sign,
    Statement,
    Zero,
    free_variables,
    related,
    shape,
)
from prml_core.symbolic.provers.blocks import Opening, has_blocks
from prml_core.symbolic.provers.conditions import Condition, conditions, positive_by_condition, requirements
from prml_core.symbolic.provers.differentiation import carry_out_derivatives
from prml_core.symbolic.provers.empty_ranges import needing_a_term
from prml_core.symbolic.provers.equalities import prove_equal
from prml_core.symbolic.provers.inequalities import Ordering, prove_order
from prml_core.symbolic.provers.record import Record
from prml_core.symbolic.provers.scopes import bound_in
from prml_core.symbolic.provers.signs import Facts, Grade
from prml_core.symbolic.provers.substitution import substituted
from prml_core.symbolic.rules import Rule


@dataclass(frozen=True)
class Proof:
    conditions: tuple[Condition, ...]
    rules: frozenset[Rule]


def prove(lhs: Expr, rhs: Expr, *, sign: Sign = "=", given: Sequence[Statement] = ()) -> Proof:
    """Prove that two expressions are equal or in order, or two equations equivalent, or raise Unsupported."""
    sides, given = Tuple(lhs, rhs), tuple(given)
    if not has_blocks(Tuple(sides, *given)):
        _prove_whole(sides, sign, given, record := Record())
    else:
        try:
            _prove_blockwise(sides, sign, given, record := Record())
        except Unsupported as reason:
            try:
                _prove_whole(sides, sign, given, record := Record())
            except Unsupported:
                raise Unsupported(str(reason)) from None  # any remainder is that of one block
    has_hypotheses = not record.rules.isdisjoint([Rule.HYPOTHESIS, Rule.STRUCTURE])
    record.defined += list(needing_a_term(Tuple(sides, *record.defined, *given), has_hypotheses=has_hypotheses))
    return Proof(conditions(Tuple(sides, *record.defined), (*given, *record.derived)), frozenset(record.rules))


def _definite_complements(claim: Tuple, used: set[Rule]) -> Iterator[Statement]:
    """Yield that a matrix such as (I − KC)P is positive definite, if the claim needs that and it is so unaided."""
    needed = (need.expr.operand if isinstance(need.expr, Determinant) else need.expr for need in requirements(claim))
    for matrix in dict.fromkeys(needed):
        is_fixed = shape(matrix)[0] != 1 and bound_in(claim).isdisjoint(free_variables(matrix))
        if is_fixed and (rules := _rules_for_complement(matrix)):
            used |= rules
            yield Inequality(matrix, ">", Zero(*shape(matrix)))


@lru_cache(maxsize=1_000)
def _rules_for_complement(matrix: Expr) -> frozenset[Rule]:
    is_shown = Ordering(record := Record()).by_other_complement(matrix, (), Grade.DEFINITE)
    return frozenset({*record.rules, Rule.SQUARES} if is_shown and not record.defined else ())


def _prove_blockwise(sides: Tuple, sign: Sign, given: Facts, record: Record) -> None:
    sides, given = substituted(sides, given, wanted=has_blocks)
    opening = Opening(Tuple(sides, *given), record.rules)
    record.derived += [x for hypothesis in given for x in opening.consequences(hypothesis)]
    for goal in opening.goals(related(sides[0], sign, sides[1])):
        _prove_whole(Tuple(goal.left, goal.right), getattr(goal, "sign", "="), tuple(record.derived), record)


def _prove_whole(sides: Tuple, sign: Sign, given: Facts, record: Record) -> None:
    """Carry out the derivatives first, since no hypothesis constrains a variable while it moves."""
    before = Tuple(sides, Tuple(*given))
    sides, known = after = carry_out_derivatives(before, record.rules)
    record.defined += [before[0], *after]
    record.derived += _definite_complements(after, record.rules)
    if sign == "=":
        prove_equal(sides, tuple(known), record)
    else:
        prove_order(sides, sign, (*known, *positive_by_condition(after)), record)
