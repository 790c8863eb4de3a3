"""Writing out by their definitions the things that the rules treat as wholes. It is tried only when they fail."""

from functools import reduce

import sympy
from sympy import Dummy, Expr, S

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.expressions import (
    SCALAR,
    Determinant,
    Entry,
    Explicit,
    Identity,
    Indexed,
    Inverse,
    Matrix,
    Member,
    Negative,
    Ones,
    OverVector,
    Plus,
    Power,
    Quotient,
    Sigmoid,
    Sum,
    Times,
    UnderLaw,
    Unit,
    map_arguments,
    shape,
    unfold,
)

MAX_SIZE = 4  # of a matrix
MAX_RANGE = 12  # terms of a sum
COST = 5  # of one node, in rewriting steps


def written_out(expr: Expr, budget: Budget) -> Expr:
    """Return an equal expression without sigmoids, and with small matrices and short sums given in full."""
    budget.spend(COST)
    match expr:
        case OverVector() | UnderLaw():
            return expr
        case Entry(column, row, _) if isinstance(sigmoid := unfold(column), Sigmoid):
            return written_out(Sigmoid(Entry(sigmoid.operand, row, 1)), budget)
        case Indexed(_, first, last) if _is_short(expr):
            terms = (written_out(expr.opened(n), budget) for n in range(first, last + 1))
            return reduce(Plus if isinstance(expr, Sum) else Times, terms)
    match expr := map_arguments(lambda argument: written_out(argument, budget), expr):
        case Sigmoid(operand) if shape(operand) == SCALAR:
            return Quotient(1, Plus(1, Power(sympy.E, Negative(operand))))
        case Sigmoid(operand):
            size, i = shape(operand)[0], Dummy("i", integer=True)
            return written_out(Sum(i, 1, size, Sigmoid(operand[i]) * Unit(i, size)), budget)
        case Matrix() | Member() | Identity() | Ones() if _is_small(expr):
            return Explicit(_entries(expr))
        case Determinant(operand) if _is_small(operand):
            return _determinant(_entries(operand))
        case Inverse(operand) if _is_small(operand):
            entries = _entries(operand)
            places = range(len(entries))
            return Explicit([[_cofactor(entries, j, i) for j in places] for i in places]) / _determinant(entries)
    return expr


def _is_short(loop: Indexed) -> bool:
    return loop.first.is_Integer and loop.last.is_Integer and 0 <= loop.last - loop.first < MAX_RANGE


def _is_small(matrix: Expr) -> bool:
    return shape(matrix) != SCALAR and all(size.is_Integer and size <= MAX_SIZE for size in shape(matrix))


def _entries(matrix: Expr) -> list[list[Expr]]:
    rows, cols = shape(matrix)
    return [[Entry(matrix, i + 1, j + 1) for j in range(cols)] for i in range(rows)]


def _determinant(entries: list[list[Expr]]) -> Expr:
    terms = [Times(entry, _cofactor(entries, 0, j)) for j, entry in enumerate(entries[0])] if entries else [S.One]
    return reduce(Plus, terms)


def _cofactor(entries: list[list[Expr]], i: int, j: int) -> Expr:
    minor = _determinant([row[:j] + row[j + 1 :] for row in entries[:i] + entries[i + 1 :]])
    return Negative(minor) if (i + j) % 2 else minor
