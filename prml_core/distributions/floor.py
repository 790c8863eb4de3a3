"""The least variance that EM may give a Gaussian, without which the likelihood has no maximum. PRML section 9.2.1."""

import math

import numpy as np

from prml_core.distributions.blocks import one_type
from prml_core.numerics.arrays import Floats
from prml_core.numerics.compiled import kernel, larger

FLOOR = 1e-10
"""The floor, as a share of the squared spread of a column."""

MOST_STEPS = 32
"""A column that spans more of its own steps than this counts as continuous."""


def variance_floor(X: Floats) -> Floats:
    """Return the floor for each column, shape (D,). It follows the column's units, and ignores its offset."""
    return FLOOR * spreads(X) ** 2


def most_floor(X: Floats) -> float:
    """Return a quick upper limit on the floor of any column. A spread is 1, or at most twice the range."""
    spread = 1 + 2 * max(_range(one_type(X).ravel()), 0)
    return FLOOR * spread * spread


def rounding_floor(X: Floats) -> Floats:
    """Return δ²/2π for a column of a few values δ apart, such as a flag or a rating, and 0 for any other.

    Such a value stands for an interval of width δ. At this variance the density peaks at 1/δ, a probability of 1.
    """
    return np.array([_step(column[~np.isnan(column)]) for column in X.T]) ** 2 / (2 * np.pi)


def spreads(X: Floats) -> Floats:
    """Return each column's width if all its gaps were the median gap. Outliers and far clusters do not inflate it."""
    return np.array([_spread(column) for column in X.T])


@kernel
def _range(x: Floats) -> float:
    """Return the largest value less the smallest, leaving out NaN."""
    above = below = -math.inf
    for i in range(len(x)):
        above = larger(above, -math.inf if math.isnan(x[i]) else x[i])
        below = larger(below, -math.inf if math.isnan(x[i]) else -x[i])
    return above + below


def _spread(column: Floats) -> float:
    for values in (column[:: len(column) // 512 + 1], column):  # A sample will do, unless it is constant.
        ordered = np.sort(values)
        gaps = ordered[1:] - ordered[:-1]
        gaps = np.sort(gaps[gaps > 0])
        if len(gaps):
            return len(gaps) * gaps[(len(gaps) - 1) // 2]
    return 1.0


def _step(column: Floats) -> float:
    values, counts = np.unique(column, return_counts=True)
    if len(values) > 2:  # Gaps that were filled with the mean make a value that lies between the steps.
        values = values[(abs(values - column.mean()) > 1e-6 * np.ptp(values)) | (counts == counts.max())]
    gaps = np.diff(values)
    values_repeat = 0 < 2 * len(gaps) < len(column) - 1
    return gaps.min() if values_repeat and gaps.sum() <= MOST_STEPS * gaps.min() else 0.0
