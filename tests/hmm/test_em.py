"""Q, the M step and Baum-Welch."""

import _thread
import threading
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from scipy.stats import norm
from sklearn.datasets import load_digits

from prml_core.hmm import (
    HMM,
    Bernoulli,
    DiagonalGaussian,
    Gaussian,
    NotConvergedWarning,
    baum_welch,
    baum_welch_steps,
    entropy,
    fit,
    m_step,
    q_function,
)
from prml_core.numerics import progress
from tests.hmm.examples import (
    both_gaussians,
    every_family,
    generators,
    harsh_case,
    random_emission,
    random_model,
    sticky,
    two_levels,
    with_gaps,
)
from tests.hmm.oracles import by_recursion, every_path, log_densities


def assert_climbs(log_likelihoods):
    assert np.isfinite(log_likelihoods).all()
    assert (np.diff(log_likelihoods) > -1e-9 * (1 + abs(log_likelihoods[1:]))).all()


@every_family
@settings(max_examples=15)
@given(generators)
def test_q_is_the_expected_log_joint_and_its_bound_touches(family, rng):
    old, new = random_model(family, 3, 2, rng, zeros=0.3), random_model(family, 3, 2, rng)
    X = with_gaps(old.sample(4, rng).X, 0.2, rng)
    old_joint, new_joint = (every_path(model, log_densities(model.emission, X))[1] for model in (old, new))
    posterior = old.smooth(X)
    assert_allclose(q_function(new, X, posterior), softmax(old_joint) @ new_joint)
    assert_allclose(q_function(old, X, posterior) + entropy(posterior), posterior.log_likelihood, atol=1e-10)


@given(generators)
def test_m_step_follows_the_equations_on_several_harsh_sequences(rng):
    model, x = harsh_case(rng)
    pieces = np.array_split(x, 3)
    parts = [by_recursion(model, norm.logpdf(piece[:, None], model.emission.means.T)) for piece in pieces]
    gamma, xi = np.vstack([part.gamma for part in parts]), sum(part.xi.sum(axis=0) for part in parts)
    new = baum_welch(model, x, [len(piece) for piece in pieces], max_iter=1, tol=None).model
    left, visited = xi.sum(axis=1) > 1e-3, gamma.sum(axis=0) > 1e-3
    assert_allclose(new.pi, np.mean([part.gamma[0] for part in parts], axis=0), atol=1e-8)
    assert_allclose(new.A[left], xi[left] / xi[left].sum(axis=1, keepdims=True), atol=1e-7)
    assert_allclose(new.emission.means[visited, 0], x @ gamma[:, visited] / gamma[:, visited].sum(axis=0), atol=1e-6)


@every_family
@settings(max_examples=25)
@given(generators, st.integers(1, 60), st.sampled_from([0, 0.3]))
def test_em_never_lowers_the_likelihood_and_keeps_its_zeros(family, rng, N, gaps):
    K, D = rng.integers(1, 5, size=2)
    start = replace(random_model(family, K, D, rng, zeros=0.4), emission=random_emission(family, K, D, rng))
    X = with_gaps(random_model(family, K, D, rng).sample(N, rng).X, gaps, rng)
    result = baum_welch(start, X, max_iter=20, tol=None)
    assert_climbs(result.log_likelihoods)
    assert not result.model.pi[start.pi == 0].any()
    assert not result.model.A[start.A == 0].any()


pytestmark = pytest.mark.filterwarnings("ignore::prml_core.hmm.SpikeWarning")

AWKWARD = {
    "constant column": lambda x: np.c_[x, np.full_like(x, 0.1)],
    "large constant column": lambda x: np.c_[x, np.full_like(x, 1e15)],
    "copied column": lambda x: np.c_[x, 1e6 * x],
    "copied column with gaps": lambda x: with_gaps(np.c_[x, 3 * x], 0.1, np.random.default_rng(0)),
    "empty column": lambda x: np.c_[x, np.full_like(x, np.nan)],
    "outlier": lambda x: np.c_[np.append(x, 1e9)],
    "outlier in two columns": lambda x: np.vstack([np.c_[x, x[::-1]], [1e12, -1e12]]),
    "ties": lambda x: np.c_[np.maximum(x, 3)],
    "huge offset": lambda x: np.c_[x + 1e13],
    "mixed units": lambda x: np.c_[1e-100 * x, 1e100 * x[::-1]],
    "one value": lambda x: np.ones((len(x), 2)),
}


@both_gaussians
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_leave_a_valid_model_that_climbs(family, case):
    X = AWKWARD[case](two_levels().sample(150).X[:, 0])
    start = fit(X, 3, family, n_starts=1, max_iter=0, tol=None).start
    assert_climbs(baum_welch(start, X, max_iter=40, tol=None).log_likelihoods)


@both_gaussians
def test_start_below_the_floor_still_learns(family):
    X = np.c_[np.random.default_rng(0).normal(0, 3, 100), np.zeros(100)]
    spread = [1, 1e-30] if family is DiagonalGaussian else np.diag([1, 1e-30])
    result = baum_welch(sticky(family([[0, 0]], [spread])), X)
    assert_climbs(result.log_likelihoods)
    assert result.log_likelihood > norm.logpdf(X, X.mean(axis=0), [X[:, 0].std(), 1e-15]).sum() - 1e-6


@both_gaussians
def test_floor_spares_narrow_states_that_lie_far_apart(family):
    X, states = sticky(family([0, 1e9], [1, 1e-4])).sample(400)
    model = baum_welch(sticky(family([1, 1e9], [1, 1])), X).model
    _, variances = model.emission.parameters.values()
    assert_allclose(variances.ravel(), [X[states == 0].var(), X[states == 1].var()], rtol=1e-6)


@every_family
def test_unreachable_state_keeps_its_parameters(family):
    emission = random_emission(family, 3, 2, np.random.default_rng(0))
    start = HMM([0, 0.5, 0.5], [[0.2, 0.3, 0.5], [0, 0.6, 0.4], [0, 0.1, 0.9]], emission)
    model = baum_welch(start, start.sample(50).X, max_iter=2, tol=None).model
    assert_array_equal(model.A[0], start.A[0])
    for name, before in start.emission.parameters.items():
        assert_array_equal(model.emission.parameters[name][0], before[0])
        assert not np.allclose(model.emission.parameters[name][1:], before[1:])


def test_sequences_of_length_one_teach_nothing_about_A():
    start = two_levels()
    result = baum_welch(start, start.sample(100).X, lengths=[1] * 100)
    assert_climbs(result.log_likelihoods)
    assert_array_equal(result.model.A, start.A)


@pytest.mark.parametrize(
    "start",
    [
        HMM([1, 0], [[1, 5e-324], [0.5, 0.5]], Bernoulli([0.5, 0.5])),
        sticky(Bernoulli([[0.5] * 2, [1 - 1e-15] * 2]), stay=0.99),
    ],
    ids=["transition underflows", "probability rounds to 1"],
)
def test_rounding_never_makes_the_new_q_minus_infinity(start):
    X = np.tile(np.c_[np.repeat([1, 0], [300, 3])], start.emission.probabilities.shape[1])
    posterior = start.smooth(X)
    assert q_function(m_step(start, X, posterior), X, posterior) > q_function(start, X, posterior)


@pytest.mark.parametrize("fixed", ["pi", "A", "means", "covariances", "emission", ["pi", "A", "means"]])
def test_fixed_parameters_stay_and_the_rest_move(fixed):
    start = random_model(Gaussian, 2, 2, np.random.default_rng(0))
    result = baum_welch(start, start.sample(100).X, fixed=fixed, max_iter=5, tol=None)
    before, after = ({"pi": m.pi, "A": m.A, **m.emission.parameters} for m in (start, result.model))
    held = {"means", "covariances"} if fixed == "emission" else set(np.atleast_1d(fixed))
    assert {name for name in before if np.array_equal(before[name], after[name])} == held
    assert result.n_parameters == sum({"pi": 1, "A": 2, "means": 4, "covariances": 6}[n] for n in before.keys() - held)
    assert_climbs(result.log_likelihoods)


def test_steps_begin_at_the_start_and_end_where_baum_welch_does():
    start, x = sticky(Gaussian([1, 2], [4, 4])), two_levels().sample(200).X
    steps, result = list(baum_welch_steps(start, x)), baum_welch(start, x)
    assert steps[0].model is start
    assert [step.converged for step in steps] == [False] * (len(steps) - 1) + [True]
    assert_array_equal([step.log_likelihood for step in steps], result.log_likelihoods)
    assert_allclose([step.model.log_likelihood(x) for step in steps], result.log_likelihoods)


def test_running_out_of_iterations_is_reported():
    with pytest.warns(NotConvergedWarning, match="after 2 updates"):
        result = baum_welch(sticky(Gaussian([1, 2], [4, 4])), two_levels().sample(200).X, max_iter=2)
    assert not result.converged
    assert len(result.log_likelihoods) == 3


def test_leaving_a_saddle_slowly_is_not_convergence():
    x = two_levels().sample(200).X
    start = HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], Gaussian(x.mean() + np.array([0, 1e-5]), [x.var()] * 2))
    first, second = islice(baum_welch_steps(start, x), 2)
    assert second.log_likelihood - first.log_likelihood < 1e-6
    assert baum_welch(start, x).log_likelihood > two_levels().log_likelihood(x)


@pytest.mark.parametrize(("delay", "show", "appears"), [(0, True, True), (0, False, False), (3600, True, False)])
def test_progress_bar_waits_and_can_be_turned_off(monkeypatch, capsys, delay, show, appears):
    monkeypatch.setattr(progress, "DELAY_SECONDS", delay)
    x = two_levels().sample(50).X
    baum_welch(two_levels(), x, progress=show)
    assert ("Baum-Welch" in capsys.readouterr().err) == appears
    fit(x, 2, n_starts=1, progress=show)
    assert ("Baum-Welch" in capsys.readouterr().err) == appears


def test_ctrl_c_stops_a_fit():
    x = two_levels().sample(20_000).X
    baum_welch(two_levels(), x, max_iter=1, tol=None)  # Compile first.
    interrupt = threading.Timer(0.1, _thread.interrupt_main)
    interrupt.start()
    with pytest.raises(KeyboardInterrupt):
        baum_welch(two_levels(), x, max_iter=10_000, tol=None)
    interrupt.join()


@every_family
def test_wholly_missing_data_leave_the_emissions_as_they_were(family):
    start = random_model(family, 2, 1, np.random.default_rng(0))
    result = baum_welch(start, np.full(5, np.nan))
    assert result.model.emission is start.emission
    assert result.log_likelihood == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("offset", [1e-3, 1e-4])
def test_level_gains_beside_a_saddle_are_not_convergence(offset):
    truth = HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], Gaussian([0, 5], [1, 1]))
    x = truth.sample(1000).X
    result = baum_welch(HMM([0.5, 0.5], np.full((2, 2), 0.5), Gaussian([2.5 - offset, 2.5 + offset], [7, 7])), x)
    assert result.converged
    assert result.log_likelihood > truth.log_likelihood(x)


@pytest.mark.parametrize("tiny", [1, 1e-14], ids=["above the floor", "below it"])
def test_em_does_not_creep_along_the_floor(tiny):
    X, digits = load_digits(return_X_y=True)
    classes = [X[digits == k] for k in range(2)]
    blank = X.std(axis=0) == 0
    start = sticky(Gaussian([x.mean(axis=0) for x in classes], [np.diag(np.where(blank, tiny, 10))] * 2))
    result = baum_welch(start, np.vstack(classes), max_iter=30)
    assert result.converged
    assert_climbs(result.log_likelihoods)


@both_gaussians
def test_baum_welch_gives_a_flag_the_books_variance(family):
    flag = np.arange(100) < 3
    _, variance = baum_welch(sticky(family([0], [1])), flag).model.emission.parameters.values()
    assert_allclose(variance, flag.var())


@both_gaussians
def test_a_floor_of_the_users_own_holds_through_em(family):
    model = baum_welch(sticky(family([0, 5], [9, 9], floor=[4])), two_levels().sample(200).X).model
    assert_allclose(list(model.emission.parameters.values())[1], 4)
