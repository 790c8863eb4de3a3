"""LaTeX in PRML's notation, in the order that the expression was written.

The printer is trusted: the reader sees nothing else. A bracket is dropped only where the value cannot change.
"""

import re

import sympy
from sympy import Expr, Symbol

from prml_core.symbolic.expressions import (
    SCALAR,
    At,
    Derivative,
    Determinant,
    Diagonal,
    Entry,
    Equation,
    Expectation,
    Explicit,
    Foreign,
    Gradient,
    Identity,
    Indexed,
    Indicator,
    Integral,
    Inverse,
    Log,
    Matrix,
    Minus,
    Named,
    Negative,
    Node,
    Notation,
    OverStates,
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
    as_expression,
    factors,
    shape,
)
from prml_core.symbolic.printing.names import BREAK, bracket, literal, name_latex, subscripted
from prml_core.symbolic.printing.probability import Random, probability_latex

WIDE_FACTOR = 50  # characters of LaTeX; a line may wrap before a factor that is longer
WIDE_RUN = 100  # or before one half as long, if that brings the factors since the last such place to this


def latex(expr: Expr) -> str:
    return "".join(latex_pieces(expr))


def latex_pieces(expr: Expr) -> list[str]:
    """Return the LaTeX, cut at each place where a long line may wrap."""
    try:
        return _print(as_expression(expr)).split(BREAK)
    except RecursionError:
        return [r"\text{(too long to show)}"]


def _print(expr: Expr) -> str:
    match expr:
        case Equation(left, right):
            return f"{_print(left)} {BREAK}= {_print(right)}"
        case Plus(left, right):
            return f"{_print(left)} {BREAK}+ {_term(right)}"
        case Minus(left, right):
            return f"{_print(left)} {BREAK}- {_term(right)}"
        case Negative(operand):
            return f"-{_term(operand)}"
        case Times():
            return _product(list(factors(expr)))
        case Quotient(numerator, denominator):
            return rf"\frac{{{latex(numerator)}}}{{{latex(denominator)}}}"
        case Power(sympy.E, exponent):
            return rf"\exp{bracket(_print(exponent))}"
        case Power(base, exponent):
            return f"{_base(base)}^{{{latex(exponent)}}}"
        case Inverse(operand):
            return f"{_base(operand)}^{{-1}}"
        case Transpose(operand):
            return rf"{_base(operand)}^{{\mathsf{{T}}}}"
        case Entry():
            return _entry(expr)
        case Explicit(entries):
            cells = r" \\ ".join(" & ".join(map(latex, row)) for row in entries)
            return rf"\begin{{pmatrix}}{cells}\end{{pmatrix}}"
        case Trace(operand):
            return rf"\operatorname{{Tr}}{bracket(latex(operand))}"
        case Sigmoid(operand):
            return rf"\operatorname{{\sigma}}{bracket(latex(operand))}"
        case Diagonal(operand):
            return rf"\operatorname{{diag}}{bracket(latex(operand))}"
        case Determinant(operand) if shape(operand) == SCALAR:  # bars would read as an absolute value
            return rf"\operatorname{{det}}{bracket(latex(operand))}"
        case Determinant(operand):
            return bracket(latex(operand), r"\lvert ", r"\rvert ").strip()
        case SquaredNorm(operand):
            return bracket(latex(operand), r"\lVert ", r"\rVert") + "^{2}"
        case Log(operand):
            return rf"\ln {_argument(operand)}"
        case Gradient(operand, variable):
            return rf"\nabla_{{{latex(variable)}}} {_argument(operand)}"
        case Derivative(operand, variable) if _is_short(operand):
            return rf"\frac{{\partial {latex(operand)}}}{{\partial {latex(variable)}}}"
        case Derivative(operand, variable):
            return rf"\frac{{\partial}}{{\partial {latex(variable)}}} \, {_argument(operand)}"
        case At(operand, variable, value):
            return bracket(_print(operand), "[", "]") + f"_{{{latex(variable)} = {latex(value)}}}"
        case Integral(variable, body):
            return rf"\int {_term(body)} \, \mathrm{{d}}{latex(variable)}"
        case Expectation(variable, body, mean, covariance):
            law = rf"{latex(variable)} \sim \mathcal{{N}}({latex(mean)}, {latex(covariance)})"
            return rf"\mathbb{{E}}_{{{law}}}{bracket(_print(body), '[', ']')}"
        case Sum(index, first, last, body) | Product(index, first, last, body):
            sign = r"\sum" if isinstance(expr, Sum) else r"\prod"
            return f"{sign}_{{{latex(index)}={_index(first)}}}^{{{_index(last)}}} {BREAK}{_term(body)}"
        case OverStates(block, body):
            sign = r"\sum" if isinstance(expr, SumOver) else r"\max"
            return f"{sign}_{{{latex(block)}}} {BREAK}{_term(body)}"
    return probability_latex(expr, _index) if isinstance(expr, Random) else _symbol(expr)


def _symbol(expr: Expr) -> str:
    match expr:
        case Notation(template, shown=shown):
            return re.sub(r"#(\d)", lambda slot: _index(shown[int(slot[1]) - 1]), template)
        case Matrix(name) | Varying(name) | Named(name):
            return name_latex(name, bold=shape(expr) != SCALAR)
        case Identity(size):
            return rf"\mathbf{{I}}_{{{_index(size)}}}"
        case Zero():
            return r"\mathbf{0}"
        case Unit(index):
            return rf"\mathbf{{e}}_{{{_index(index)}}}"
        case Foreign(original):
            return bracket(literal(str(original)))
        case Symbol():
            return name_latex(expr.name)
    return sympy.latex(expr)  # an integer, π or e


def _index(index: Expr) -> str:
    return latex(index) if index.has(Node) else latex(index).replace(" + ", "+").replace(" - ", "-")


def _entry(entry: Entry) -> str:
    matrix = entry.matrix
    indices = [index for index, size in zip((entry.row, entry.col), shape(matrix), strict=True) if size != 1]
    plain = isinstance(matrix, Matrix | Varying | Named) and not isinstance(matrix, Notation)
    stem = name_latex(matrix.name) if plain else bracket(latex(matrix))
    return subscripted(stem, [_index(index) for index in indices or [entry.row]])


def _product(written: list[Expr]) -> str:
    printed = ""
    for place, factor in enumerate(written):
        first, last = place == 0, place == len(written) - 1
        if isinstance(factor, Plus | Minus | Times) or (_is_signed(factor) and not first):
            piece = bracket(_print(factor))
        elif _is_open(factor) and not last:
            piece = bracket(_print(factor), *("[]" if isinstance(factor, Indexed | OverStates) else "()"))
        else:
            piece = _print(factor)
        if not first:
            wide = isinstance(factor, Probability | Notation | Log | Indexed | OverStates) or _is_wide(piece, printed)
            printed += r" \cdot " if re.match(r"\d|\\frac\{\d+\}\{\d+\}", piece) else f" {BREAK}" if wide else " "
        printed += piece
    return printed


def _is_wide(piece: str, before: str) -> bool:
    run = before.rpartition(BREAK)[2] + piece
    return len(piece) > (WIDE_FACTOR // 2 if len(run) > WIDE_RUN else WIDE_FACTOR)


def _term(expr: Expr) -> str:
    return bracket(_print(expr)) if isinstance(expr, Plus | Minus) or _is_signed(expr) else _print(expr)


def _argument(expr: Expr) -> str:
    return bracket(_print(expr)) if isinstance(expr, Plus | Minus | Negative | Times) else _print(expr)


def _base(expr: Expr) -> str:
    closed = expr.is_Atom or isinstance(expr, Matrix | Varying | Named | Identity | Unit | Zero | Entry | Indicator)
    return latex(expr) if closed or isinstance(expr, Probability | Determinant | Explicit) else bracket(latex(expr))


def _is_short(expr: Expr) -> bool:
    """Say whether an operand fits above the bar of its derivative."""
    core = expr.operand if isinstance(expr, Inverse | Transpose) else expr
    return isinstance(core, Symbol | Matrix | Varying | Named) and not isinstance(core, Notation)


def _is_signed(expr: Expr) -> bool:
    return isinstance(next(factors(expr)), Negative)


def _is_open(expr: Expr) -> bool:
    """Say whether an expression ends in an operator that would swallow the next factor."""
    match expr:
        case Negative(last) | Times(_, last):
            return _is_open(last)
        case Derivative(operand):
            return isinstance(expr, Gradient) or not _is_short(operand)
        case Notation(template):
            return template.startswith(r"\ln")
    return isinstance(expr, Log | Indexed | OverStates | Integral)
