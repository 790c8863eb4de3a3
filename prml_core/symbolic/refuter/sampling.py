"""Random rational points that respect what was declared."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from random import Random
from typing import Any

import numpy as np
from flint import fmpq
from sympy import Basic, Expr, Rational, Symbol, Tuple, default_sort_key

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Distribution,
    Factorised,
    Family,
    Function,
    Inverse,
    Law,
    LawWithMoments,
    Matrix,
    Probability,
    Statement,
    Varying,
    free_indices,
    free_variables,
    model_factors,
    parts,
    size_symbols,
    steps_ahead,
)
from prml_core.symbolic.refuter.domains import admits, fits
from prml_core.symbolic.refuter.dual import boxed
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.functions import Table
from prml_core.symbolic.refuter.hypotheses import Unmet, settled
from prml_core.symbolic.refuter.laws import WEIGHTS
from prml_core.symbolic.refuter.requirements import instances
from prml_core.symbolic.refuter.sizes import Integers, large_sizes, markov_model, small_sizes, with_indices
from prml_core.symbolic.refuter.structures import NARROW, WIDE, entries, structured

POINTS_WITHOUT_SIZES = 8
ROUNDS_AT_A_LARGE_SIZE, ROUNDS_WITHOUT_SIZES = 3, 50
FEWEST_OUTCOMES = 3
EVALUATION_STEPS = 1_000_000

Trial = Iterator[Point]  # to be tried in turn, until the claim is defined at one


class Sampler:
    """Draws the same points whenever it is given the same claim. The hypotheses hold at each of them."""

    def __init__(self, claim: Basic, given: Sequence[Statement] = ()) -> None:
        self.claim, self.given = Tuple(claim, *given), given
        self.random, self.budget = Random(0), Budget(EVALUATION_STEPS)

    def small_trials(self) -> Iterator[Trial]:
        """Go from the smallest sizes up. Free indices are met equal and distinct, and at the ends of their range."""
        for sizes in small_sizes(self.claim):
            choices = self._choices(sizes)
            small = max(sizes.values(), default=1) <= 2
            picked = choices[:1] + choices[1:][-1:] + self._some(choices[1:-1], 2)
            if markov_model(self.claim):  # a claim about one may fail at a single position
                picked = choices
            elif not sizes:
                picked = list(itertools.islice(itertools.cycle(picked), POINTS_WITHOUT_SIZES))
            elif not small:
                picked = self._some(picked, 2)
            yield from (
                self._trial(integers, NARROW if small and sizes else WIDE, generic=not small) for integers in picked
            )

    def large_trial(self, large: Symbol | None, *, hopeful: bool = True) -> Trial:
        """Keep every size at 2 or more, and the one that is named above 5. Unless `hopeful`, try each size once."""
        has_sizes, is_possible = bool(size_symbols(self.claim)), False
        for turn in range((ROUNDS_AT_A_LARGE_SIZE if hopeful else 1) if has_sizes else ROUNDS_WITHOUT_SIZES):
            for choices in filter(None, map(self._choices, large_sizes(self.claim, large))):
                for point in self._trial(self.random.choice(choices), WIDE, generic=True, hasty=turn == 0):
                    is_possible = True
                    yield point
            if has_sizes and turn and not is_possible:  # the hypotheses were met at none of the sizes
                return

    def _choices(self, sizes: Integers) -> list[Integers]:
        """Return the sizes with each choice of free indices that the hypotheses about these alone allow."""
        choices = with_indices(self.claim, sizes)
        return [x for x in choices if all(_allows(Point(x, {}, {}, fmpq(1)), hypothesis) for hypothesis in self.given)]

    def _trial(self, integers: Integers, spread: int, generic: bool, hasty: bool = False) -> Trial:
        """A `hasty` trial blames the sizes if ΦᵀΦ = I cannot be met or ΦᵀΦ is singular, as for M > N."""
        for drawn in self._draws(integers, spread):
            try:
                yield (point := settled(drawn, self.given, self.random, generic=generic))
            except Undefined as reason:
                if hasty and isinstance(reason, Unmet):
                    return
            else:
                if hasty and _lacks_an_inverse(point, self.claim):
                    return

    def _some(self, choices: list[Integers], count: int) -> list[Integers]:
        return self.random.sample(choices, min(len(choices), count))

    def _draws(self, integers: Integers, spread: int) -> Trial:
        """Yield any point, and then points fit for ln μ + ln(1 − μ), for any covariance, and for ln(a − b)."""
        yield (point := _point(self.claim, integers, self.random, spread, self.budget))
        free = [leaf for leaf in point.arrays if isinstance(leaf, Matrix | Family | Symbol)]
        varying = [leaf for leaf in point.arrays if isinstance(leaf, Varying)]  # those of one name must stay alike
        for change, leaves in ((_fractions, free + varying), (_definite, free + varying), (self._rescaled, free)):
            for leaf in leaves:
                array = change(point.arrays[leaf])
                if leaf in varying or admits(leaf, array):
                    point = point.moved(leaf, array)
            yield point

    def _rescaled(self, array: np.ndarray) -> np.ndarray:
        return array * fmpq(1000) ** self.random.randint(-1, 1)


def _allows(point: Point, hypothesis: Statement) -> bool:
    with suppress(Undefined):
        return not free_variables(hypothesis) <= set(point.integers) or all(
            x.holds(point) for x in instances(hypothesis, point)
        )
    return False


def _lacks_an_inverse(point: Point, claim: Basic) -> bool:
    inverses = (x for x in parts(claim) if isinstance(x, Inverse) and x.shape != SCALAR)
    with suppress(Undefined):
        for inverse in inverses:
            if free_variables(inverse) <= free_variables(claim):
                point.value(inverse)
        return False
    return True


def _fractions(array: np.ndarray) -> np.ndarray:
    return abs(array) / (abs(array) + 3)


def _definite(array: np.ndarray) -> np.ndarray:
    rows, cols = array.shape[-2:]
    return (array @ array.swapaxes(-1, -2) + np.eye(rows, dtype=int)) / (rows + 1) if rows == cols else array


def _point(claim: Basic, integers: Integers, random: Random, spread: int, budget: Budget) -> Point:
    point = Point(integers, {}, {}, fmpq(1))
    arrays: dict[Expr, Any] = {}
    paths, ahead, skew = {}, steps_ahead(claim), random.getrandbits(32)
    for part in _unknowns(claim):
        if isinstance(part, Symbol):
            arrays[part] = _scalar(part, random, spread)
        elif isinstance(part, Matrix | Family):
            arrays[part] = structured(part.structure, point.axes(part), random, spread)
        elif isinstance(part, Varying):  # the same function, whatever its variable is called
            arrays[part] = entries((3, *point.axes(part)), Random(f"{part.name} {skew}"), spread)
        elif isinstance(part, Function):
            draw = partial(structured, part.structure, point.axes(part), spread=WIDE)
            arrays[part] = Table(draw, random.getrandbits(32))
        elif isinstance(part, Law) and not isinstance(part, LawWithMoments):
            arrays[part] = _outcomes(part, point, random, spread)
        elif isinstance(part, Factorised):
            for factor in itertools.chain(*model_factors(part, point.integer(part.chain.length) + ahead)):
                budget.spend(math.prod(sizes := table_shape(factor, point)))
                weights = entries(sizes, random, WIDE, [1])
                arrays[factor] = weights / weights.sum(axis=1, keepdims=True)
        elif isinstance(part, Distribution):
            weights = entries([point.integer(part.chain.states)] * point.integer(part.chain.length), random, WIDE, [1])
            arrays[part] = weights / weights.sum()
        elif isinstance(part, Chain):
            states = range(point.integer(part.states))
            paths[part] = tuple(random.choices(states, k=point.integer(part.length) + ahead))
    budget.spend(sum(getattr(value, "size", 1) for value in arrays.values()))
    return Point(integers, arrays, paths, fmpq(1), budget, skew=skew)


def _outcomes(law: Law, point: Point, random: Random, spread: int) -> dict[Expr | str, np.ndarray]:
    """Return a joint law on enough outcomes that the covariance of a column from each variable can have an inverse."""
    count = max(FEWEST_OUTCOMES, 1 + sum(point.integer(x.rows) for x in law.variables))
    weights = np.array([fmpq(n) for n in random.sample(range(1, count + 3), count)])
    draws: dict[Expr | str, np.ndarray] = {
        x: structured(x.structure, (count, *point.axes(x)), random, spread) for x in law.variables
    }
    return draws | {WEIGHTS: weights / weights.sum()}


def table_shape(factor: Probability, point: Point) -> list[int]:
    """Return the shape of a factor of a model: a row for each setting of what is given."""
    return [math.prod(point.integer(x.chain.states) for x in blocks) for blocks in (factor.given, factor.of)]


def _scalar(symbol: Symbol, random: Random, spread: int) -> np.ndarray:
    return boxed(random.choice(_values(symbol, spread)))


@lru_cache(maxsize=1_000)
def _values(symbol: Symbol, spread: int) -> list[fmpq]:
    wholes = [sign * n for n in range(2, spread + 3) for sign in (1, -1) if fits(symbol, Rational(sign * n))]
    if not wholes:
        raise Unsupported(f"cannot find a real value that fits the assumptions on {symbol}")
    return [fmpq(n, 3 if spread == WIDE and fits(symbol, Rational(n, 3)) else 1) for n in wholes]


@lru_cache(maxsize=1_000)
def _unknowns(claim: Basic) -> list[Expr]:
    """Return what needs a value, other than sizes and indices."""
    free = free_variables(claim) - {*size_symbols(claim), *free_indices(claim)}
    symbols = sorted((x for x in free if x.is_Symbol), key=default_sort_key)
    return symbols + [x for x in parts(claim) if isinstance(x, Distribution | Chain) or (x in free and not x.is_Symbol)]
