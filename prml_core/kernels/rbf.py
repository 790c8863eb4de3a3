"""Gaussian kernels."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from prml_core.numerics import compiled
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.compiled import exp_in_place

MANY_INPUTS = 16
"""Beyond this many, distances come faster from a matrix product."""
MAX_EXPONENT = 1000
"""Distances from a matrix product are in error by ε times the largest γ‖x‖². Up to this, that is harmless."""
LEAST_EXPONENT = -700
"""NumPy's exp is slow where it underflows."""


@dataclass(frozen=True)
class RBF:
    """The kernel exp(−γ‖x − x′‖²). PRML (6.23)."""

    gamma: float

    def __call__(self, X: Matrix, centres: Matrix) -> Matrix:
        values = _by_product(X, centres, self.gamma) if X.shape[1] > MANY_INPUTS else None
        if values is None:
            values = np.empty((len(centres), len(X)))
            _write_rows(values, np.array(X.T, order="C"), np.array(centres, order="C"), self.gamma)
        return values.T  # Each basis function is contiguous.


@dataclass(frozen=True, eq=False)
class ScaledRBF:
    """The kernel exp(−½ Σ (xᵢ − x′ᵢ)²/ℓᵢ²), with one length scale for each column. PRML (6.71)."""

    origin: Vector
    """A point among the data. Measuring from it keeps the digits of inputs with a large offset."""
    length_scales: Vector

    def __call__(self, X: Matrix, centres: Matrix) -> Matrix:
        X, centres = (X - self.origin) / self.length_scales, (centres - self.origin) / self.length_scales
        values = _by_product(X, centres, 0.5)
        return (_exp(cdist(centres, X, "sqeuclidean"), -0.5) if values is None else values).T


def _by_product(X: Matrix, centres: Matrix, gamma: float) -> Matrix | None:
    """Return exp −γ(‖c‖² − 2cᵀx + ‖x‖²), measured from the first centre; or None if that would lose digits."""
    x, c = X - centres[0], centres - centres[0]
    xx, cc = np.vecdot(x, x), np.vecdot(c, c)
    if gamma * cc.max() > MAX_EXPONENT:
        return None
    return _exp(np.column_stack([cc, -2 * c, np.ones(len(c))]) @ np.vstack([np.ones(len(x)), x.T, xx]), -gamma)


def _exp(squares: Matrix, factor: float) -> Matrix:
    squares *= factor
    return np.exp(squares.clip(LEAST_EXPONENT, 0, out=squares), out=squares)


@compiled.kernel
def write_row(row: Vector, coordinates: Matrix, centre: Vector, gamma: float) -> None:
    """Write the kernel between one centre and each column of `coordinates`."""
    for n in range(len(row)):
        row[n] = 0
    for d in range(len(centre)):
        for n in range(len(row)):
            difference = coordinates[d, n] - centre[d]
            row[n] -= gamma * difference * difference
    exp_in_place(row)


@compiled.kernel
def _write_rows(rows: Matrix, coordinates: Matrix, centres: Matrix, gamma: float) -> None:
    for j in range(len(centres)):
        write_row(rows[j], coordinates, centres[j], gamma)
