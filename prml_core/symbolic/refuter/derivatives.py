"""Derivatives, by dual numbers. One evaluation carries the slopes along every entry of the variable."""

from itertools import chain

import numpy as np

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, Derivative, Entry, Member, shape
from prml_core.symbolic.refuter.assignment import AnyAssignment, Assignment
from prml_core.symbolic.refuter.dual import Dual, level_of

MAX_NESTED = 4
SLOPES_A_STEP = 4  # a loop runs through them faster than the evaluator through a tree


def derivative(point: Assignment, expr: Derivative) -> np.ndarray:
    operand, variable, leaf = expr.operand, expr.variable, expr.bound
    if variable in point.integers:
        raise Unsupported(f"cannot differentiate by the size or index {variable}")
    whole = variable.matrix if isinstance(variable, Entry) else variable
    member = (point.place(whole.index, leaf.members),) if isinstance(whole, Member) else ()
    sizes = point.arrays[leaf].shape[-2:]
    places = [point.places(variable)] if isinstance(variable, Entry) else list(np.ndindex(sizes))
    is_mirrored = shape(variable) != SCALAR == shape(operand) and variable.symmetric  # half the entries will do
    places = [(row, col) for row, col in places if row <= col or not is_mirrored]
    start = point.arrays[leaf]
    steps = np.zeros((len(places), *start.shape), dtype=int)
    for step, place in zip(steps, places, strict=True):
        step[member + place] = 1
    if is_mirrored:
        steps += steps.swapaxes(-1, -2)
    inside, array = nudged(point, start, steps)
    found = slopes(inside.moved(leaf, array).value(operand), inside, len(steps))
    if shape(variable) == SCALAR:
        return found[:, :, 0]
    if shape(operand) != SCALAR:
        return found[:, 0, :]
    if not is_mirrored:
        return found.reshape(sizes)
    gradient, (rows, cols) = np.empty(sizes, found.dtype), zip(*places, strict=True)
    gradient[rows, cols] = gradient[cols, rows] = found.ravel() * (point.one / 2)
    return gradient


def nudged(point: AnyAssignment, start: np.ndarray, steps: np.ndarray) -> tuple[AnyAssignment, np.ndarray]:
    """Return the point one level up, and an array of dual numbers that has these steps for its slopes."""
    if point.level >= MAX_NESTED:
        raise Unsupported(f"more than {MAX_NESTED} derivatives are nested")
    level, array = point.level + 1, start.astype(object)
    moving = steps.any(axis=0)
    still = 0 * point.one
    own = ([step * point.one if step else still for step in along] for along in steps[:, moving].T.tolist())
    array[moving] = [Dual(x, along, level) for x, along in zip(array[moving], own, strict=True)]
    return point.but(level=level, width=point.width * (2 + len(steps) // SLOPES_A_STEP)), array


def slopes(value: np.ndarray, inside: Assignment, count: int) -> np.ndarray:
    """Return the slopes of each entry along a last axis."""
    still = [0 * inside.one] * count
    each = (x.slopes if level_of(x) == inside.level else still for x in value.flat)
    found = np.fromiter(chain.from_iterable(each), dtype=object).reshape(*value.shape, count)
    return np.array(found.tolist()) if isinstance(inside.one, float) else found
