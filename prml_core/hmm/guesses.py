"""Rough guesses at the state of every step, by clustering the data or by cutting them into segments."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
import scipy

from prml_core.distributions import Distribution
from prml_core.distributions.starts import as_they_are, clumped_columns, clusters, weighted_ranks
from prml_core.hmm.sequences import Sequences
from prml_core.numerics.arrays import Floats, Integers

FEWEST_STEPS = 5  # A segment with fewer, over all sequences, invites a spike on one stray value.


def free_guesses(data: Sequences, emission: Distribution, rng: np.random.Generator) -> Iterator[Integers]:
    """Yield states that may come in any order, each of shape (N,), by clustering each view of the data in turn."""
    if (K := emission.n_states) == 1:
        yield np.zeros(len(data), np.int64)
        return
    for view in cycle(VIEWS):
        yield clusters(view(emission.features(data.unpacked(), rng), K, rng), K, rng)


def left_to_right_guesses(data: Sequences, emission: Distribution, rng: np.random.Generator) -> Iterator[Integers]:
    """Yield states that climb through each sequence: cut evenly, and then where a view changes or at random."""
    K = emission.n_states
    yield _segments(data.bounds, np.ones(K))
    for view in cycle(VIEWS):
        yield _changes(view(emission.features(data.unpacked(), rng), K, rng), data.bounds, K)
        yield _segments(data.bounds, 0.2 + rng.exponential(size=K))  # A share near 0 invites a spike.


def running_means(features: Floats, K: int, rng: np.random.Generator) -> Floats:
    """Show states that overlap, but last."""
    return scipy.ndimage.uniform_filter1d(features, rng.integers(3, 12), axis=0)


def local_spreads(features: Floats, K: int, rng: np.random.Generator) -> Floats:
    """Show states that differ in spread or in correlation."""
    projections = features @ rng.standard_normal((features.shape[1], 4))
    local_size = scipy.ndimage.uniform_filter1d(np.sqrt(abs(projections)), rng.integers(3, 20), axis=0)
    return local_size / (local_size.std(axis=0) + 1e-12)


VIEWS = as_they_are, running_means, local_spreads, weighted_ranks, clumped_columns


def _segments(bounds: Integers, shares: Floats) -> Integers:
    """Cut every sequence into consecutive parts, in proportion to the shares."""
    lengths = np.diff(bounds)
    elapsed = (np.arange(bounds[-1]) - bounds[:-1].repeat(lengths)) / lengths.repeat(lengths)
    return np.searchsorted(shares.cumsum()[:-1] / shares.sum(), elapsed, side="right")


def _changes(points: Floats, bounds: Integers, K: int) -> Integers:
    """Cut every sequence K − 1 times, each time where that most lowers the squared distance to the segments' means."""
    steps, lengths = np.arange(len(points)), np.diff(bounds)
    sums = np.vstack([np.zeros(points.shape[1]), points.cumsum(axis=0)])
    cuts = bounds
    for _ in range(K - 1):
        sizes = np.diff(cuts)
        first, end = cuts[:-1].repeat(sizes), cuts[1:].repeat(sizes)
        before, share = steps - first, (steps - first) / (end - first)
        excess = sums[:-1] - sums[first] - share[:, None] * (sums[end] - sums[first])
        allowed = np.minimum(before, end - steps) * len(lengths) >= FEWEST_STEPS
        gain = np.divide((excess**2).sum(axis=1), before * (1 - share), out=np.full(len(steps), -1.0), where=allowed)
        best = np.flatnonzero(gain == np.maximum.reduceat(gain, bounds[:-1]).repeat(lengths))
        cuts = np.union1d(cuts, best[np.searchsorted(best, bounds[:-1])])
    segment = np.searchsorted(cuts, steps, side="right")
    return segment - segment[bounds[:-1]].repeat(lengths)
