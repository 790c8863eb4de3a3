"""The value of an expression at a point, straight from the definitions.

One evaluator serves exact rationals, floats and SymPy symbols. It knows no identity: a derivative is a dual number,
a determinant is elimination, and a probability is a sum over paths. So it shares no rule with the provers.
"""

import math
from functools import lru_cache, reduce

import numpy as np
import sympy
from sympy import Expr, Symbol

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import (
    Applied,
    At,
    Average,
    Binder,
    Blocks,
    Covariance,
    Derivative,
    Determinant,
    Diagonal,
    Entry,
    Entrywise,
    Expectation,
    Explicit,
    Identity,
    Indicator,
    Integral,
    Inverse,
    JointBinder,
    Log,
    Matrix,
    MaxOver,
    Member,
    Minus,
    Named,
    Negative,
    Ones,
    Plus,
    Power,
    Probability,
    Product,
    Quotient,
    Sigmoid,
    SquaredNorm,
    Sum,
    SumOver,
    Times,
    Trace,
    Transpose,
    Unit,
    Varying,
    Zero,
    free_variables,
    parts,
    shape,
)
from prml_core.symbolic.refuter import derivatives, dual, elimination, integrals, laws, paths
from prml_core.symbolic.refuter.assignment import Assignment
from prml_core.symbolic.refuter.dual import Dual, Number
from prml_core.symbolic.refuter.inputs import inputs
from prml_core.symbolic.refuter.polynomials import NotPolynomial, Polynomial, as_polynomial

MAX_TERMS = 100_000  # of one sum or product


class Point(Assignment):
    """An assignment at which expressions are evaluated. Every result is a 2-D array."""

    def value(self, expr: Expr) -> np.ndarray:
        own = inputs(expr)
        key = own if self.running.keys().isdisjoint(own.running) else (own, *map(self.running.get, own.running))
        memo = self.memo_for(own.variables) if self.moves else self.memo
        if (value := memo.get(key)) is None:
            value = self._compute(expr)
            memo[key] = value = value if isinstance(value, np.ndarray) else dual.boxed(value)
            self.budget.spend(4 + value.size * self.width)
            dual.require_room(value.item(0))
        return value

    def scalar(self, expr: Expr) -> Number:
        return self.value(expr)[0, 0]

    def _compute(self, expr: Expr) -> np.ndarray | Number:
        match expr:
            case Times(left, right):
                a, b = self.value(left), self.value(right)
                return a * b if 1 in (a.size, b.size) else elimination.product(a, b)
            case Plus(left, right):
                return self.value(left) + self.value(right)
            case Minus(left, right):
                return self.value(left) - self.value(right)
            case Negative(operand):
                return -self.value(operand)
            case Quotient(numerator, denominator):
                return self.value(numerator) * dual.reciprocal(self.scalar(denominator))
            case Named(_, body):
                return self.value(body)
            case Entry(matrix):
                return self.value(matrix)[self.places(expr)]
            case Transpose(operand):
                return self.value(operand).T
            case Inverse(operand):
                return elimination.inverse(self.value(operand), self.one)
            case Power(base, exponent):
                return self._power(base, self.scalar(exponent))
            case sympy.Integer():
                return int(expr) * self.one
            case sympy.NumberSymbol():
                return dual.constant(expr, self.one)
            case Symbol() if expr in self.integers:
                return self.integers[expr] * self.one
            case Symbol() | Matrix():
                return self.arrays[expr]
            case Member(family, index):
                return self.arrays[family][self.place(index, family.members)]
            case Probability():
                return paths.probability(self, expr)
            case Indicator():
                return paths.indicator(self, expr)
            case Sum():
                return self._zeros(expr) if (total := self._folded(np.add, expr)) is None else total
            case Product():
                return self.one if (total := self._folded(np.multiply, expr)) is None else total
            case Log(operand):
                return dual.log(self.scalar(operand))
            case Varying(variable=variable) if expr in self.arrays:
                (constant, linear, quadratic), x = self.arrays[expr], self.scalar(variable)
                return constant + (linear + quadratic * x) * x
            case Applied():
                return self._applied(expr)
            case Blocks(entries):
                return np.block([list(map(self.value, row)) for row in entries])
            case Ones():
                return self._zeros(expr) + self.one
            case Entrywise(left, right):
                return self.value(left) * self.value(right)
            case Explicit(entries):
                return np.array([[self.scalar(entry) for entry in row] for row in entries])
            case Identity(size):
                return self._identity(size)
            case Zero():
                return self._zeros(expr)
            case Unit(index, size):
                return (np.arange(self.integer(size)) == self.place(index, size)).astype(int)[:, None] * self.one
            case Diagonal(operand):
                return self.value(operand) * self._identity(shape(operand)[0])
            case SquaredNorm(operand):
                return self.value(operand).T @ self.value(operand)
            case Trace(operand):
                return self.value(operand).trace()
            case Determinant(operand):
                return elimination.determinant(self.value(operand), self.one)
            case Sigmoid(operand):
                return np.array([[dual.reciprocal(1 + self._exp(-a))] for a in self.value(operand).flat])
            case Derivative():
                return derivatives.derivative(self, expr)
            case At(operand, variable, value):
                if variable.is_positive and not dual.is_positive(self.scalar(value)):
                    raise Undefined(f"{variable} is positive, unlike {value}")
                return self.moved(variable, self.value(value)).value(operand)
            case Integral(variable, body):
                ring, value = as_polynomial(self, {variable: self._zeros(variable)}, body)
                return integrals.integral(ring, value, self.integer(variable.rows))
            case Expectation(variable, body, mean, covariance):
                spread = integrals.require_covariance(self.value(covariance))
                return integrals.expectation(*as_polynomial(self, {variable: self.value(mean)}, body), spread)
            case Average(law, body):
                return laws.average(self, law, body)
            case Covariance():
                return self.value(expr.definition)
            case SumOver(block, body):
                return sum(setting.scalar(body) for setting in paths.settings(self, block))
            case MaxOver(block, body):
                return reduce(dual.larger, (setting.scalar(body) for setting in paths.settings(self, block)))
        raise Unsupported(f"the checker has no rule for {expr}")

    def _identity(self, size: Expr) -> np.ndarray:
        identity = dual.boxed(0 * self.one).repeat((rows := self.integer(size)) ** 2)
        identity[:: rows + 1] = self.one
        return identity.reshape(rows, rows)

    def _zeros(self, expr: Expr) -> np.ndarray:
        return dual.boxed(0 * self.one).repeat(math.prod(axes := self.axes(expr))).reshape(axes)

    def _exp(self, x: Number) -> Number:
        if self.reach < math.inf and not isinstance(x, Polynomial) and not abs(dual.standard_part(x)) < self.reach:
            raise Undefined("an exponential is so far from 1 that it may hide something")
        return dual.exp(x)

    def _power(self, base: Expr, exponent: Number) -> np.ndarray | Number:
        whole = None if base is sympy.E else dual.as_integer(exponent)
        if whole is None:
            return self._exp(exponent if base is sympy.E else exponent * dual.log(self.scalar(base)))
        factor = self.value(base) if whole >= 0 else elimination.inverse(self.value(base), self.one)
        for entry in factor.flat:
            dual.require_room(entry, abs(whole))
        if not whole:
            return self.one if factor.size == 1 else self._identity(shape(base)[0])
        return factor if abs(whole) == 1 else np.linalg.matrix_power(factor, abs(whole))

    def _applied(self, expr: Applied) -> np.ndarray:
        arguments = list(map(self.value, expr.arguments))
        if layered := [x for argument in arguments for x in argument.flat if dual.level_of(x)]:
            if not all(isinstance(x, Dual) for x in layered):
                raise NotPolynomial
            raise Unsupported(f"nothing is known about the derivative of {expr}")
        return self.arrays[expr.function](expr, *arguments)

    def _folded(self, combine: np.ufunc, loop: Sum | Product) -> np.ndarray | None:
        """Combine the terms, or return None if there are none."""
        indices = range(self.integer(loop.first), self.integer(loop.last) + 1)
        if indices.stop - indices.start > MAX_TERMS:
            raise Unsupported(f"{loop} runs over more than {MAX_TERMS:,} terms")
        self.budget.spend(len(indices))
        if not indices:  # An empty sum of aₙ/λ is no excuse for λ = 0.
            for divisor in _fixed_divisors(loop):
                elimination.inverse(self.value(divisor), self.one)
        total = None
        for n in indices:
            term = self.at_index(loop.index, n).value(loop.body)
            total = term if total is None else combine(total, term)
            dual.require_room(total.item(0))
        return total


@lru_cache(maxsize=1_000)
def _fixed_divisors(loop: Sum | Product) -> list[Expr]:
    """Return what the body divides by that depends on no index or state from within the loop."""
    bound = {part.bound for part in parts(loop) if isinstance(part, Binder) and part.closes}
    bound |= {variable for part in parts(loop) if isinstance(part, JointBinder) for variable in part.binds}
    divisors = [part.args[-1] for part in parts(loop.body) if isinstance(part, Quotient | Inverse)]
    return [x for x in divisors if not inputs(x).chains and free_variables(x).isdisjoint(bound)]
