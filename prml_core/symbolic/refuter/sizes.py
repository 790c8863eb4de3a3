"""The sizes, and the values of the free indices, at which a claim is tried."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from sympy import Basic, Expr, Rational, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Distribution,
    Factorised,
    Rest,
    Span,
    dimensions,
    free_indices,
    free_variables,
    margins,
    parts,
    size_symbols,
)
from prml_core.symbolic.refuter.assignment import Assignment
from prml_core.symbolic.refuter.domains import fits

Integers = dict[Symbol, int]

# Each size is met both below and above another. A third and a fourth size symbol run one higher.
SMALL = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3), (2, 4), (4, 3)]
SMALL_MARKOV = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (2, 4), (2, 5)]  # (K, N)
# One size, and all the others. Where the claim is not defined, as (ΦᵀΦ)⁻¹ is not for M > N, the next pair is tried.
LARGE = [(6, 2), (6, 3), (6, 4), (6, 6), (6, 7), (12, 6), (6, 12)]
MAX_FIXED_SIZE = 12
MAX_SIZE = 24  # of one that is computed, such as 2N
FEW_PATHS, MAX_PATHS = 64, 50_000
MAX_FREE_INDICES = 4


def small_sizes(claim: Basic) -> Iterator[Integers]:
    symbols = size_symbols(claim)
    patterns = [(1,) * len(symbols)] + [tuple(pair[n % 2] + n // 2 % 2 for n in range(len(symbols))) for pair in SMALL]
    if model := markov_model(claim):
        patterns = [tuple(N if model.chain.length.has(x) else K for x in symbols) for K, N in SMALL_MARKOV]
    return _possible(claim, patterns, FEW_PATHS)


def large_sizes(claim: Basic, large: Symbol | None) -> Iterator[Integers]:
    """Yield sizes of which one is above 5 and none is below 2. With none named, begin with all of them at 2."""
    pairs = LARGE if large else [(2, 2), *((n, n) for _, n in LARGE)]
    patterns = [tuple(one if x == large else rest for x in size_symbols(claim)) for one, rest in pairs]
    return _possible(claim, patterns, MAX_PATHS)


@lru_cache(maxsize=1_000)
def markov_model(claim: Basic) -> Factorised | None:
    return next((part for part in parts(claim) if isinstance(part, Factorised)), None)


def with_indices(claim: Basic, sizes: Integers) -> list[Integers]:
    """Return the sizes together with each choice of small free indices that keeps all of them in range."""
    indices = free_indices(claim)
    if len(indices) > MAX_FREE_INDICES:
        raise Unsupported(f"the claim has more than {MAX_FREE_INDICES} free indices")
    return _index_choices(indices, margins(claim), tuple(sizes.items()))


def _possible(claim: Basic, patterns: Iterable[tuple[int, ...]], most_paths: int) -> Iterator[Integers]:
    """Raise each size until it fits its declaration, and leave out the patterns that are too large."""
    symbols, lengths = size_symbols(claim), dimensions(claim)
    if any(length.is_Integer and length > MAX_FIXED_SIZE for length in lengths):
        raise Unsupported(f"a fixed size is larger than {MAX_FIXED_SIZE}; use a symbol for it")
    chains = {part.chain for part in parts(claim) if isinstance(part, Distribution | Span | Rest)}  # paths are listed
    for pattern in dict.fromkeys(tuple(map(_least_fitting, symbols, wanted)) for wanted in patterns):
        sizes = dict(zip(symbols, pattern, strict=True))
        at = Assignment(sizes, {}, {}, 1).integer
        if all(1 <= at(length) <= MAX_SIZE for length in lengths) and all(
            at(chain.states) ** at(chain.length) <= most_paths for chain in chains
        ):
            yield sizes


@lru_cache(maxsize=1_000)
def _least_fitting(size: Symbol, wanted: int) -> int:
    return next((n for n in range(wanted, MAX_SIZE + 1) if fits(size, Rational(n))), MAX_SIZE + 1)


@lru_cache(maxsize=5_000)
def _index_choices(
    indices: tuple[Symbol, ...], margins: frozenset[Expr], sizes: tuple[tuple[Symbol, int], ...]
) -> list[Integers]:
    choices = [dict(sizes)]
    for count in range(len(indices) + 1):  # each margin is tested as soon as it has a value
        known, newest = {*dict(sizes), *indices[:count]}, indices[:count][-1:]
        for index in newest:
            values = [n for n in range(-1, MAX_FIXED_SIZE + 1) if fits(index, Rational(n))]
            choices = [choice | {index: n} for choice in choices for n in values]
        due = [x for x in margins if known >= free_variables(x) >= set(newest)]
        points = (Assignment(choice, {}, {}, 1) for choice in choices)
        choices = [dict(point.integers) for point in points if all(point.integer(margin) >= 0 for margin in due)]
    return choices
