"""Cells of neighbours, and telling copies of a row from repeated measurements."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_array_equal

from prml_core.kernels.spacing import cells, distinct_rows, neighbour_distance
from tests.linear.reference import seeds


def test_cells_are_disjoint_runs_of_neighbours():
    x = np.random.default_rng(0).permutation(1000)
    found = cells(np.c_[x, np.zeros(1000)], size=300, most_rows=1000)
    assert_array_equal([np.sort(x[rows]) for rows in found], np.arange(1000).reshape(4, 250))
    assert len(np.unique(cells(np.c_[x], size=300, most_rows=400))) == 400


def test_neighbour_distance_passes_over_equal_points():
    assert neighbour_distance(np.c_[[0, 0, 3, 3, 6, 6]]) == 3
    assert neighbour_distance(np.ones((4, 2))) == np.inf


@pytest.mark.parametrize(("D", "jitter"), [(1, 0), (1, 1e-7), (3, 1e-3), (10, 0), (10, 0.03)])
@settings(max_examples=5)
@given(seed=seeds)
def test_copies_count_once_in_any_units(D, jitter, seed):
    rng = np.random.default_rng(seed)
    original = rng.integers(100, size=300)
    data = rng.normal(rng.normal(size=(100, D + 1))[original], jitter) * rng.lognormal(0, 9, D + 1)
    kept = original[distinct_rows(data[:, 1:], data[:, 0])]
    assert len(kept) < 140
    assert len(set(kept)) > 0.95 * len(set(original))


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: (X := rng.normal(size=(300, 1)), np.sin(X[:, 0])),
        lambda rng: (X := rng.normal(size=(300, 2)), X[:, 0] > 0),
        lambda rng: (np.repeat(rng.normal(size=(100, 3)), 3, axis=0), rng.normal(size=300)),
        lambda rng: (X := np.c_[np.tile(np.arange(6.0), 50)], np.sin(3 * X[:, 0])),
        lambda rng: (X := rng.integers(2, size=(300, 6)), (X[:, 0] + (rng.random(300) < 0.1)) % 2),
    ],
    ids=["a quiet curve", "clear classes", "replicates", "a few exact levels", "binary columns"],
)
@settings(max_examples=5)
@given(seed=seeds)
def test_measurements_all_count(make, seed):
    X, t = make(np.random.default_rng(seed))
    assert len(distinct_rows(X.astype(float), t.astype(float))) == 300
