"""Running K-means: from given centres, or from the data alone. PRML section 9.1."""

import warnings
from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.k_means import Clustering, Points, best_of
from prml_core.distributions.parameters import matrix, observations, parameter
from prml_core.numerics import errors
from prml_core.numerics.arrays import Seed
from prml_core.numerics.checks import (
    require_count,
    require_each_column_seen,
    require_room,
    require_rows,
    require_squarable,
)
from prml_core.numerics.em import MAX_ITER
from prml_core.numerics.reading import read

HEATS = 1e-2, 1e-3  # Dropping starts early saves a third of the time, and costs about 0.1% of J.


def k_means_steps(centres: ArrayLike, X: ArrayLike, *, max_iter: int = MAX_ITER) -> Iterator[Clustering]:
    """Yield the first assignment, and then both halves of each of at most `max_iter` rounds. PRML (9.2), (9.4).

    The centres have shape (K, D), or (K,) for one column. K-means has converged when no label changes.
    """
    require_count(max_iter, "max_iter", least=0)
    mu = matrix(parameter(centres, "centres"), "centres")
    return islice(_points(X, len(mu), mu.shape[1]).half_steps(mu), 2 * max_iter + 1)


def k_means(
    X: ArrayLike, n_clusters: int, seed: Seed = 0, *, n_starts: int = 10, max_iter: int = MAX_ITER
) -> Clustering:
    """Run K-means from several starts, and finish the one with the lowest J.

    Distances are in the units of X, so standardise columns whose units differ.
    """
    require_count(n_clusters, "n_clusters")
    require_count(n_starts, "n_starts")
    require_count(max_iter, "max_iter", least=0)
    points = _points(X, n_clusters)
    require_rows(len(points.X), n_clusters, "n_clusters")
    best = best_of(points, n_clusters, n_starts, np.random.default_rng(seed), HEATS)
    if not best.converged:
        best = deque(islice(points.half_steps(best.centres), 2 * max_iter + 1), maxlen=1).pop()
    if not best.converged:
        message = f"K-means has not converged after {max_iter} rounds; raise max_iter"
        warnings.warn(message, errors.NotConvergedWarning, stacklevel=2)
    elif best.distortion == 0:
        used = np.unique(best.labels[~np.isnan(points.X).all(axis=1)])
        require_rows(len(used), n_clusters, "n_clusters", "distinct point(s)")
    return best


def _points(X: ArrayLike, K: int, n_columns: int | None = None) -> Points:
    values, columns = read(X, "X")
    values = observations(values, n_columns)
    N, D = values.shape
    require_room(f"K-means on {N:,} rows of {D:,} column(s)", N + K, 3 * D + 12)
    require_each_column_seen(values, columns.names)
    require_squarable(values)
    return Points(values)
