"""The sum prover: sums over indices and over the variables of a chain, for every length and number of states."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

import sympy
from sympy import Dummy, Expr, Function, S, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Entry,
    Equation,
    Indicator,
    Inverse,
    Log,
    Matrix,
    Minus,
    Named,
    Negative,
    Plus,
    Power,
    Probability,
    Quotient,
    Rest,
    Sum,
    SumOver,
    Times,
    Variable,
    parts,
    shape,
    substitute,
    unfold,
)
from prml_core.symbolic.provers.budget import Budget
from prml_core.symbolic.provers.logarithms import split_log
from prml_core.symbolic.provers.terms import Marginal, Path, Same, State, Term
from prml_core.symbolic.rules import Rule

MAX_POWER = 6
TableEntry = Function("TableEntry")


class SumProver:
    def __init__(self, used: set[Rule]) -> None:
        self.used, self.budget = used, Budget()
        self.assumed_nonzero: list[Expr] = []
        self.tags: dict[Expr, Dummy] = defaultdict(Dummy)  # one for each matrix and distribution

    def proves(self, lhs: Expr, rhs: Expr) -> bool:
        chains = [part for part in parts(Equation(lhs, rhs)) if isinstance(part, Chain)]
        if len(chains) > 1:
            raise Unsupported("the sum prover handles one chain at a time")
        totals: dict[Tuple, Expr] = defaultdict(lambda: S.Zero)
        for term in self.terms(Minus(lhs, rhs)):
            key, coefficient = term.simplified((S.One, chains[0].states) if chains else None, self.used).canonical()
            totals[key] += coefficient
        return all(sympy.cancel(total) == 0 for total in totals.values())

    def terms(self, expr: Expr) -> list[Term]:
        """Return the expression as a sum of terms, whose indices are all new."""
        match expr if shape(expr) == SCALAR else None:
            case sympy.Atom():
                return [Term({}, expr)]
            case Named(_, body):
                return self.terms(body)
            case Entry(matrix, row, col) if isinstance(unfold(matrix), Matrix):
                return [Term({}, TableEntry(self.tags[unfold(matrix)], row, col))]
            case Indicator(_, position, state):
                return [Term({}, Same(State(position), state))]
            case Probability(distribution, of, given):
                self.used.update([Rule.PRODUCT_RULE] if given else [])
                tag = self.tags[distribution]
                return [Term({}, _joint(tag, of + given) / _joint(tag, given))]
            case Plus(left, right):
                return self.terms(left) + self.terms(right)
            case Minus(left, right):
                return self.terms(left) + self.terms(Negative(right))
            case Negative(operand):
                return [Term(term.ranges, -term.product) for term in self.terms(operand)]
            case Times(left, right):
                lefts, rights = self.terms(left), self.terms(right)
                self.budget.spend(10 * len(lefts) * len(rights))
                return [a.times(b) for a in lefts for b in rights]
            case Quotient(numerator, denominator):
                return self.terms(Times(numerator, Inverse(denominator)))
            case Inverse(operand) if (divisor := self._without_sums(operand)) != 0:
                return [Term({}, 1 / divisor)]
            case Power(base, sympy.Integer() as exponent) if exponent <= MAX_POWER:
                return self.terms(reduce(Times, [base] * exponent, S.One))
            case Log(operand):
                return self._log(operand)
            case Sum(index, first, last, body):
                self.used.add(Rule.LINEARITY)
                fresh = Dummy(integer=True)
                return [term.summed(fresh, (first, last)) for term in self.terms(substitute(body, {index: fresh}))]
            case SumOver(block, body):
                self.used.add(Rule.LINEARITY)
                return [self._sum_over(block, term) for term in self.terms(body)]
        raise Unsupported(f"no rule for sums covers {expr}")

    def _without_sums(self, expr: Expr) -> Expr:
        terms = self.terms(expr)
        if any(term.ranges for term in terms):
            raise Unsupported(f"the sum prover cannot divide by {expr} or take its logarithm")
        return sympy.cancel(sympy.Add(*(term.product for term in terms)))

    def _log(self, operand: Expr) -> list[Term]:
        split = split_log(operand, self.used)
        return [Term({}, sympy.log(self._without_sums(operand)))] if split is None else self.terms(split)

    def _sum_over(self, block: Variable | Rest, term: Term) -> Term:
        """Sum out the variables that the term does not mention, then sum over the states of those that it does."""
        chain, mentioned = block.chain, {state.args[0] for state in term.product.atoms(State)}
        if isinstance(block, Variable):
            summed = {block.position}
            _require_distinct(itertools.product(summed, mentioned - summed))
            if term.product.has(Path):
                raise Unsupported(f"the sum over {block} must enclose the sum over the other variables")
        else:
            summed, kept = mentioned - set(block.positions), mentioned | set(block.positions)
            _require_distinct(itertools.combinations(kept, 2))
            term = Term(term.ranges, self._sum_out_all_but(kept, term.product, chain))
        for position in summed:
            state = Dummy(integer=True)
            term = Term(term.ranges | {state: (S.One, chain.states)}, term.product.xreplace({State(position): state}))
        return term

    def _sum_out_all_but(self, kept: set[Expr], product: Expr, chain: Chain) -> Expr:
        self.used.add(Rule.SPLIT)
        constant, varying = product.as_independent(Path, as_Add=False)
        if varying == 1:
            return constant * chain.states ** (chain.length - len(kept))
        if not isinstance(varying, Path):
            raise Unsupported("the sum rule needs a path's probability to the first power")
        self.used.add(Rule.SUM_RULE)
        return constant * _marginal(varying.args[0], kept)


def _joint(tag: Dummy, blocks: tuple[Variable | Rest, ...]) -> Expr:
    positions = {block.position for block in blocks if isinstance(block, Variable)}
    rests = [block for block in blocks if isinstance(block, Rest)]
    if not rests:
        return _marginal(tag, positions)
    if any(set(rest.positions) <= positions for rest in rests):
        return Path(tag)
    raise Unsupported(f"the sum prover needs {rests[0]} together with the variables that it leaves out")


def _marginal(tag: Dummy, positions: set[Expr]) -> Expr:
    return Marginal(tag, *(Tuple(position, State(position)) for position in positions))


def _require_distinct(pairs: Iterable[tuple[Expr, Expr]]) -> None:
    for first, second in pairs:
        if not (first - second).is_Integer:
            raise Unsupported("the sum prover cannot tell whether two variables are the same one")
