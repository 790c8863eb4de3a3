"""Carrying out derivatives, so that the provers meet none."""

from sympy import Dummy, Expr, Symbol

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    At,
    Blocks,
    Derivative,
    Determinant,
    Diagonal,
    Entry,
    Entrywise,
    Expectation,
    Explicit,
    Identity,
    Indexed,
    Integral,
    Inverse,
    Log,
    Matrix,
    Member,
    Minus,
    Named,
    Negative,
    Plus,
    Power,
    Product,
    Quotient,
    Sigmoid,
    SquaredNorm,
    Sum,
    SumOver,
    Times,
    Trace,
    Transpose,
    UnderLaw,
    Unit,
    Varying,
    Zero,
    free_variables,
    map_arguments,
    parts,
    primed,
    shape,
    without_names,
)
from prml_core.symbolic.provers.expectations import differentiated
from prml_core.symbolic.provers.logarithms import split_log
from prml_core.symbolic.rules import Rule


def carry_out_derivatives(expr: Expr, used: set[Rule]) -> Expr:
    """Return an equal expression with no `At`, and whose only derivatives are those of `Varying` matrices."""
    if not any(isinstance(part, Derivative | At) for part in parts(expr)):
        return expr
    if not isinstance(expr, Derivative | At):
        return map_arguments(lambda argument: carry_out_derivatives(argument, used), expr)
    operand, variable = carry_out_derivatives(expr.operand, used), expr.variable
    if isinstance(expr, At):
        if any(isinstance(part, Varying) for part in parts(operand)):
            raise Unsupported(f"the prover cannot set {variable} inside a matrix that varies with it")
        return expr.with_scope(without_names(operand)).opened(carry_out_derivatives(expr.value, used))
    used.add(Rule.CALCULUS)
    if isinstance(variable, Matrix | Member):
        return _by_matrix(operand, variable, used)
    if isinstance(variable, Entry):
        return _differentiate(
            operand, variable.matrix, _single_entry(variable.matrix, variable.row, variable.col), used, Budget()
        )
    return _differentiate(operand, variable, Identity(1), used, Budget())


def _by_matrix(operand: Expr, X: Matrix | Member, used: set[Rule]) -> Expr:
    """Differentiate by each entry, and put each result in its place."""
    row, col = Dummy("i", integer=True), Dummy("j", integer=True)
    E = _single_entry(X, row, col)
    slope = _differentiate(operand, X, (E + E.T) / 2 if X.symmetric else E, used, Budget())
    total = slope * (E if shape(operand) == SCALAR else E.T)
    for index, size in ((col, X.shape[1]), (row, X.shape[0])):
        total = total if size == 1 else Sum(index, 1, size, total)
    return total


def _differentiate(expr: Expr, leaf: Expr, direction: Expr, used: set[Rule], budget: Budget) -> Expr:
    """Return the rate at which an expression changes as one symbol, matrix or member moves in a direction."""

    def varies(x: Expr) -> bool:
        return (leaf.family if isinstance(leaf, Member) else leaf) in free_variables(x)

    def d(x: Expr) -> Expr:
        return _differentiate(x, leaf, direction, used, budget)

    budget.spend()
    if not varies(expr):
        return Zero(*shape(expr))
    match expr:
        case Symbol() | Matrix():
            return direction
        case Member(family, index):
            return direction if expr == leaf else Identity(family.members)[index, leaf.index] * direction
        case Applied(function):
            raise Unsupported(f"nothing is known of {function.name}, so the prover cannot differentiate {expr}")
        case Varying() | Derivative():
            return Derivative(expr, leaf)
        case Named(_, body):
            return d(body)
        case Plus(left, right) | Minus(left, right):
            return expr.func(d(left), d(right))
        case Negative(operand) | Transpose(operand) | Trace(operand) | Diagonal(operand):
            return expr.func(d(operand))
        case Explicit(entries) | Blocks(entries):
            return expr.func(map(d, row) for row in entries)
        case Entry(matrix, row, col):
            return Entry(d(matrix), row, col)
        case Times(left, right) | Entrywise(left, right) | Quotient(left, right) if not varies(right):
            return expr.func(d(left), right)
        case Times(left, right) | Entrywise(left, right) if not varies(left):
            return expr.func(left, d(right))
        case Times(left, right) | Entrywise(left, right):
            return expr.func(d(left), right) + expr.func(left, d(right))
        case Quotient(numerator, denominator):
            return Quotient(d(numerator), denominator) - Times(d(denominator), expr) / denominator
        case SquaredNorm(operand):
            return d(Transpose(operand) * operand)
        case Power(base, exponent) if exponent.is_Integer:
            return d(Times(Power(base, exponent - 1), base)) if exponent else Zero(*shape(expr))
        case Power(base, exponent) if not varies(base):
            return expr * Log(base) * d(exponent)
        case Power(base, exponent):
            through_base = expr * exponent * d(base) / base
            return through_base + expr * Log(base) * d(exponent) if varies(exponent) else through_base
        case Inverse(operand):
            used.add(Rule.INVERSE_DERIVATIVE)
            return -expr * d(operand) * expr
        case Log(operand):
            return Quotient(d(operand), operand) if (split := split_log(operand, used)) is None else d(split)
        case Sigmoid(operand):
            used.add(Rule.SIGMOID)
            return Diagonal(expr) * (Identity(shape(expr)[0]) - Diagonal(expr)) * d(operand)
        case Determinant(operand):
            used.add(Rule.LOG_DETERMINANT_DERIVATIVE)
            return expr * Trace(Inverse(operand) * d(operand))
        case Indexed(index) if (
            index in direction.free_symbols | leaf.free_symbols
        ):  # in ∂/∂αᵢ ∑ᵢ, the two i are different
            return d(expr.rebound(primed(index, expr, direction, leaf)))
        case Product(index, first, last, body):
            return expr * Sum(index, first, last, Quotient(d(body), body))
        case Integral() | Expectation() | UnderLaw():
            return differentiated(expr, leaf, d, used)
        case Sum() | SumOver():
            return expr.with_scope(d(expr.scope))
    raise Unsupported(f"the prover cannot differentiate {expr}")


def _single_entry(X: Matrix | Member, row: Expr, col: Expr) -> Expr:
    left, right = (
        Identity(1) if size == 1 else Unit(index, size) for index, size in zip((row, col), X.shape, strict=True)
    )
    return left * right.T
