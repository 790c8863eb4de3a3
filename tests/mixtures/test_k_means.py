"""K-means against enumeration, NumPy and scikit-learn."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from prml_core.mixtures import Gaussian, k_means, k_means_steps
from prml_core.numerics import checks
from prml_core.numerics.errors import NotConvergedWarning, TooLargeError
from tests.mixtures.oracles import random_mixture, with_gaps


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize(("N", "K", "D"), [(5, 1, 1), (23, 2, 3), (24, 3, 2), (25, 4, 9), (200, 7, 30)])
def test_each_half_step_lowers_the_distortion_of_the_observed_values(N, K, D, gaps):
    full = random_mixture(Gaussian, K, D, seed=N).sample(N).X
    X, previous = with_gaps(full, gaps), np.inf
    for state in k_means_steps(full[:K], X):
        distances = np.nansum((X[:, None] - state.centres) ** 2, axis=2)
        assert state.distortion == pytest.approx(distances[np.arange(N), state.labels].sum())
        assert state.distortion <= previous * (1 + 1e-12)
        if state.moved == "labels":
            assert_array_equal(state.labels, distances.argmin(axis=1))
        previous = state.distortion
    assert state.converged
    for k, centre in enumerate(state.centres):
        assert_allclose(np.nansum(X[state.labels == k] - centre, axis=0), 0, atol=1e-10)


def test_a_run_ends_where_scikit_learns_does():
    X = random_mixture(Gaussian, 5, 4, seed=0).sample(500).X
    *_, last = k_means_steps(X[:5], X)
    peer = KMeans(5, init=X[:5], n_init=1, tol=0).fit(X)
    assert_allclose(last.centres, peer.cluster_centers_)
    assert_array_equal(last.predict(X[::7] + 1), peer.predict(X[::7] + 1))


@pytest.mark.parametrize("seed", range(4))
def test_restarts_find_the_best_of_all_partitions(seed):
    X = np.random.default_rng(seed).normal(size=(7, 2))
    partitions = (np.array([0, *labels]) for labels in product(range(2), repeat=6) if any(labels))
    least = min(sum(X[z == k].var(axis=0).sum() * (z == k).sum() for k in range(2)) for z in partitions)
    assert k_means(X, 2, n_starts=100).distortion == pytest.approx(least)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-130, 0), (1e130, 0), (1, 1e10)])
def test_the_known_optimum_of_the_irises_in_any_unit(unit, offset):
    assert k_means(load_iris().data * unit + offset, 3).distortion / unit**2 == pytest.approx(78.8514, abs=1e-3)


def test_a_tie_goes_to_the_first_and_an_empty_cluster_takes_the_farthest_point():
    first, *_, last = k_means_steps([0, 0], [0, 1, 2, 9])
    assert_array_equal(first.labels, 0)
    assert_array_equal(last.centres, [[1], [9]])


def test_new_points_are_placed_by_the_values_that_they_have():
    result = next(k_means_steps([[0, 0], [5, 5]], [[0, 0]]))
    assert_array_equal(result.predict([[np.nan, 4], [np.nan, 1]]), [1, 0])
    with pytest.raises(ValueError, match="overflows"):
        result.predict([[1e200, 0]])


def test_more_clusters_than_distinct_points_are_refused():
    with pytest.raises(ValueError, match="only 2 distinct"):
        k_means([0.1, 0.7] * 20, 3)


def test_stopping_early_is_reported():
    with pytest.warns(NotConvergedWarning):
        k_means(np.random.default_rng(0).random((5000, 2)), 20, max_iter=0)


def test_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(checks, "MAX_BYTES", 10_000)
    with pytest.raises(TooLargeError, match="K-means on 1,000 rows"):
        k_means(np.arange(1000), 2)


@pytest.mark.parametrize("first_gap", [0, 23, 24, 70, 100])
def test_predictions_allow_for_gaps_and_refuse_infinity_wherever_they_begin(first_gap):
    X = np.random.default_rng(0).normal(size=(100, 9))
    result = k_means(X, 4)
    X[first_gap::31, :5] = np.nan
    assert_array_equal(result.predict(X), np.nansum((X[:, None] - result.centres) ** 2, axis=2).argmin(axis=1))
    X[93, 8] = -np.inf
    with pytest.raises(ValueError, match=r"must be finite.*not -inf"):
        result.predict(X)
