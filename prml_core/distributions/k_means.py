"""K-means, which is both a model and the source of EM's starts. PRML section 9.1.

A missing value adds nothing to a distance or to a mean, as in the limit of a mixture that integrates it out.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from prml_core.distributions.blocks import BLOCK_ROWS, new_block, one_type
from prml_core.numerics.arrays import Floats, Integers, none_zero, read_only
from prml_core.numerics.compiled import kernel
from prml_core.numerics.em import MAX_ITER

SETTLED = 1e-4  # Starts are compared once a round lowers J by less than this share.


class Clustering(NamedTuple):
    """The state of K-means after half a round."""

    centres: Floats
    """μ_k, shape (K, D)."""
    labels: Integers
    """The k for which r_nk = 1, shape (N,)."""
    distortion: float
    """J. PRML (9.1)."""
    moved: Literal["labels", "centres"]
    """What this half step chose: the labels by PRML (9.2), or the centres by (9.4)."""
    converged: bool = False


class Points:
    """The data, by rows for the means and by columns for the distances."""

    def __init__(self, X: Floats) -> None:
        self.X, self.columns = one_type(X), one_type(X.T)

    def half_steps(self, centres: Floats) -> Iterator[Clustering]:
        """Yield the state after each half step, until an assignment changes nothing."""
        state = self.assigned(centres)
        yield state
        while not state.converged:
            before = state
            centres = self._means(before)
            J, state = self._reassigned(centres, before.labels)
            yield Clustering(centres, before.labels, J, "centres")
            yield state

    def assigned(self, centres: Floats) -> Clustering:
        """Give each point to its nearest centre, and a tie to the first. PRML (9.2)."""
        return self._reassigned(one_type(centres), read_only(np.full(len(self.X), -1)))[1]

    def seeds(self, K: int, rng: np.random.Generator) -> Floats:
        """Return greedy K-means++ (Arthur and Vassilvitskii, 2007): each is the best of a few drawn by distance²."""
        N, n_trials = len(self.X), 2 + int(math.log(K))
        seeds, nearest, trials = [], np.full(N, np.inf), np.empty((n_trials, N))
        rows = rng.integers(N, size=1)
        for _ in range(K):
            candidates = self._filled(self.X[rows])
            best = _best_candidate(self.columns, one_type(candidates), nearest, trials)
            seeds.append(candidates[best])
            cumulative = nearest.cumsum()
            rows = cumulative[:-1].searchsorted(cumulative[-1] * rng.random(n_trials), side="right")
        return np.array(seeds)

    def _reassigned(self, centres: Floats, old: Integers) -> tuple[float, Clustering]:
        """Return J under the old labels, and the state with new ones."""
        labels = np.empty(len(self.X), np.int64)
        before, after, changes = _assign(self.columns, centres, old, labels, new_block(2))
        return before, Clustering(centres, read_only(labels), after, "labels", changes == 0)

    def _means(self, state: Clustering) -> Floats:
        """Return each cluster's mean. An empty one has none, and takes the point that lies farthest from its own."""
        sums, counts = np.zeros((2, *state.centres.shape))
        _add_residuals(self.X, state.labels, state.centres, sums, counts)
        centres = state.centres + sums / np.maximum(counts, 1)
        if not none_zero(is_used := counts.any(axis=1)):
            distances = np.nansum((self.X - centres[state.labels]) ** 2, axis=1)
            for k, n in zip(np.flatnonzero(~is_used), distances.argsort()[::-1], strict=False):
                centres[k] = self._filled(self.X[n]) if distances[n] > 0 else centres[k]
        return read_only(centres)

    def _filled(self, points: Floats) -> Floats:
        """Return points that can be centres, with the column's mean in each gap."""
        gaps = np.isnan(points)
        return np.where(gaps, np.nanmean(self.columns, axis=1), points) if np.count_nonzero(gaps) else points


def settled(points: Points, centres: Floats) -> Clustering:
    """Run K-means until J has all but stopped falling."""
    J = math.inf
    for state in islice(points.half_steps(centres), 0, 2 * MAX_ITER, 2):
        if state.distortion >= (1 - SETTLED) * J:
            break
        J = state.distortion
    return state


def best_of(points: Points, K: int, n_starts: int, rng: np.random.Generator) -> Clustering:
    """Return the lowest J that so many starts settle at."""
    return min((settled(points, points.seeds(K, rng)) for _ in range(n_starts)), key=lambda state: state.distortion)


@kernel
def _distances(columns: Floats, first: int, centre: Floats, result: Floats) -> None:
    """Write ‖x_n − μ‖² for as many points as the result has room for, from the given one on."""
    for n in range(len(result)):
        result[n] = 0.0
    for d in range(len(centre)):
        column, mu = columns[d, first:], centre[d]
        for n in range(len(result)):
            square = (column[n] - mu) ** 2
            result[n] += square if square > 0 else 0.0


@kernel
def _assign(
    columns: Floats, centres: Floats, old: Integers, new: Integers, scratch: Floats
) -> tuple[float, float, int]:
    """Fill in the new labels. Return J under the old ones and under the new, and how many have changed."""
    before, after, changes = 0.0, 0.0, 0
    for first in range(0, len(new), BLOCK_ROWS):
        was, labels = old[first : first + BLOCK_ROWS], new[first : first + BLOCK_ROWS]
        distances, least = scratch[0, : len(labels)], scratch[1]
        for n in range(len(labels)):
            least[n], labels[n] = np.inf, 0
        for k in range(len(centres)):
            _distances(columns, first, centres[k], distances)
            for n in range(len(labels)):
                distance, is_nearer = distances[n], distances[n] < least[n]
                before += distance if was[n] == k else 0.0
                least[n], labels[n] = (distance, k) if is_nearer else (least[n], labels[n])
        for n in range(len(labels)):
            after += least[n]
            changes += labels[n] != was[n]
    return before, after, changes


@kernel
def _add_residuals(X: Floats, labels: Integers, centres: Floats, sums: Floats, counts: Floats) -> None:
    for n in range(len(X)):
        k = np.uint64(labels[n])
        for d in range(X.shape[1]):
            residual = X[n, d] - centres[k, d]
            sums[k, d] += 0.0 if np.isnan(residual) else residual
            counts[k, d] += not np.isnan(residual)


@kernel
def _best_candidate(columns: Floats, candidates: Floats, nearest: Floats, trials: Floats) -> int:
    """Return the new centre that would lower J most, and lower each point's distance² in `nearest` accordingly."""
    best, least = 0, np.inf
    for c in range(len(candidates)):
        J = 0.0
        _distances(columns, 0, candidates[c], trials[c])
        for n in range(len(nearest)):
            J += min(trials[c, n], nearest[n])
        if least > J:
            best, least = c, J
    for n in range(len(nearest)):
        nearest[n] = min(trials[best, n], nearest[n])
    return best
