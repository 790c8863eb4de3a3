"""Standard units, in which each column of Φ has length 1 and t has mean square 1.

The solvers work in them, so that none of their thresholds depends on the user's units.
"""

from typing import Any

import numpy as np

from prml_core.linear.model import Posterior
from prml_core.numerics.arrays import Matrix, Vector

ROUNDING = 1e-15
"""Values whose range is below this fraction of their size are constant."""
MAX_SCALE = 1e60
"""Within this factor of 1, no precision overflows on its way back to the user's units."""


def standardise(vectors: Matrix, centre: bool, name: str) -> tuple[Vector, Vector]:
    """Centre each row if asked, and scale it to length 1, in place. Return the means and the lengths.

    A row with nothing left becomes zero, and is given the length that it had before centring, or else √N.
    """
    N, low, high = vectors.shape[1], vectors.min(axis=1), vectors.max(axis=1)
    size = np.maximum(high, -low)
    spread = high - low if centre else size
    check_scale(spread, name)
    means = np.zeros(len(vectors))
    if centre:
        means = vectors.sum(axis=1) / N
        vectors -= means[:, None]
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    if np.count_nonzero(empty := spread <= ROUNDING * size):
        vectors[empty] = 0
        lengths[empty] = N**0.5 * np.where(size > 0, size, 1)[empty].clip(1 / MAX_SCALE, MAX_SCALE)
    vectors *= 1 / lengths[:, None]
    return means, lengths


def standard_inputs(X: Matrix) -> tuple[Matrix, Vector]:
    """Return columns of mean 0 and variance 1, or all zero if constant, with their standard deviations."""
    columns = np.array(X.T, order="C")
    _, lengths = standardise(columns, centre=True, name="a column of X")
    return columns.T * len(X) ** 0.5, lengths / len(X) ** 0.5


def standard_targets(y: np.ndarray, centre: bool, name: str) -> tuple[Vector, float, float]:
    """Return targets of mean square 1, what was taken from them, and what a precision of 1 is in the units of y."""
    t = y.astype(float)
    (offset,), (length,) = standardise(t[None], centre, name)
    return t * len(t) ** 0.5, float(offset), float(len(t) / length**2)


def in_user_units(p: Posterior, lengths: Vector, unit: float) -> Posterior:
    """Return the posterior for columns of the given lengths, and for targets where a precision of 1 is `unit`."""
    scale = lengths * unit**0.5
    return Posterior(p.alpha * scale**2, p.beta * unit, p.m / scale, p.root / scale[:, None])


def check_scale(spread: Any, name: str) -> None:
    """Refuse any spread that is neither zero nor within MAX_SCALE of 1."""
    if np.count_nonzero((spread > MAX_SCALE) | (spread > 0) & (spread < 1 / MAX_SCALE)):
        raise ValueError(f"{name} varies on a scale outside {1 / MAX_SCALE:g} to {MAX_SCALE:g}: rescale or drop it")
