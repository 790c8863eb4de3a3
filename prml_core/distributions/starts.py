"""Starts for EM: a view of the data is clustered, and the clusters are taken for the states. PRML section 9.2.2."""

import numpy as np

from prml_core.distributions.base import Distribution
from prml_core.distributions.k_means import Points, best_of, nearest_centres, settled
from prml_core.distributions.rows import Rows
from prml_core.numerics.arrays import Floats, Integers

K_MEANS_ROWS = 5000
K_MEANS_TRIES = 3
LEAST_BLUR = 1e-14


def as_they_are(features: Floats, K: int, rng: np.random.Generator) -> Floats:
    """Show states with different means."""
    return features


def weighted_ranks(features: Floats, K: int, rng: np.random.Generator) -> Floats:
    """Show states that differ in a few columns only, or that outliers dwarf."""
    return weighted_at_random(ranks(features), rng)


def ranks(features: Floats) -> Floats:
    """Return the share of its column that lies below each value."""
    return np.column_stack([_ranks(column) for column in features.T]) / len(features)


def weighted_at_random(features: Floats, rng: np.random.Generator) -> Floats:
    """Return the features with a random weight on each column."""
    return features * rng.exponential(size=features.shape[1])


def clumped_columns(features: Floats, K: int, rng: np.random.Generator) -> Floats:
    """Show states that stand out in a few columns, among many of noise."""
    return features * clumpiness(features, K)


def clusters(view: Floats, K: int, rng: np.random.Generator) -> Integers:
    """Return the labels of K-means, numbered in order of appearance."""
    subset = rng.choice(view, max(K_MEANS_ROWS, K), replace=False) if len(view) > max(K_MEANS_ROWS, K) else view
    best = best_of(Points(subset), K, K_MEANS_TRIES, rng)
    labels, _ = nearest_centres(view, best.centres)
    first_rows = np.full(K, len(labels))
    np.minimum.at(first_rows, labels, np.arange(len(labels)))
    return first_rows.argsort().argsort()[labels]


def implied_by(guess: Integers, member: Distribution, data: Rows) -> Distribution:
    """Return the member that an M step would give if γ were the guess, blurred as far as does no harm.

    Blur costs a table of probabilities about its own weight in nats. Where states differ by decades it costs far more,
    since a little of the largest values swamps the smallest, and there it is reduced.
    """
    K, blur = member.n_states, member.start_blur
    harmless = 2 * blur * data.values.shape[1] * np.bincount(guess, minlength=K)

    def blurred(weight: float) -> Distribution:
        gamma = ((1 - weight) * np.eye(K) + weight / K).take(guess, axis=0)
        return member.updated(data.values, data.weights(gamma))

    def fit_of_each_state(candidate: Distribution) -> np.ndarray:
        return np.bincount(guess, data.table(candidate)[data.row, guess], minlength=K)

    current = blurred(blur)
    while blur > LEAST_BLUR:
        blur /= 100
        sharper = blurred(blur)
        if (fit_of_each_state(sharper) <= fit_of_each_state(current) + harmless).all():
            break
        current = sharper
    return current


def _ranks(column: Floats) -> Integers:
    """Return how many values are less than each."""
    _, positions, counts = np.unique(column, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts)[positions]


def clumpiness(features: Floats, K: int) -> Floats:
    """Return a weight for each column, which is large if K centres lie close to all its values. Shape (D,)."""
    sample = features[:: len(features) // K_MEANS_ROWS + 1]
    low, high = np.quantile(sample, [0.02, 0.98], axis=0)
    seeds, distances = np.linspace(low, high, K), np.empty(sample.shape[1])
    for d, column in enumerate(sample.T):
        centres, labels, *_ = settled(Points(column[:, None]), seeds[:, [d]])
        distances[d] = abs(column - centres[labels, 0]).mean()
    return 1 / (1 + (10 * K * distances) ** 2)  # Bounded, since a column may hold only K values.
