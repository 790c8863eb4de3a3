"""Equations and inequalities as things that hold, or fail, at a point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from sympy import Expr, Symbol

from prml_core.symbolic.expressions import Equation, ForAll, Inequality, Minus, Statement
from prml_core.symbolic.refuter.domains import has_sign
from prml_core.symbolic.refuter.dual import Number, is_nonzero, vanishes
from prml_core.symbolic.refuter.evaluation import Point


@dataclass(frozen=True, eq=False)
class Requirement:
    """A statement at one value of each index for which it is made. With a `slack`, an inequality has that surplus."""

    statement: Equation | Inequality
    indices: Mapping[Symbol, int] = field(default_factory=dict)
    slack: Number = None

    @cached_property
    def difference(self) -> Expr:
        return Minus(*self.statement.args) if isinstance(self.statement, Equation) else self.statement.surplus

    @property
    def is_equation(self) -> bool:
        return isinstance(self.statement, Equation) or self.slack is not None

    def inside(self, point: Point) -> Point:
        return _at(point, self.indices)

    def gap(self, point: Point) -> np.ndarray:
        value = self.inside(point).value(self.difference)
        return value if self.slack is None else value - self.slack

    def holds(self, point: Point) -> bool:
        gap = self.gap(point)
        return vanishes(gap) if self.is_equation else bool(has_sign(gap, strict=self.statement.strict))

    def is_certain(self, point: Point) -> bool:
        """Say whether each entry is known to be zero or not to be. No interval can tell 1 − σ(1000) from zero."""
        return all(x == 0 or is_nonzero(x) for x in self.gap(point).flat)


def _at(point: Point, indices: Mapping[Symbol, int]) -> Point:
    for index, n in indices.items():
        point = point.at_index(index, n)
    return point


def instances(statement: Statement, point: Point, indices: Mapping[Symbol, int] | None = None) -> Iterator[Requirement]:
    if not isinstance(statement, ForAll):
        yield Requirement(statement, indices or {})
        return
    inside = _at(point, indices or {})
    for n in range(inside.integer(statement.first), inside.integer(statement.last) + 1):
        point.budget.spend()
        yield from instances(statement.body, point, {**(indices or {}), statement.index: n})


def all_of(statements: Iterable[Statement], point: Point) -> list[Requirement]:
    return [requirement for statement in statements for requirement in instances(statement, point)]


def gaps(requirements: Iterable[Requirement], point: Point) -> np.ndarray:
    return np.concatenate([requirement.gap(point).ravel() for requirement in requirements])
