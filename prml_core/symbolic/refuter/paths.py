"""Probabilities, evaluated by visiting every path."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Chain,
    Distribution,
    HiddenMarkov,
    Indicator,
    Next,
    Probability,
    Rest,
    Span,
    Variable,
    model_factors,
)
from prml_core.symbolic.refuter import dual
from prml_core.symbolic.refuter.assignment import Assignment
from prml_core.symbolic.refuter.dual import Number

MAX_SETTINGS = 100_000
ENTRIES_A_STEP = 4  # NumPy runs through a table faster than the evaluator through a tree

AnyAssignment = TypeVar("AnyAssignment", bound=Assignment)
Blocks = tuple[Variable | Span | Rest, ...]
States = tuple[int | None, ...]  # a state for each variable of a chain, or None where it is summed out


def indicator(point: Assignment, z: Indicator) -> Number:
    state = point.paths[z.chain][point.place(z.position, z.chain.length)]
    return int(state == point.place(z.state, z.chain.states)) * point.one


def probability(point: Assignment, p: Probability) -> Number:
    joint, given = (_marginal(point, p.distribution, blocks) for blocks in (p.of + p.given, p.given))
    return joint * dual.reciprocal(given)


def settings(point: AnyAssignment, block: Variable | Span | Rest) -> Iterator[AnyAssignment]:
    """Yield the point with some variables in each of their joint states, the last variable changing fastest."""
    chain, free = block.chain, _places(point, block)
    states = range(point.integer(chain.states))
    _limit(count := len(states) ** len(free), block)
    point.budget.spend(count)
    choices = [states if n in free else [state] for n, state in enumerate(point.paths[chain])]
    return (replace(point, paths={**point.paths, chain: path}) for path in itertools.product(*choices))


def _places(point: Assignment, block: Variable | Span | Rest) -> set[int]:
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


def _states(point: Assignment, chain: Chain, blocks: Blocks) -> States:
    fixed = {n for block in blocks if block.chain == chain for n in _places(point, block)}
    return tuple(state if n in fixed else None for n, state in enumerate(point.paths[chain]))


def _marginal(point: Assignment, distribution: Distribution, blocks: Blocks) -> Number:
    hidden = _states(point, distribution.chain, blocks)
    seen = _states(point, distribution.observations, blocks) if isinstance(distribution, HiddenMarkov) else ()
    key: tuple[Any, ...] = (distribution, seen, hidden)
    if key not in point.memo:
        table = _joint(point, distribution, seen) if seen else point.arrays[distribution]
        chosen = tuple(slice(None) if state is None else state for state in hidden[: table.ndim])
        point.budget.spend(np.size(table[chosen]) // ENTRIES_A_STEP)
        point.memo[key] = np.sum(table[chosen])
    return point.memo[key]


def _joint(point: Assignment, model: HiddenMarkov, seen: States) -> np.ndarray:
    """Return the probability of each path together with the observations that are seen, with an axis a step."""
    if (model, seen) not in point.memo:
        _limit(point.integer(model.chain.states) ** len(seen), model.chain)
        table = np.array([point.one])
        for (transition, emission), symbol in zip(model_factors(model, len(seen)), seen, strict=True):
            table = table[..., None] * point.arrays[transition]
            if symbol is not None:
                table = table * point.arrays[emission][:, symbol]
        point.budget.spend(table.size // ENTRIES_A_STEP)
        point.memo[model, seen] = table[0]
    return point.memo[model, seen]


def _limit(count: int, what: Chain | Variable | Span | Rest) -> None:
    if count > MAX_SETTINGS:
        raise Unsupported(f"{what} has more than {MAX_SETTINGS:,} settings")
