"""The value of an expression at a point, straight from the definitions.

One evaluator serves exact rationals, floats and SymPy symbols. It knows no identity: a derivative is a dual number,
a determinant is elimination, and a probability is a sum over paths. So it shares no rule with the provers.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce

import numpy as np
import sympy
from flint import arb
from sympy import Expr, Symbol

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    At,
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
    Minus,
    Named,
    Negative,
    OverStates,
    OverVector,
    Plus,
    Power,
    Probability,
    Product,
    Quotient,
    Sigmoid,
    SquaredNorm,
    Sum,
    Times,
    Trace,
    Transpose,
    Unit,
    Zero,
    parts,
    shape,
)
from prml_core.symbolic.refuter import dual, elimination, paths, quadratics
from prml_core.symbolic.refuter.dual import Dual, Number

MAX_TERMS = 100_000  # of one sum or product
MAX_BITS = 100_000  # of a power
MAX_NESTED_DERIVATIVES = 4


@dataclass(frozen=True)
class Point:
    """A value for everything that an expression leaves free. Every result is a 2-D array."""

    integers: Mapping[Symbol, int]  # sizes and indices
    arrays: Mapping[Expr, np.ndarray]  # scalars, matrices, a distribution's table of paths, a model's factors
    paths: Mapping[Chain, tuple[int, ...]]  # the state of each variable, counted from 0
    one: Number  # sets the kind of number
    budget: Budget = field(default_factory=lambda: Budget(math.inf))
    level: int = 0  # how many derivatives enclose this point
    memo: dict[tuple, np.ndarray] = field(default_factory=dict)

    def value(self, expr: Expr) -> np.ndarray:
        symbols, chains = _inputs(expr)
        key = (expr, *map(self.integers.get, symbols), *map(self.paths.get, chains))
        if key not in self.memo:
            value = self._compute(expr)
            self.memo[key] = value if isinstance(value, np.ndarray) else np.array([[value]])
            self.budget.spend(4 + self.memo[key].size * 2**self.level)
        return self.memo[key]

    def scalar(self, expr: Expr) -> Number:
        return self.value(expr)[0, 0]

    def integer(self, index: Expr) -> int:
        value = self.integers[index] if index.is_Symbol else index.xreplace(self.integers)
        if value != int(value):
            raise Undefined(f"{index} is not an integer")
        return int(value)

    def place(self, index: Expr, size: Expr) -> int:
        """Return an index counted from 0, having checked its range."""
        if not 1 <= self.integer(index) <= self.integer(size):
            raise Undefined(f"the index {index} = {self.integer(index)} is not between 1 and {size}")
        return self.integer(index) - 1

    def moved(self, leaf: Expr, array: np.ndarray) -> Point:
        return replace(self, arrays={**self.arrays, leaf: array}, memo={})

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
                return self.value(matrix)[self._places(expr)]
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
                return self.moved(variable, self.value(value)).value(operand)
            case Integral(variable):
                pi = dual.constant(sympy.pi, self.one)
                return quadratics.integral(self._function(expr), self.integer(variable.rows), self.one, pi)
            case Expectation(mean=mean, covariance=covariance):
                return quadratics.expectation(self._function(expr), self.value(mean), self.value(covariance), self.one)
            case Sum():
                return sum(self._terms(expr), self._zeros(expr))
            case Product():
                return reduce(np.multiply, self._terms(expr), self.one)
            case Indicator() | Probability() | OverStates():
                return paths.value(self, expr)
        raise Unsupported(f"the checker has no rule for {expr}")

    def _zeros(self, expr: Expr) -> np.ndarray:
        return np.zeros([self.integer(size) for size in shape(expr)], dtype=int) * self.one

    def _places(self, entry: Entry) -> tuple[int, int]:
        rows, cols = shape(entry.matrix)
        return self.place(entry.row, rows), self.place(entry.col, cols)

    def _power(self, base: Expr, exponent: Number) -> np.ndarray | Number:
        whole = None if isinstance(exponent, Dual | arb) else dual.as_sympy(exponent)
        if whole is None or base == sympy.E or not whole.is_Number or not (whole % 1).is_zero:
            return dual.exp(exponent * dual.log(self.scalar(base)))
        factor = self.value(base if whole >= 0 else Inverse(base))
        if abs(whole) * max(map(dual.bits, factor.flat)) > MAX_BITS:
            raise Unsupported(f"a power of {base} is too large")
        return np.linalg.matrix_power(factor, abs(int(whole))) * self.one

    def _derivative(self, derivative: Derivative) -> np.ndarray:
        operand, variable = derivative.operand, derivative.variable
        if isinstance(variable, Entry):
            return self._slope(operand, variable.matrix, self._places(variable))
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
        if len(indices) > MAX_TERMS:
            raise Unsupported(f"{loop} runs over more than {MAX_TERMS:,} terms")
        if not indices:  # An empty sum of aₙ/λ is no excuse for λ = 0.
            for divisor in _fixed_divisors(loop):
                self.value(Inverse(divisor))
        return (replace(self, integers={**self.integers, loop.index: n}).value(loop.body) for n in indices)


def _fixed_divisors(loop: Sum | Product) -> Iterable[Expr]:
    """Yield what the body divides by that depends on no index or state from within the loop."""
    for part in parts(loop.body):
        if isinstance(part, Quotient | Inverse):
            symbols, chains = _inputs(divisor := part.args[-1])
            if not chains and loop.free_symbols.issuperset(symbols):
                yield divisor


@lru_cache(maxsize=10_000)
def _inputs(expr: Expr) -> tuple[list[Symbol], list[Chain]]:
    """Return what may change within one point while an enclosing sum runs."""
    return list(expr.free_symbols), [part for part in parts(expr) if isinstance(part, Chain)]
