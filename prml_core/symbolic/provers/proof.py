"""Choosing a prover, and saying what its proof rests on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sympy import Expr, Tuple

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Chain, Inverse, Sign, Statement, parts, related
from prml_core.symbolic.provers.blocks import Opening, has_blocks
from prml_core.symbolic.provers.chain_prover import ChainProver, needs_chain_prover
from prml_core.symbolic.provers.conditions import Condition, conditions
from prml_core.symbolic.provers.differentiation import carry_out_derivatives
from prml_core.symbolic.provers.matrix_prover import MatrixProver
from prml_core.symbolic.provers.sum_prover import SumProver
from prml_core.symbolic.provers.writing_out import written_out
from prml_core.symbolic.rules import Rule

Prover = type[ChainProver | MatrixProver | SumProver]


@dataclass(frozen=True)
class Proof:
    conditions: tuple[Condition, ...]
    rules: frozenset[Rule]


def prove(lhs: Expr, rhs: Expr, *, sign: Sign = "=", given: Sequence[Statement] = ()) -> Proof:
    """Prove two expressions equal, or two equations equivalent, or raise Unsupported with the reason."""
    if not has_blocks(claim := Tuple(lhs, rhs, *given)):
        return _prove_whole(lhs, rhs, sign, given)
    opening = Opening(claim, used := set[Rule]())
    try:
        known = [x for hypothesis in given for x in opening.consequences(hypothesis)]
        proofs = [
            _prove_whole(x.left, x.right, getattr(x, "sign", "="), known)
            for x in opening.goals(related(lhs, sign, rhs))
        ]
    except Unsupported:
        with suppress(Unsupported):
            return _prove_whole(lhs, rhs, sign, given)
        raise
    needs = dict.fromkeys([*conditions(claim), *(x for proof in proofs for x in proof.conditions)])
    return Proof(tuple(needs), frozenset(used).union(*(proof.rules for proof in proofs)))


def _prove_whole(lhs: Expr, rhs: Expr, sign: Sign, given: Sequence[Statement]) -> Proof:
    if given or sign != "=":
        raise Unsupported("no rule covers a hypothesis or an inequality")
    calculus = {Rule.ALGEBRA}
    left, right = (carry_out_derivatives(side, calculus) for side in (lhs, rhs))
    reasons = []
    for kind, sides, rules in _attempts(Tuple(lhs, rhs), left, right):
        prover = kind(used := calculus | rules)
        try:
            if prover.proves(*sides):
                needs = Tuple(lhs, rhs, left, right, *map(Inverse, prover.assumed_nonzero))
                return Proof(conditions(needs), frozenset(used))
            reasons.append("the trusted rules do not bring the two sides to one form")
        except Unsupported as reason:
            reasons.append(str(reason))
    raise Unsupported(reasons[0])


def _attempts(claim: Expr, *sides: Expr) -> Iterator[tuple[Prover, tuple[Expr, ...], set[Rule]]]:
    """Yield each prover to try, with the sides that it is to compare and the rules that made them."""
    if needs_chain_prover(claim):
        yield ChainProver, sides, set()
    elif any(isinstance(part, Chain) for part in parts(claim)):
        yield SumProver, sides, set()
    else:
        yield MatrixProver, sides, set()
        yield SumProver, sides, set()
        if (in_full := tuple(written_out(side, Budget()) for side in sides)) != sides:
            yield MatrixProver, in_full, {Rule.WRITING_OUT}
