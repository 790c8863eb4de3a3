"""What every prover makes of names, of + − × ÷ and of logarithms, in terms of its own normal form."""

from abc import ABC, abstractmethod
from functools import lru_cache, reduce
from typing import Generic, TypeVar

import sympy
from sympy import Expr, S

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Determinant,
    Identity,
    Inverse,
    Log,
    Minus,
    Named,
    Negative,
    Plus,
    Power,
    Quotient,
    SquaredNorm,
    Times,
    Trace,
    Transpose,
    Zero,
    shape,
    unfold,
)
from prml_core.symbolic.provers.logarithms import split_log
from prml_core.symbolic.rules import Rule

Form = TypeVar("Form")
MAX_EXPONENT = 32
MAX_REPEATS = 6  # of a factor, when a power is multiplied out
MAX_BITS = 100_000  # of a number that a power may multiply out to


class Arithmetic(ABC, Generic[Form]):
    budget: Budget
    used: set[Rule]

    def form(self, expr: Expr) -> Form:
        self.budget.spend()
        match expr:
            case sympy.Atom():
                return self.constant(expr)
            case Named(_, body):
                return self.form(body)
            case Plus(left, right):
                return self.add(self.form(left), self.form(right), S.One)
            case Minus(left, right):
                return self.add(self.form(left), self.form(right), S.NegativeOne)
            case Negative(operand):
                return self.add(self.constant(S.Zero), self.form(operand), S.NegativeOne)
            case Times(left, right):
                return self.multiply(self.form(left), self.form(right))
            case Quotient(numerator, denominator):
                return self.multiply(self.form(numerator), self.form(Inverse(denominator)))
            case Inverse(operand) if shape(operand) == SCALAR:
                return (
                    self.form(inner.operand)
                    if isinstance(inner := unfold(operand), Inverse)
                    else self.reciprocal(operand)
                )
            case Log(operand):
                return self.logarithm(operand) if (split := split_log(operand, self.used)) is None else self.form(split)
        return self.own_form(expr)

    @abstractmethod
    def constant(self, value: Expr) -> Form: ...

    @abstractmethod
    def add(self, first: Form, second: Form, times: Expr) -> Form:
        """Return first + times·second."""

    @abstractmethod
    def multiply(self, left: Form, right: Form) -> Form: ...

    @abstractmethod
    def reciprocal(self, divisor: Expr) -> Form: ...

    @abstractmethod
    def logarithm(self, operand: Expr) -> Form:
        """Return the logarithm of what is no product of positive factors, as it is written."""

    @abstractmethod
    def own_form(self, expr: Expr) -> Form:
        """Return the form of any other node, or raise Unsupported."""


class ScalarArithmetic(Arithmetic[Form]):
    """For a prover whose forms are scalars. A product of matrices that comes to a scalar reaches `own_form` whole."""

    def form(self, expr: Expr) -> Form:
        match expr:
            case Zero():
                return self.constant(S.Zero)
            case Identity():
                return self.constant(S.One)
            case Transpose(operand) | Trace(operand) | Determinant(operand) if shape(operand) == SCALAR:
                return self.form(operand)
            case SquaredNorm(column):
                return self.form(Transpose(column) * column)
            case Power(base, sympy.Integer() as exponent) if 0 <= exponent <= MAX_REPEATS:
                return self.form(reduce(Times, [base] * exponent, S.One))
            case Power(base, sympy.Integer() as exponent) if -MAX_REPEATS <= exponent < 0:
                return self.form(Inverse(Power(base, -exponent)))
            case Times(left) if shape(left) != SCALAR:
                return self.own_form(expr)
        return super().form(expr)


def require_small(exponent: Expr) -> None:
    if exponent.is_Number and abs(exponent) > MAX_EXPONENT:
        raise Unsupported(f"an exponent is larger than {MAX_EXPONENT}")


@lru_cache(maxsize=5_000)
def raised(base: Expr, exponent: Expr) -> Expr:
    """Return a power, unless SymPy would set about multiplying out a huge one."""
    if base != sympy.E:
        require_small(exponent)
    numbers = base.atoms(sympy.Rational) | {x for log in exponent.atoms(sympy.log) for x in log.atoms(sympy.Rational)}
    bits = max((abs(number.p * number.q).bit_length() for number in numbers), default=0)
    if bits * max(map(abs, exponent.atoms(sympy.Rational)), default=1) > MAX_BITS:
        raise Unsupported("a power in the claim is too large to work with")
    return base**exponent
