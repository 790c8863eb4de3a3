"""The value of an expression at a point, straight from the definitions.

One evaluator serves exact rationals, floats and SymPy symbols. It knows no identity: a derivative is a dual number,
a determinant is elimination, and a probability is a sum over paths. So it shares no rule with the provers.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np
import sympy
from flint import arb
from sympy import Expr, Symbol

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    At,
    Binder,
    Chain,
    Derivative,
    Determinant,
    Diagonal,
    Entry,
    Expectation,
    Explicit,
    Identity,
    Indicator,
    Integral,
    Inverse,
    Log,
    Matrix,
    MaxOver,
    Minus,
    Named,
    Negative,
    OverVector,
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
    Zero,
    free_variables,
    parts,
    shape,
)
from prml_core.symbolic.refuter import dual, elimination, paths, quadratics
from prml_core.symbolic.refuter.assignment import Assignment
from prml_core.symbolic.refuter.dual import Dual, Number

MAX_TERMS = 100_000  # of one sum or product
MAX_BITS = 200_000  # of one number
MAX_NESTED_DERIVATIVES = 4


class Point(Assignment):
    """An assignment at which expressions are evaluated. Every result is a 2-D array."""

    def value(self, expr: Expr) -> np.ndarray:
        symbols, chains = _inputs(expr)
        key = (expr, *map(self.integers.get, symbols), *map(self.paths.get, chains))
        memo = self.memo_for(expr)
        if (value := memo.get(key)) is None:
            value = self._compute(expr)
            memo[key] = value = value if isinstance(value, np.ndarray) else np.array([[value]])
            self.budget.spend(4 + value.size * 2**self.level)
            _limit_bits(dual.bits(value.flat[0]))
        return value

    def scalar(self, expr: Expr) -> Number:
        return self.value(expr)[0, 0]

    def _compute(self, expr: Expr) -> np.ndarray | Number:
        match expr:
            case sympy.Integer():
                return int(expr) * self.one
            case sympy.NumberSymbol():
                return dual.constant(expr, self.one)
            case Symbol() if expr in self.integers:
                return self.integers[expr] * self.one
            case Symbol() | Matrix():
                return self.arrays[expr]
            case Named(_, body):
                return self.value(body)
            case Explicit(entries):
                return np.array([[self.scalar(entry) for entry in row] for row in entries])
            case Identity(size):
                return np.eye(self.integer(size), dtype=int) * self.one
            case Zero():
                return self._zeros(expr)
            case Unit(index, size):
                return self.value(Identity(size))[:, [self.place(index, size)]]
            case Plus(left, right):
                return self.value(left) + self.value(right)
            case Minus(left, right):
                return self.value(left) - self.value(right)
            case Negative(operand):
                return -self.value(operand)
            case Times(left, right):
                multiply = np.multiply if SCALAR in (shape(left), shape(right)) else np.matmul
                return multiply(self.value(left), self.value(right))
            case Quotient(numerator, denominator):
                return self.value(numerator) * dual.reciprocal(self.scalar(denominator))
            case Power(base, exponent):
                return self._power(base, self.scalar(exponent))
            case Inverse(operand):
                return elimination.inverse(self.value(operand), self.one)
            case Transpose(operand):
                return self.value(operand).T
            case Entry(matrix):
                return self.value(matrix)[self.places(expr)]
            case Diagonal(operand):
                return self.value(operand) * self.value(Identity(shape(operand)[0]))
            case SquaredNorm(operand):
                return self.value(operand).T @ self.value(operand)
            case Trace(operand):
                return self.value(operand).trace()
            case Determinant(operand):
                return elimination.determinant(self.value(operand), self.one)
            case Log(operand):
                return dual.log(self.scalar(operand))
            case Sigmoid(operand):
                return np.array([[dual.reciprocal(1 + dual.exp(-a))] for a in self.value(operand).flat])
            case Derivative():
                return self._derivative(expr)
            case At(operand, variable, value):
                if variable.is_positive and not dual.is_positive(self.scalar(value)):
                    raise Undefined(f"{variable} is positive, unlike {value}")
                return self.moved(variable, self.value(value)).value(operand)
            case Integral(variable):
                pi = dual.constant(sympy.pi, self.one)
                return quadratics.integral(self._function(expr), self.integer(variable.rows), self.one, pi)
            case Expectation(mean=mean, covariance=covariance):
                return quadratics.expectation(self._function(expr), self.value(mean), self.value(covariance), self.one)
            case Sum():
                return _folded(np.add, self._terms(expr), self._zeros(expr))
            case Product():
                return _folded(np.multiply, self._terms(expr), np.array([[self.one]]))
            case Indicator():
                return paths.indicator(self, expr)
            case Probability():
                return paths.probability(self, expr)
            case SumOver(block, body):
                return sum(setting.scalar(body) for setting in paths.settings(self, block))
            case MaxOver(block, body):
                return reduce(dual.larger, (setting.scalar(body) for setting in paths.settings(self, block)))
        raise Unsupported(f"the checker has no rule for {expr}")

    def _zeros(self, expr: Expr) -> np.ndarray:
        return np.zeros([self.integer(size) for size in shape(expr)], dtype=int) * self.one

    def _power(self, base: Expr, exponent: Number) -> np.ndarray | Number:
        whole = None if isinstance(exponent, Dual | arb) else dual.as_sympy(exponent)
        if whole is None or base == sympy.E or not whole.is_Number or not (whole % 1).is_zero:
            return dual.exp(exponent * dual.log(self.scalar(base)))
        factor = self.value(base if whole >= 0 else Inverse(base))
        _limit_bits(abs(whole) * max(map(dual.bits, factor.flat)))
        return np.linalg.matrix_power(factor, abs(int(whole))) * self.one

    def _derivative(self, derivative: Derivative) -> np.ndarray:
        operand, variable = derivative.operand, derivative.variable
        if isinstance(variable, Entry):
            return self._slope(operand, variable.matrix, self.places(variable))
        if variable in self.integers:
            raise Unsupported(f"cannot differentiate by the size or index {variable}")
        if variable.is_Symbol:
            return self._slope(operand, variable, (0, 0))
        sizes = self.arrays[variable].shape
        slopes = np.hstack([self._slope(operand, variable, place) for place in np.ndindex(sizes)])
        if shape(operand) != SCALAR:
            return slopes
        gradient = slopes.reshape(sizes)
        return (gradient + gradient.T) * (self.one / 2) if variable.symmetric else gradient

    def _slope(self, operand: Expr, leaf: Expr, place: tuple[int, ...]) -> np.ndarray:
        if self.level == MAX_NESTED_DERIVATIVES:
            raise Unsupported(f"more than {MAX_NESTED_DERIVATIVES} derivatives are nested")
        level, nudged = self.level + 1, self.arrays[leaf].astype(object)
        nudged[place] = Dual(nudged[place], self.one, level)
        value = replace(self.moved(leaf, nudged), level=level).value(operand)
        return np.array([[dual.split(entry, level)[1] * self.one for entry in row] for row in value])

    def _function(self, expr: OverVector) -> Callable[[np.ndarray], Number]:
        return lambda value: self.moved(expr.variable, value).scalar(expr.body)

    def _terms(self, loop: Sum | Product) -> Iterable[np.ndarray]:
        indices = range(self.integer(loop.first), self.integer(loop.last) + 1)
        if indices.stop - indices.start > MAX_TERMS:
            raise Unsupported(f"{loop} runs over more than {MAX_TERMS:,} terms")
        self.budget.spend(len(indices))
        if not indices:  # An empty sum of aₙ/λ is no excuse for λ = 0.
            for divisor in _fixed_divisors(loop):
                self.value(Inverse(divisor))
        return (replace(self, integers={**self.integers, loop.index: n}).value(loop.body) for n in indices)


def _limit_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise Unsupported("a number in the claim is too large to work with")


def _folded(combine: np.ufunc, terms: Iterable[np.ndarray], total: np.ndarray) -> np.ndarray:
    for term in terms:
        total = combine(total, term)
        _limit_bits(dual.bits(total.flat[0]))
    return total


def _fixed_divisors(loop: Sum | Product) -> Iterable[Expr]:
    """Yield what the body divides by that depends on no index or state from within the loop."""
    bound = {part.bound for part in parts(loop) if isinstance(part, Binder) and part.closes}
    for part in parts(loop.body):
        if isinstance(part, Quotient | Inverse):
            divisor = part.args[-1]
            if not _inputs(divisor)[1] and free_variables(divisor).isdisjoint(bound):
                yield divisor


@lru_cache(maxsize=10_000)
def _inputs(expr: Expr) -> tuple[list[Symbol], list[Chain]]:
    """Return what may change within one point while an enclosing sum runs."""
    return list(expr.free_symbols), [part for part in parts(expr) if isinstance(part, Chain)]
