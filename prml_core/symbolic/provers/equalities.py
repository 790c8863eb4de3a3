"""The choice of a prover for an equality, or for the equivalence of two equations."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from sympy import Expr, Tuple, preorder_traversal

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unproved, Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Integral,
    free_variables,
    parts,
    shape,
    without_names,
)
from prml_core.symbolic.provers.assuming import AssumingProver
from prml_core.symbolic.provers.chain_prover import ChainProver, suits_chain_prover
from prml_core.symbolic.provers.consequences import consequences
from prml_core.symbolic.provers.gaussians import marginalised
from prml_core.symbolic.provers.matrix_prover import MatrixProver
from prml_core.symbolic.provers.record import Record
from prml_core.symbolic.provers.remainders import remainder
from prml_core.symbolic.provers.scopes import bound_in
from prml_core.symbolic.provers.shortcuts import differing_parts, generalised
from prml_core.symbolic.provers.signs import Facts
from prml_core.symbolic.provers.structures import has_constraints, selected
from prml_core.symbolic.provers.substitution import redeclared, replaced_as_written, substituted
from prml_core.symbolic.provers.sum_prover import SumProver
from prml_core.symbolic.provers.summing_out import summed_out
from prml_core.symbolic.provers.writing_out import written_out
from prml_core.symbolic.rules import Rule

Prover = Callable[[set[Rule]], ChainProver | MatrixProver | SumProver]
Attempt = tuple[Prover, Tuple, set[Rule]]  # a prover, the sides that it is to compare, and the rules that made them


def prove_equal(sides: Tuple, given: Facts, record: Record) -> None:
    stuck, obstacles = [], []
    for kind, compared, rules in _attempts(sides, given):
        prover = kind(used := set(rules))
        try:
            if prover.proves(*compared):
                return record.note(used, prover.assumed_nonzero)
            stuck.append((prover, compared))
        except Unsupported as reason:
            obstacles.append(reason)
    if without_names(sides[0]) == without_names(sides[1]):
        return None
    for simpler in _shortcuts(sides, (*given, *record.derived)):
        with suppress(Unsupported):
            if (prover := MatrixProver(used := {Rule.INTEGRANDS, *([Rule.HYPOTHESIS] if given else [])})).proves(
                *simpler
            ):
                return record.note(used, prover.assumed_nonzero)
    if (marginal := marginalised(sides)) != sides:
        with suppress(Unsupported):
            if (prover := MatrixProver(used := {Rule.GAUSSIAN_INTEGRAL})).proves(*marginal):
                return record.note(used, prover.assumed_nonzero)
    if obstacles and not any(isinstance(prover, MatrixProver) for prover, _ in stuck):
        raise obstacles[0]
    own = free_variables(Tuple(sides, *given))  # a prover may have been handed stand-ins
    left = (remainder(prover, *compared) for prover, compared in stuck if isinstance(prover, MatrixProver))
    shown = (x for x in left if x is not None and free_variables(x) <= own)
    raise Unproved(partial(min, shown, key=_length, default=None))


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
    if (rewritten := replaced_as_written(solved, left_over)) != solved:
        yield from _unaided(rewritten, rules)


def _shortcuts(sides: Tuple, facts: Facts) -> Iterator[Tuple]:
    """An integral of named matrices may be too much for the normal form, where a part or a general case is not."""
    if any(isinstance(part, Integral) for part in parts(sides)):
        facts = tuple(fact for fact in facts if bound_in(sides).isdisjoint(free_variables(fact)))
        pairs = [*differing_parts(*sides), sides]
        general = [generalised(pair, facts, innermost=innermost) for innermost in (False, True) for pair in pairs]
        yield from (x for x in dict.fromkeys([*general, *pairs]) if x != sides)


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
