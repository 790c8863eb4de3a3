"""Probabilities, and sums and maxima over variables, evaluated by visiting every path."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Chain,
    Distribution,
    HiddenMarkov,
    Indicator,
    Next,
    OverStates,
    Probability,
    Rest,
    Span,
    SumOver,
    Variable,
    model_factors,
)
from prml_core.symbolic.refuter import dual
from prml_core.symbolic.refuter.dual import Number

if TYPE_CHECKING:
    from prml_core.symbolic.refuter.evaluation import Point

MAX_SETTINGS = 100_000

Blocks = tuple[Variable | Span | Rest, ...]
States = tuple[int | None, ...]  # a state for each variable of a chain, or None where it is summed out


def value(point: Point, expr: Indicator | Probability | OverStates) -> Number:
    match expr:
        case Indicator(chain, position, state):
            in_state = point.paths[chain][point.place(position, chain.length)] == point.place(state, chain.states)
            return int(in_state) * point.one
        case Probability(distribution, of, given):
            return _marginal(point, distribution, of + given) * dual.reciprocal(_marginal(point, distribution, given))
    terms = (setting.scalar(expr.body) for setting in settings(point, expr.block))
    return sum(terms) if isinstance(expr, SumOver) else reduce(dual.larger, terms)


def settings(point: Point, block: Variable | Span | Rest) -> Iterator[Point]:
    """Yield the point with some variables in each of their joint states, the last variable changing fastest."""
    chain, free = block.chain, _places(point, block)
    states = range(point.integer(chain.states))
    _limit(len(states) ** len(free), block)
    choices = [states if n in free else [state] for n, state in enumerate(point.paths[chain])]
    return (replace(point, paths={**point.paths, chain: path}) for path in itertools.product(*choices))


def _places(point: Point, block: Variable | Span | Rest) -> set[int]:
    """Return the positions of some variables, counted from 0."""
    length = block.chain.length
    match block:
        case Next():
            return {point.integer(length)}
        case Variable(_, position):
            return {point.place(position, length)}
        case Span(_, first, last):
            empty = point.integer(last) == point.integer(first) - 1
            return set() if empty else set(range(point.place(first, length), point.place(last, length) + 1))
    return set(range(point.integer(length))) - {point.place(position, length) for position in block.positions}


def _states(point: Point, chain: Chain, blocks: Blocks) -> States:
    fixed = {n for block in blocks if block.chain == chain for n in _places(point, block)}
    return tuple(state if n in fixed else None for n, state in enumerate(point.paths[chain]))


def _marginal(point: Point, distribution: Distribution, blocks: Blocks) -> Number:
    hidden = _states(point, distribution.chain, blocks)
    seen = _states(point, distribution.observations, blocks) if isinstance(distribution, HiddenMarkov) else ()
    key: tuple[Any, ...] = (distribution, seen, hidden)
    if key not in point.memo:
        table = _joint(point, distribution, seen) if seen else point.arrays[distribution]
        chosen = tuple(slice(None) if state is None else state for state in hidden[: table.ndim])
        point.memo[key] = np.sum(table[chosen])
    return point.memo[key]


def _joint(point: Point, model: HiddenMarkov, seen: States) -> np.ndarray:
    """Return the probability of each path together with the observations that are seen, with an axis a step."""
    if (model, seen) not in point.memo:
        _limit(point.integer(model.chain.states) ** len(seen), model.chain)
        table = np.array([point.one])
        for (transition, emission), symbol in zip(model_factors(model, len(seen)), seen, strict=True):
            table = table[..., None] * point.arrays[transition]
            if symbol is not None:
                table = table * point.arrays[emission][:, symbol]
        point.memo[model, seen] = table[0]
    return point.memo[model, seen]


def _limit(count: int, what: Chain | Variable | Span | Rest) -> None:
    if count > MAX_SETTINGS:
        raise Unsupported(f"{what} has more than {MAX_SETTINGS:,} settings")
