"""The evaluator's numbers, among them dual numbers, which carry an exact derivative through ordinary arithmetic."""

from __future__ import annotations

import math
from dataclasses import dataclass
from operator import add, neg, sub
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy
from flint import arb, fmpq

from prml_core.symbolic.errors import Undefined, Unsupported

Number = Any  # an exact rational, an interval, a float, a SymPy scalar, or a `Layered` number made of these
INTERVAL_TOLERANCE, FLOAT_TOLERANCE = 2.0**-256, 1e-7
FLOAT_EXPONENT = 700
MAX_BITS = 200_000  # of one number
INTERVALS = SimpleNamespace(log=lambda x: arb(x).log(), exp=lambda x: arb(x).exp())


class Layered:
    """A number that is made of numbers at lower levels. Each enclosing derivative or integral adds a level."""

    __slots__ = ()
    level: int

    def __sub__(self: Any, other: Number) -> Number:
        return self + -other

    def __rsub__(self: Any, other: Number) -> Number:
        return -self + other


@dataclass(slots=True, eq=False)  # Never changed, but not frozen, which is slow to build.
class Dual(Layered):
    """value + slope·ε, where ε² = 0. There is a slope for each direction, in a list, since NumPy is slow with few."""

    value: Number
    slopes: list[Number]
    level: int

    def __add__(self, other: Number) -> Number:
        if (level := level_of(other)) < self.level:
            return Dual(self.value + other, self.slopes, self.level)
        if level > self.level:
            return other + self
        return Dual(self.value + other.value, list(map(add, self.slopes, other.slopes)), level)

    def __sub__(self, other: Number) -> Number:
        if level_of(other) != self.level:
            return self + -other
        return Dual(self.value - other.value, list(map(sub, self.slopes, other.slopes)), self.level)

    def __mul__(self, other: Number) -> Number:
        if (level := level_of(other)) < self.level:
            return self._chained(self.value * other, other)
        if level > self.level:
            return other * self
        a, b = self.value, other.value
        return Dual(a * b, [da * b + db * a for da, db in zip(self.slopes, other.slopes, strict=True)], level)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Dual:
        return Dual(-self.value, list(map(neg, self.slopes)), self.level)

    def standard_part(self) -> Number:
        return standard_part(self.value)

    def reciprocal(self) -> Dual:
        value = reciprocal(self.value)
        return self._chained(value, -(value * value))

    def log(self) -> Dual:
        return self._chained(log(self.value), reciprocal(self.value))

    def exp(self) -> Dual:
        value = exp(self.value)
        return self._chained(value, value)

    def _chained(self, value: Number, rate: Number) -> Dual:
        return Dual(value, [slope * rate for slope in self.slopes], self.level)


def level_of(x: Number) -> int:
    return x.level if isinstance(x, Layered) else 0


def standard_part(x: Number) -> Number:
    """Return a number without its slopes."""
    return x.standard_part() if level_of(x) else x


def require_room(x: Number, power: int = 1) -> None:
    """Refuse an exact number whose power is huge. The other kinds do not grow, or are limited where they do."""
    while isinstance(x, Dual):
        x = x.value
    if power * (x.height_bits() if isinstance(x, fmpq) else 1) > MAX_BITS:
        raise Unsupported("a number in the claim is too large to work with")


def is_nonzero(x: Number) -> bool:
    """Say whether a number is certainly not zero. An interval that holds zero may be zero."""
    if isinstance(x, fmpq):
        return bool(x)
    value = standard_part(x)
    return (sympy.cancel(value) if isinstance(value, sympy.Expr) else value) != 0


def differs(gap: np.ndarray) -> bool:
    return any(map(is_nonzero, gap.flat))


def vanishes(gap: np.ndarray, scale: np.ndarray | None = None) -> bool:
    """Say whether every entry is zero: exactly, or as a float or an interval that is tiny beside `scale`."""

    def is_zero(x: Number) -> bool:
        if not isinstance(x, float) and is_nonzero(x):
            return False
        if not isinstance(x, arb | float):
            return True
        size = 1 + (0 if scale is None else sum(abs(standard_part(entry)) for entry in scale.flat))
        return abs(x) < size * FLOAT_TOLERANCE if isinstance(x, float) else abs(x) < size * arb(INTERVAL_TOLERANCE)

    return all(is_zero(standard_part(entry)) for entry in gap.flat)


def is_positive(x: Number) -> bool:
    """Say whether a number is certainly positive. A symbolic one has the benefit of the doubt."""
    value = standard_part(x)
    return not value.is_nonpositive if isinstance(value, sympy.Expr) else value > 0


def reciprocal(x: Number) -> Number:
    if level_of(x):
        return x.reciprocal()
    if not is_nonzero(x):
        raise Undefined("division by zero")
    return x**-1


def log(x: Number) -> Number:
    if level_of(x):
        return x.log()
    if not is_positive(x):
        raise Undefined("the logarithm of a number that is not positive")
    return float(sympy.log(x)) if isinstance(x, sympy.Float) else _library(x).log(x)


def exp(x: Number) -> Number:
    if level_of(x):
        return x.exp()
    is_extreme = isinstance(x, float) and abs(x) > FLOAT_EXPONENT  # a SymPy float cannot overflow or underflow
    return sympy.exp(x) if is_extreme else _library(x).exp(x)


def larger(a: Number, b: Number) -> Number:
    if level_of(a) or level_of(b):
        raise Unsupported("cannot differentiate a maximum, or integrate one")
    if isinstance(a, arb) or isinstance(b, arb):
        return arb(a).max(arb(b))
    return sympy.Max(a, b) if isinstance(a, sympy.Expr) else max(a, b)


def constant(symbol: sympy.NumberSymbol, one: Number) -> Number:
    """Return π or e as the kind of number that `one` is."""
    if isinstance(one, fmpq) and symbol not in (sympy.pi, sympy.E):
        raise Unsupported(f"the checker does not know the constant {symbol}")
    if isinstance(one, fmpq):
        return arb.pi() if symbol == sympy.pi else arb.const_e()
    return float(symbol) if isinstance(one, float) else symbol


def boxed(x: Number) -> np.ndarray:
    """Return a 1×1 array. NumPy is slow to find the type of an object for itself."""
    box = np.empty((1, 1), dtype=float if isinstance(x, float) else object)
    box[0, 0] = x
    return box


def as_integer(x: Number) -> int | None:
    """Return a number that is certainly whole as an int."""
    if isinstance(x, fmpq):
        return int(x.p) if x.q == 1 else None
    value = None if isinstance(x, Layered | arb) else sympy.sympify(x)
    return int(value) if value is not None and value.is_Number and (value % 1).is_zero else None


def as_sympy(x: Number) -> sympy.Expr:
    """Return a rational exactly, and an interval as its midpoint, or as zero if it holds zero."""
    if isinstance(x, arb):
        mantissa, exponent = map(int, x.mid().man_exp()) if is_nonzero(x) else (0, 0)
        return sympy.Float(2) ** exponent * mantissa
    return sympy.Rational(int(x.p), int(x.q)) if isinstance(x, fmpq) else sympy.sympify(x)


def _library(x: Number) -> Any:
    """Return what has the `log` and `exp` for x. Those of a rational are intervals, which surely hold the truth."""
    return math if isinstance(x, float) else sympy if isinstance(x, sympy.Expr) else INTERVALS
