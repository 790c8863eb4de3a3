"""The error of a method over many data sets, as bias and variance. PRML 3.2."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prml_core.numerics.arrays import Vector
from prml_core.numerics.checks import require
from prml_core.numerics.shapes import as_matrix, as_vector


class BiasVariance(NamedTuple):
    """The average of many fits, and the two parts of their mean square distance from the truth. PRML (3.41)."""

    average: Vector
    squared_bias: float
    variance: float


def bias_variance(y: ArrayLike, h: ArrayLike) -> BiasVariance:
    """Compare L fits, the rows of y, with the truth h at the same N inputs. PRML (3.45)-(3.47)."""
    h = as_vector(h, "h")
    y = as_matrix(y, "y", columns=len(h))
    require(y.size > 0, "the shape of y", "at least (1, 1)", y.shape)
    average = y.mean(axis=0)
    return BiasVariance(average, float(np.mean((average - h) ** 2)), float(np.mean((y - average) ** 2)))
