"""A reader's lines as expressions, each with the sign before it, as far as the first that does not fit."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sympy import Expr

from prml_core.symbolic.errors import ShapeError
from prml_core.symbolic.expressions import Equation, Sign, shape
from prml_core.symbolic.printing.panel import Phrase, Row, relation
from prml_core.symbolic.reading.answers import read_answer
from prml_core.symbolic.reading.macros import expanded
from prml_core.symbolic.reading.statements import ORDERS
from prml_core.symbolic.reading.tokens import spelling

_FIRST_PIECE = re.compile(r"[\s$&]*([<>]=|\\[a-zA-Z]+|.)")


class Line(NamedTuple):
    sign: Sign
    expr: Expr


class Misfit(NamedTuple):
    """A line that cannot be read, or cannot be compared with the one before it."""

    error: ValueError | TypeError
    line: Expr | None = None  # if it could be read

    @property
    def words(self) -> str:
        message = str(self.error).rstrip(".")
        return f"{message[:1].upper()}{message[1:]}."

    def rows(self) -> list[Row]:
        return [] if self.line is None else [Row(self.line, relation(self.line, "undecided"))]

    def notes(self) -> list[Phrase]:
        return [[f"✗ {self.words}"]]


def read_working(lines: Sequence[Any], names: Sequence[Expr]) -> tuple[list[Line], Misfit | None]:
    """Read a start and the lines after it. An inequality is `("<=", line)`, or LaTeX that begins with its sign."""
    signs, bodies = zip(*map(_signed, lines), strict=True)
    exprs, misfit = _readable(bodies, names)
    written = [Line(*pair) for pair in zip(signs, exprs, strict=False)]
    for number in range(1, len(exprs)):
        if advice := _advice(exprs[number - 1], exprs[number], is_latex=isinstance(bodies[number], str)):
            return written[:number], Misfit(ShapeError(f"line {number} {advice}"), exprs[number])
    return written, misfit


def _signed(line: Any) -> tuple[Any, Any]:
    match line:
        case [str(sign), body]:
            return sign, body
        case str() if first := _FIRST_PIECE.match(line):
            with suppress(ValueError, KeyError):
                return ORDERS[spelling(expanded(first[1]))], line[first.end() :]
    return "=", line


def _readable(bodies: Sequence[Any], names: Sequence[Expr]) -> tuple[list[Expr], Misfit | None]:
    """Lines are read together, since a bare 0 or I takes its size from its neighbours."""
    misfit = None
    for end in range(len(bodies), 1, -1):
        try:
            return read_answer(bodies[:end], names), misfit
        except (ValueError, TypeError) as error:
            misfit = Misfit(error)
    return read_answer(bodies[:1], names), misfit


def _advice(before: Expr, line: Expr, is_latex: bool) -> str:
    """Say what to write, if a line is not the kind of thing that the one before it is."""
    if isinstance(before, Equation) and not isinstance(line, Equation):
        example = "left = right" if is_latex else "equation(left, right)"
        return f"is an expression, but the line before it is an equation. Write both sides, as {example}"
    if isinstance(line, Equation) and not isinstance(before, Equation):
        return "is an equation, but the line before it is an expression. Write only what that equals, one step a line"
    if shape(line) == shape(before):
        return ""
    is_transposed = shape(line) == shape(before)[::-1]
    remedy = "Write its transpose" if is_transposed else "Look at the order of the factors, and at each transpose"
    return f"is {_size(line)}, but the line before it is {_size(before)}. {remedy}"


def _size(line: Expr) -> str:
    return "a scalar" if shape(line) == (1, 1) else "×".join(map(str, shape(line)))
