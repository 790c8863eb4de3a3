"""Fitting from the data alone."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prml_core.datasets import nile, old_faithful, opticks
from prml_core.hmm import (
    HMM,
    Categorical,
    DiagonalGaussian,
    Gaussian,
    Poisson,
    SpikeWarning,
    baum_welch,
    baum_welch_steps,
    fit,
)
from tests.hmm.examples import both_gaussians, every_family, random_emission, sticky, two_levels, with_gaps


@pytest.mark.parametrize(("K", "log_likelihood"), [(2, -1092.399), (3, -1050.326)])
def test_old_faithful_reaches_the_optimum_that_hmmlearn_finds(K, log_likelihood):
    result = fit(old_faithful()[:, 0], K)
    assert result.converged
    assert not result.degenerate
    assert_allclose(result.log_likelihoods[-1], log_likelihood, atol=1e-3)


@pytest.mark.parametrize("left_to_right", [False, True])
def test_the_nile_drops_after_1898_as_cobb_found(left_to_right):
    years, flow = nile()
    states = fit(flow, 2, left_to_right=left_to_right).model.viterbi(flow).states
    assert_array_equal(states, years > 1898)


def test_two_states_of_english_are_vowels_and_consonants():
    letters, text = np.unique(list(opticks()[:10_000]), return_inverse=True)
    state = dict(zip(letters, fit(text, 2, Categorical).model.emission.probabilities.argmax(axis=0), strict=True))
    assert {state[letter] for letter in "aeio "} == {1 - state[letter] for letter in "bdlmnrst"} == {state["a"]}


@every_family
def test_fit_does_as_well_as_starting_from_the_truth(family):
    rng = np.random.default_rng(0)
    truth = sticky(random_emission(family, 3, 3, rng))
    X, lengths = with_gaps(truth.sample(600).X, 0.05, rng), [250, 349, 1]
    assert fit(X, 3, family, lengths, n_starts=6).log_likelihood > baum_welch(truth, X, lengths).log_likelihood - 2


def test_states_that_differ_only_in_variance_are_found():
    X = sticky(Gaussian([0, 0], [1, 25]), stay=0.95).sample(1000).X
    assert_allclose(np.sort(fit(X, 2).model.emission.covariances.ravel()), [1, 25], rtol=0.2)


@both_gaussians
@pytest.mark.parametrize(("scale", "offset"), [([1e-90, 1e90], 0), ([1, 1], 1e8)])
def test_units_change_nothing(family, scale, offset):
    X = old_faithful()
    plain, other = (fit(data, 2, family, n_starts=4) for data in (X, X * scale + offset))
    assert_allclose(other.log_likelihood, plain.log_likelihood, atol=1e-3)
    assert_allclose(other.model.smooth(X * scale + offset).gamma, plain.model.smooth(X).gamma, atol=1e-3)


@both_gaussians
def test_an_outlier_takes_a_spare_state_and_is_reported(family):
    X, states = two_levels().sample(300)
    X[150], states[150] = 1e8, 2
    with pytest.warns(SpikeWarning, match="sits on the value 100000000 in column 0"):
        result = fit(X, 3, family)
    assert result.degenerate
    assert_allclose(np.sort(result.model.emission.means.ravel()), [0, 5, 1e8], atol=0.3)


def test_a_spike_on_rounded_values_does_not_win():
    durations = old_faithful()[:, 1]  # Long eruptions at night were all recorded as 4 minutes.
    with pytest.warns(SpikeWarning, match="state 1 sits on the value 4 "):
        spike = baum_welch(sticky(Gaussian([2, 4, 4.3], [0.1, 1e-4, 0.2]), stay=0), durations)
    result = fit(durations, 3)
    assert spike.degenerate
    assert spike.log_likelihood > result.log_likelihood
    assert not result.degenerate


def test_a_few_known_states_name_the_clusters():
    X, states = sticky(Gaussian([10, 0, 5], [1, 1, 1])).sample(300)
    known = np.where(np.arange(300) % 20 == 0, states, -1)
    assert_allclose(fit(X, 3, known_states=known).model.emission.means.ravel(), [10, 0, 5], atol=0.4)


def test_left_to_right_fit_finds_the_order_of_the_states():
    truth = HMM([1, 0, 0], [[0.8, 0.2, 0], [0, 0.9, 0.1], [0, 0, 1]], Gaussian([4, 0, 8], [1, 1, 1]))
    lengths = range(20, 50)
    result = fit(np.vstack([truth.sample(N, seed=N).X for N in lengths]), 3, lengths=lengths, left_to_right=True)
    assert_array_equal(result.model.A == 0, truth.A == 0)
    assert_allclose(result.model.emission.means, truth.emission.means, atol=0.3)
    assert result.n_parameters == 2 + 3 + 3


@pytest.mark.filterwarnings("ignore::prml_core.hmm.NotConvergedWarning")
def test_bic_chooses_the_true_number_of_states():
    X = sticky(Gaussian([0, 4, 8], [1, 1, 1])).sample(500).X
    fits = [fit(X, K, n_starts=3, max_iter=100) for K in (1, 2, 3, 4)]
    assert np.argmin([result.bic for result in fits]) == 2
    M, deviance = 2 + 6 + 3 + 3, -2 * fits[2].model.log_likelihood(X)
    assert_allclose([fits[2].aic, fits[2].bic], [deviance + 2 * M, deviance + M * np.log(500)])


def test_a_fit_can_be_repeated_from_its_seed_and_replayed_from_its_start():
    X = old_faithful()
    first, second = (fit(X, 3, seed=5, n_starts=4) for _ in range(2))
    assert_array_equal(first.log_likelihoods, second.log_likelihoods)
    assert_array_equal([step.log_likelihood for step in baum_welch_steps(first.start, X)], first.log_likelihoods)


@every_family
def test_one_observation_is_enough_for_one_state(family):
    assert np.isfinite(fit([1], 1, family).log_likelihood)


@pytest.mark.parametrize("rates", [[1, 20, 5000], [0.1, 2, 10, 100, 1e3, 1e4]])
def test_rates_that_span_decades_are_found(rates):
    truth = sticky(Poisson(rates))
    X = truth.sample(1500, seed=1).X
    assert fit(X, len(rates), Poisson).log_likelihood > truth.log_likelihood(X)


@pytest.mark.parametrize("durations", [[50, 200, 30, 100, 20, 150, 60, 40], [900, 30, 30, 40]])
@pytest.mark.parametrize("n_sequences", [1, 2])
def test_left_to_right_fit_finds_uneven_segments(durations, n_sequences):
    K, lengths = len(durations), [sum(durations)] * n_sequences
    states = np.tile(np.repeat(range(K), durations), n_sequences)
    X = np.random.default_rng(0).normal(5 * states)
    means = fit(X, K, lengths=lengths, left_to_right=True).model.emission.means
    assert_allclose(means.ravel(), 5 * np.arange(K), atol=0.7)


def test_left_to_right_fit_takes_sequences_shorter_than_the_chain():
    X = np.random.default_rng(0).normal(5 * np.r_[0, np.repeat(range(3), 20), 0, 1])
    means = fit(X, 3, lengths=[1, 60, 2], left_to_right=True).model.emission.means
    assert_allclose(means.ravel(), [0, 5, 10], atol=0.7)


def test_columns_of_noise_do_not_hide_the_one_that_matters():
    truth = sticky(DiagonalGaussian(np.c_[[0, 6, 12], np.zeros((3, 40))], np.ones((3, 41))), stay=0.1)
    X = truth.sample(600).X
    assert fit(X, 3, DiagonalGaussian).log_likelihood > truth.log_likelihood(X)


@both_gaussians
@pytest.mark.filterwarnings("ignore::prml_core.hmm.SpikeWarning")
@pytest.mark.parametrize("fill", [1e20, -9.97e36])
def test_a_fill_value_does_not_merge_the_real_states(family, fill):
    X = two_levels().sample(300).X
    X[9] = fill
    assert_allclose(np.sort(fit(X, 3, family).model.emission.means.ravel()), np.sort([0, 5, fill]), atol=0.3)


def filled(x):
    return np.nan_to_num(x, nan=np.nanmean(x))


UNRELATED = {
    "flag": lambda rng: rng.random(400) < 0.5,
    "rare flag": lambda rng: rng.random(400) < 0.01,
    "flag in other units, with gaps": lambda rng: with_gaps(rng.choice([-1e-3, 1e-3], 400), 0.1, rng),
    "flag filled with its mean": lambda rng: filled(with_gaps(rng.random(400) < 0.5, 0.05, rng)),
    "three flags": lambda rng: rng.random((400, 3)) < 0.3,
    "small counts": lambda rng: rng.poisson(0.5, 400),
    "mostly zero": lambda rng: rng.exponential(size=400) * (rng.random(400) < 0.4),
    "constant": lambda rng: np.ones(400),
}


@both_gaussians
@pytest.mark.parametrize("column", UNRELATED)
def test_an_unrelated_column_does_not_take_over_the_states(family, column):
    x, states = two_levels().sample(400)
    X = np.c_[x, UNRELATED[column](np.random.default_rng(1))]
    result = fit(X, 2, family, n_starts=5)
    assert abs(np.corrcoef(result.model.viterbi(X).states, states)[0, 1]) > 0.95
    assert not result.spikes


def test_a_flag_that_is_the_state_is_no_spike():
    x, states = sticky(Gaussian([0, 1], [1, 1])).sample(300)
    result = fit(np.c_[x, states], 2)
    assert not result.degenerate
    assert abs(np.corrcoef(result.model.viterbi(np.c_[x, states]).states, states)[0, 1]) > 0.9


def test_new_data_may_begin_and_move_as_the_old_never_did():
    x = np.random.default_rng(0).normal(np.repeat([0, 8], 100))
    result = fit(x, 2)
    assert_array_equal(result.model.viterbi([8, 8, 0, 0]).states, [1, 1, 0, 0])
    assert_allclose(result.model.pi, [0.75, 0.25])
    assert_allclose(result.log_likelihood, result.model.log_likelihood(x))


@pytest.mark.filterwarnings("ignore::prml_core.hmm.SpikeWarning")
@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_no_criterion_chooses_a_spike(criterion):
    fits = [fit(old_faithful()[:, 1], K) for K in (2, 3, 4)]
    assert fits[2].spikes
    assert min(fits, key=lambda result: getattr(result, criterion)).model.emission.covariances.min() > 1e-3


@pytest.mark.parametrize("extra", [np.ones_like, lambda x: 3 * x], ids=["constant", "copy"])
def test_a_redundant_column_leaves_bic_usable(extra):
    x = two_levels().sample(200).X
    with warnings.catch_warnings(action="error"):
        one, two = (fit(np.c_[x, extra(x)], K, n_starts=3) for K in (1, 2))
    assert two.degenerate
    assert two.bic < one.bic


@both_gaussians
@pytest.mark.parametrize("filled", ["b", "ab"])
def test_a_fill_value_is_named_whether_or_not_a_state_collapses_on_it(family, filled):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(two_levels().sample(300).X, size=(300, 2)), columns=["a", "b"])
    for name in filled:
        X.loc[rng.random(300) < 0.04, name] = -999
    with pytest.warns(SpikeWarning, match=f"value -999 (repeats )?in column '[{filled}]'.*NaN"):
        fit(X, 2, family, n_starts=3)


def test_a_state_on_two_points_of_the_plane_is_a_spike():
    X = np.vstack([np.random.default_rng(0).normal(size=(100, 2)), [[1e4, 2e4], [3e4, 5e4]]])
    with pytest.warns(SpikeWarning, match="state 1 lies flat"):
        baum_welch(sticky(Gaussian([[0, 0], [2e4, 3e4]], [np.eye(2), 1e8 * np.eye(2)])), X)


def test_large_symbols_fit_as_their_ranks_do():
    ranks = sticky(Categorical([[0.8, 0.1, 0.1], [0.1, 0.2, 0.7]])).sample(300).X
    symbols = np.array([3, 404, 10**12])
    plain, sparse = fit(ranks, 2, Categorical), fit(symbols[ranks], 2, Categorical)
    assert_allclose(sparse.model.emission.table, plain.model.emission.probabilities)
    assert_allclose(sparse.bic, plain.bic)
    assert_array_equal(sparse.model.sample(20).X, symbols[plain.model.sample(20).X])
    assert_allclose(sparse.model.filter([3, np.nan, 404]), plain.model.filter([0, np.nan, 1]))
    assert sparse.model.log_likelihood([3, 5]) == sparse.model.log_likelihood([10**13]) == -np.inf


def test_probabilities_keep_a_column_for_every_symbol():
    probabilities = fit([5000, 7, 7, 7], 1, Categorical).model.emission.probabilities
    assert_allclose(probabilities[0, [0, 7, 5000]], [0, 0.75, 0.25])


@pytest.mark.parametrize("offset", [0, 0.5])
def test_ratings_alone_make_no_spike_whatever_their_offset(offset):
    ratings = sticky(Gaussian([2, 4], [0.5, 0.5])).sample(300).X.round().clip(1, 5) + offset
    assert not any(fit(ratings, K, tol=1e-4).degenerate for K in (2, 5))
