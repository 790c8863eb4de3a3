"""Moving a point onto the solutions of equations, which a random point never meets.

Each method guesses a value for one slot. A guess counts only once the equations have been evaluated there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from random import Random

import numpy as np
from flint import fmpq
from sympy import Expr, Symbol

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import (
    Applied,
    Entry,
    Equation,
    Family,
    Inverse,
    Law,
    Matrix,
    Member,
    Quotient,
    Transpose,
    free_variables,
    parts,
)
from prml_core.symbolic.refuter import elimination, roots
from prml_core.symbolic.refuter.derivatives import nudged, slopes
from prml_core.symbolic.refuter.dual import Number, vanishes
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.laws import WEIGHTS
from prml_core.symbolic.refuter.requirements import Requirement, gaps
from prml_core.symbolic.refuter.slots import Slot, slots_of, with_entry
from prml_core.symbolic.refuter.structures import WIDE, directions, special, structured, whitened


@dataclass(frozen=True)
class Problem:
    """To meet the `goals` by changing one slot of a point, at which what is `kept` holds and must go on holding."""

    point: Point
    goals: Sequence[Requirement]
    kept: Sequence[Requirement]
    random: Random

    def solutions(self, methods: Iterable[Method], slots: Sequence[Slot]) -> Iterator[Point]:
        for method in methods:
            for slot in slots:
                with suppress(Undefined, Unsupported):
                    yield from filter(partial(self._is_solved, slot), method(self, slot))
                self.point.budget.spend()  # which raises again, if it was the budget that ran out

    def _is_solved(self, slot: Slot, point: Point) -> bool:
        with suppress(Undefined):
            return slot.admits(slot.get(point)) and all(x.holds(point) for x in (*self.goals, *self.kept))
        return False


Method = Callable[[Problem, Slot], Iterable[Point]]


def read_off(problem: Problem, slot: Slot) -> Iterator[Point]:
    """Solve equations that are already solved for the slot, or for its member, entry, transpose or inverse."""
    for side in (0, 1):
        array = slot.get(problem.point)
        with suppress(LookupError):
            for goal in problem.goals:
                sides, point = _sides(goal), goal.inside(problem.point)
                array = _assigned(slot.leaf, array, sides[side], partial(point.value, sides[1 - side]), point)
            yield slot.put(problem.point, array)


def _sides(goal: Requirement) -> tuple[Expr, Expr]:
    if not isinstance(goal.statement, Equation):
        raise LookupError
    return goal.statement.left, goal.statement.right


def _assigned(leaf: Expr, array: np.ndarray, side: Expr, value: Callable[[], np.ndarray], point: Point) -> np.ndarray:
    match side:
        case Symbol() | Matrix() if side == leaf:
            return value()
        case Member(family, index) if family == leaf:
            return with_entry(array, (point.place(index, family.members),), value())
        case Entry(whole):
            return _assigned(
                leaf, array, whole, lambda: with_entry(point.value(whole), point.places(side), value().item()), point
            )
        case Transpose(operand):
            return _assigned(leaf, array, operand, lambda: value().T, point)
        case Inverse(operand) | Quotient(1, operand):
            return _assigned(leaf, array, operand, lambda: elimination.inverse(value(), point.one), point)
    raise LookupError


def linear(problem: Problem, *slots: Slot) -> Iterator[Point]:
    """Take the shortest step that solves linear equations. Entries move in proportion to their size, to keep signs."""
    point, leaves = problem.point, {slot.leaf for slot in slots}
    equations = [*problem.goals, *(x for x in problem.kept if x.is_equation and leaves & free_variables(x.difference))]
    starts = [slot.get(point) for slot in slots]
    own, freedom = zip(*(directions(slot.structure, x) for slot, x in zip(slots, starts, strict=True)), strict=True)
    if not all(map(len, own)):
        return
    cuts = np.cumsum([0, *map(len, own)])
    steps = [np.zeros((cuts[-1], *x.shape[1:]), x.dtype) for x in own]
    for padded, x, cut in zip(steps, own, cuts, strict=False):
        padded[cut : cut + len(x)] = x

    def stepped(lengths: np.ndarray) -> Point:
        moved = point
        for slot, start, x, part in zip(slots, starts, own, np.split(lengths, cuts[1:-1]), strict=True):
            moved = slot.put(moved, _stepped(start, x, part))
        return moved

    probe = np.array([fmpq(problem.random.randint(1, 99), 7) for _ in range(cuts[-1])])
    if any(not leaves.isdisjoint(_inside_functions(x.difference)) for x in equations):  # no slope is known there
        return
    here, ahead, beyond = (gaps(equations, at) for at in (point, stepped(probe), stepped(2 * probe)))
    if vanishes(here - 2 * ahead + beyond):
        (inside, *_), arrays = zip(*map(partial(nudged, point), starts, steps), strict=True)
        for slot, array in zip(slots, arrays, strict=True):
            inside = slot.put(inside, array)
        jacobian = slopes(gaps(equations, inside), inside, cuts[-1])
        yield stepped(elimination.shortest(jacobian, -here, np.concatenate(freedom)))


@lru_cache(maxsize=1_000)
def _inside_functions(expr: Expr) -> frozenset[Expr]:
    arguments = (x for part in parts(expr) if isinstance(part, Applied) for x in part.arguments)
    return frozenset().union(*map(free_variables, arguments))


def _stepped(start: np.ndarray, steps: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return where some steps lead. Most of their entries are zero, and are passed over."""
    end, (which, *places) = start.astype(object), np.nonzero(steps)
    np.add.at(end, tuple(places), lengths[which] * steps[which, *places].astype(object))
    return end


def with_a_scalar(problem: Problem, slot: Slot) -> Iterator[Point]:
    """Solve for a slot and a scalar together, as a Lagrange multiplier needs."""
    for scalar in _other_scalars(problem, slot):
        yield from (point for point in linear(problem, slot, scalar) if scalar.admits(scalar.get(point)))


def _other_scalars(problem: Problem, slot: Slot) -> list[Slot]:
    return [x for x in slots_of(problem.point, [problem.goals[0].difference]) if x.leaf.is_Symbol and x != slot]


def familiar(problem: Problem, slot: Slot) -> Iterator[Point]:
    """Try the kinds of value that hypotheses tend to describe: orthonormal, ±1, a projection, a whitened variable."""
    point, start = problem.point, slot.get(problem.point)
    yield from (slot.put(point, array) for array in special(start, problem.random))
    if isinstance(slot.leaf, Law) and len(start) > start[0].size:
        weights, outcomes = whitened(start.shape, problem.random)
        yield point.moved(slot.leaf, point.arrays[slot.leaf] | {WEIGHTS: weights, slot.key: outcomes})


def rescaled(problem: Problem, slot: Slot) -> Iterator[Point]:
    """Try a multiple of a familiar value, and solve for something smaller, as ΦᵀΦ = cI or U diag(λ) Uᵀ needs."""
    others, size = slots_of(problem.point, [problem.goals[0].difference]), slot.get(problem.point).size
    smaller = _other_scalars(problem, slot) + [x for x in others if 1 < x.get(problem.point).size < size]
    for point in familiar(problem, slot) if smaller else ():
        point = slot.put(point, slot.get(point) * problem.random.randint(2, 5))
        yield from replace(problem, point=point).solutions([linear], smaller)


def redrawn(problem: Problem, slot: Slot) -> Iterator[Point]:
    """Try other scales and signs, a heavy diagonal, and then other values."""
    start = slot.get(problem.point)
    for factor in (-1, fmpq(1, 5), 5, fmpq(1, 100), 100):
        yield slot.put(problem.point, start * factor)
    if start.shape[-1] == start.shape[-2] > 1:  # a heavy diagonal makes a block outweigh those beside it
        yield slot.put(problem.point, start + np.eye(start.shape[-1], dtype=int) * 10_000)
    for _ in range(3):
        yield slot.put(problem.point, structured(slot.structure, start.shape, problem.random, WIDE))


def along_lines(find: Callable[[roots.Function], Iterable[Number]]) -> Method:
    """Return the method that solves one scalar equation for an entry of a slot, or for a factor on all of it."""

    def method(problem: Problem, slot: Slot) -> Iterator[Point]:
        point, start = problem.point, slot.get(problem.point)
        if gaps(problem.goals, point).size != 1:
            return
        [goal] = problem.goals
        lines: list[Callable[[Number], np.ndarray]] = [
            partial(with_entry, start, place) for place in _named_places(goal, slot, goal.inside(point))
        ]
        lines += [partial(np.multiply, start)] if start.size > 1 else []

        def gap_along(line: Callable[[Number], np.ndarray], x: Number) -> Number:
            return goal.gap(slot.put(point, line(x))).item()

        for line in lines:
            found = find(partial(gap_along, line))
            for root in problem.random.sample(found, len(found)) if isinstance(found, list) else found:
                yield slot.put(point, line(root))

    return method


rational = along_lines(roots.rational)
algebraic = along_lines(roots.algebraic)
crossings = along_lines(roots.crossings)


def _named_places(goal: Requirement, slot: Slot, point: Point) -> list[tuple[int, ...]]:
    """Return the entries that the equation names by its free indices, or else the first."""
    places: set[tuple[int, ...]] = set()
    for part in parts(goal.difference):
        whole = part.matrix if isinstance(part, Entry) else part
        is_ours = whole.family == slot.leaf if isinstance(whole, Member) else whole == slot.leaf and part != whole
        if is_ours and part.free_symbols <= set(point.integers):
            with suppress(Undefined):  # a name may also be that of a summed index
                member = (point.place(whole.index, slot.leaf.members),) if isinstance(slot.leaf, Family) else ()
                places.add(member + (point.places(part) if isinstance(part, Entry) else (0, 0)))
    return sorted(places) or [(0,) * slot.get(point).ndim]
