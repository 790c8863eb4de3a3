"""The least variance that EM may give a Gaussian, without which the likelihood has no maximum."""

import numpy as np

from prml_core.hmm.arrays import Floats

FLOOR = 1e-10
"""The floor, as a share of the squared spread of a column."""

WIDENING = 1e8
"""Starts are compared as if a variance on the floor were this many times larger: a tenth of the spread, squared."""


def variance_floor(X: Floats) -> Floats:
    """Return the floor for each column, shape (D,). It follows the column's units, and ignores its offset."""
    return FLOOR * np.array([_spread(column) for column in X.T]) ** 2


def is_clear_of_floor(variances: Floats, X: Floats) -> bool:
    """Return True only if all are over twice their floor. A spread is 1, or at most twice the range."""
    return bool(X.size and variances.min() ** 0.5 > (2 * FLOOR) ** 0.5 * (1 + 2 * np.ptp(X)))


def _spread(column: Floats) -> float:
    """Return the width of the values if all gaps were the median gap. Outliers and far clusters do not inflate it."""
    for values in (column[:: len(column) // 512 + 1], column):  # A sample will do, unless it is constant.
        ordered = np.sort(values)
        gaps = ordered[1:] - ordered[:-1]
        gaps = np.sort(gaps[gaps > 0])
        if len(gaps):
            return len(gaps) * gaps[(len(gaps) - 1) // 2]
    return 1.0
