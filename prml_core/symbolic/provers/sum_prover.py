"""The sum prover: sums over indices and over the variables of a chain, for every length and number of states."""

import sympy
from sympy import Basic, Dummy, Expr, S, Tuple, default_sort_key

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Distribution,
    Entry,
    Equation,
    Identity,
    Indicator,
    Log,
    Matrix,
    Minus,
    Negative,
    Next,
    Observations,
    Plus,
    Power,
    Probability,
    Product,
    Quotient,
    Rest,
    Span,
    Sum,
    SumOver,
    Times,
    Trace,
    Transpose,
    Unit,
    Variable,
    Zero,
    free_variables,
    map_arguments,
    parts,
    shape,
    unfold,
)
from prml_core.symbolic.provers.arithmetic import ScalarArithmetic, raised
from prml_core.symbolic.provers.naming import Names
from prml_core.symbolic.provers.scalars import factorise
from prml_core.symbolic.provers.selection import product_as_sum
from prml_core.symbolic.provers.signs import has_positive_entries, is_definite
from prml_core.symbolic.provers.state_sums import marginal, sum_over_states
from prml_core.symbolic.provers.terms import (
    Marginal,
    Path,
    PositiveEntry,
    Same,
    State,
    TableEntry,
    Term,
)
from prml_core.symbolic.provers.words import cancel
from prml_core.symbolic.rules import Rule


class SumProver(ScalarArithmetic[list[Term]]):
    """Whatever it has no rule for is opaque to it, provided that the chain plays no part there."""

    def __init__(self, used: set[Rule], chain: Chain | None = None) -> None:
        self.used, self.chain, self.budget, self.names = used, chain, Budget(), Names()
        self.assumed_nonzero: list[Expr] = []
        self.divisors: set[Expr] = set()  # the factors of whatever the claim divides by, and so states not to be zero

    def proves(self, lhs: Expr, rhs: Expr) -> bool:
        if shape(lhs) != SCALAR:
            raise Unsupported("the rules for sums and probabilities compare only scalars")
        self.chain = latent_chain(Tuple(lhs, rhs))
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
        return cancel(sympy.Add(*self.summands(expr)))

    def summands(self, expr: Expr) -> list[Expr]:
        states = None if self.chain is None else (S.One, self.chain.states)
        return [term.simplified(states, self.used).closed() for term in self.form(expr)]

    def constant(self, value: Expr) -> list[Term]:
        return [Term({}, value)] if value != 0 else []

    def add(self, first: list[Term], second: list[Term], times: Expr) -> list[Term]:
        return first + [Term(term.ranges, times * term.product) for term in second]

    def multiply(self, left: list[Term], right: list[Term]) -> list[Term]:
        self.budget.spend(10 * len(left) * len(right))
        return [a.times(b) for a in left for b in right]

    def reciprocal(self, divisor: Expr) -> list[Term]:
        if (value := self.value(divisor)) == 0:
            raise Unsupported("the claim divides by zero")
        self.divisors.update(factorise(sympy.numer(value)))
        return [Term({}, 1 / value)]

    def own_form(self, expr: Expr) -> list[Term]:
        """Return a scalar as a sum of terms, whose indices are all new."""
        match expr:
            case Entry(matrix, row, col):
                return self._entry(unfold(matrix), row, col)
            case Times() if self._holds_chain(expr):
                return self._entry_of_product(expr, S.One, S.One)
            case Trace(operand) if self._holds_chain(expr):
                return self.form(Sum(i := Dummy("i", integer=True), 1, shape(operand)[0], operand[i, i]))
            case Indicator(self.chain, position, state):
                self.used.add(Rule.ONE_OF_K)
                return [Term({}, Same(State(position), state, expr.chain.states))]
            case Probability(distribution, of, given):
                self.used.update([Rule.PRODUCT_RULE] if given else [])
                return [Term({}, self._joint(distribution, of + given) / self._joint(distribution, given))]
            case Power(sympy.E, exponent):
                return [Term({}, sympy.Mul(*map(_exponential, sympy.Add.make_args(self.value(exponent)))))]
            case Power(base, exponent) if is_definite(base) and not exponent.is_Number:
                return [Term({}, raised(self.value(base), self.value(exponent)))]
            case Product() if (selected := product_as_sum(expr)) is not None:
                self.used.add(Rule.ONE_OF_K)
                return self.form(selected)
            case Product(index, first, last, body) if self._holds_chain(body) and is_definite(body):
                return self.form(Power(sympy.E, Sum(index, first, last, Log(body))))
            case Sum(_, first, last):
                self.used.add(Rule.LINEARITY)
                fresh = Dummy(expr.index.name, integer=True)
                return [term.summed(fresh, (first, last)) for term in self.form(expr.opened(fresh))]
            case SumOver(block, body) if block.chain == self.chain and _is_plain(block):
                self.used.add(Rule.LINEARITY)
                return [sum_over_states(block, term, self.used) for term in self.form(body)]
        return self._opaque(expr)

    def _holds_chain(self, expr: Expr) -> bool:
        return self.chain in free_variables(expr)

    def _opaque(self, expr: Expr) -> list[Term]:
        if self._holds_chain(expr):
            raise Unsupported(f"no rule for sums covers {expr}")
        return [Term({}, self.names.opaque(expr))]

    def _entry(self, matrix: Expr, row: Expr, col: Expr) -> list[Term]:
        """Return an entry of a table, or of the sums and products of unit vectors that a derivative leaves."""
        if isinstance(matrix, Matrix):
            kind = PositiveEntry if has_positive_entries(matrix) else TableEntry
            return [Term({}, kind(self.names.tag(matrix), row, col))]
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
            case Plus() | Minus() | Negative():
                return self.form(map_arguments(lambda x: x[row, col], matrix))
            case Quotient(numerator, denominator):
                return self.form(numerator[row, col] / denominator)
            case Sum():
                loop = matrix.rebound(Dummy(matrix.index.name, integer=True))
                return self.form(loop.with_scope(loop.body[row, col]))
            case Times(left, right) if SCALAR in (shape(left), shape(right)):
                return self.form(Times(*(x if shape(x) == SCALAR else x[row, col] for x in (left, right))))
            case Times(left) if shape(left)[1] == 1 or self._holds_chain(matrix):
                return self._entry_of_product(matrix, row, col)
        return self._opaque(matrix[row, col])

    def _entry_of_product(self, product: Times, row: Expr, col: Expr) -> list[Term]:
        size = shape(product.left)[1]
        inner = S.One if size == 1 else Dummy("j", integer=True)
        term = product.left[row, inner] * product.right[inner, col]
        return self.form(term if size == 1 else Sum(inner, 1, size, term))

    def _joint(self, distribution: Distribution, blocks: tuple[Variable | Span | Rest, ...]) -> Expr:
        """Return the probability of some variables. Any observations among them become part of the distribution."""
        own = [block for block in blocks if block.chain == self.chain]
        seen = sorted(set(blocks) - set(own), key=default_sort_key)
        law = self.names.opaque(distribution(*seen)) if seen else self.names.tag(distribution)
        positions = {block.position for block in own if isinstance(block, Variable)}
        rests = [block for block in own if isinstance(block, Rest)]
        if not all(map(_is_plain, own)):
            raise Unsupported(f"no rule for sums covers {distribution(*own)}")
        if not rests:
            return marginal(law, positions)
        if any(set(rest.positions) <= positions for rest in rests):
            return Path(law)
        raise Unsupported(f"the sum prover needs {rests[0]} together with the variables that it leaves out")

    def logarithm(self, operand: Expr) -> list[Term]:
        """No probability is negative, so each that is a factor of a positive product is positive."""
        value = self.value(operand)
        powers = {base: n for base, n in value.as_powers_dict().items() if isinstance(base, Marginal | Path)}
        rest = value / sympy.Mul(*(base**n for base, n in powers.items()))
        self.used.update([Rule.LOG_OF_PRODUCT] if powers and value not in powers else [])
        return [Term({}, n * sympy.log(base)) for base, n in (powers | {rest: 1}).items()]


def _exponential(exponent: Expr) -> Expr:
    """Return exp(c ln a) as a to the power c, and any other exponential as it is."""
    c, logarithm = exponent.as_independent(sympy.log, as_Add=False)
    return raised(logarithm.args[0], c) if isinstance(logarithm, sympy.log) else raised(sympy.E, exponent)


def latent_chain(claim: Basic) -> Chain | None:
    """Return the chain whose states are summed over. Observations are never: their values cannot be counted."""
    chains = [part for part in parts(claim) if isinstance(part, Chain) and not isinstance(part, Observations)]
    if len(chains) > 1:
        raise Unsupported("the sum prover handles one chain at a time")
    return next(iter(chains), None)


def _is_plain(block: Variable | Span | Rest) -> bool:
    return not isinstance(block, Span | Next)
