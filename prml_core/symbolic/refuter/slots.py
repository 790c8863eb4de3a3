"""The parts of a point that can be changed, each seen as one array."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sympy import Expr, Symbol

from prml_core.symbolic.expressions import Family, Function, Law, Matrix, Varying, free_variables
from prml_core.symbolic.refuter.domains import admits
from prml_core.symbolic.refuter.evaluation import Point


@dataclass(frozen=True)
class Slot:
    """A symbol, a matrix or a family; a function at some arguments; or one variable's outcomes under a law."""

    leaf: Expr
    key: Any = None  # the function's arguments, or the law's variable

    @property
    def declared(self) -> Expr:
        return self.key if isinstance(self.leaf, Law) else self.leaf

    @property
    def structure(self) -> str:
        return getattr(self.declared, "structure", "general")

    def get(self, point: Point) -> np.ndarray:
        value = point.arrays[self.leaf]
        if isinstance(self.leaf, Function):
            return np.array([value[arguments] for arguments in self.key])
        return value if self.key is None else value[self.key]

    def put(self, point: Point, array: np.ndarray) -> Point:
        if self.key is None:
            return point.moved(self.leaf, array)
        changed = dict(zip(self.key, array, strict=True)) if isinstance(self.leaf, Function) else {self.key: array}
        return point.moved(self.leaf, point.arrays[self.leaf] | changed)

    def admits(self, array: np.ndarray) -> bool:
        return isinstance(self.leaf, Varying) or admits(self.declared, array)


def slots_of(point: Point, exprs: Iterable[Expr]) -> list[Slot]:
    """Return what the expressions depend on. A function counts at the arguments at which it has been evaluated."""
    used, slots = set().union(*map(free_variables, exprs)), []
    for leaf, value in point.arrays.items():
        if leaf in used and isinstance(leaf, Symbol | Matrix | Family | Varying):
            slots.append(Slot(leaf))
        elif leaf in used and isinstance(leaf, Function) and value.asked:
            slots.append(Slot(leaf, tuple(value.asked)))
        elif leaf in used and isinstance(leaf, Law):
            slots += [Slot(leaf, variable) for variable in leaf.variables]
    return slots


def with_entry(array: np.ndarray, place: tuple[int, ...], entry: Any) -> np.ndarray:
    changed = array.copy()
    changed[place] = entry
    return changed
