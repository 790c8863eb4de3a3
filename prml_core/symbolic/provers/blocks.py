"""Opening partitioned matrices, so that a claim about them becomes claims about their blocks."""

from collections.abc import Iterator
from functools import cache, reduce
from typing import NamedTuple

from sympy import Basic, Expr, Integer, S

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    At,
    Average,
    Blocks,
    Covariance,
    Derivative,
    Determinant,
    Diagonal,
    Entry,
    Entrywise,
    Equation,
    ForAll,
    Identity,
    Inequality,
    Inverse,
    Minus,
    Named,
    Negative,
    Node,
    OverVector,
    Plus,
    Power,
    Quotient,
    Sigmoid,
    SquaredNorm,
    Statement,
    Sum,
    Times,
    Trace,
    Transpose,
    Zero,
    map_arguments,
    parts,
    shape,
    unfold,
)
from prml_core.symbolic.provers import grids
from prml_core.symbolic.provers.arithmetic import require_small
from prml_core.symbolic.provers.grids import each, is_zero, multiply, subtracted
from prml_core.symbolic.provers.signs import is_invertible
from prml_core.symbolic.rules import Rule


def has_blocks(expr: Basic) -> bool:
    return any(isinstance(part, Blocks) for part in parts(expr))


class Pivot(NamedTuple):
    """A square grid read as [A B; C D], where A is the block on the diagonal at a place."""

    place: int
    A: Expr
    B: Blocks
    C: Blocks
    D: Blocks

    @classmethod
    def at(cls, grid: Blocks, place: int) -> "Pivot":
        rows = _moved(grid, place, 0).entries
        (A, *B), others = rows[0], rows[1:]
        return cls(place, A, Blocks([B]), Blocks(row[:1] for row in others), Blocks(row[1:] for row in others))

    @property
    def is_isolated(self) -> bool:
        return any(all(is_zero(block) for row in side.entries for block in row) for side in (self.B, self.C))

    @property
    def inverse(self) -> Blocks:
        return Blocks([[self.A if isinstance(self.A, Identity) else Inverse(self.A)]])

    @property
    def complement(self) -> Blocks:
        """Schur's D − C A⁻¹ B."""
        return each(subtracted, self.D, multiply(multiply(self.C, self.inverse), self.B))


class Opening:
    def __init__(self, claim: Basic, used: set[Rule]) -> None:
        self.used, self.budget, self.grid = used, Budget(), cache(self._grid)
        inside = [part for part in parts(claim) if isinstance(part, Inverse | Determinant) and not has_blocks(part)]
        self.inverted = {unfold(part.operand) for part in inside if isinstance(part, Inverse)}
        self.sizes_met = {shape(part.operand) for part in inside}
        used.add(Rule.BLOCKS)

    def goals(self, claim: Equation | Inequality) -> list[Equation | Inequality]:
        """Return statements about blocks from which the claim follows."""
        match claim:
            case Equation(Equation() as first, Equation() as second):
                return list(map(Equation, *_same_length(self._blockwise(first), self._blockwise(second))))
            case Equation(left, right):
                for side, other in ((left, right), (right, left)):
                    match unfold(side):
                        case Inverse(x) if has_blocks(x) and shape(x) != SCALAR and not isinstance(unfold(x), Inverse):
                            return self._blockwise(Equation(x * other, Identity(x.shape[0])))
                return self._blockwise(claim)
        surplus = self.grid(claim.surplus)
        if grids.is_whole(surplus):
            return [map_arguments(self.whole, claim)]
        goals = self._blockwise(Equation(surplus, surplus.T))
        while not grids.is_whole(surplus):
            pivot = self._pivot(surplus)
            goals.append(_above_zero(pivot.A, strict=claim.strict or not pivot.is_isolated))
            surplus = pivot.complement
        return [*goals, _above_zero(surplus.entries[0][0], strict=claim.strict)]

    def consequences(self, hypothesis: Statement) -> Iterator[Statement]:
        """Yield what a hypothesis says of blocks."""
        match hypothesis:
            case _ if not has_blocks(hypothesis):
                yield hypothesis
            case ForAll(body=body):
                yield from map(hypothesis.with_scope, self.consequences(body))
            case Equation():
                yield from self._blockwise(hypothesis)
            case Inequality():
                yield from self._definite_parts(self.grid(hypothesis.surplus), hypothesis.strict)

    def whole(self, expr: Basic) -> Basic:
        """Return an equal expression with no blocks, unless it is itself partitioned."""
        if not isinstance(expr, Node):
            return map_arguments(self.whole, expr)
        return grid.entries[0][0] if grids.is_whole(grid := self.grid(expr)) else expr

    def _grid(self, expr: Expr) -> Blocks:
        self.budget.spend(10)
        if not has_blocks(expr):
            return Blocks([[expr]])
        match expr:
            case Blocks(entries):
                return grids.join(map(self.grid, row) for row in entries)
            case Named(_, body):
                return self.grid(body)
            case Covariance():
                return self.grid(expr.definition)
            case Plus(left, right):
                return each(lambda *terms: grids.added(terms), self.grid(left), self.grid(right))
            case Minus(left, right):
                return each(subtracted, self.grid(left), self.grid(right))
            case Negative() | Sigmoid() | Entrywise():
                return each(expr.func, *map(self.grid, expr.args))
            case Transpose(operand):
                return grids.transpose(self.grid(operand))
            case Times(left, right):
                return multiply(self.grid(left), self.grid(right))
            case Quotient(numerator, denominator):
                return each(lambda block: Quotient(block, self.whole(denominator)), self.grid(numerator))
            case Power(base, Integer() as exponent) if shape(base) != SCALAR and exponent > 0:
                require_small(exponent)
                return reduce(multiply, [self.grid(base)] * exponent)
            case SquaredNorm(column):
                return self.grid(column.T * column)
            case Diagonal(column):
                return grids.on_diagonal([Diagonal(block) for (block,) in self.grid(column).entries])
            case Trace(operand):
                return Blocks([[grids.added(map(Trace, grids.diagonal(self.grid(operand))))]])
            case Entry(matrix, row, col):
                grid = self.grid(matrix)
                (down, row), (across, col) = _locate(row, grid.heights), _locate(col, grid.widths)
                return Blocks([[Entry(grid.entries[down][across], row, col)]])
            case Inverse(operand) if isinstance(inner := unfold(operand), Inverse):
                return self.grid(inner.operand)
            case Inverse(operand):
                return self._inverse(self.grid(operand))
            case Determinant(operand) if isinstance(inner := unfold(operand), Inverse):
                return self.grid(Inverse(Determinant(inner.operand)))
            case Determinant(operand):
                return Blocks([[self._determinant(self.grid(operand))]])
            case Derivative(operand, variable) if shape(operand) != SCALAR != shape(variable):  # a row for each entry
                slopes = [(block, Derivative(block, variable)) for (block,) in self.grid(operand).entries]
                return Blocks([slope.T if shape(block) == SCALAR else slope] for block, slope in slopes)
            case Average(law, body):
                return each(law, self.grid(body))
            case Sum() | OverVector() | At() | Derivative():  # each is linear
                outside = map_arguments(self.whole, expr)
                return each(outside.with_scope, self.grid(expr.scope))
        return Blocks([[map_arguments(self.whole, expr)]])

    def _blockwise(self, equation: Equation) -> list[Equation | Inequality]:
        return [pair for row in each(Equation, *map(self.grid, equation.args)).entries for pair in row]

    def _pivot(self, grid: Blocks) -> Pivot:
        """Eliminate a block whose inverse is at hand, and if there is a choice, leave a size that the claim has."""

        def merit(pivot: Pivot) -> tuple[bool, ...]:
            is_inverted = unfold(pivot.A) in self.inverted
            is_safe = is_inverted or is_invertible(pivot.A)
            return pivot.is_isolated, not is_zero(pivot.A), is_safe, is_inverted, pivot.D.shape in self.sizes_met

        self.used.add(Rule.ELIMINATION)
        return max((Pivot.at(grid, place) for place, _ in enumerate(grids.diagonal(grid))), key=merit)

    def _inverse(self, grid: Blocks) -> Blocks:
        if grids.is_whole(grid):
            return each(Inverse, grid)
        pivot = self._pivot(grid)
        corner = self._inverse(pivot.complement)
        right, below = multiply(pivot.inverse, pivot.B), multiply(pivot.C, pivot.inverse)
        lower = multiply(corner, below)
        top = each(lambda *terms: grids.added(terms), pivot.inverse, multiply(right, lower))
        inverse = grids.join([[top, each(Negative, multiply(right, corner))], [each(Negative, lower), corner]])
        return _moved(inverse, 0, pivot.place)

    def _determinant(self, grid: Blocks) -> Expr:
        if grids.is_whole(grid):
            return Determinant(grid.entries[0][0])
        pivot = self._pivot(grid)
        rest = self._determinant(pivot.complement)
        return rest if isinstance(pivot.A, Identity) else Determinant(pivot.A) * rest

    def _definite_parts(self, grid: Blocks, strict: bool) -> Iterator[Inequality]:
        yield from (_above_zero(block, strict) for block in grids.diagonal(grid))
        if strict and not grids.is_whole(grid):
            self.used.add(Rule.ELIMINATION)
            for place in range(len(grid.heights)):
                yield from self._definite_parts(Pivot.at(grid, place).complement, strict)


def _above_zero(block: Expr, strict: bool) -> Inequality:
    return Inequality(block, ">" if strict else ">=", S.Zero if shape(block) == SCALAR else Zero(*shape(block)))


def _moved(grid: Blocks, old: int, new: int) -> Blocks:
    """Move one row of blocks, and the column of the same number, to another place."""
    order = list(range(len(grid.heights)))
    order.insert(new, order.pop(old))
    return Blocks([grid.entries[row][col] for col in order] for row in order)


def _locate(index: Expr, sizes: grids.Sizes) -> tuple[int, Expr]:
    """Return the block in which an index falls, and the index within it."""
    for place, size in enumerate(sizes[:-1]):
        if (size - index).is_nonnegative:
            return place, index
        if not (index := index - size).is_positive:
            raise Unsupported("cannot tell in which block an entry lies")
    return len(sizes) - 1, index


def _same_length(first: list, second: list) -> tuple[list, list]:
    if [x.shape for x in first] != [x.shape for x in second]:
        raise Unsupported("the two equations are not partitioned alike")
    return first, second
