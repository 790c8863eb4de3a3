"""K-means, which is both a model and the source of EM's starts. PRML section 9.1.

A missing value adds nothing to a distance or to a mean, as in the limit of a mixture that integrates it out.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions.blocks import one_type
from prml_core.distributions.parameters import observations
from prml_core.numerics.arrays import Floats, Integers, has_gaps, none_zero, read_only
from prml_core.numerics.compiled import kernel, larger
from prml_core.numerics.em import MAX_ITER
from prml_core.numerics.lanes import LANES, aligned, load, plus, store, zeros

SETTLED = 1e-4  # Starts are compared once a round lowers J by less than this share.
TILE = 3 * LANES  # The points whose distances from a centre are added up side by side.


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

    def predict(self, X: ArrayLike) -> Integers:
        """Return the nearest centre to each row of X, shape (N,). PRML (9.2)."""
        X = observations(X, self.centres.shape[1])
        state = Points(X).assigned(self.centres)
        if state.distortion == math.inf:
            raise ValueError("X lies so far from the centres that a squared distance overflows")
        return state.labels


class Points:
    """The data, by rows for the means, and in transposed tiles for the distances."""

    def __init__(self, X: Floats) -> None:
        self.X = one_type(X)
        self.tiles = _tiled(self.X)
        self.seen = _tiled(~np.isnan(X) if has_gaps(X) else np.ones((TILE, X.shape[1])))
        """1 for a value and 0 for a gap. If there are no gaps, one tile stands for all."""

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
        _, state = self._reassigned(one_type(centres), read_only(np.zeros(len(self.X), np.int64)))
        return state._replace(converged=False)

    def seeds(self, K: int, rng: np.random.Generator) -> Floats:
        """Return greedy K-means++ (Arthur and Vassilvitskii, 2007): each is the best of a few drawn by distance²."""
        N, n_trials = len(self.X), 2 + int(math.log(K))
        seeds, nearest, trials = [], np.full(N, np.inf), aligned(n_trials, N + TILE)
        rows = rng.integers(N, size=1)
        for _ in range(K):
            candidates = self._filled(self.X[rows])
            best = _best_candidate(self.tiles, self.seen, one_type(candidates), nearest, trials)
            seeds.append(candidates[best])
            cumulative = nearest.cumsum()
            rows = cumulative[:-1].searchsorted(cumulative[-1] * rng.random(n_trials), side="right")
        return np.array(seeds)

    def _reassigned(self, centres: Floats, old: Integers) -> tuple[float, Clustering]:
        """Return J under the old labels, and the state with new ones."""
        labels = np.empty(len(self.X), np.int64)
        scratch = aligned(len(centres) + 2, TILE)
        before, after, changes = _assign(self.tiles, self.seen, centres, old, labels, scratch)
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
        return np.where(gaps, np.nanmean(self.X, axis=0), points) if np.count_nonzero(gaps) else points


def settled(points: Points, centres: Floats, share: float = SETTLED) -> Clustering:
    """Run K-means until a round lowers J by less than this share."""
    J = math.inf
    for state in islice(points.half_steps(centres), 0, 2 * MAX_ITER, 2):
        if state.distortion >= (1 - share) * J:
            break
        J = state.distortion
    return state


def best_of(points: Points, K: int, n_starts: int, rng: np.random.Generator, heats: Sequence[float] = ()) -> Clustering:
    """Return the lowest J that so many starts settle at. In each heat they settle to a share, and half drop out."""
    entrants = [points.seeds(K, rng) for _ in range(n_starts)]
    for share in heats:
        states = (settled(points, centres, share) for centres in entrants)
        ranking = sorted(((state.distortion, state.centres) for state in states), key=lambda pair: pair[0])
        entrants = [centres for _, centres in ranking[: max(len(ranking) // 2, 1)]]
    return min((settled(points, centres) for centres in entrants), key=lambda state: state.distortion)


def _tiled(X: np.ndarray) -> Floats:
    """Return X with shape (tiles, D, TILE), and 0 in each gap and after the last row."""
    tiles = aligned(-(-len(X) // TILE), X.shape[1], TILE)
    tiles[-1] = 0
    _fill_tiles(one_type(X), tiles)
    return tiles


@kernel
def _fill_tiles(X: Floats, tiles: Floats) -> None:
    for t in range(len(tiles)):
        rows = X[t * TILE : (t + 1) * TILE]
        for d in range(X.shape[1]):
            for n in range(len(rows)):
                tiles[t, d, n] = 0.0 if np.isnan(rows[n, d]) else rows[n, d]


@kernel
def _distances(tiles: Floats, seen: Floats, t: int, centres: Floats, result: Floats, c: int) -> None:
    """Write ‖x_n − μ_k‖² for the points of tile t into row k of the result, from column c on."""
    x, is_seen = tiles[t], seen[min(t, len(seen) - 1)]
    for k in range(len(centres)):
        first = second = third = zeros()
        for d in range(len(x)):
            r1 = plus(load(x, d, 0), -centres[k, d], load(is_seen, d, 0))
            r2 = plus(load(x, d, LANES), -centres[k, d], load(is_seen, d, LANES))
            r3 = plus(load(x, d, 2 * LANES), -centres[k, d], load(is_seen, d, 2 * LANES))
            first, second, third = plus(first, r1, r1), plus(second, r2, r2), plus(third, r3, r3)
        store(result, k, c, first)
        store(result, k, c + LANES, second)
        store(result, k, c + 2 * LANES, third)


@kernel
def _assign(
    tiles: Floats, seen: Floats, centres: Floats, old: Integers, new: Integers, scratch: Floats
) -> tuple[float, float, int]:
    """Fill in the new labels. Return J under the old ones and under the new, and how many have changed."""
    before, after, changes, K = 0.0, 0.0, 0, len(centres)
    distances, least, nearest = scratch[:K], scratch[K], scratch[K + 1]
    for t in range(len(tiles)):
        _distances(tiles, seen, t, centres, distances, 0)
        for n in range(len(least)):
            least[n], nearest[n] = distances[0, n], 0
        for k in range(1, K):
            for n in range(len(least)):
                nearest[n] = larger(nearest[n], k if distances[k, n] < least[n] else 0.0)
                least[n] = min(least[n], distances[k, n])
        was, labels = old[t * TILE : (t + 1) * TILE], new[t * TILE : (t + 1) * TILE]
        for n in range(len(labels)):
            labels[n] = nearest[n]
            before += distances[was[n], n]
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
def _best_candidate(tiles: Floats, seen: Floats, candidates: Floats, nearest: Floats, trials: Floats) -> int:
    """Return the new centre that would lower J most, and lower each point's distance² in `nearest` accordingly."""
    for t in range(len(tiles)):
        _distances(tiles, seen, t, candidates, trials, t * TILE)
    best, least = 0, np.inf
    for c in range(len(candidates)):
        J = 0.0
        for n in range(len(nearest)):
            J += min(trials[c, n], nearest[n])
        if least > J:
            best, least = c, J
    for n in range(len(nearest)):
        nearest[n] = min(trials[best, n], nearest[n])
    return best
