"""The sum prover: sums over indices and over the variables of a chain, for every length and number of states."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

import sympy
from sympy import Dummy, Expr, S, Tuple

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Entry,
    Equation,
    Identity,
    Indicator,
    Inverse,
    Log,
    Matrix,
    Minus,
    Plus,
    Power,
    Probability,
    Product,
    Rest,
    Sum,
    SumOver,
    Times,
    Transpose,
    Unit,
    Variable,
    Zero,
    parts,
    shape,
    unfold,
)
from prml_core.symbolic.provers.arithmetic import Arithmetic, raised
from prml_core.symbolic.provers.logarithms import split_log
from prml_core.symbolic.provers.scalars import factorise
from prml_core.symbolic.provers.selection import product_as_sum
from prml_core.symbolic.provers.signs import is_definite
from prml_core.symbolic.provers.terms import Marginal, Path, PositiveEntry, Range, Same, State, TableEntry, Term
from prml_core.symbolic.provers.words import cancel
from prml_core.symbolic.rules import Rule

MAX_POWER = 6


class SumProver(Arithmetic[list[Term]]):
    def __init__(self, used: set[Rule]) -> None:
        self.used, self.budget = used, Budget()
        self.assumed_nonzero: list[Expr] = []
        self.tags: dict[Expr, Dummy] = defaultdict(Dummy)  # one for each matrix and distribution
        self.states: Range | None = None
        self.divisors: set[Expr] = set()  # the factors of whatever the claim divides by, and so states not to be zero

    def proves(self, lhs: Expr, rhs: Expr) -> bool:
        chains = [part for part in parts(Equation(lhs, rhs)) if isinstance(part, Chain)]
        if len(chains) > 1:
            raise Unsupported("the sum prover handles one chain at a time")
        self.states = (S.One, chains[0].states) if chains else None
        if isinstance(lhs, Equation):
            return self._are_equivalent(lhs, rhs)
        return self.value(Minus(lhs, rhs)) == 0

    def _are_equivalent(self, lhs: Equation, rhs: Equation) -> bool:
        """Say whether one equation is the other times a factor that cannot be zero."""
        self.used.add(Rule.EQUIVALENCE)
        first, second = (self.value(Minus(side.left, side.right)) for side in (lhs, rhs))
        if first == 0 or second == 0:
            return first == second
        return all(base.is_nonzero or base in self.divisors for base in factorise(cancel(first / second)))

    def value(self, expr: Expr) -> Expr:
        """Return the expression as a ratio of polynomials in entries, probabilities and the sums that remain."""
        return cancel(sympy.Add(*(term.simplified(self.states, self.used).closed() for term in self.form(expr))))

    def constant(self, value: Expr) -> list[Term]:
        return [Term({}, value)] if value != 0 else []

    def add(self, first: list[Term], second: list[Term], times: Expr) -> list[Term]:
        return first + [Term(term.ranges, times * term.product) for term in second]

    def multiply(self, left: list[Term], right: list[Term]) -> list[Term]:
        self.budget.spend(10 * len(left) * len(right))
        return [a.times(b) for a in left for b in right]

    def own_form(self, expr: Expr) -> list[Term]:
        """Return a scalar as a sum of terms, whose indices are all new."""
        match expr if shape(expr) == SCALAR else None:
            case Zero():
                return []
            case Identity():
                return [Term({}, S.One)]
            case Transpose(operand):
                return self.form(operand)
            case Entry(matrix, row, col):
                return self._entry(unfold(matrix), row, col)
            case Indicator(chain, position, state):
                self.used.add(Rule.ONE_OF_K)
                return [Term({}, Same(State(position), state, chain.states))]
            case Probability(distribution, of, given):
                self.used.update([Rule.PRODUCT_RULE] if given else [])
                tag = self.tags[distribution]
                return [Term({}, _joint(tag, of + given) / _joint(tag, given))]
            case Inverse(operand) if (divisor := self.value(operand)) != 0:
                self.divisors.update(factorise(sympy.numer(divisor)))
                return [Term({}, 1 / divisor)]
            case Power(base, sympy.Integer() as exponent) if 0 <= exponent <= MAX_POWER:
                return self.form(reduce(Times, [base] * exponent, S.One))
            case Power(sympy.E, exponent):
                return [Term({}, sympy.Mul(*map(_exponential, sympy.Add.make_args(self.value(exponent)))))]
            case Power(base, exponent) if is_definite(base) and not exponent.is_Number:
                return [Term({}, raised(self.value(base), self.value(exponent)))]
            case Product() if (selected := product_as_sum(expr)) is not None:
                return self.form(selected)
            case Log(operand):
                return self._log(operand)
            case Sum(_, first, last):
                self.used.add(Rule.LINEARITY)
                fresh = Dummy(integer=True)
                return [term.summed(fresh, (first, last)) for term in self.form(expr.opened(fresh))]
            case SumOver(block, body):
                self.used.add(Rule.LINEARITY)
                return [self._sum_over(block, term) for term in self.form(body)]
        raise Unsupported(f"no rule for sums covers {expr}")

    def _entry(self, matrix: Expr, row: Expr, col: Expr) -> list[Term]:
        """Return an entry of a table, or of the sums and products of unit vectors that a derivative leaves."""
        if isinstance(matrix, Matrix):
            kind = PositiveEntry if matrix.structure == "positive" else TableEntry
            return [Term({}, kind(self.tags[matrix], row, col))]
        self.used.add(Rule.ENTRIES)
        match matrix:
            case _ if shape(matrix) == SCALAR:
                return self.form(matrix)
            case Zero():
                return []
            case Unit(index, size):
                return [Term({}, Same(row, index, size))]
            case Identity(size):
                return [Term({}, Same(row, col, size))]
            case Transpose(operand):
                return self.form(operand[col, row])
            case Plus(left, right) | Minus(left, right):
                return self.form(matrix.func(left[row, col], right[row, col]))
            case Times(left, right) if SCALAR in (shape(left), shape(right)):
                return self.form(Times(*(x if shape(x) == SCALAR else x[row, col] for x in (left, right))))
            case Times(left, right):
                inner = Dummy(integer=True)
                return self.form(Sum(inner, 1, shape(left)[1], left[row, inner] * right[inner, col]))
        raise Unsupported(f"no rule for sums covers the entries of {matrix}")

    def _log(self, operand: Expr) -> list[Term]:
        """Split a logarithm. No probability is negative, so each that is a factor of a positive product is positive."""
        if (split := split_log(operand, self.used)) is not None:
            return self.form(split)
        value = self.value(operand)
        powers = {base: n for base, n in value.as_powers_dict().items() if isinstance(base, Marginal | Path)}
        rest = value / sympy.Mul(*(base**n for base, n in powers.items()))
        self.used.update([Rule.LOG_OF_PRODUCT] if powers and value not in powers else [])
        return [Term({}, n * sympy.log(base)) for base, n in (powers | {rest: 1}).items()]

    def _sum_over(self, block: Variable | Rest, term: Term) -> Term:
        """Sum out the variables that the term does not mention, then sum over the states of those that it does."""
        chain, mentioned = block.chain, term.positions()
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


def _exponential(exponent: Expr) -> Expr:
    """Return exp(c ln a) as a to the power c, and any other exponential as it is."""
    c, logarithm = exponent.as_independent(sympy.log, as_Add=False)
    return raised(logarithm.args[0], c) if isinstance(logarithm, sympy.log) else raised(sympy.E, exponent)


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
