"""How points lie: which are neighbours, how far apart they are, and which are copies of one another."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from prml_core.numerics.arrays import Indices, Matrix, Vector

PROBES = 32
"""The median distance to a neighbour is taken over about this many points."""
MOST_COPIES = 12
"""The most near copies of one row that can be recognised. Exact copies may be any number."""
SAME_TARGET = 0.2
"""The targets of copies agree to within this many standard deviations."""
FEW_COLUMNS = 8
"""Beyond this many, neighbours are found faster by brute force than by a tree."""


def cells(X: Matrix, size: int, most_rows: int) -> list[Indices]:
    """Split the rows, or a sample of `most_rows`, into groups of neighbours with at most `size` in each."""

    def halve(rows: Indices) -> list[Indices]:
        if len(rows) <= size:
            return [rows]
        order = rows[X[rows, X[rows].var(axis=0).argmax()].argsort(kind="stable")]
        return halve(order[: len(rows) // 2]) + halve(order[len(rows) // 2 :])

    return halve(np.sort(np.random.default_rng(0).permutation(len(X))[:most_rows]))


def neighbour_distance(X: Matrix) -> float:
    """Return the typical distance from a point to the nearest other one; or infinity if all are equal."""
    distances = cdist(X[:: len(X) // PROBES + 1], X)
    return float(np.median(distances.min(axis=1, where=distances > 0, initial=np.inf)))


def distinct_rows(X: Matrix, t: Vector) -> Indices:
    """Return the rows that are left when each group of copies, as in a bootstrap sample, counts once.

    Copies share their noise, so that a model which passes through them seems to predict perfectly. But inputs that
    recur with other targets, or a few levels that recur many times, are repeated measurements, and all of those count.
    """
    N, rows = len(t), np.arange(len(t))
    varies = np.ptp(X, axis=0) > 0
    if not varies.any():
        return rows
    # In D dimensions, one point in jumpᴰ has a neighbour that is `jump` times nearer than the next, by chance.
    D = np.count_nonzero(varies)
    jump = max(30 ** (1 / D), 3.0)
    first = _first_of_group(X[:, varies], jump)
    repeated = np.unique(first[first != rows])
    disagreeing = np.unique(first[abs(t - t[first]) > SAME_TARGET * t.std()])
    if len(disagreeing) > len(repeated) / 10 or np.count_nonzero(first == rows) ** 2 < 5 * N:
        return rows
    kept = rows[(first == rows) | np.isin(first, disagreeing)]
    return kept if N - len(kept) > 3 * N * jump**-D else rows


def _first_of_group(X: Matrix, jump: float) -> Indices:
    """Return, for each row, the first of the rows that are `jump` times nearer to it than any other is."""
    X = np.ascontiguousarray((X - X.mean(axis=0)) / X.std(axis=0))
    _, firsts, point_of_row = np.unique(X.view(f"V{X[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
    points, k = X[firsts], min(MOST_COPIES + 1, len(firsts))
    if X.shape[1] <= FEW_COLUMNS:
        distances, neighbours = KDTree(points).query(points, k)
    else:
        distances, neighbours = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(points).kneighbors(points)
    jumps = distances[:, 1:] > jump * distances[:, :-1]  # The first is from the point itself.
    before_last_jump = np.logical_or.accumulate(jumps[:, ::-1], axis=1)[:, ::-1]
    return np.where(before_last_jump, firsts[neighbours[:, :-1]], firsts[:, None]).min(axis=1)[point_of_row]
