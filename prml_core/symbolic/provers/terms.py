"""The sum prover's normal form: products of simple factors, each summed over some private indices.

A sum over the variable z_n becomes a sum over the state that it is in, so one kind of sum remains.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import sympy
from sympy import Dummy, Expr, Function, S, Tuple, default_sort_key

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.rules import Rule

Range = tuple[Expr, Expr]
CANONICAL_INDICES = [Dummy(integer=True) for _ in range(6)]


class State(Function):
    """State(n): the state that variable n is in."""


class Path(Function):
    """Path(p): the probability under p of the whole path, with each variable in its `State`."""


class Same(Function):
    """Same(a, b): one if two states are equal, and zero otherwise."""

    @classmethod
    def eval(cls, a: Expr, b: Expr) -> Expr | None:
        if a == b:
            return S.One
        return cls(b, a) if default_sort_key(b) < default_sort_key(a) else None


class Marginal(Expr):
    """Marginal(p, (n, s), …): the probability under p that each variable n is in its state s."""

    is_commutative = True

    def __new__(cls, distribution: Expr, *events: Tuple) -> Expr:
        return super().__new__(cls, distribution, *sorted(set(events), key=default_sort_key)) if events else S.One


@dataclass(frozen=True)
class Term:
    ranges: dict[Dummy, Range]  # no range mentions another's index, so their order does not matter
    product: Expr

    def times(self, other: Term) -> Term:
        return Term(self.ranges | other.ranges, self.product * other.product)

    def summed(self, index: Dummy, limits: Range) -> Term:
        if any(limit.has(index) for others in self.ranges.values() for limit in others):
            raise Unsupported("the limits of one sum depend on the index of another")
        return Term(self.ranges | {index: limits}, self.product)

    def simplified(self, states: Range | None, used: set[Rule]) -> Term:
        """Carry out every sum that the 1-of-K coding or the sum rule settles, or whose body is constant."""
        for index, limits in self.ranges.items():
            if not self.product.has(index):
                product = self.product * (limits[1] - limits[0] + 1)
            else:
                product = self._sum_over_states(index, used) if limits == states else None
            if product is not None:
                others = {other: limits for other, limits in self.ranges.items() if other != index}
                return Term(others, product).simplified(states, used)
        return self

    def _sum_over_states(self, index: Dummy, used: set[Rule]) -> Expr | None:
        constant, varying = self.product.as_independent(index, as_Add=False)
        for factor, exponent in varying.as_powers_dict().items():
            if isinstance(factor, Same) and index in factor.args and exponent.is_positive:
                [other] = set(factor.args) - {index}
                if not other.has(index):
                    used.add(Rule.ONE_OF_K)
                    return self.product.xreplace({index: other})
        if isinstance(varying, Marginal):
            distribution, *events = varying.args
            match [event for event in events if event.has(index)]:
                case [event] if event[1] == index and not event[0].has(index):
                    used.add(Rule.SUM_RULE)
                    return constant * Marginal(distribution, *(other for other in events if other != event))
        return None

    def canonical(self) -> tuple[Tuple, Expr]:
        """Return a key that does not depend on what the indices are called, and the coefficient."""
        if len(self.ranges) > len(CANONICAL_INDICES):
            raise Unsupported(f"a term has more than {len(CANONICAL_INDICES)} nested sums")
        constant, varying = (
            self.product.as_independent(*self.ranges, as_Add=False) if self.ranges else (self.product, S.One)
        )
        keys = (
            Tuple(
                Tuple(*map(self.ranges.get, indices)),
                varying.xreplace(dict(zip(indices, CANONICAL_INDICES, strict=False))),
            )
            for indices in itertools.permutations(self.ranges)
        )
        return min(keys, key=default_sort_key), sympy.S(constant)
