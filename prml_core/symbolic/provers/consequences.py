"""What follows from a hypothesis, but not by putting one of its sides in place of the other."""

from collections.abc import Iterator, Sequence

from sympy import Basic, Expr, Tuple

from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Determinant,
    Equation,
    Family,
    ForAll,
    Matrix,
    Statement,
    Sum,
    Unit,
    free_variables,
    parts,
)


def consequences(given: Sequence[Statement], claim: Basic) -> Iterator[Equation]:
    for hypothesis in given:
        match hypothesis:
            case ForAll(body=Equation()):
                yield from _weighted_sums(hypothesis, claim)
                ends = (hypothesis.first, hypothesis.last)  # a sum between other limits may shed these terms
                yield from map(hypothesis.opened, ends) if (ends[1] - ends[0]).is_nonnegative else ()
            case ForAll(i, 1, rows, ForAll(j, 1, cols, Equation() as entries)) if entries.shape == SCALAR:
                if i != j and not cols.has(i):  # they are the entries of one equation between matrices
                    place = Unit(i, rows) * Unit(j, cols).T
                    yield Equation(*(Sum(i, 1, rows, Sum(j, 1, cols, side * place)) for side in entries.args))
            case Equation(left, right) if hypothesis.shape[0] == hypothesis.shape[1] != 1:
                yield Equation(Determinant(left), Determinant(right))


def _weighted_sums(loop: ForAll, claim: Basic) -> Iterator[Equation]:
    """Sum an equation over its index: as it is, and times each scalar or row that has the same index."""
    yield Equation(*(Sum(loop.index, loop.first, loop.last, side) for side in loop.body.args))
    for weight in _weights(loop, claim) if loop.first.is_positive else ():
        if weight.shape == SCALAR or loop.body.shape[1] == 1:
            yield Equation(*(Sum(loop.index, loop.first, loop.last, side * weight.T) for side in loop.body.args))


def _weights(loop: ForAll, claim: Basic) -> Iterator[Expr]:
    yield Unit(loop.index, loop.last)
    for part in parts(Tuple(loop, claim)):
        match part:
            case Matrix(rows=length, cols=1) | Family(members=length, cols=1) if length == loop.last:
                yield part[loop.index]
    for part in parts(loop):
        is_own = isinstance(part, Applied) and free_variables(part) <= free_variables(loop.body)
        if is_own and part.shape[1] == 1 and loop.index in part.free_symbols:
            yield part
