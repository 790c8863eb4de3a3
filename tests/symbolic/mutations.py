"""Small slips of the pen, made in one place of an expression."""

import contextlib

from sympy import Expr, Integer, Symbol

from prml_core.symbolic.expressions import (
    Derivative,
    Entry,
    Indexed,
    Inverse,
    Log,
    Minus,
    Named,
    Negative,
    Node,
    Plus,
    Quotient,
    Times,
    Transpose,
)


def mutants(expr):
    """Yield every well-formed expression that differs from this one by one slip."""
    for build in _slips(expr):
        with contextlib.suppress(ValueError):
            yield build()
    if isinstance(expr, Node) and not isinstance(expr, Named):
        for place, annotation in enumerate(expr._fields.values()):
            for mutant in mutants(expr.args[place]) if annotation is Expr else ():
                with contextlib.suppress(ValueError):
                    yield expr.func(*expr.args[:place], mutant, *expr.args[place + 1 :])


def _slips(expr):
    match expr:
        case Plus(left, right):
            return [lambda: Minus(left, right), lambda: left]
        case Minus(left, right):
            return [lambda: Plus(left, right), lambda: Minus(right, left)]
        case Times(left, right):
            return [lambda: Times(right, left), lambda: left, lambda: right]
        case Quotient(numerator, denominator):
            return [lambda: Times(numerator, denominator), lambda: Quotient(denominator, numerator)]
        case Negative(operand) | Inverse(operand) | Transpose(operand) | Log(operand) | Derivative(operand):
            return [lambda: operand]
        case Indexed(index, first, last, body):
            return [lambda: expr.func(index, first + 1, last, body), lambda: expr.func(index, first, last - 1, body)]
        case Entry(matrix, row, col):
            return [lambda: Entry(matrix, col, row), lambda: Entry(matrix, 1, col)]
        case Named():
            return [lambda: Inverse(expr), lambda: Times(2, expr)]
        case Symbol() | Integer() | Node():
            return [lambda: Times(2, expr)]
    return []
