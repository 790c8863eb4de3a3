"""The chain prover: claims about a factorised model of a chain, for every length and every position in it.

`cuts` leaves a few short chains, and on each `factors` brings both sides to one form. Neither counts a variable's
states or ties one step's factors to another's, so a proof also holds for a model whose factors depend on inputs.
"""

import itertools
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import sympy
from sympy import Expr, Mul, Tuple

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Distribution,
    Factorised,
    Indexed,
    Indicator,
    Log,
    MaxOver,
    Minus,
    Named,
    Node,
    Plus,
    Probability,
    Product,
    Rest,
    Span,
    Sum,
    SumOver,
    Times,
    Variable,
    as_expression,
    map_arguments,
    margins,
    model_factors,
    parts,
    shape,
    unfold,
)
from prml_core.symbolic.provers.arithmetic import ScalarArithmetic
from prml_core.symbolic.provers.cuts import Cutting, cuttings
from prml_core.symbolic.provers.factors import Factors, Variables, logarithm
from prml_core.symbolic.provers.matrix_prover import MatrixProver
from prml_core.symbolic.provers.signs import is_definite
from prml_core.symbolic.rules import Rule

ALWAYS_USED = {Rule.MARKOV_FACTORS, Rule.MERGING, Rule.PRODUCT_RULE, Rule.SUM_RULE, Rule.LINEARITY}
USED_FOR = {Indexed: Rule.TELESCOPING, MaxOver: Rule.MAXIMUM, Log: Rule.LOG_OF_PRODUCT}


def suits_chain_prover(sides: Tuple) -> bool:
    """Say whether scalars are compared, under one model that factorises and no other distribution."""
    models = [part for part in parts(sides) if isinstance(part, Distribution)]
    return len(models) == 1 and isinstance(models[0], Factorised) and shape(sides[0]) == SCALAR


class ChainProver:
    def __init__(self, used: set[Rule]) -> None:
        self.used, self.matrices = used, MatrixProver(used)

    @property
    def assumed_nonzero(self) -> list[Expr]:
        return self.matrices.assumed_nonzero

    def proves(self, lhs: Expr, rhs: Expr) -> bool:
        claim = parts(Tuple(lhs, rhs))
        [model] = (part for part in claim if isinstance(part, Distribution))
        self.used |= ALWAYS_USED | {rule for kind, rule in USED_FOR.items() if any(isinstance(x, kind) for x in claim)}
        return _agree(model, self._with_atoms(lhs), self._with_atoms(rhs))

    def _with_atoms(self, expr: Expr) -> Expr:
        """Put the matrix prover's normal form in place of each scalar in which no chain plays a part."""
        if not any(isinstance(part, Chain) for part in parts(expr)):
            is_scalar = isinstance(expr, Node) and shape(expr) == SCALAR
            return as_expression(self.matrices.scalar(expr)) if is_scalar else expr
        if isinstance(expr, Named):
            return self._with_atoms(expr.body)
        return expr if isinstance(expr, Probability) else map_arguments(self._with_atoms, expr)


@lru_cache(maxsize=1_000)
def _agree(model: Factorised, lhs: Expr, rhs: Expr) -> bool:
    """Say whether the sides have one form on every short chain that their ranges allow."""
    gap = Minus(_without_loops(model, lhs), _without_loops(model, rhs))
    cases = [_ShortChain(model, cutting) for cutting in cuttings(gap, margins(Tuple(lhs, rhs)))]
    if not cases:
        raise Unsupported("no position lies in the range of the claim")
    return all((form := case.form(gap)) == 0 or sympy.cancel(form) == 0 for case in cases)


def _without_loops(model: Factorised, expr: Expr) -> Expr:
    """Replace each product over time, and each sum of logarithms over time, by what it telescopes to."""
    if not any(isinstance(part, Indexed) for part in parts(expr)):
        return expr
    if not isinstance(expr, Indexed):
        return map_arguments(lambda argument: _without_loops(model, argument), expr)

    def over(kind: type[Indexed], body: Expr) -> Expr:
        return _without_loops(model, kind(expr.index, expr.first, expr.last, body))

    match expr, unfold(expr.body):
        case Sum(), Plus(left, right) | Minus(left, right) as body:
            return body.func(over(Sum, left), over(Sum, right))
        case Sum(), Log(operand) if is_definite(operand):
            return Log(over(Product, operand))
        case Product(), Times(left, right) if shape(left) == SCALAR:
            return Times(over(Product, left), over(Product, right))
        case Product(), _:
            return _telescoped(model, expr)
    raise Unsupported(f"the chain prover can sum over time only logarithms, not {expr.body}")


def _telescoped(model: Factorised, product: Product) -> Expr:
    """Return F(last) / F(first − 1), for a guess F that is proved to obey F(m) = F(m − 1) × body."""
    m = product.index
    if not any((model.chain.length - m - margin).is_nonnegative for margin in margins(product.body)):
        raise Unsupported(f"the factors of {product} must keep {m} within the chain")

    def guesses(time: Expr) -> list[Probability]:
        spans = [chain.span(1, time) for chain in model.chains]
        pairs = itertools.permutations(spans, 2)
        return [*map(model, spans), *(model(of, given=given) for of, given in pairs), model(*spans)]

    for now, before, end, start in zip(*map(guesses, (m, m - 1, product.last, product.first - 1)), strict=True):
        if _agree(model, now, before * product.body):
            return end / start
    raise Unsupported(f"the chain prover cannot telescope {product}")


@lru_cache(maxsize=32)
def _merged(model: Factorised, steps: int) -> tuple[Factors, Callable[[Variables], Expr]]:
    """Return the factors of a model with so many steps, and what gives its marginals. All claims share them."""
    factors, laws = Factors(), list(itertools.chain(*model_factors(model, steps)))
    scopes = [[(x.chain, int(x.position) - 1) for x in law.of + law.given] for law in laws]
    joint, everything = Mul(*(factors.conditional(*scope) for scope in scopes)), frozenset(itertools.chain(*scopes))
    return factors, cache(lambda kept: factors.total(everything - kept, joint))


class _ShortChain(ScalarArithmetic[Expr]):
    """The model on one cutting. A variable is a chain and one of its merged steps."""

    def __init__(self, model: Factorised, cutting: Cutting) -> None:
        self.model, self.cutting, self.budget, self.used = model, cutting, Budget(), set()
        self.factors, self.marginal = _merged(model, cutting.length)

    def constant(self, value: Expr) -> Expr:
        return value

    def add(self, first: Expr, second: Expr, times: Expr) -> Expr:
        return first + times * second

    def multiply(self, left: Expr, right: Expr) -> Expr:
        return left * right

    def reciprocal(self, divisor: Expr) -> Expr:
        if not self.factors.may_divide_by(value := self.form(divisor)):
            raise Unsupported(f"no rule for chains divides by {divisor}")
        return 1 / value

    def logarithm(self, operand: Expr) -> Expr:
        return logarithm(self.form(operand))

    def own_form(self, expr: Expr) -> Expr:
        match expr:
            case Probability(_, of, given):
                return self.marginal(self._variables(of + given)) / self.marginal(self._variables(given))
            case Indicator(self.model.chain, position, state):
                return self.factors.indicator(state, self._variables([expr.chain[position]]))
            case SumOver(block, body) if self.model.covers(block):
                return self.factors.total(self._variables([block]), self.form(body))
            case MaxOver(block, body) if self.model.covers(block):
                return self.factors.maximum(self._variables([block]), self.form(body))
        raise Unsupported(f"no rule for chains covers {expr}")

    def _variables(self, blocks: Iterable[Variable | Span | Rest]) -> Variables:
        return frozenset((block.chain, n) for block in blocks for n in self.cutting.steps(block))
