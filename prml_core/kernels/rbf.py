"""Gaussian kernels."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.spatial.distance import cdist

from prml_core.numerics import compiled
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.compiled import exp_in_place

MANY_INPUTS = 16
"""Beyond this many inputs and centres, distances come faster from a matrix product."""
MANY_CENTRES = 200
"""With fewer, a Gaussian process gains too little from compiled code to repay the wait for it."""
MAX_EXPONENT = 1000
"""Distances from a matrix product are in error by ε times the largest γ‖x‖². Up to this, that is harmless."""
LEAST_EXPONENT = -700
"""NumPy's exp is slow where it underflows."""


Gamma: TypeAlias = float | Vector
"""The coefficient of a kernel. That of the Gaussian kernel may have an entry for each column."""


@dataclass(frozen=True, eq=False)
class RBF:
    """The kernel exp(−γ‖x − x′‖²). PRML (6.23)."""

    gamma: Gamma

    def __call__(self, X: Matrix, centres: Matrix) -> Matrix:
        values = _by_product(X, centres, self.gamma) if min(X.shape[1], len(centres)) > MANY_INPUTS else None
        if values is None:
            values, gammas = np.empty((len(centres), len(X))), np.full(X.shape[1], self.gamma, float)
            _write_rows(values, np.array(X.T, order="C"), np.array(centres, order="C"), gammas)
        return values.T  # Each basis function is contiguous.


@dataclass(frozen=True, eq=False)
class ScaledRBF:
    """The kernel exp(−½ Σ (xᵢ − x′ᵢ)²/ℓᵢ²). For few centres it needs no compiled code. PRML (6.71)."""

    length_scales: Vector

    def __call__(self, X: Matrix, centres: Matrix) -> Matrix:
        gamma = 0.5 / self.length_scales**2
        values = _by_product(X, centres, gamma)
        return (_exp_of_minus(cdist(centres, X, "sqeuclidean", w=gamma)) if values is None else values).T


def squared_distances(X: Matrix, centres: Matrix) -> Matrix:
    """Return ‖c‖² − 2cᵀx + ‖x‖², with a row for each centre, as one product. The points must be near the origin."""
    left = np.column_stack([np.vecdot(centres, centres), -2 * centres, np.ones(len(centres))])
    return left @ np.vstack([np.ones(len(X)), X.T, np.vecdot(X, X)])


def _by_product(X: Matrix, centres: Matrix, gamma: Gamma) -> Matrix | None:
    """Return the kernel from `squared_distances`, or None if that would lose digits."""
    x, c = (X - centres[0]) * gamma**0.5, (centres - centres[0]) * gamma**0.5
    return None if np.vecdot(c, c).max() > MAX_EXPONENT else _exp_of_minus(squared_distances(x, c))


def _exp_of_minus(squares: Matrix) -> Matrix:
    np.negative(squares, out=squares).clip(LEAST_EXPONENT, 0, out=squares)
    if len(squares) < MANY_CENTRES:
        return np.exp(squares, out=squares)
    exp_in_place(values := squares.ravel())
    return values.reshape(squares.shape)


@compiled.kernel
def write_row(row: Vector, coordinates: Matrix, centre: Vector, gamma: Vector) -> None:
    """Write the kernel between one centre and each column of `coordinates`."""
    for n in range(len(row)):
        row[n] = 0
    for d in range(len(centre)):
        for n in range(len(row)):
            difference = coordinates[d, n] - centre[d]
            row[n] -= gamma[d] * difference * difference
    exp_in_place(row)


@compiled.kernel
def _write_rows(rows: Matrix, coordinates: Matrix, centres: Matrix, gamma: Vector) -> None:
    for j in range(len(centres)):
        write_row(rows[j], coordinates, centres[j], gamma)
