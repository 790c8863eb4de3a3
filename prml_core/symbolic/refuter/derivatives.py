"""Derivatives, by dual numbers. One evaluation carries the slopes along every entry of the variable."""

import numpy as np

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, Derivative, Entry, Member, shape
from prml_core.symbolic.refuter.assignment import AnyAssignment, Assignment
from prml_core.symbolic.refuter.dual import Dual, level_of

MAX_NESTED = 4
SLOPES_A_STEP = 4  # NumPy runs through them faster than the evaluator through a tree


def derivative(point: Assignment, expr: Derivative) -> np.ndarray:
    operand, variable, leaf = expr.operand, expr.variable, expr.bound
    if variable in point.integers:
        raise Unsupported(f"cannot differentiate by the size or index {variable}")
    whole = variable.matrix if isinstance(variable, Entry) else variable
    member = (point.place(whole.index, leaf.members),) if isinstance(whole, Member) else ()
    sizes = point.arrays[leaf].shape[-2:]
    places = [point.places(variable)] if isinstance(variable, Entry) else list(np.ndindex(sizes))
    start = point.arrays[leaf]
    steps = np.zeros((len(places), *start.shape), dtype=int)
    for step, place in zip(steps, places, strict=True):
        step[member + place] = 1
    inside, array = nudged(point, start, steps)
    found = slopes(inside.moved(leaf, array).value(operand), inside, len(steps))
    if shape(variable) == SCALAR:
        return found[:, :, 0]
    if shape(operand) != SCALAR:
        return found[:, 0, :]
    gradient = found.reshape(sizes)
    return (gradient + gradient.T) * (point.one / 2) if variable.symmetric else gradient


def nudged(point: AnyAssignment, start: np.ndarray, steps: np.ndarray) -> tuple[AnyAssignment, np.ndarray]:
    """Return the point one level up, and an array of dual numbers that has these steps for its slopes."""
    if point.level >= MAX_NESTED:
        raise Unsupported(f"more than {MAX_NESTED} derivatives are nested")
    level, array = point.level + 1, start.astype(object)
    moving = steps.any(axis=0)
    own = steps[:, moving].T.astype(object) * point.one
    array[moving] = [
        Dual(x, slope if len(steps) > 1 else slope[0], level) for x, slope in zip(array[moving], own, strict=True)
    ]
    return point.but(level=level, width=point.width * (2 + len(steps) // SLOPES_A_STEP)), array


def slopes(value: np.ndarray, inside: Assignment, count: int) -> np.ndarray:
    """Return the slopes of each entry along a last axis."""
    found = np.full((*value.shape, count), 0 * inside.one, dtype=object)
    for place, entry in np.ndenumerate(value):
        if level_of(entry) == inside.level:
            found[place] = entry.slope
    return np.array(found.tolist())
