"""Choosing a prover, and saying what its proof rests on."""

from dataclasses import dataclass

from sympy import Expr, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Chain, Inverse, parts
from prml_core.symbolic.provers.chain_prover import ChainProver, needs_chain_prover
from prml_core.symbolic.provers.conditions import Condition, conditions
from prml_core.symbolic.provers.differentiation import carry_out_derivatives
from prml_core.symbolic.provers.matrix_prover import MatrixProver
from prml_core.symbolic.provers.sum_prover import SumProver
from prml_core.symbolic.rules import Rule


@dataclass(frozen=True)
class Proof:
    conditions: tuple[Condition, ...]
    rules: frozenset[Rule]


def prove(lhs: Expr, rhs: Expr) -> Proof:
    """Prove two expressions equal, or two equations equivalent, or raise Unsupported with the reason."""
    calculus = {Rule.ALGEBRA}
    left, right = (carry_out_derivatives(side, calculus) for side in (lhs, rhs))
    reasons = []
    for kind in _provers(Tuple(lhs, rhs)):
        prover = kind(used := set(calculus))
        try:
            if prover.proves(left, right):
                needs = Tuple(lhs, rhs, left, right, *map(Inverse, prover.assumed_nonzero))
                return Proof(conditions(needs), frozenset(used))
            reasons.append("the trusted rules do not bring the two sides to one form")
        except Unsupported as reason:
            reasons.append(str(reason))
    raise Unsupported(reasons[0])


def _provers(claim: Expr) -> list[type[ChainProver | MatrixProver | SumProver]]:
    if needs_chain_prover(claim):
        return [ChainProver]
    return [SumProver] if any(isinstance(part, Chain) for part in parts(claim)) else [MatrixProver, SumProver]
