"""Probabilities, evaluated by visiting every path."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Chain,
    Distribution,
    Factorised,
    Indicator,
    Next,
    Probability,
    Rest,
    Span,
    Variable,
    model_factors,
)
from prml_core.symbolic.refuter import dual
from prml_core.symbolic.refuter.assignment import AnyAssignment, Assignment
from prml_core.symbolic.refuter.dual import Number
from prml_core.symbolic.refuter.inputs import inputs

MAX_SETTINGS = 100_000
ENTRIES_A_STEP = 4  # NumPy runs through a table faster than the evaluator through a tree

Blocks = tuple[Variable | Span | Rest, ...]
States = tuple[int | None, ...]  # a state for each variable of a chain, or None where it is summed out


def indicator(point: Assignment, z: Indicator) -> Number:
    state = point.paths[z.chain][point.place(z.position, z.chain.length)]
    return int(state == point.place(z.state, z.chain.states)) * point.one


def probability(point: Assignment, p: Probability) -> Number:
    chains = p.distribution.chains if isinstance(p.distribution, Factorised) else [p.distribution.chain]
    own, paths = inputs(p), [point.paths[chain] for chain in chains]
    if (fixed := point.memo.get(key := ("fixed", own, *map(point.integers.get, own.symbols)))) is None:
        point.memo[key] = fixed = [[_fixed(point, x, blocks) for x in chains] for blocks in (p.of + p.given, p.given)]
    joint, given = (_marginal(point, p.distribution, *map(_states, paths, places)) for places in fixed)
    return joint * dual.reciprocal(given)


def settings(point: AnyAssignment, block: Variable | Span | Rest) -> Iterator[AnyAssignment]:
    """Yield the point with some variables in each of their joint states, the last variable changing fastest."""
    chain, free = block.chain, _places(point, block)
    states = range(point.integer(chain.states))
    _limit(count := len(states) ** len(free), block)
    point.budget.spend(count)
    choices = [states if n in free else [state] for n, state in enumerate(point.paths[chain])]
    return (point.on_path(chain, path) for path in itertools.product(*choices))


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


def _fixed(point: Assignment, chain: Chain, blocks: Blocks) -> set[int]:
    return {n for block in blocks if block.chain == chain for n in _places(point, block)}


def _states(path: tuple[int, ...], fixed: set[int]) -> States:
    return tuple([state if n in fixed else None for n, state in enumerate(path)])


def _marginal(point: Assignment, distribution: Distribution, hidden: States, *seen: States) -> Number:
    if (total := point.memo.get(key := (distribution, hidden, *seen))) is None:
        is_model = isinstance(distribution, Factorised)
        table = _joint(point, distribution, len(hidden), *seen) if is_model else point.arrays[distribution]
        chosen = tuple(slice(None) if state is None else state for state in hidden[: table.ndim])
        entries = table[*chosen, ...]
        point.budget.spend(entries.size // ENTRIES_A_STEP)
        point.memo[key] = total = entries.sum() if entries.ndim else entries.item()
    return total


def _joint(point: Assignment, model: Factorised, steps: int, seen: States = ()) -> np.ndarray:
    """Return the probability of each path together with the observations that are seen, with an axis a step."""
    if (model, steps, seen) not in point.memo:
        factors = [factor for step in model_factors(model, steps) for factor in step]
        known = {model.chains[-1][n]: state for n, state in enumerate(seen, 1) if state is not None}
        needed = {*known, *(parent for factor in factors for parent in factor.given)}
        table = np.array(point.one)
        axes: dict[Variable, int] = {}  # each variable that has an axis, with its number of states
        for factor in factors:
            [child] = factor.of
            if child.chain == model.chain or child in needed:  # any other factor sums to one
                sizes = {x: point.integer(x.chain.states) for x in (*factor.given, child)}
                array = point.arrays[factor].reshape(*sizes.values())[*(known.get(x, slice(None)) for x in sizes), ...]
                if child not in known:
                    table, axes = table[..., None], axes | {child: sizes[child]}
                    _limit(math.prod(axes.values()), model.chain)
                table = table * array.reshape([sizes.get(x, 1) for x in axes])
        point.budget.spend(table.size // ENTRIES_A_STEP)
        unseen = tuple(axis for axis, x in enumerate(axes) if x.chain != model.chain)
        point.memo[model, steps, seen] = table.sum(axis=unseen) if unseen else table
    return point.memo[model, steps, seen]


def _limit(count: int, what: Chain | Variable | Span | Rest) -> None:
    if count > MAX_SETTINGS:
        raise Unsupported(f"{what} has more than {MAX_SETTINGS:,} settings")
