"""The passes that a claim goes through, the choice of a prover, and what the proof rests on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from sympy import Expr, Tuple, preorder_traversal

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unproved, Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Inequality,
    Inverse,
    Sign,
    Statement,
    free_variables,
    parts,
    related,
    shape,
)
from prml_core.symbolic.provers.assuming import AssumingProver
from prml_core.symbolic.provers.blocks import Opening, has_blocks
from prml_core.symbolic.provers.chain_prover import ChainProver, differing_parts, suits_chain_prover
from prml_core.symbolic.provers.conditions import Condition, conditions, positive_by_condition
from prml_core.symbolic.provers.consequences import consequences
from prml_core.symbolic.provers.differentiation import carry_out_derivatives
from prml_core.symbolic.provers.inequalities import Ordering
from prml_core.symbolic.provers.matrix_prover import MatrixProver
from prml_core.symbolic.provers.remainders import remainder
from prml_core.symbolic.provers.signs import Facts, Grade
from prml_core.symbolic.provers.squares import SignProver
from prml_core.symbolic.provers.structures import has_constraints, selected, zero_like
from prml_core.symbolic.provers.substitution import redeclared, substituted
from prml_core.symbolic.provers.sum_prover import SumProver
from prml_core.symbolic.provers.summing_out import summed_out
from prml_core.symbolic.provers.writing_out import written_out
from prml_core.symbolic.rules import Rule

Prover = Callable[[set[Rule]], ChainProver | MatrixProver | SumProver]
Attempt = tuple[Prover, Tuple, set[Rule]]  # a prover, the sides that it is to compare, and the rules that made them


@dataclass(frozen=True)
class Proof:
    conditions: tuple[Condition, ...]
    rules: frozenset[Rule]


@dataclass
class Record:
    """What a proof has relied on so far."""

    rules: set[Rule] = field(default_factory=lambda: {Rule.ALGEBRA})
    defined: list[Expr] = field(default_factory=list)  # each must have a value
    derived: list[Statement] = field(default_factory=list)  # from the hypotheses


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
                raise (Unproved() if isinstance(reason, Unproved) else reason) from None  # it is one block's remainder
    return Proof(conditions(Tuple(sides, *record.defined), (*given, *record.derived)), frozenset(record.rules))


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
    if sign == "=":
        _prove_equal(sides, tuple(known), record)
    else:
        _prove_order(sides, sign, (*known, *positive_by_condition(after)), record)


def _prove_order(sides: Tuple, sign: Sign, given: Facts, record: Record) -> None:
    def is_zero(surplus: Expr, facts: Facts) -> bool:
        with suppress(Unsupported):
            _prove_equal(Tuple(surplus, zero_like(surplus)), facts, record)
            return True
        return False

    def has_sign(surplus: Expr, facts: Facts, wanted: Grade) -> bool:
        prover = SignProver(used := set[Rule](), facts)
        with suppress(Unsupported):
            if prover.shows(surplus, wanted):
                record.rules |= used
                record.defined += map(Inverse, prover.assumed_nonzero)
                return True
        return False

    record.rules.update([Rule.HYPOTHESIS] if given else [])
    for (lhs, rhs), facts in dict.fromkeys([substituted(*redeclared(sides, given)), (sides, given)]):
        claim = Inequality(lhs, sign, rhs)
        if Ordering(is_zero, has_sign, record.rules).shows(claim.surplus, facts, Grade(1 + claim.strict)):
            return
    raise Unsupported("the trusted rules do not show the sign of the difference")


def _prove_equal(sides: Tuple, given: Facts, record: Record) -> None:
    stuck, obstacles = [], []
    for kind, compared, rules in _attempts(sides, given):
        prover = kind(used := set(rules))
        try:
            if prover.proves(*compared):
                record.rules |= used
                record.defined += map(Inverse, prover.assumed_nonzero)
                return
            stuck.append((prover, compared))
        except Unsupported as reason:
            obstacles.append(reason)
    if obstacles and not any(isinstance(prover, MatrixProver) for prover, _ in stuck):
        raise obstacles[0]
    own = free_variables(Tuple(sides, *given))  # a prover may have been handed stand-ins
    left = [remainder(prover, *compared) for prover, compared in stuck if isinstance(prover, MatrixProver)]
    raise Unproved(min((x for x in left if x is not None and free_variables(x) <= own), key=_length, default=None))


def _length(expr: Expr) -> int:
    return len(list(preorder_traversal(expr)))


def _attempts(sides: Tuple, given: Facts) -> Iterator[Attempt]:
    """Try without the hypotheses, then with the solved ones put in, then with the others as rules."""
    yield from _unaided(sides, set())
    if not given and not has_constraints(sides):
        return
    solved, left_over = substituted(*redeclared(sides, given))
    rules = {Rule.HYPOTHESIS} if given else set()
    if (solved := selected(solved, rules)) != sides:
        yield from _unaided(solved, rules)
    implied = tuple(consequences(left_over, solved))
    cases = [(solved, left_over), (solved, implied + left_over), (sides, given), *((sides, (one,)) for one in given)]
    for compared, known in dict.fromkeys(cases):
        compared, facts = summed_out(Tuple(compared, Tuple(*known)), used := set(rules))
        yield partial(AssumingProver, given=tuple(facts)), compared, used


def _unaided(sides: Tuple, rules: set[Rule]) -> Iterator[Attempt]:
    if any(isinstance(part, Chain) for part in parts(sides)):
        if suits_chain_prover(sides):
            yield ChainProver, sides, rules
        if shape(sides[0]) == SCALAR:
            yield SumProver, sides, rules
        yield from ((ChainProver, inner, rules) for inner in differing_parts(*sides) if suits_chain_prover(inner))
        yield MatrixProver, summed_out(sides, used := set(rules)), used
    else:
        yield MatrixProver, sides, rules
        yield SumProver, sides, rules
        if (in_full := Tuple(*(written_out(side, Budget()) for side in sides))) != sides:
            yield MatrixProver, in_full, rules | {Rule.WRITING_OUT}
