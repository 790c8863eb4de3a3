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
from prml_core.distributions.parameters import as_rows, require_no_infinity
from prml_core.numerics.arrays import Floats, Integers, has_gaps, read_only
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
        X = as_rows(X, self.centres.shape[1])
        labels, J = nearest_centres(X, self.centres)
        if math.isinf(J):
            require_no_infinity(X)
            raise ValueError("X lies so far from the centres that a squared distance overflows")
        return labels


class Points:
    """The data, by rows for the means, and in transposed tiles for the distances."""

    def __init__(self, X: Floats) -> None:
        (N, D), gaps = X.shape, has_gaps(X)
        self.X, self.tiles = one_type(X), aligned(-(-N // TILE), D, TILE)
        self.seen = aligned(len(self.tiles) if gaps else 1, D, TILE)
        """1 for a value and 0 for a gap. If there are no gaps, one tile stands for all."""
        self.fill = np.nanmean(X, axis=0) if gaps else np.zeros(D)
        """What a point has in each gap when it becomes a centre."""
        _fill_tiles(self.X, self.tiles)
        _mark_gaps(self.tiles, self.seen)

    def half_steps(self, centres: Floats) -> Iterator[Clustering]:
        """Yield the state after each half step, until an assignment changes nothing."""
        scratch, sums = aligned(len(centres) + 2, TILE), np.empty((2, *centres.shape))
        _, state = self._assigned(one_type(centres), read_only(np.zeros(len(self.X), np.int64)), scratch)
        yield (state := Clustering(state.centres, state.labels, state.distortion, "labels"))
        while not state.converged:
            before = state
            centres = self._means(before, sums)
            J, state = self._assigned(centres, before.labels, scratch)
            yield Clustering(centres, before.labels, J, "centres")
            yield state

    def seeds(self, K: int, rng: np.random.Generator) -> Floats:
        """Return greedy K-means++ (Arthur and Vassilvitskii, 2007): each is the best of a few drawn by distance²."""
        (N, D), n_trials = self.X.shape, 2 + int(math.log(K))
        first, draws, seeds = int(rng.integers(N)), rng.random((K, n_trials)), np.empty((K + n_trials, D))
        _seed(self.X, self.tiles, self.seen, self.fill, first, draws, seeds, np.empty((n_trials + 2, N + TILE)))
        return seeds[:K]

    def _assigned(self, centres: Floats, old: Integers, scratch: Floats) -> tuple[float, Clustering]:
        """Return J under the old labels, and the state with new ones. PRML (9.2)."""
        labels = np.empty(len(old), np.int64)
        before, after, changes = _assign(self.tiles, self.seen, centres, old, labels, scratch)
        return before, Clustering(centres, read_only(labels), after, "labels", changes == 0)

    def _means(self, state: Clustering, sums: Floats) -> Floats:
        """Return each cluster's mean. An empty one has none, and takes the point that lies farthest from its own."""
        centres = state.centres.copy()
        if _move_to_means(self.X, state.labels, centres, sums):
            distances = np.nansum((self.X - centres[state.labels]) ** 2, axis=1)
            for k, n in zip(np.flatnonzero(~sums[0].any(axis=1)), distances.argsort()[::-1], strict=False):
                if distances[n] > 0:
                    _place(centres[k], self.X[n], self.fill)
        return read_only(centres)


def nearest_centres(X: Floats, centres: Floats) -> tuple[Integers, float]:
    """Return the labels and J. For one assignment it is quicker to tile the rows as they come than to keep them."""
    labels, tile = np.empty(len(X), np.int64), aligned(2, X.shape[1], TILE)
    J = _label(one_type(X), one_type(centres), labels, tile[:1], tile[1:], aligned(len(centres) + 2, TILE))
    return read_only(labels), J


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


@kernel
def _fill_tiles(X: Floats, tiles: Floats) -> None:
    """Lay X out with shape (tiles, D, TILE), and 0 after the last row."""
    for t in range(len(tiles)):
        rows = X[t * TILE : (t + 1) * TILE]
        if len(rows) < TILE:
            tiles[t] = 0.0
        for d in range(X.shape[1]):
            for n in range(len(rows)):
                tiles[t, d, n] = rows[n, d]


@kernel
def _mark_gaps(tiles: Floats, seen: Floats) -> None:
    """Replace each NaN by 0, and write 0 in `seen` for it and 1 for a value."""
    for t in range(len(seen)):
        for d in range(tiles.shape[1]):
            for n in range(tiles.shape[2]):
                x = tiles[t, d, n]
                tiles[t, d, n], seen[t, d, n] = (0.0, 0.0) if np.isnan(x) else (x, 1.0)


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
def _nearest(tiles: Floats, seen: Floats, t: int, centres: Floats, scratch: Floats) -> None:
    """Write K rows of distances² for tile t, then the least of them, then its k. A tie goes to the first."""
    K = len(centres)
    distances, least, nearest = scratch[:K], scratch[K], scratch[K + 1]
    _distances(tiles, seen, t, centres, distances, 0)
    for n in range(len(least)):
        least[n], nearest[n] = distances[0, n], 0
    for k in range(1, K):
        for n in range(len(least)):
            nearest[n] = larger(nearest[n], k if distances[k, n] < least[n] else 0.0)
            least[n] = min(least[n], distances[k, n])


@kernel
def _label(X: Floats, centres: Floats, labels: Integers, tile: Floats, seen: Floats, scratch: Floats) -> float:
    """Fill in the labels and return J. Gaps are looked for only once a distance has come out as NaN."""
    J, gaps, least, nearest = 0.0, False, scratch[-2], scratch[-1]
    seen[:] = 1.0
    for first in range(0, len(X), TILE):
        _fill_tiles(X[first:], tile)
        if not gaps:
            _nearest(tile, seen, 0, centres, scratch)
            gaps = np.isnan(least.sum())
        if gaps:
            _mark_gaps(tile, seen)
            _nearest(tile, seen, 0, centres, scratch)
        new = labels[first : first + TILE]
        for n in range(len(new)):
            new[n] = np.int32(nearest[n])
            J += least[n]
    return J


@kernel
def _assign(
    tiles: Floats, seen: Floats, centres: Floats, old: Integers, new: Integers, scratch: Floats
) -> tuple[float, float, int]:
    """Fill in the new labels. Return J under the old ones and under the new, and how many have changed."""
    before, after, changes, K = 0.0, 0.0, 0, len(centres)
    distances, least, nearest = scratch[:K], scratch[K], scratch[K + 1]
    for t in range(len(tiles)):
        _nearest(tiles, seen, t, centres, scratch)
        was, labels = old[t * TILE : (t + 1) * TILE], new[t * TILE : (t + 1) * TILE]
        for n in range(len(labels)):
            labels[n] = nearest[n]
            before += distances[was[n], n]
            after += least[n]
            changes += labels[n] != was[n]
    return before, after, changes


@kernel
def _move_to_means(X: Floats, labels: Integers, centres: Floats, sums: Floats) -> bool:
    """Add to each centre its points' mean residual, and return whether any has no points. PRML (9.4)."""
    sums[:] = 0.0
    counts, residuals, any_empty = sums[0], sums[1], False
    for n in range(len(X)):
        k = np.uint64(labels[n])
        for d in range(X.shape[1]):
            residual = X[n, d] - centres[k, d]
            residuals[k, d] += 0.0 if np.isnan(residual) else residual
            counts[k, d] += not np.isnan(residual)
    for j in range(len(centres)):
        for d in range(X.shape[1]):
            centres[j, d] += residuals[j, d] / max(counts[j, d], 1.0)
        any_empty |= counts[j].sum() == 0
    return any_empty


@kernel
def _place(centre: Floats, point: Floats, fill: Floats) -> None:
    for d in range(len(centre)):
        centre[d] = fill[d] if np.isnan(point[d]) else point[d]


@kernel
def _seed(
    X: Floats, tiles: Floats, seen: Floats, fill: Floats, first: int, draws: Floats, seeds: Floats, scratch: Floats
) -> None:
    """Choose K seeds, given uniform draws of shape (K, trials). The rows after them hold each one's candidates."""
    N, (K, n_trials) = len(X), draws.shape
    candidates, trials, nearest, cumulative = seeds[K:], scratch[:n_trials], scratch[-2, :N], scratch[-1, :N]
    nearest[:] = np.inf
    _place(candidates[0], X[first], fill)
    for k in range(K):
        best = _best_candidate(tiles, seen, candidates[: n_trials if k else 1], nearest, trials)
        _place(seeds[k], candidates[best], fill)
        J = 0.0
        for n in range(N):
            J += nearest[n]
            cumulative[n] = J
        for c in range(n_trials):
            _place(candidates[c], X[np.searchsorted(cumulative[:-1], J * draws[k, c], side="right")], fill)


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
