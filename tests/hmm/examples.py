"""Random models and data for the tests."""

import numpy as np
import pytest
from hypothesis import strategies as st

from prml_core.hmm import HMM, Bernoulli, Categorical, DiagonalGaussian, Gaussian, Poisson

FAMILIES = [Gaussian, DiagonalGaussian, Categorical, Bernoulli, Poisson]
every_family = pytest.mark.parametrize("family", FAMILIES)
both_gaussians = pytest.mark.parametrize("family", [Gaussian, DiagonalGaussian])
generators = st.integers(0, 2**32).map(np.random.default_rng)


def sticky(emission, stay=0.9):
    K = emission.n_states
    return HMM(np.full(K, 1 / K), stay * np.eye(K) + (1 - stay) / K, emission)


def two_levels(family=DiagonalGaussian):
    return sticky(family([0, 5], [1, 1]))


def random_rows(rng, rows, columns, zeros=0.0):
    """Return rows of probabilities, in which about the given share are exactly zero."""
    p = rng.exponential(size=(rows, columns)) * (rng.random((rows, columns)) >= zeros)
    p[np.arange(rows), rng.integers(columns, size=rows)] += 0.1
    return p / p.sum(axis=1, keepdims=True)


def random_emission(family, K, D, rng, zeros=0.0):
    kept = rng.random((K, D)) >= zeros
    if family is Categorical:
        return Categorical(random_rows(rng, K, D + 2, zeros))
    if family is Bernoulli:
        return Bernoulli(np.where(kept, rng.random((K, D)), rng.integers(2, size=(K, D))))
    if family is Poisson:
        return Poisson(rng.exponential(4, (K, D)) * kept)
    if family is DiagonalGaussian:
        return DiagonalGaussian(rng.normal(0, 2, (K, D)), rng.uniform(0.2, 2, (K, D)))
    factors = rng.normal(size=(K, D, D))
    return Gaussian(rng.normal(0, 2, (K, D)), factors @ factors.mT + 0.2 * np.eye(D))


def random_model(family, K, D, rng, zeros=0.0):
    pi, A = random_rows(rng, 1, K, zeros)[0], random_rows(rng, K, K, zeros)
    return HMM(pi, A, random_emission(family, K, D, rng, zeros))


def with_gaps(X, share, rng):
    return np.where(rng.random(X.shape) < share, np.nan, X)


def harsh_case(rng):
    """Return a chain that cannot go back, or hardly, and data that dwell far from each state in turn."""
    K = rng.integers(2, 6)
    A = np.triu(random_rows(rng, K, K, zeros=0.5)) + np.eye(K) + rng.choice([0, 0, 1e-250, 1e-120]) * rng.random((K, K))
    means = rng.normal(0, rng.choice([2, 10, 40]), K)
    model = HMM(random_rows(rng, 1, K, zeros=0.6)[0], A / A.sum(axis=1, keepdims=True), Gaussian(means, np.ones(K)))
    return model, rng.normal(rng.choice(means, 6).repeat(rng.integers(1, 50, 6)))
