"""Values for the variables of an expression."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self, TypeVar

import numpy as np
from sympy import Expr, Integer, Symbol

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import Chain, Entry, Family, shape
from prml_core.symbolic.refuter.dual import Number
from prml_core.symbolic.refuter.inputs import Mark, inputs


@dataclass(frozen=True)
class Assignment:
    """A value for everything that an expression leaves free.

    A scalar or a matrix has a 2-D array, and a family one more axis in front. A distribution has a table of its paths,
    and a model one for each factor. A function has a callable, and a law maps each variable to its outcomes.
    A matrix that varies is a quadratic in its variable, and has its three coefficients.
    """

    integers: Mapping[Symbol, int]  # sizes and indices
    arrays: Mapping[Expr, Any]
    paths: Mapping[Chain, tuple[int, ...]]  # the state of each variable, counted from 0
    one: Number  # sets the kind of number
    budget: Budget = field(default_factory=lambda: Budget(math.inf))
    skew: int | None = None  # chooses the higher moments of a law of which two are given; None leaves them unknown
    reach: float = math.inf  # the largest size that an exponent may have
    level: int = 0  # how many derivatives and integrals enclose this point
    width: int = 1  # what an entry costs here, in steps of the budget
    memo: dict[Any, Any] = field(default_factory=dict)
    moves: tuple[tuple[Mark, dict], ...] = ()  # each leaf that was moved, the latest first, with a memo of its own
    running: Mapping[Mark, Any] = field(default_factory=dict)  # the indices and paths that enclosing sums have set

    def value(self, expr: Expr) -> np.ndarray:
        raise NotImplementedError

    def integer(self, index: Expr) -> int:
        if isinstance(index, Integer):
            return index.p
        if isinstance(index, Symbol):
            return self.integers[index]
        symbols = inputs(index).symbols
        return _whole(index, symbols, *[self.integers[symbol] for symbol in symbols])

    def place(self, index: Expr, size: Expr) -> int:
        """Return an index counted from 0, having checked its range."""
        if not 1 <= (n := self.integer(index)) <= self.integer(size):
            raise Undefined(f"the index {index} = {n} is not between 1 and {size}")
        return n - 1

    def places(self, entry: Entry) -> tuple[int, int]:
        rows, cols = shape(entry.matrix)
        return self.place(entry.row, rows), self.place(entry.col, cols)

    def axes(self, leaf: Expr) -> tuple[int, ...]:
        return tuple(map(self.integer, (leaf.members, *leaf.shape) if isinstance(leaf, Family) else shape(leaf)))

    def but(self, **changes: Any) -> Self:
        """Do as `dataclasses.replace` does, which is too slow for the inside of a sum."""
        changed = object.__new__(type(self))
        object.__setattr__(changed, "__dict__", self.__dict__ | changes)
        return changed

    def at_index(self, index: Symbol, n: int) -> Self:
        return self.but(integers={**self.integers, index: n}, running={**self.running, hash(index): n})

    def on_path(self, chain: Chain, path: tuple[int, ...]) -> Self:
        return self.but(paths={**self.paths, chain: path}, running={**self.running, hash(chain): path})

    def moved(self, leaf: Expr, array: Any) -> Self:
        return self.but(arrays={**self.arrays, leaf: array}, moves=((hash(leaf), {}), *self.moves))

    def memo_for(self, variables: frozenset[Mark]) -> dict[Any, Any]:
        """Return where a value is kept: with the latest move that changes it, so that it outlives the others."""
        for leaf, memo in self.moves:
            if leaf in variables:
                return memo
        return self.memo


AnyAssignment = TypeVar("AnyAssignment", bound=Assignment)


@lru_cache(maxsize=10_000)
def _whole(index: Expr, symbols: tuple[Symbol, ...], *values: int) -> int:
    value = index.xreplace(dict(zip(symbols, map(Integer, values), strict=True)))
    if not value.is_Integer:
        raise Undefined(f"{index} is not an integer")
    return int(value)
