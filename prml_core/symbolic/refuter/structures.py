"""Random rational matrices of each structure."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np
from flint import fmpq

from prml_core.symbolic.refuter.elimination import inverse

NARROW, WIDE = 3, 9  # how far values range: the first points are kept easy to read


def entries(shape: Sequence[int], random: Random, spread: int, signs: Sequence[int] = (1, -1)) -> np.ndarray:
    values = [fmpq(sign * n) for sign in signs for n in range(1, spread + 1)]
    return np.array(random.choices(values, k=math.prod(shape)), dtype=object).reshape(shape)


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


def _from_square(structure: str, square: np.ndarray) -> np.ndarray:
    identity = np.eye(len(square), dtype=int)
    if structure == "positive definite":
        return square @ square.T + identity
    if structure == "symmetric":
        return square + square.T
    skew = square - square.T  # Cayley's transform of a skew matrix is orthogonal
    return (skew - identity) @ inverse(identity + skew, fmpq(1)) * np.where(square.diagonal() > 0, 1, -1)


def _states(states: int, count: int, random: Random, spread: int) -> list[int]:
    """At the wide spread, leave as few states unused as can be, so that a claim may divide by their counts."""
    distinct = random.sample(range(states), min(states, count)) if spread == WIDE else []
    return random.sample(distinct + random.choices(range(states), k=count - len(distinct)), count)
