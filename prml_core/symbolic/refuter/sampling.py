"""Random rational points, from the smallest sizes up."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from random import Random

import numpy as np
from flint import fmpq
from sympy import Expr, Rational, Symbol, default_sort_key

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Chain,
    Distribution,
    HiddenMarkov,
    Matrix,
    Probability,
    dimensions,
    free_indices,
    margins,
    model_factors,
    parts,
    size_symbols,
    steps_ahead,
)
from prml_core.symbolic.refuter.elimination import inverse
from prml_core.symbolic.refuter.evaluation import Point

# Each size is met both below and above another. A third and a fourth size symbol run one higher.
SIZES = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3), (2, 4), (5, 2), (4, 5)]
# A claim about a hidden Markov model may fail at one position only, so each is tried, at these (K, N).
MARKOV_SIZES = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (2, 4), (2, 5)]
MAX_DIMENSION = 12
MAX_PATHS = 32
MAX_FREE_INDICES = 4
POINTS_WITHOUT_SIZES = 8
NARROW, WIDE = 3, 9  # how far values range: the first points are kept easy to read
EVALUATION_STEPS = 2_000_000


def points(claim: Expr, *, fractions: bool = False) -> Iterator[Point]:
    """Yield the same points on every call. Free indices are met equal and distinct, and at the ends of their range.

    With `fractions`, scalars and entries lie between 0 and 1 if they can, as ln μ + ln(1 − μ) needs.
    """
    random, budget = Random(0), Budget(EVALUATION_STEPS)
    indices = tuple(free_indices(claim))
    if len(indices) > MAX_FREE_INDICES:
        raise Unsupported(f"the claim has more than {MAX_FREE_INDICES} free indices")
    for sizes in _sizes(claim):
        exact = {symbol: Rational(n) for symbol, n in sizes.items()}
        small = max(sizes.values(), default=1) <= 2
        choices = _index_choices(indices, frozenset(margin.xreplace(exact) for margin in margins(claim)))
        inner = choices[1:-1]
        picked = choices[:1] + choices[1:][-1:] + random.sample(inner, min(len(inner), 2))
        if not sizes:
            picked = list(itertools.islice(itertools.cycle(picked), POINTS_WITHOUT_SIZES))
        picked = picked if small else random.sample(picked, min(len(picked), 2))
        for choice in choices if _model(claim) else picked:
            point = _point(claim, sizes | choice, random, NARROW if small and sizes else WIDE, budget)
            yield _with_fractions(point) if fractions else point


def _with_fractions(point: Point) -> Point:
    for leaf, array in point.arrays.items():
        is_free = isinstance(leaf, Matrix) and leaf.structure in ("general", "positive")
        if is_free or (leaf.is_Symbol and admits(leaf, Rational(1, 2))):
            point = point.moved(leaf, abs(array) / (abs(array) + 3))
    return point


def _sizes(claim: Expr) -> Iterator[dict[Symbol, int]]:
    symbols, lengths = size_symbols(claim), dimensions(claim)
    patterns = [(1,) * len(symbols)] + [tuple(pair[n % 2] + n // 2 % 2 for n in range(len(symbols))) for pair in SIZES]
    if model := _model(claim):
        patterns = [tuple(N if model.chain.length.has(x) else K for x in symbols) for K, N in MARKOV_SIZES]
    for pattern in dict.fromkeys(patterns):
        sizes = dict(zip(symbols, pattern, strict=True))
        values = [size.subs(sizes) for size in lengths]
        if any(value.is_Integer and value > MAX_DIMENSION for value in values):
            raise Unsupported(f"a fixed size is larger than {MAX_DIMENSION}; use a symbol for it")
        paths = [(chain.states**chain.length).subs(sizes) for chain in parts(claim) if isinstance(chain, Chain)]
        if all(not value.is_nonpositive for value in values) and max(paths, default=1) <= MAX_PATHS:
            yield sizes


def _model(claim: Expr) -> HiddenMarkov | None:
    return next((part for part in parts(claim) if isinstance(part, HiddenMarkov)), None)


@lru_cache(maxsize=1_000)
def _index_choices(indices: tuple[Symbol, ...], limits: frozenset[Expr]) -> list[dict[Symbol, int]]:
    """Return the small values of the indices that leave no limit negative."""
    choices: list[dict[Symbol, int]] = [{}]
    for index in indices:
        values = [n for n in range(-1, MAX_DIMENSION + 1) if admits(index, Rational(n))]
        choices = [choice | {index: n} for choice in choices for n in values]
        own = [limit for limit in limits if limit.has(index)]
        choices = [choice for choice in choices if not any(_is_negative(limit, choice) for limit in own)]
    return [] if any(limit.is_negative for limit in limits) else choices


def _is_negative(limit: Expr, choice: dict[Symbol, int]) -> bool:
    value = limit.xreplace({index: Rational(n) for index, n in choice.items()})
    return value.is_Number and value < 0


@lru_cache(maxsize=10_000)
def admits(leaf: Symbol | Matrix, value: Rational) -> bool:
    """Say whether a symbol, or an entry of a matrix, may take a value."""
    if isinstance(leaf, Matrix):
        return leaf.structure != "positive" or value > 0
    return all(getattr(value, f"is_{fact}") == holds for fact, holds in leaf.assumptions0.items())


def _point(claim: Expr, integers: dict[Symbol, int], random: Random, spread: int, budget: Budget) -> Point:
    point = Point(integers, {}, {}, fmpq(1))
    arrays = {
        symbol: np.array([[_scalar(symbol, random, spread)]])
        for symbol in sorted(claim.free_symbols - set(integers), key=default_sort_key)
    }
    paths, ahead = {}, steps_ahead(claim)
    for part in parts(claim):
        if isinstance(part, Matrix):
            arrays[part] = _matrix(part, point, random, spread)
        elif isinstance(part, HiddenMarkov):
            for factor in itertools.chain(*model_factors(part, point.integer(part.chain.length) + ahead)):
                weights = _entries(table_shape(factor, point), random, WIDE, [1])
                arrays[factor] = weights / weights.sum(axis=1, keepdims=True)
        elif isinstance(part, Distribution):
            weights = _entries([point.integer(part.chain.states)] * point.integer(part.chain.length), random, WIDE, [1])
            arrays[part] = weights / weights.sum()
        elif isinstance(part, Chain):
            states = range(point.integer(part.states))
            paths[part] = tuple(random.choices(states, k=point.integer(part.length) + ahead))
    return Point(integers, arrays, paths, fmpq(1), budget)


def table_shape(factor: Probability, point: Point) -> list[int]:
    """Return the shape of a factor of a model: a row for each state that is given, or one row if none is."""
    return [point.integer(blocks[0].chain.states) if blocks else 1 for blocks in (factor.given, factor.of)]


def _scalar(symbol: Symbol, random: Random, spread: int) -> fmpq:
    values = [sign * Rational(n) for n in range(2, spread + 3) for sign in (1, -1)]
    admitted = [value for value in values if admits(symbol, value)]
    if not admitted:
        raise Unsupported(f"cannot find a real value that fits the assumptions on {symbol}")
    value = random.choice(admitted)
    return fmpq(int(value), 3 if spread == WIDE and admits(symbol, value / 3) else 1)


def _entries(shape: list[int], random: Random, spread: int, signs: list[int]) -> np.ndarray:
    entries = [fmpq(random.choice(signs) * random.randint(1, spread)) for _ in range(np.prod(shape))]
    return np.array(entries).reshape(shape)


def _matrix(matrix: Matrix, point: Point, random: Random, spread: int) -> np.ndarray:
    shape = [point.integer(matrix.rows), point.integer(matrix.cols)]
    if matrix.structure == "positive":
        entries = _entries(shape, random, spread + 1, [1]) + 1  # never 1, whose logarithm hides a slip
        return entries if spread == NARROW else entries / (spread + 4)  # below 1, as probabilities are
    entries = _entries(shape, random, spread, [1, -1])
    if matrix.structure == "positive definite":
        return entries @ entries.T + np.eye(len(entries), dtype=int)
    if matrix.structure == "orthogonal":  # Cayley's transform of a skew matrix, reflected at odd sizes
        skew, identity = entries - entries.T, np.eye(len(entries), dtype=int)
        return (skew - identity) @ inverse(identity + skew, fmpq(1))
    return entries + entries.T if matrix.symmetric else entries
