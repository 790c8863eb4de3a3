"""The sum prover's normal form: products of simple factors, each summed over some private indices.

A sum over the variable z_n becomes a sum over the state that it is in, so one kind of sum remains.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import cache

import sympy
from sympy import Dummy, Expr, Function, S, Tuple, default_sort_key

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.rules import Rule

Range = tuple[Expr, Expr]
MAX_INDICES = 6


class State(Function):
    """State(n): the state that variable n is in."""


class Path(Function):
    """Path(p): the probability under p of the whole path, with each variable in its `State`."""


class TableEntry(Function):
    """TableEntry(X, i, j): an entry of a matrix."""


class PositiveEntry(TableEntry):
    is_positive = True


class Opaque(Function):
    """Opaque(tag, i, j, …): a scalar in which the chain plays no part, at some values of its indices."""


class PositiveOpaque(Opaque):
    is_positive = True


class OverPaths(Function):
    """OverPaths(body): a sum over all paths that no rule carries out. In its body, `HIDDEN` marks what it binds."""


class BoundState(Function):
    pass


class BoundPath(Function):
    pass


HIDDEN = {State: BoundState, Path: BoundPath}


class Same(Function):
    """Same(a, b, size): Kronecker's delta, for two states or indices that lie between 1 and the size."""

    @classmethod
    def eval(cls, a: Expr, b: Expr, size: Expr) -> Expr | None:
        if a == b:
            return S.One
        return cls(b, a, size) if default_sort_key(b) < default_sort_key(a) else None


class Total(Expr):
    """Total(height, ranges, body): a sum that no rule carries out, as one opaque number.

    Its indices are named by its height, which exceeds that of every total inside it, so that none is captured.
    """

    is_commutative = True

    @property
    def bound_indices(self) -> list[Dummy]:
        height, ranges, _ = self.args
        return [_bound_index(height, place) for place in range(len(ranges))]


class Marginal(Expr):
    """Marginal(p, (n, s), …): the probability under p that each variable n is in its state s.

    If p is `Opaque`, it is the probability of some observations, and the marginal is that of them and the states.
    """

    is_commutative = True

    def __new__(cls, distribution: Expr, *events: Tuple) -> Expr:
        is_certain = not events and not isinstance(distribution, Opaque)
        return S.One if is_certain else super().__new__(cls, distribution, *sorted(set(events), key=default_sort_key))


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

    def positions(self) -> set[Expr]:
        """Return the position of each variable that the term mentions."""
        positions = {state.args[0] for state in self.product.atoms(State)}
        bound = {index for total in self.product.atoms(Total) for index in total.bound_indices}
        if any(position.free_symbols & bound for position in positions):
            raise Unsupported("a function of a sum over time ties all the variables together")
        return positions

    def simplified(self, states: Range | None, used: set[Rule]) -> Term:
        """Carry out every sum that a delta or the sum rule settles, or whose body is constant."""
        for index, limits in self.ranges.items():
            product = self._through_delta(index, limits)
            if not self.product.has(index):
                product = self.product * (limits[1] - limits[0] + 1)
            elif product is None and limits == states:
                product = self._by_sum_rule(index, used)
            if product is not None:
                others = {other: limits for other, limits in self.ranges.items() if other != index}
                return Term(others, product).simplified(states, used)
        return self

    def _through_delta(self, index: Dummy, limits: Range) -> Expr | None:
        for factor, exponent in self.product.as_powers_dict().items():
            if isinstance(factor, Same) and exponent.is_positive:
                *pair, size = factor.args
                if index in pair and limits == (1, size):
                    [other] = set(pair) - {index}
                    is_captured = other.has(State) and any(x.has(index) for x in self.product.atoms(OverPaths))
                    if not other.has(index) and not is_captured:
                        return self.product.xreplace({index: other})
        return None

    def _by_sum_rule(self, index: Dummy, used: set[Rule]) -> Expr | None:
        constant, varying = self.product.as_independent(index, as_Add=False)
        if isinstance(varying, Marginal) and not varying.args[0].has(index):
            distribution, *events = varying.args
            match [event for event in events if event.has(index)]:
                case [event] if event[1] == index and not event[0].has(index):
                    used.add(Rule.SUM_RULE)
                    return constant * Marginal(distribution, *(other for other in events if other != event))
        return None

    def closed(self) -> Expr:
        """Return the value as a constant times one `Total` for each group of indices that the factors tie together."""
        if not self.ranges:
            return self.product
        group, factors = {next(iter(self.ranges))}, sympy.Mul.make_args(self.product)
        for _ in self.ranges:
            tied = [factor for factor in factors if factor.has(*group)]
            group |= {index for index in self.ranges if any(factor.has(index) for factor in tied)}
        others = {index: limits for index, limits in self.ranges.items() if index not in group}
        rest = Term(others, sympy.Mul(*(factor for factor in factors if factor not in tied)))
        return self._total(group, sympy.Mul(*tied)) * rest.closed()

    def _total(self, group: set[Dummy], body: Expr) -> Total:
        """Return the sum in a form that does not depend on what its indices are called."""
        if len(group) > MAX_INDICES:
            raise Unsupported(f"a term has more than {MAX_INDICES} nested sums")
        height = 1 + max((total.args[0] for total in body.atoms(Total)), default=S.Zero)
        in_order = sorted(group, key=lambda index: default_sort_key(self.ranges[index]))
        ranges = [self.ranges[index] for index in in_order]
        namings = (
            body.xreplace({index: _bound_index(height, place) for place, index in enumerate(indices)})
            for indices in itertools.permutations(in_order)
            if list(map(self.ranges.get, indices)) == ranges
        )
        return Total(height, Tuple(*ranges), min(namings, key=default_sort_key))


@cache
def _bound_index(height: int, place: int) -> Dummy:
    return Dummy(f"i{height}_{place}", integer=True)
