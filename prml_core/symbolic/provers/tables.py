"""Tables: the matrices that list a quantity for every value of an index, and so turn sums into matrix products.

The columns xₙ make a table X, with X eₙ = xₙ. The scalars f(n) make a diagonal table F, with F eₙ = f(n) eₙ.
Then ∑ₙ f(n) xₙxₙᵀ is X F Xᵀ. A sum of matrices has no such form, and is a letter of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Set
from functools import cache
from typing import Literal, NamedTuple

from sympy import Dummy, Expr, S, Symbol

from prml_core.symbolic.provers.words import Polynomial

Limits = tuple[Expr, Expr]
Kind = Literal["columns", "diagonal", "sum"]


class Loop(NamedTuple):
    index: Symbol
    first: Expr
    last: Expr

    @property
    def limits(self) -> Limits:
        return self.first, self.last

    @property
    def size(self) -> Expr:
        return _counted(self.last, self.first)

    @property
    def position(self) -> Expr:
        """The index, counted from 1."""
        return _counted(self.index, self.first)


def _counted(value: Expr, first: Expr) -> Expr:
    return value if first is S.One else value - first + 1


class Table(NamedTuple):
    kind: Kind
    limits: Limits
    at: Callable[[Expr], Polynomial]  # the column, the entry or the term, for a value of the index


@cache
def _index(name: str, number: int, positive: bool) -> Dummy:
    """Every proof numbers its indices from nought, so a term that is opened again is one that is already known."""
    return Dummy(name, dummy_index=number, integer=True, positive=positive or None)


class Indices(defaultdict[Limits, list[Dummy]]):
    """The private indices of one proof. Each only ever stands for a value between its own limits."""

    def __init__(self) -> None:
        super().__init__(list)

    def loop(self, limits: Limits, taken: Set[Expr], name: str = "n") -> Loop:
        """Return a loop over the first index that is not taken, so that equal sums agree."""
        known = self[limits]
        while taken >= set(known):
            number = sum(map(len, self.values()))
            known.append(_index(known[0].name if known else name, number, bool(limits[0].is_positive)))
        return Loop(next(index for index in known if index not in taken), *limits)
