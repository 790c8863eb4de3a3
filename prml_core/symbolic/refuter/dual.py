"""Dual numbers, which carry an exact derivative through ordinary arithmetic."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import sympy

from prml_core.symbolic.errors import Undefined

Number = Any  # an exact rational, a float, a SymPy scalar, or a Dual of these


@dataclass(frozen=True, slots=True, eq=False)
class Dual:
    """value + slope·ε, where ε² = 0. Each nested derivative has its own ε, at a higher level."""

    value: Number
    slope: Number
    level: int

    def __add__(self, other: Number) -> Dual:
        level = max(self.level, _level(other))
        (a, da), (b, db) = split(self, level), split(other, level)
        return Dual(a + b, da + db, level)

    def __mul__(self, other: Number) -> Dual:
        if _level(other) < self.level:
            return Dual(self.value * other, self.slope * other, self.level)
        (a, da), b, db = split(self, other.level), other.value, other.slope
        return Dual(a * b, da * b + a * db, other.level)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Dual:
        return Dual(-self.value, -self.slope, self.level)

    def __sub__(self, other: Number) -> Dual:
        return self + -other

    def __rsub__(self, other: Number) -> Dual:
        return -self + other


def _level(x: Number) -> int:
    return x.level if isinstance(x, Dual) else 0


def split(x: Number, level: int) -> tuple[Number, Number]:
    """Return the value and the slope along one level's ε."""
    return (x.value, x.slope) if _level(x) == level else (x, 0)


def standard_part(x: Number) -> Number:
    return standard_part(x.value) if isinstance(x, Dual) else x


def reciprocal(x: Number) -> Number:
    if isinstance(x, Dual):
        value = reciprocal(x.value)
        return Dual(value, -x.slope * value * value, x.level)
    if x == 0:
        raise Undefined("division by zero")
    return x**-1


def log(x: Number) -> Number:
    """Return the logarithm. That of an exact number stays exact, as a SymPy expression."""
    if isinstance(x, Dual):
        return Dual(log(x.value), x.slope * reciprocal(x.value), x.level)
    if x.is_nonpositive if isinstance(x, sympy.Expr) else x <= 0:
        raise Undefined(f"the logarithm of {x}")
    return math.log(x) if isinstance(x, float) else sympy.log(x, evaluate=x == 1)


def exp(x: Number) -> Number:
    if isinstance(x, Dual):
        value = exp(x.value)
        return Dual(value, x.slope * value, x.level)
    return math.exp(x) if isinstance(x, float) else sympy.exp(x)
