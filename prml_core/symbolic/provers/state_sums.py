"""Summing one term over the states of some of a chain's variables."""

import itertools
from collections.abc import Iterable

from sympy import Dummy, Expr, S, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Chain, Rest, Variable
from prml_core.symbolic.provers.terms import HIDDEN, Marginal, OverPaths, Path, State, Term
from prml_core.symbolic.rules import Rule


def sum_over_states(block: Variable | Rest, term: Term, used: set[Rule]) -> Term:
    """Sum out the variables that the term does not mention, then sum over the states of those that it does."""
    if block == block.chain.without() and (left_whole := _over_paths(term)) is not None:
        return left_whole
    chain, mentioned = block.chain, term.positions()
    if isinstance(block, Variable):
        summed = {block.position}
        _require_distinct(itertools.product(summed, mentioned - summed))
        if term.product.has(Path):
            raise Unsupported(f"the sum over {block} must enclose the sum over the other variables")
    else:
        summed, kept = mentioned - set(block.positions), mentioned | set(block.positions)
        _require_distinct(itertools.combinations(kept, 2))
        term = Term(term.ranges, _sum_out_all_but(kept, term.product, chain, used))
    for position in summed:
        state = Dummy(integer=True)
        term = Term(term.ranges | {state: (S.One, chain.states)}, term.product.xreplace({State(position): state}))
    return term


def _sum_out_all_but(kept: set[Expr], product: Expr, chain: Chain, used: set[Rule]) -> Expr:
    used.add(Rule.SPLIT)
    constant, varying = product.as_independent(Path, as_Add=False)
    if varying == 1:
        return constant * chain.states ** (chain.length - len(kept))
    if not isinstance(varying, Path):
        raise Unsupported("the sum rule needs a path's probability to the first power")
    used.add(Rule.SUM_RULE)
    return constant * marginal(varying.args[0], kept)


def _over_paths(term: Term) -> Term | None:
    """Return the sum over all paths as one number, if the sum rule cannot shorten it."""
    constant, varying = term.product.as_independent(*HIDDEN, as_Add=False)
    paths = varying.as_independent(Path, as_Add=False)[1]
    if paths == 1 or isinstance(paths, Path):
        return None
    for kind, hidden in HIDDEN.items():
        varying = varying.replace(kind, hidden)
    return Term(term.ranges, constant * OverPaths(varying))


def marginal(law: Expr, positions: set[Expr]) -> Expr:
    return Marginal(law, *(Tuple(position, State(position)) for position in positions))


def _require_distinct(pairs: Iterable[tuple[Expr, Expr]]) -> None:
    for first, second in pairs:
        if not (first - second).is_Integer:
            raise Unsupported("the sum prover cannot tell whether two variables are the same one")
