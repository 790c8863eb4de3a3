"""The usual slips of the pen, as the edits that would undo them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from sympy import Expr, Symbol

from prml_core.symbolic.expressions import (
    SCALAR,
    Blocks,
    Derivative,
    Entry,
    Equation,
    Explicit,
    Indexed,
    Inverse,
    Log,
    Member,
    Minus,
    Named,
    Negative,
    Node,
    Plus,
    Power,
    Probability,
    Quotient,
    Times,
    Transpose,
    free_indices,
    shape,
    substitute,
)

# From the most specific to the most sweeping, which is the order in which they are tried.
SLIPS = (
    CONDITION := "a reversed condition",
    INDEX := "a wrong index",
    EXTRA_TRANSPOSE := "a transpose too many",
    LOST_TRANSPOSE := "a lost transpose",
    EXTRA_INVERSE := "an inverse too many",
    LOST_INVERSE := "a lost inverse",
    SIGN := "a wrong sign",
    ORDER := "factors in the wrong order",
    LIMIT := "a wrong limit",
    EXTRA_LN := "an ln too many",
    LOST_LN := "a lost ln",
    POWER := "a wrong power",
    FRACTION := "a fraction the wrong way up",
    EXTRA_FACTOR := "a factor too many",
    LOST_TWO := "a lost factor of 2",
    LOST_HALF := "a lost factor of 1/2",
    EXTRA_TERM := "a term too many",
    LOST_FACTOR := "a lost factor",
    EXTRA_DERIVATIVE := "a derivative too many",
)

Edit = tuple[str, Callable[[], Expr]]


def variants(edits: Iterable[Edit]) -> Iterator[tuple[str, Expr]]:
    """Carry out each edit that leaves the expression well formed, and yield the slip with the result."""
    for slip, build in edits:
        with suppress(ValueError):
            yield slip, build()


def edits_of(expr: Expr, letters: Sequence[Symbol] = (), is_term: bool = True) -> Iterator[Edit]:
    """Yield each edit of one place in an expression, with the slip that it undoes.

    `letters` may be put in as factors or, if they are integers, for one another as indices.
    """
    yield from (*_undoings(expr), *_additions(expr), *(_term_edits(expr, letters) if is_term else ()))
    if is_term or isinstance(expr, Named | Entry | Member | Probability):
        wholes = [x for x in letters if x.is_integer]
        pairs = [(old, new) for old in free_indices(expr) for new in wholes if new != old]
        yield from ((INDEX, partial(substitute, expr, {old: new})) for old, new in pairs)
    if not isinstance(expr, Node) or isinstance(expr, Named):
        return
    for i, row in enumerate(expr.entries if isinstance(expr, Blocks | Explicit) else ()):
        for j, cell in enumerate(row):
            yield from ((slip, partial(_with_cell, expr, i, j, build)) for slip, build in edits_of(cell, letters))
    holds_terms = not isinstance(expr, Times | Negative | Transpose)
    for place, annotation in enumerate(expr._fields.values()):
        for slip, build in edits_of(expr.args[place], letters, holds_terms) if annotation is Expr else ():
            yield slip, partial(_with_argument, expr, place, build)


def _with_argument(expr: Expr, place: int, build: Callable[[], Expr]) -> Expr:
    return expr.func(*expr.args[:place], build(), *expr.args[place + 1 :])


def _with_cell(grid: Blocks | Explicit, i: int, j: int, build: Callable[[], Expr]) -> Expr:
    rows = list(map(list, grid.entries))
    rows[i][j] = build()
    return grid.func(rows)


def _undoings(expr: Expr) -> list[Edit]:
    """Return the edits that change or remove what is written."""
    match expr:
        case Plus(left, right):
            return [(SIGN, partial(Minus, left, right)), (EXTRA_TERM, lambda: left)]
        case Minus(left, right):
            return [(SIGN, partial(Plus, left, right)), (SIGN, partial(Minus, right, left)), (EXTRA_TERM, lambda: left)]
        case Negative(operand):
            return [(SIGN, lambda: operand)]
        case Times(left, right):
            edits: list[Edit] = [(EXTRA_FACTOR, lambda: left), (EXTRA_FACTOR, lambda: right)]
            if SCALAR not in (shape(left), shape(right)):
                edits.append((ORDER, partial(Times, right, left)))
                if isinstance(left, Times):
                    edits.append((ORDER, lambda: Times(Times(left.left, right), left.right)))
            return edits
        case Quotient(above, below):
            flipped = [(FRACTION, partial(Quotient, below, above)), (FRACTION, partial(Times, above, below))]
            return [*flipped, (EXTRA_FACTOR, lambda: above)]
        case Power(base, exponent) if exponent.is_Integer:
            return [(POWER, partial(_power, base, exponent + step)) for step in (-1, 1)]
        case Inverse(operand):
            return [(EXTRA_INVERSE, lambda: operand), (POWER, partial(Power, operand, -2))]
        case Transpose(operand):
            return [(EXTRA_TRANSPOSE, lambda: operand)]
        case Log(operand):
            return [(EXTRA_LN, lambda: operand)]
        case Derivative(operand):
            return [(EXTRA_DERIVATIVE, lambda: operand)]
        case Indexed(index, first, last, body):
            limits = [(first + 1, last), (first - 1, last), (first, last - 1), (first, last + 1)]
            return [(LIMIT, partial(expr.func, index, *pair, body)) for pair in limits]
        case Entry(matrix, row, col) if row != col:
            return [(INDEX, partial(Entry, matrix, col, row))]
        case Probability(distribution, of, given) if given:
            return [(CONDITION, partial(Probability, distribution, given, of))]
    return []


def _additions(expr: Expr) -> list[Edit]:
    """Return the edits that put back a mark."""
    if expr.is_Number or isinstance(expr, Equation | Negative):
        return []
    edits: list[Edit] = [] if isinstance(expr, Inverse) else [(LOST_INVERSE, partial(Inverse, expr))]
    if shape(expr) != SCALAR:
        return edits if isinstance(expr, Transpose) else [*edits, (LOST_TRANSPOSE, partial(Transpose, expr))]
    return [*edits, (LOST_LN, partial(Log, expr)), (POWER, partial(Power, expr, 2))]


def _term_edits(term: Expr, letters: Sequence[Symbol]) -> list[Edit]:
    if isinstance(term, Equation):
        return []
    edits: list[Edit] = [(LOST_TWO, partial(_scaled, 2, term)), (LOST_HALF, partial(_scaled, Quotient(1, 2), term))]
    factors = [factor for x in letters if x != term for factor in (x, Quotient(1, x))]
    edits += [(LOST_FACTOR, partial(_scaled, factor, term)) for factor in factors]
    return edits if isinstance(term, Negative) else [*edits, (SIGN, partial(Negative, term))]


def _scaled(factor: Expr | int, term: Expr) -> Expr:
    """Write a factor at the head of a term, but after its sign."""
    if isinstance(term, Negative):
        return Negative(_scaled(factor, term.operand))
    return Times(_scaled(factor, term.left), term.right) if isinstance(term, Times) else Times(factor, term)


def _power(base: Expr, exponent: Expr) -> Expr:
    return base if exponent == 1 else Power(base, exponent)
