"""Random rational matrices of each structure."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

import numpy as np
from flint import fmpq

from prml_core.symbolic.refuter.dual import reciprocal
from prml_core.symbolic.refuter.elimination import inverse, product

NARROW, WIDE = 3, 9  # how far values range: the first points are kept easy to read


def entries(shape: Sequence[int], random: Random, spread: int, signs: Sequence[int] = (1, -1)) -> np.ndarray:
    values = random.choices(_wholes(spread, *signs), k=math.prod(shape))
    return np.fromiter(values, dtype=object, count=len(values)).reshape(shape)


@cache
def _wholes(spread: int, *signs: int) -> list[fmpq]:
    return [fmpq(sign * n) for sign in signs for n in range(1, spread + 1)]


def structured(structure: str, shape: Sequence[int], random: Random, spread: int) -> np.ndarray:
    """Return a matrix, or one for each place along the axes that come before the last two."""
    *leading, rows, cols = shape
    match structure:
        case "general":
            return entries(shape, random, spread)
        case "positive":
            values = entries(shape, random, spread + 1, [1]) + 1  # never 1, whose logarithm hides a slip
            return values if spread == NARROW else values / (spread + 4)  # below 1, as probabilities are
        case "simplex":
            weights = entries(shape, random, spread + 1, [1])
            return weights / weights.sum(axis=-2, keepdims=True)
        case "1-of-K":
            states = _states(rows, math.prod(leading) * cols, random, spread)
            return (np.eye(rows, dtype=int) * fmpq(1))[states].reshape(*leading, cols, rows).swapaxes(-1, -2)
        case "simplex rows" | "1-of-K rows":
            return structured(structure.removesuffix(" rows"), (*leading, cols, rows), random, spread).swapaxes(-1, -2)
    squares = entries((math.prod(leading), rows, rows), random, spread)
    return np.array([_from_square(structure, square)[:, :cols] for square in squares]).reshape(shape)


def special(start: np.ndarray, random: Random) -> Iterator[np.ndarray]:
    """Yield arrays of this shape that solve the quadratic equations which are most often given."""
    *leading, rows, cols = shape = start.shape
    tall = structured("orthonormal columns", (*leading, max(rows, cols), min(rows, cols)), random, WIDE)
    yield tall if rows >= cols else tall.swapaxes(-1, -2)
    if leading and cols == 1 and leading[0] <= rows:  # orthonormal members
        yield structured("orthonormal columns", (*leading[1:], rows, leading[0]), random, WIDE).T.reshape(shape)
    if rows == cols:  # a projection
        basis = tall[..., : random.randint(1, max(rows - 1, 1))]
        yield basis @ basis.swapaxes(-1, -2)
    yield (signs := entries(shape, random, 1))
    yield (signs + 1) / 2


def whitened(shape: Sequence[int], random: Random) -> tuple[np.ndarray, np.ndarray]:
    """Return probabilities, and outcomes along the first axis whose entries have mean zero and unit covariance."""
    basis = structured("orthonormal columns", (shape[0], 1 + math.prod(shape[1:])), random, WIDE)
    roots = basis[:, :1]
    return (roots**2).ravel(), (basis[:, 1:] * np.vectorize(reciprocal)(roots)).reshape(shape)


def directions(structure: str, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return steps, along the first axis, that span the straight moves within a structure, and how free each is."""
    steps = np.eye(start.size, dtype=int).reshape(-1, *start.shape)
    freedom = np.array([abs(x) if isinstance(x, fmpq) and x else fmpq(1) for x in start.flat])
    if structure in ("symmetric", "positive definite"):  # equal freedom makes the step a projection
        return steps + steps.swapaxes(-1, -2), 0 * freedom + 1
    if structure.startswith("simplex"):
        return steps - steps.sum(axis=-1 if structure.endswith("rows") else -2, keepdims=True) * start, freedom
    return (steps, freedom) if structure in ("general", "positive") else (steps[:0], freedom[:0])


def _from_square(structure: str, square: np.ndarray) -> np.ndarray:
    identity = np.eye(len(square), dtype=int)
    if structure == "positive definite":
        return product(square, square.T) + identity
    if structure == "symmetric":
        return square + square.T
    skew = square - square.T  # Cayley's transform of a skew matrix is orthogonal
    return product(skew - identity, inverse(identity + skew, fmpq(1))) * np.where(square.diagonal() > 0, 1, -1)


def _states(states: int, count: int, random: Random, spread: int) -> list[int]:
    """At the wide spread, leave as few states unused as can be, so that a claim may divide by their counts."""
    distinct = random.sample(range(states), min(states, count)) if spread == WIDE else []
    return random.sample(distinct + random.choices(range(states), k=count - len(distinct)), count)
