"""One choice of limits among those that differ by whole numbers, so that a sum to N + 1 meets the sum to N."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sympy import Basic, Dummy, Expr, S, Symbol

from prml_core.symbolic.expressions import Minus, Node, Plus, free_variables, margins_of, slope_of, substitute
from prml_core.symbolic.provers.conditions import requirements
from prml_core.symbolic.provers.tables import Limits, Loop

ANY = Dummy(integer=True)  # stands for the index, whichever it is
MAX_SPLIT = 4  # terms, at either end


class Needs(NamedTuple):
    """What a term asks of its index if it is to have a value."""

    margins: frozenset[Expr]
    requirements: frozenset[tuple[str, Expr]]


@lru_cache(maxsize=1_000)
def needs(term: Expr, index: Symbol) -> Needs:
    term = substitute(term, {index: ANY})
    asked = ((need.kind, need.expr) for need in requirements(term) if ANY in free_variables(need.witness()))
    return Needs(margins_of(ANY, term, ANY), frozenset(asked))


def natural_limits(term: Expr, loop: Loop) -> Limits | None:
    """Return the widest limits within which every subscript stays in its range."""
    return _widest(margins_of(loop.index, term, ANY))


@lru_cache(maxsize=1_000)
def _widest(own: frozenset[Expr]) -> Limits | None:
    lows, highs = ([margin - slope * ANY for margin in own if slope_of(margin, ANY) == slope] for slope in (1, -1))
    if len(lows) + len(highs) < len(own) or (low := _least(lows)) is None or (high := _least(highs)) is None:
        return None
    return -low, high


def earlier_start(term: Expr, loop: Loop) -> Expr | None:
    """Return where a term first has a value, if that is a number and the loop starts at a symbol."""
    natural = natural_limits(term, loop)
    if natural is None or not natural[0].is_Integer or loop.first.is_Integer:
        return None
    return None if needs(term, loop.index).requirements else natural[0]


def offset(term: Expr, loop: Loop) -> Expr:
    """Return the least whole number that is added to the index: in a subscript, or else anywhere."""
    if limits := natural_limits(term, loop):
        return 1 - limits[0].as_coeff_Add()[0]
    return min(_offsets(term, loop.index), default=S.Zero)


class Ranges:
    """What the claim's own sums show to have a value, between which limits."""

    def __init__(self) -> None:
        self.terms: dict[Limits, list[tuple[Expr, Symbol]]] = defaultdict(list)

    def note(self, term: Expr, loop: Loop) -> None:
        self.terms[loop.limits].append((term, loop.index))

    def standard(self, term: Expr, loop: Loop) -> Limits:
        """Return the limits for a term: its natural ones or else the first met, if it has a value up to them."""
        self.note(term, loop)
        own, natural = needs(term, loop.index), natural_limits(term, loop)
        for limits in [natural, *self.terms] if natural else self.terms:
            if not are_near(limits, loop.limits):
                continue
            known = [needs(*other) for other in self.terms.get(limits, [])]
            in_range = limits == natural or own.margins <= frozenset().union(*(x.margins for x in known))
            is_met = own.requirements <= frozenset().union(*(x.requirements for x in known))
            if in_range and (not own.requirements or (is_met and _touch(limits, loop.limits))):
                return limits
        return loop.limits


def are_near(first: Limits, second: Limits) -> bool:
    return all((a - b).is_Integer and abs(a - b) <= MAX_SPLIT for a, b in zip(first, second, strict=True))


def ends(old: Limits, new: Limits) -> Iterator[tuple[Expr, int]]:
    """Yield the values that the old range has more (1) or fewer (−1) of than the new."""
    for start, stop in ((old[0], new[0]), (new[1] + 1, old[1] + 1)):
        yield from ((start + step, 1) for step in range(stop - start))
        yield from ((stop + step, -1) for step in range(start - stop))


def _touch(first: Limits, second: Limits) -> bool:
    """Say whether no value lies between two ranges."""
    return all((one[1] + 1 - other[0]).is_nonnegative for one, other in ((first, second), (second, first)))


def _least(values: list[Expr]) -> Expr | None:
    return next((value for value in values if all((other - value).is_nonnegative for other in values)), None)


def _offsets(expr: Basic, index: Symbol) -> Iterator[Expr]:
    if expr == index:
        yield S.Zero
    elif isinstance(expr, Plus | Minus) and expr.left == index and expr.right.is_Integer:
        yield expr.right if isinstance(expr, Plus) else -expr.right
    elif isinstance(expr, Expr) and not isinstance(expr, Node) and (expr - index).is_Integer:
        yield expr - index
    else:
        for argument in expr.args:
            yield from _offsets(argument, index)
