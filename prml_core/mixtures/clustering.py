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
from prml_core.numerics.arrays import Floats, Seed
from prml_core.numerics.checks import require_count, require_room
from prml_core.numerics.em import MAX_ITER


def k_means_steps(centres: ArrayLike, X: ArrayLike, *, max_iter: int = MAX_ITER) -> Iterator[Clustering]:
    """Yield the first assignment, and then both halves of each of at most `max_iter` rounds. PRML (9.2), (9.4).

    The centres have shape (K, D), or (K,) for one column. K-means has converged when no label changes.
    """
    require_count(max_iter, "max_iter", least=0)
    mu = matrix(parameter(centres, "centres"), "centres")
    return islice(_points(observations(X, mu.shape[1]), len(mu)).half_steps(mu), 2 * max_iter + 1)


def k_means(
    X: ArrayLike, n_clusters: int, seed: Seed = 0, *, n_starts: int = 10, max_iter: int = MAX_ITER
) -> Clustering:
    """Run K-means from several starts, and finish the one with the lowest J.

    Distances are in the units of X, so standardise columns whose units differ.
    """
    require_count(n_clusters, "n_clusters")
    require_count(n_starts, "n_starts")
    require_count(max_iter, "max_iter", least=0)
    points = _points(observations(X), n_clusters)
    if len(points.X) < n_clusters:
        raise ValueError(
            f"n_clusters is {n_clusters}, but X has only {len(points.X)} observation(s). Each row of X is one"
        )
    best = best_of(points, n_clusters, n_starts, np.random.default_rng(seed))
    if not best.converged:
        best = deque(islice(points.half_steps(best.centres), 2 * max_iter + 1), maxlen=1).pop()
    if not best.converged:
        message = f"K-means has not converged after {max_iter} rounds; raise max_iter"
        warnings.warn(message, errors.NotConvergedWarning, stacklevel=2)
    return best


def _points(X: Floats, K: int) -> Points:
    require_room(f"K-means on {len(X):,} rows of {X.shape[1]:,} column(s)", len(X) + K, 2 * X.shape[1] + 12)
    return Points(X)
