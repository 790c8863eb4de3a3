"""Ordinary SymPy expressions, converted to nodes on the way in. SymPy counts entries from 0, and we from 1."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from numbers import Real
from typing import Any

import sympy
from sympy import E, Expr, S
from sympy.matrices.expressions.matexpr import MatrixElement

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions.binding import substitute
from prml_core.symbolic.expressions.blocks import Blocks
from prml_core.symbolic.expressions.calculus import Derivative, Log, Product, Sum
from prml_core.symbolic.expressions.hypotheses import Inequality
from prml_core.symbolic.expressions.matrices import (
    Determinant,
    Diagonal,
    Entrywise,
    Explicit,
    Identity,
    Matrix,
    Ones,
    Trace,
    Zero,
)
from prml_core.symbolic.expressions.node import (
    Entry,
    Inverse,
    Minus,
    Negative,
    Node,
    Plus,
    Power,
    Quotient,
    Times,
    Transpose,
    as_expression,
)
from prml_core.symbolic.expressions.statements import Equation, Foreign, Notation

UNARY = {sympy.Transpose: Transpose, sympy.Trace: Trace, sympy.Determinant: Determinant, sympy.log: Log}
DEFINED: dict[type, tuple[str, Callable[[Expr], Expr]]] = {
    sympy.sinh: (r"\operatorname{sinh}(#1)", lambda a: (Power(E, a) - Power(E, Negative(a))) / 2),
    sympy.cosh: (r"\operatorname{cosh}(#1)", lambda a: (Power(E, a) + Power(E, Negative(a))) / 2),
    sympy.tanh: (r"\operatorname{tanh}(#1)", lambda a: 1 - 2 / (Power(E, Times(2, a)) + 1)),
    sympy.Abs: (r"\operatorname{abs}(#1)", lambda a: Power(Power(a, 2), S.Half)),
}
LONGEST_RUN = 50  # terms; a longer sum is bracketed into runs, so that its tree stays shallow
MAX_DIGITS = 1000
LARGEST = 10**MAX_DIGITS
TOO_LONG = f"a number has more than {MAX_DIGITS} digits; write it as a power, or use a symbol"
MAX_ORDER = 100  # of a derivative
MAX_ENTRIES = 144  # of an explicit matrix
MAX_DENOMINATOR = 10_000  # of a fraction that a float may stand for


@as_expression.register(Real)
@as_expression.register(sympy.MatrixBase)
@as_expression.register(sympy.Basic)
def _convert(value: Any) -> Expr:
    expr = sympy.sympify(value, strict=True)
    match expr:
        case sympy.true | sympy.false:
            raise TypeError(
                f"expected an expression, not {expr}: write equation(a, b), since == and Eq compare at once"
            )
        case Node() | sympy.NumberSymbol() | sympy.Symbol(is_commutative=True):
            return expr
        case sympy.Float() if expr and not max(abs(expr), 1 / abs(expr)) < LARGEST:
            raise Unsupported(TOO_LONG)
        case sympy.Float():
            return _convert_float(expr)
        case sympy.Rational() if max(abs(expr.p), expr.q) > LARGEST:
            raise Unsupported(TOO_LONG)
        case sympy.Rational():
            size = abs(expr) if expr.q == 1 else Quotient(abs(expr.p), expr.q)
            return Negative(size) if expr.p < 0 else size
        case sympy.MatrixSymbol():
            return Matrix(expr.name, *expr.shape, "general")
        case sympy.MatrixBase() if 0 < len(expr) <= MAX_ENTRIES and not any(x.is_Matrix for x in expr):
            return Explicit(expr.tolist())
        case sympy.KroneckerDelta(args=(i, j, sympy.Tuple(args=(first, last)))) if last.is_finite is not False:
            return Entry(Identity(last - first + 1), i - first + 1, j - first + 1)
        case sympy.Identity():
            return Identity(expr.rows)
        case sympy.ZeroMatrix():
            return Zero(*expr.shape)
        case sympy.OneMatrix():
            return Ones(*expr.shape)
        case sympy.BlockMatrix():
            return Blocks(expr.blocks.tolist())
        case sympy.HadamardProduct():
            return reduce(Entrywise, map(_convert, expr.args))
        case sympy.HadamardPower() if expr.base.is_Matrix and expr.exp in range(1, LONGEST_RUN):
            return reduce(Entrywise, [_convert(expr.base)] * expr.exp)
        case sympy.DiagMatrix(args=(column,)) if column.cols == 1:
            return Diagonal(_convert(column))
        case MatrixElement():
            return Entry(_convert(expr.parent), expr.i + 1, expr.j + 1)
        case sympy.Add():
            terms = expr.args if expr.is_Matrix else expr.as_ordered_terms()
            if len(terms) == 2 and (-terms[0]).is_Symbol and not terms[1].could_extract_minus_sign():
                terms = terms[::-1]  # N − M, which SymPy sorts as −M + N
            runs = (terms[start : start + LONGEST_RUN] for start in range(0, len(terms), LONGEST_RUN))
            return reduce(Plus, (reduce(_add, run, None) for run in runs))
        case sympy.Mul():
            return _multiply(expr.args)
        case sympy.MatPow() if not expr.exp.is_Integer:
            return Foreign(expr)
        case sympy.Pow() | sympy.MatPow() | sympy.exp():
            return _raise(expr.base, expr.exp)
        case sympy.Sum() | sympy.Product():
            return _convert_loop(expr)
        case sympy.Derivative() if (MAX_ORDER - expr.derivative_count).is_nonnegative:
            with suppress(Unsupported):
                return reduce(Derivative, map(_convert, expr.variables), _convert(expr.expr))
        case sympy.Eq():
            return Equation(_convert(expr.lhs), _convert(expr.rhs))
        case sympy.Le() | sympy.Lt() | sympy.Ge() | sympy.Gt():
            return Inequality(_convert(expr.lhs), expr.rel_op, _convert(expr.rhs))
    if type(expr) in UNARY and len(expr.args) == 1:
        return UNARY[type(expr)](_convert(expr.args[0]))
    if type(expr) in DEFINED:
        return defined(type(expr), _convert(expr.args[0]))
    return Foreign(expr)


def defined(function: type, operand: Expr) -> Notation:
    """Return one of the functions that the checker knows only by its definition, such as tanh."""
    template, meaning = DEFINED[function]
    return Notation(template, meaning(operand), "", (operand,), ())


def _convert_float(number: sympy.Float) -> Expr:
    """Return the short decimal or the simple fraction that a float was rounded from. That of √2 is neither."""
    exact, digits = sympy.Rational(number), max(number._prec * 3 // 10 - 2, 1)  # two fewer than it holds
    for meant in (sympy.Rational(str(number.n(digits))), exact.limit_denominator(MAX_DENOMINATOR)):
        if abs(meant - exact) <= abs(exact) * 4 / 2**number._prec:
            return _convert(meant)
    return Foreign(number)


def _add(total: Expr | None, term: Expr) -> Expr:
    node = _convert(term)
    if total is None:
        return node
    return Minus(total, node.operand) if isinstance(node, Negative) else Plus(total, node)


def _multiply(factors: tuple[Expr, ...]) -> Expr:
    sign, above, below = 1, [], []
    for factor in factors:
        if factor.is_Rational:
            sign *= -1 if factor < 0 else 1
            above.append(S(abs(factor.p)))
            below.append(S(factor.q))
        elif factor.is_Pow and factor.is_commutative and factor.exp.is_Rational and factor.exp < 0:
            below.append(1 / factor)
        else:
            above.append(factor)
    top, bottom = (reduce(Times, [_convert(x) for x in side if x != 1] or [S.One]) for side in (above, below))
    size = top if bottom == 1 else Quotient(top, bottom)
    return size if sign > 0 else Negative(size)


def _raise(base: Expr, exponent: Expr) -> Expr:
    if base.is_commutative and exponent == -1:
        return Quotient(1, _convert(base))
    if not base.is_commutative and exponent.is_Integer and exponent < 0:
        return Inverse(_convert(base) if exponent == -1 else _raise(base, -exponent))
    return Power(_convert(base), _convert(exponent))


def _convert_loop(expr: sympy.Sum | sympy.Product) -> Expr:
    body, loop = _convert(expr.function), Sum if isinstance(expr, sympy.Sum) else Product
    if expr.has(S.Infinity, S.NegativeInfinity):
        return Foreign(expr)
    for index, first, last in expr.limits:
        if first == 0:
            body, first, last = substitute(body, {index: index - 1}), S.One, last + 1
        body = loop(index, first, last, body)
    return body
