"""How points lie: which are neighbours, how far apart they are, and which are copies of one another."""

import numpy as np
from scipy.spatial.distance import cdist

from prml_core.kernels.rbf import squared_distances
from prml_core.numerics.arrays import Indices, Matrix, Vector

PROBES = 32
"""The median distance to a neighbour is taken over about this many points."""
MOST_COPIES = 12
"""The most near copies of one row that can be recognised. Exact copies may be any number."""
JUMPS = 1000, 30, 8, 4
"""How many times nearer than any other row a copy may be."""
CELL_SIZE = 512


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
    N, rows, same_input = len(t), np.arange(len(t)), _first_equal(X)
    repeated, disagreeing = set(same_input[same_input != rows]), set(same_input[t != t[same_input]])
    if len(disagreeing) > len(repeated) / 10:
        return rows
    data = np.column_stack([X, t])
    exact = rows[_first_equal(data) == rows]
    data = data[exact] - data[0]  # Exactly zero in a constant column.
    spread = data.std(axis=0)
    distances, neighbours = _nearest(data / np.where(spread > 0, spread, 1))
    kept, found = rows, False
    for jump in JUMPS:
        radius = distances[:, :-1].max(axis=1, where=distances[:, 1:] > jump * distances[:, :-1], initial=0)
        is_first = ((distances > radius[:, None]) | (neighbours >= np.arange(len(exact))[:, None])).all(axis=1)
        fewer = exact[is_first]
        # Along a curve, chance alone makes copies of under one row in `jump`, and elsewhere of fewer.
        are_many = len(kept) - len(fewer) > 1.3 * len(kept) / jump + 2
        if (are_many or found) and len(fewer) ** 2 > 5 * N:  # Copies found at one jump leave a few for the next.
            kept, found = fewer, are_many
    return kept


def _first_equal(X: Matrix) -> Indices:
    """Return the first row that equals each row."""
    as_bytes = np.ascontiguousarray(X).view(f"V{X[0].nbytes}")[:, 0]
    _, firsts, which = np.unique(as_bytes, return_index=True, return_inverse=True)
    return firsts[which]


def _nearest(X: Matrix) -> tuple[Matrix, Indices]:
    """Return the distances to each point's nearest few in its cell, itself first, and which they are."""
    k = min(MOST_COPIES + 1, len(X))
    distances, neighbours = np.empty((len(X), k)), np.empty((len(X), k), np.intp)
    for cell in cells(X, CELL_SIZE, len(X)):
        squares = squared_distances(X[cell], X[cell])
        few = squares.argpartition(k - 1)[:, :k]
        few = np.take_along_axis(few, np.take_along_axis(squares, few, 1).argsort(), 1)
        distances[cell], neighbours[cell] = np.take_along_axis(squares, few, 1).clip(0) ** 0.5, cell[few]
    return distances, neighbours
