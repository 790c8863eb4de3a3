"""Derivatives, by dual numbers. One evaluation carries the slopes along every entry of the variable."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from sympy import Expr

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, Derivative, Entry, Member, shape
from prml_core.symbolic.refuter.dual import Dual, level_of

if TYPE_CHECKING:
    from prml_core.symbolic.refuter.evaluation import Point

MAX_NESTED = 4


def derivative(point: Point, expr: Derivative) -> np.ndarray:
    operand, variable, leaf = expr.operand, expr.variable, expr.bound
    if variable in point.integers:
        raise Unsupported(f"cannot differentiate by the size or index {variable}")
    whole = variable.matrix if isinstance(variable, Entry) else variable
    member = (point.place(whole.index, leaf.members),) if isinstance(whole, Member) else ()
    sizes = point.arrays[leaf].shape[-2:]
    places = [point.places(variable)] if isinstance(variable, Entry) else list(np.ndindex(sizes))
    slopes = _slopes(point, operand, leaf, [member + place for place in places])
    if shape(variable) == SCALAR:
        return slopes[:, :, 0]
    if shape(operand) != SCALAR:
        return slopes[:, 0, :]
    gradient = slopes.reshape(sizes)
    return (gradient + gradient.T) * (point.one / 2) if variable.symmetric else gradient


def _slopes(point: Point, operand: Expr, leaf: Expr, places: list[tuple[int, ...]]) -> np.ndarray:
    """Return the slope of each entry of the operand along each place, which is the last axis."""
    if point.level >= MAX_NESTED:
        raise Unsupported(f"more than {MAX_NESTED} derivatives are nested")
    level, nudged = point.level + 1, point.arrays[leaf].astype(object)
    directions = np.eye(len(places), dtype=int).astype(object) * point.one
    for place, direction in zip(places, directions, strict=True):
        nudged[place] = Dual(nudged[place], direction if len(places) > 1 else point.one, level)
    inside = replace(point.moved(leaf, nudged), level=level, width=point.width * (1 + len(places)))
    value = inside.value(operand)
    slopes = np.full((*value.shape, len(places)), 0 * point.one, dtype=object)
    for place, entry in np.ndenumerate(value):
        if level_of(entry) == level:
            slopes[place] = entry.slope
    return np.array(slopes.tolist())
