"""Which points to hold out, in cross-validation. PRML section 1.3."""

import math
from collections.abc import Iterator

import numpy as np

from prml_core.numerics.arrays import Indices, Mask

FOLDS = 5
CROWDED_FOLDS = 10
"""Where rows are few for the parameters, a fit to four fifths of them says little of a fit to all."""
ENOUGH_POINTS = 400
"""Once this many have been held out, no more folds are fitted."""


def ranks(t: np.ndarray) -> Indices:
    """Return the place of each target in their order, with ties broken at random."""
    shuffled = np.random.default_rng(0).permutation(len(t))
    return shuffled[t[shuffled].argsort(kind="stable")].argsort()


def folds(t: np.ndarray, count: int = FOLDS) -> Iterator[Mask]:
    """Yield which points to hold out. Each fold spans the targets, whatever the order of the rows."""
    rank = ranks(t)
    for k in range(min(count, len(t), math.ceil(count * ENOUGH_POINTS / len(t)))):
        yield rank % count == k
