"""Reducing a claim about every n and N to finitely many short chains.

Cut the chain wherever a list of variables in the claim begins or ends. The claim treats all the steps between two
neighbouring cuts alike, so they merge into one step with more states, and the result is a model of the same kind again.
What the claim says then depends only on the order of the cuts, and they can stand in only a few orders.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sympy import Expr, S, Symbol, default_sort_key

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Indicator, Rest, Span, Variable, parts

MAX_ASSIGNMENTS = 200_000
MAX_CUT_SPAN = 4

Linear = tuple[Symbol | None, Symbol | None, int]  # (a, b, c) is a − b + c, where None counts as zero


@dataclass(frozen=True)
class Cutting:
    """One order of the cuts. A cut is named by the position that follows it, and ranked from the chain's start."""

    ranks: dict[Expr, int]

    @property
    def length(self) -> int:
        """The number of merged steps."""
        return max(self.ranks.values())

    def steps(self, block: Variable | Span | Rest) -> set[int]:
        """Return the merged steps that a list of variables covers, counted from 0."""
        covered, *left_out = (self._between(*ends) for ends in _stretches(block))
        return covered.difference(*left_out)

    def _between(self, start: Expr, stop: Expr) -> set[int]:
        if not 0 <= self.ranks[start] <= self.ranks[stop]:
            raise Unsupported(f"the steps from {start} to {stop - 1} may leave the chain")
        return set(range(self.ranks[start], self.ranks[stop]))


def cuttings(claim: Expr, margins: Iterable[Expr]) -> Iterator[Cutting]:
    """Yield each order in which the claim's cuts can stand while no margin is negative."""
    blocks = [part for part in parts(claim) if isinstance(part, Variable | Span | Rest)]
    blocks += [part.chain[part.position] for part in parts(claim) if isinstance(part, Indicator)]
    # A model of higher order sees more than the last step of a span, so one of a fixed length is cut into its steps.
    fixed = [span for span in blocks if isinstance(span, Span) and span.last - span.first in range(MAX_CUT_SPAN)]
    blocks += [span.chain[span.first + step] for span in fixed for step in range(span.last - span.first)]
    cuts = {cut: _linear(cut) for block in blocks for ends in _stretches(block) for cut in (S.One, *ends)}
    forms = [form for form in cuts.values() if form and form[1] is None]
    if len(forms) < len(cuts):
        raise Unsupported("the chain prover needs each position to be one symbol plus a constant")
    symbols = sorted({symbol for symbol, _, _ in forms if symbol}, key=default_sort_key)
    known = [*margins, *(symbol - 1 for symbol in symbols if symbol.is_positive)]
    limits = [form for margin in known if margin.free_symbols <= set(symbols) and (form := _linear(margin))]

    seen = set()
    for values in _assignments(symbols, forms, limits):
        if all(values[a] - values[b] + c >= 0 for a, b, c in limits):
            places = [values[a] + c for a, _, c in forms]
            order = sorted({1, *places})
            ranks = tuple(order.index(place) - order.index(1) for place in places)
            if ranks not in seen:
                seen.add(ranks)
                yield Cutting(dict(zip(cuts, ranks, strict=True)))


def _assignments(symbols: list[Symbol], cuts: list[Linear], limits: list[Linear]) -> Iterator[dict[Symbol | None, int]]:
    """Yield enough values of the symbols to meet every order.

    Sort the symbols and zero by value. A gap wider than `reach` can shrink to it, and no comparison changes.
    """
    offsets = [1, *(c for _, _, c in cuts)]
    reach = 1 + max([max(offsets) - min(offsets), *(abs(c) for _, _, c in limits)])
    values = range(-reach * len(symbols), reach * len(symbols) + 1)
    if len(values) ** len(symbols) > MAX_ASSIGNMENTS:
        raise Unsupported("the claim cuts the chain in too many ways")
    for choice in itertools.product(values, repeat=len(symbols)):
        yield {None: 0, **dict(zip(symbols, choice, strict=True))}


def _stretches(block: Variable | Span | Rest) -> list[tuple[Expr, Expr]]:
    """Return the cuts around a list of variables, and then those around each variable that it leaves out."""
    match block:
        case Variable(_, position):
            return [(position, position + 1)]
        case Span(_, first, last):
            return [(first, last + 1)]
    return [(S.One, block.chain.length + 1), *((position, position + 1) for position in block.positions)]


def _linear(expr: Expr) -> Linear | None:
    constant, rest = expr.as_coeff_Add()
    a, b = (next((x for x in rest.free_symbols if rest.coeff(x) == sign), None) for sign in (1, -1))
    return (a, b, int(constant)) if constant.is_Integer and rest == (a or 0) - (b or 0) else None
