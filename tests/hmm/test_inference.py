"""Likelihood, filtering, smoothing, Viterbi and forecasts, against independent answers."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm

from prml_core.hmm import HMM, Categorical, DiagonalGaussian, Gaussian, entropy, workspace
from tests.hmm.examples import every_family, generators, harsh_case, random_model, sticky, two_levels, with_gaps
from tests.hmm.oracles import by_enumeration, by_recursion, log_densities, log_joint


def assert_matches(model, X, log_b, expected, **options):
    posterior, path = model.smooth(X, **options), model.viterbi(X, **options)
    likelihoods = [model.log_likelihood(X, **options), posterior.log_likelihood]
    assert_allclose(likelihoods, expected.log_likelihood, rtol=1e-12, atol=1e-11)
    assert_allclose(posterior.gamma, expected.gamma, atol=1e-8)
    assert_allclose(posterior.xi, expected.xi, atol=1e-8)
    assert_allclose(posterior.xi_sum, expected.xi.sum(axis=0), atol=1e-6)
    assert_allclose([path.log_probability, log_joint(model, log_b, path.states)], expected.best, rtol=1e-12, atol=1e-11)


@every_family
@given(generators, st.integers(1, 3), st.integers(1, 6), st.sampled_from([0, 0.5]), st.booleans())
def test_every_answer_equals_the_sum_over_all_paths(family, rng, K, N, zeros, labelled):
    D = rng.integers(1, 4)
    model, source = random_model(family, K, D, rng, zeros), random_model(family, K, D, rng)
    X = with_gaps(source.sample(N, rng).X, rng.choice([0, 0.3]), rng)
    log_b, known = log_densities(model.emission, X), None
    if labelled:
        known = np.where(rng.random(N) < 0.4, rng.integers(K, size=N), -1)
        for n in np.flatnonzero(known >= 0):
            log_b[n, np.arange(K) != known[n]] = -np.inf
    prefixes = [by_enumeration(model, log_b[: n + 1]) for n in range(N)]
    impossible = [n for n in range(N) if prefixes[n].log_likelihood == -np.inf]
    if impossible:
        assert model.log_likelihood(X, known_states=known) == -np.inf
        for method in (model.filter, model.smooth, model.viterbi, model.sample_posterior):
            with pytest.raises(ValueError, match=f"index {impossible[0]}$"):
                method(X, known_states=known)
    else:
        assert_matches(model, X, log_b, prefixes[-1], known_states=known)
        assert_allclose(model.filter(X, known_states=known), [prefix.gamma[-1] for prefix in prefixes], atol=1e-12)
        assert_allclose(entropy(model.smooth(X, known_states=known)), prefixes[-1].entropy, atol=1e-10)


@settings(max_examples=200)
@given(generators)
def test_sparse_and_misspecified_models_equal_a_log_space_recursion(rng):
    model, x = harsh_case(rng)
    log_b = norm.logpdf(x[:, None], model.emission.means.T)
    expected = by_recursion(model, log_b)
    assert_matches(model, x, log_b, expected)
    assert_allclose(model.filter(x), expected.filtered, atol=1e-8)


@pytest.mark.parametrize("zeros", [0, 0.9])
def test_many_states_and_steps_equal_a_log_space_recursion(zeros):
    rng = np.random.default_rng(0)
    model = random_model(Gaussian, 37, 1, rng, zeros)
    x = rng.normal(0, 3, 2000)
    log_b = norm.logpdf(x[:, None], model.emission.means.T, np.sqrt(model.emission.covariances.ravel()))
    assert_matches(model, x, log_b, by_recursion(model, log_b))


@pytest.mark.parametrize("K", [2, 5])
@settings(max_examples=25)
@given(generators, st.sampled_from([0, 0.6]), st.sampled_from([1, 30]))
def test_recursions_compiled_for_one_k_equal_a_log_space_recursion(K, rng, zeros, spread):
    model, x = random_model(DiagonalGaussian, K, 1, rng, zeros), rng.normal(0, spread, 60)
    log_b = norm.logpdf(x[:, None], model.emission.means.T, np.sqrt(model.emission.variances.T))
    expected = by_recursion(model, log_b)
    with patch.object(workspace, "MANY_STEPS", 1):
        assert_matches(model, x, log_b, expected)
        assert_allclose(model.filter(x), expected.filtered, atol=1e-8)


@given(generators, st.booleans())
def test_sequences_are_independent(rng, dense):
    model, x = harsh_case(rng)
    model = sticky(model.emission) if dense else model
    pieces = np.split(x, np.unique([1, *rng.integers(1, len(x), 3)]))
    lengths = [len(piece) for piece in pieces]
    whole, parts = model.smooth(x, lengths), [model.smooth(piece) for piece in pieces]
    assert_allclose(model.log_likelihood(x, lengths), sum(part.log_likelihood for part in parts))
    assert_allclose(whole.gamma, np.vstack([part.gamma for part in parts]), atol=1e-10)
    assert_allclose(whole.xi, np.vstack([part.xi for part in parts]), atol=1e-10)
    assert_allclose(entropy(whole), sum(map(entropy, parts)), atol=1e-9)
    assert_allclose(model.filter(x, lengths), np.vstack([model.filter(piece) for piece in pieces]), atol=1e-10)
    assert_array_equal(model.viterbi(x, lengths).states, np.hstack([model.viterbi(piece).states for piece in pieces]))


def test_umbrella_world_of_russell_and_norvig():
    posterior = sticky(Categorical([[0.1, 0.9], [0.8, 0.2]]), stay=0.4).smooth([1, 1])
    assert_allclose(posterior.gamma[:, 0], [0.883, 0.883], atol=1e-3)


def test_filter_revives_a_state_that_the_future_rules_out_again():
    model = HMM([0.5, 0.5], np.eye(2), DiagonalGaussian([0, 5], [1, 1]))
    x = np.repeat([5.0, 0.0, 5.0], [100, 150, 300])
    assert_allclose(model.filter(x)[[99, 199, 249, -1], 0], [0, 0.5, 1, 0], atol=1e-9)


@pytest.mark.parametrize("outlier", [1e3, 1e7, 1e12])
@pytest.mark.parametrize("A", [[[0.9, 0.1], [0.1, 0.9]], [[0.9, 0.1], [1, 0]]], ids=["dense", "sparse"])
def test_far_outlier_acts_as_a_known_state(outlier, A):
    model = HMM([0.5, 0.5], A, DiagonalGaussian([0, 5], [1, 1]))
    x = np.random.default_rng(0).normal(2.5, 1, 30)
    x[10], known = outlier, np.where(np.arange(30) == 10, 1, -1)
    hidden = np.where(known == 1, np.nan, x)
    assert_allclose(model.smooth(x).gamma, model.smooth(hidden, known_states=known).gamma, atol=1e-12)
    assert_array_equal(model.viterbi(x).states, model.viterbi(hidden, known_states=known).states)


def test_impossible_index_counts_from_the_start_of_all_the_data():
    model = HMM([1, 0], np.eye(2), Categorical(np.eye(2)))
    with pytest.raises(ValueError, match=r"index 4$"):
        model.smooth([0, 0, 0, 0, 1], lengths=[3, 2])


def test_xi_ignores_later_changes_to_the_data():
    x = np.array([0.1, 4.0, 2.5])
    expected, posterior = two_levels().smooth(x).xi, two_levels().smooth(x)
    x[:] = 0
    assert_array_equal(posterior.xi, expected)


@every_family
@pytest.mark.parametrize("horizon", [1, 3])
def test_forecast_is_a_ratio_of_sums_over_paths(family, horizon):
    model = random_model(family, 3, 2, np.random.default_rng(horizon))
    X, candidates = np.split(model.sample(7).X, [3])
    known = np.vstack([log_densities(model.emission, X), np.zeros((horizon, 3))])
    past, forecast = by_enumeration(model, known), model.forecast(X, horizon)
    joint = [by_enumeration(model, np.vstack([known[:-1], row])) for row in log_densities(model.emission, candidates)]
    assert_allclose(forecast.probabilities, past.gamma[-1])
    assert_allclose(forecast.log_density(candidates), [each.log_likelihood - past.log_likelihood for each in joint])


def test_forecast_remembers_a_state_whose_probability_underflows():
    model = HMM([0.5, 0.5], np.eye(2), DiagonalGaussian([0, 5], [1, 1]))
    assert_allclose(model.forecast([5.0] * 100).log_density([-1000]), norm.logpdf(-1000) - 1250)
