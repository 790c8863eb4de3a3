"""Splitting the logarithm of something that is positive by construction."""

from sympy import Expr

from prml_core.symbolic.expressions import SCALAR, Log, Power, Product, Quotient, Sum, Times, shape, unfold
from prml_core.symbolic.provers.signs import is_definite
from prml_core.symbolic.rules import Rule


def split_log(operand: Expr, used: set[Rule]) -> Expr | None:
    """Return ln(operand) as a sum of simpler logarithms, or None if it is no product of positive factors."""
    match unfold(operand):
        case Times(left, right) if shape(left) == SCALAR and is_definite(left) and is_definite(right):
            split = Log(left) + Log(right)
        case Quotient(numerator, denominator) if is_definite(numerator) and is_definite(denominator):
            split = Log(numerator) - Log(denominator)
        case Product(index, first, last, body) if is_definite(body):
            split = Sum(index, first, last, Log(body))
        case Power(base, exponent) if is_definite(operand):
            split = exponent * Log(base)
        case _:
            return None
    used.add(Rule.LOG_OF_PRODUCT)
    return split
