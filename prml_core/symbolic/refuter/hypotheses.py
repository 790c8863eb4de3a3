"""Moving a point to where the hypotheses hold: one at a time, each without undoing those before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from flint import arb, fmpq

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import Family, Statement, Unknown, free_variables
from prml_core.symbolic.refuter import solving
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.requirements import Requirement, instances
from prml_core.symbolic.refuter.slots import slots_of
from prml_core.symbolic.refuter.solving import Method, Problem
from prml_core.symbolic.refuter.structures import NARROW, structured

LINEAR = (solving.read_off, solving.linear)
EXACT = (*LINEAR, solving.with_a_scalar, solving.familiar, solving.rational, solving.rescaled)
ENCLOSED = (solving.algebraic, solving.crossings)
REACH = 150  # of an exponent in a hypothesis that is met only within intervals, which cannot tell σ(1000) from 1
SLACKS = (fmpq(1, 11), fmpq(1), fmpq(1, 200))  # scales for the surplus of an inequality


class Unmet(Undefined):
    """An equation has a value at a point, but no change was found that makes it hold."""


def settled(point: Point, given: Sequence[Statement], random: Random, *, generic: bool, tight: bool = False) -> Point:
    """Return a point at which every hypothesis has been evaluated and holds, or raise Undefined.

    A `generic` point changes the largest unknown that it can: Ax = 0 is solved for A. Otherwise it may be x = 0.
    A `tight` one lies on the edge of each inequality that has one.
    """
    groups = [group for statement in given if (group := list(instances(statement, point)))]
    if tight:
        groups = [
            [x if x.is_equation or x.statement.strict else replace(x, slack=0) for x in group] for group in groups
        ]
    random.shuffle(groups)
    groups.sort(key=lambda group: (_unknowns(group[0], point), group[0].is_equation))
    level = _with_equal_members(point, groups)
    for start in () if level is point else (point, level):
        with suppress(Undefined):
            return _in_order(start, groups, random, generic, LINEAR)
    try:
        return _in_order(point, groups, random, generic, EXACT + ENCLOSED)
    except Undefined:
        if len(groups) == 1:
            raise
        return _in_order(point, random.sample(groups, len(groups)), random, False, EXACT + ENCLOSED)


def _with_equal_members(point: Point, groups: list[list[Requirement]]) -> Point:
    """Make the members alike where there is a transcendental equation for each, which leaves one to solve."""
    systems = [group for group in groups if len(group) > 1 and group[0].is_equation]
    counts = {len(group) for group in systems if isinstance(group[0].gap(point).flat[0], arb)}
    for leaf, array in point.arrays.items():
        if isinstance(leaf, Family) and len(array) in counts:
            point = point.moved(leaf, array[[0] * len(array)])
    return point


def _unknowns(requirement: Requirement, point: Point) -> int:
    """What has the fewest unknowns has the least choice, and goes first."""
    return sum(isinstance(x, Unknown) or x in point.arrays for x in free_variables(requirement.difference))


def _in_order(
    point: Point, groups: list[list[Requirement]], random: Random, generic: bool, methods: Sequence[Method]
) -> Point:
    kept: list[Requirement] = []
    for group in groups:
        if len(group) > 1 and group[0].is_equation:
            point = next(
                _meeting(Problem(point, group, kept, random), [x for x in methods if x in EXACT], generic), point
            )
        for goal in group:
            if (found := next(_ways(Problem(point, [goal], kept, random), methods, generic), None)) is None:
                raise (Unmet if goal.is_equation else Undefined)("found no point at which the hypotheses hold")
            point, kept = found, [*kept, goal]
    afresh = point.but(reach=REACH, memo={}, moves=())
    if not all(x.is_certain(point) or x.holds(afresh) for x in kept if x.is_equation):
        raise Undefined("the intervals cannot tell whether a hypothesis holds")
    return point


def _ways(problem: Problem, methods: Sequence[Method], generic: bool) -> Iterator[Point]:
    [goal] = problem.goals
    if goal.is_equation:
        yield from _meeting(problem, methods, generic)
        return
    yield from _meeting(problem, [solving.redrawn] * generic, generic)  # solving for a slack is dear at a large size
    for scale in SLACKS:
        slack = structured("positive definite", goal.gap(problem.point).shape, problem.random, NARROW) * scale
        yield from _meeting(replace(problem, goals=[replace(goal, slack=slack)]), [solving.linear], generic)
    yield from _meeting(problem, [solving.redrawn], generic)


def _meeting(problem: Problem, methods: Sequence[Method], generic: bool) -> Iterator[Point]:
    point = problem.point
    point.budget.spend(len(problem.kept))
    for goal in problem.goals:  # so that each function is asked for all its values
        goal.gap(point)
    if all(goal.holds(point) for goal in problem.goals):
        yield point
    slots = slots_of(point, [problem.goals[0].difference])
    problem.random.shuffle(slots)
    if generic:
        slots.sort(key=lambda slot: -slot.get(point).size)
    yield from problem.solutions(methods, slots)
