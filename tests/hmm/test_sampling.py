"""Draws of data and of paths have the right distribution."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from scipy.stats import chisquare

from prml_core.hmm import HMM, DiagonalGaussian, Gaussian, baum_welch
from tests.hmm.examples import every_family, random_emission, random_model, sticky, two_levels
from tests.hmm.oracles import every_path, log_densities


@every_family
def test_counting_a_long_sample_recovers_the_model(family):
    emission = random_emission(family, 3, 2, np.random.default_rng(0))
    model = HMM([0, 1, 0], [[0.7, 0.3, 0], [0, 0.5, 0.5], [0.2, 0.2, 0.6]], emission)
    X, states = model.sample(60_000, seed=1)
    start = random_model(family, 3, 2, np.random.default_rng(1))
    counted = baum_welch(start, X, known_states=states).model
    assert_array_equal(counted.pi, model.pi)
    assert_array_equal(counted.A == 0, model.A == 0)
    assert_allclose(counted.A, model.A, atol=0.015)
    for name, value in emission.parameters.items():
        assert_allclose(counted.emission.parameters[name], value, atol=0.03, rtol=0.04)


@pytest.mark.parametrize("A", [np.full((3, 3), 1 / 3), [[0.5, 0.5, 0], [0, 0.5, 0.5], [0.5, 0, 0.5]]])
def test_posterior_paths_occur_as_often_as_enumeration_says(A):
    model, X = HMM([0.2, 0.3, 0.5], A, Gaussian([0, 1, 2], [1, 2, 1])), np.c_[[0.5, 1.5, np.nan, 1]]
    p = softmax(every_path(model, log_densities(model.emission, X))[1])
    drawn = model.sample_posterior(np.vstack([X, X]), [4, 4], n_paths=5000).reshape(-1, 4)
    counts = np.bincount(drawn @ [27, 9, 3, 1], minlength=81)
    assert not counts[p == 0].any()
    assert chisquare(counts[p > 0], len(drawn) * p[p > 0]).pvalue > 0.001


def test_posterior_paths_pass_through_a_state_whose_message_underflows():
    model = HMM([0.5, 0.5], np.eye(2), DiagonalGaussian([0, 5], [1, 1]))
    assert not model.sample_posterior(np.repeat([5, 0], [100, 150]), n_paths=10).any()


def test_futures_begin_where_the_data_ended():
    forecast = sticky(DiagonalGaussian([0, 50], [1, 1]), stay=0.8).forecast([0, 50])
    first_states = [forecast.sample(2, seed).states[0] for seed in range(500)]
    assert_allclose(np.mean(first_states), 0.9, atol=0.04)


def test_the_seed_decides_the_draw():
    model = two_levels()
    assert_array_equal(model.sample(20, seed=1).X, model.sample(20, seed=1).X)
    assert (model.sample(20, seed=1).X != model.sample(20, seed=2).X).all()
