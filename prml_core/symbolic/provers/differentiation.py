"""Carrying out derivatives, so that the provers meet none."""

from sympy import Dummy, Expr, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Derivative,
    Determinant,
    Diagonal,
    Entry,
    Identity,
    Inverse,
    Log,
    Matrix,
    Minus,
    Named,
    Negative,
    Plus,
    Power,
    Product,
    Quotient,
    SquaredNorm,
    Sum,
    SumOver,
    Times,
    Trace,
    Transpose,
    Unit,
    Varying,
    Zero,
    map_arguments,
    parts,
    shape,
    substitute,
)
from prml_core.symbolic.rules import Rule


def carry_out_derivatives(expr: Expr, used: set[Rule]) -> Expr:
    """Return an equal expression whose only derivatives are those of `Varying` matrices."""
    if not any(isinstance(part, Derivative) for part in parts(expr)):
        return expr
    if isinstance(expr, Derivative):
        used.add(Rule.CALCULUS)
        return _differentiate(carry_out_derivatives(expr.operand, used), expr.variable, used)
    return map_arguments(lambda argument: carry_out_derivatives(argument, used), expr)


def _differentiate(expr: Expr, variable: Expr, used: set[Rule]) -> Expr:
    leaf = variable.matrix if isinstance(variable, Entry) else variable

    def varies(x: Expr) -> bool:
        return leaf in (x.free_symbols if leaf.is_Symbol else parts(x))

    def d(x: Expr) -> Expr:
        return _differentiate(x, variable, used)

    if not varies(expr):
        return Zero(*shape(expr))
    match expr:
        case Symbol():
            return Identity(1)
        case Matrix(_, rows, cols):
            return _unit(variable.row, rows) * Transpose(_unit(variable.col, cols))
        case Varying() | Derivative():
            return Derivative(expr, variable)
        case Named(_, body):
            return d(body)
        case Plus(left, right) | Minus(left, right):
            return expr.func(d(left), d(right))
        case Negative(operand) | Transpose(operand) | Trace(operand) | Diagonal(operand):
            return expr.func(d(operand))
        case Entry(matrix, row, col):
            return Entry(d(matrix), row, col)
        case Times(left, right):
            return Times(d(left), right) + Times(left, d(right))
        case Quotient(numerator, denominator):
            return Quotient(d(numerator), denominator) - Times(d(denominator), expr) / denominator
        case SquaredNorm(operand):
            return d(Transpose(operand) * operand)
        case Power(base, exponent) if exponent.is_Integer:
            return d(Times(Power(base, exponent - 1), base)) if exponent else Zero(*shape(expr))
        case Power(base, exponent):
            through_base = expr * exponent * d(base) / base
            return through_base + expr * Log(base) * d(exponent) if varies(exponent) else through_base
        case Inverse(operand):
            used.add(Rule.INVERSE_DERIVATIVE)
            return -expr * d(operand) * expr
        case Log(operand):
            return Quotient(d(operand), operand)
        case Determinant(operand):
            used.add(Rule.LOG_DETERMINANT_DERIVATIVE)
            return expr * Trace(Inverse(operand) * d(operand))
        case Sum(index, first, last, body) | Product(index, first, last, body):
            if index in variable.free_symbols:  # in ∂/∂αᵢ ∑ᵢ, the two i are different
                fresh = Dummy(f"{index.name}'", integer=True)
                index, body = fresh, substitute(body, {index: fresh})
            if isinstance(expr, Sum):
                return Sum(index, first, last, d(body))
            return expr * Sum(index, first, last, Quotient(d(body), body))
        case SumOver(block, body):
            return SumOver(block, d(body))
    raise Unsupported(f"the prover cannot differentiate {expr}")


def _unit(index: Expr, size: Expr) -> Expr:
    return Identity(1) if size == 1 else Unit(index, size)
