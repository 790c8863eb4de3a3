"""Where the evidence would pass through every point, the error bars must still hold on fresh data."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

from prml_core.datasets import noisy_sinc, sinc
from prml_core.rvm import RVMRegressor
from tests.linear.reference import direct_posterior, seeds, sparse_problem

pytestmark = pytest.mark.filterwarnings("error")
N = 120


def many_dimensions(seed):
    return *make_friedman1(N + 1000, 30, noise=1, random_state=seed), "rbf"


def many_features(seed):
    return *sparse_problem(seed, N=N + 1000, M=400), None


def overconfidence(model, X, t):
    mean, std = model.predict(X, return_std=True)
    return np.sqrt(np.mean(((t - mean) / std) ** 2))


@pytest.mark.parametrize("problem", [many_dimensions, many_features])
@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
@settings(max_examples=4)
@given(seed=seeds)
def test_error_bars_hold_on_fresh_data(problem, solver, seed):
    X, t, kernel = problem(seed)
    model = RVMRegressor(kernel, solver=solver).fit(X[:N], t[:N])
    assert model.converged_
    assert model.beta_is_held_out_
    assert 0.6 < overconfidence(model, X[N:], t[N:]) < 1.6


@pytest.mark.parametrize("problem", [many_dimensions, many_features])
@pytest.mark.parametrize("rows", [np.tile(np.arange(N), 5), np.random.default_rng(0).integers(N, size=N)])
def test_copies_of_a_row_do_not_vouch_for_each_other(problem, rows):
    X, t, kernel = problem(0)
    assert 0.6 < overconfidence(RVMRegressor(kernel).fit(X[rows], t[rows]), X[N:], t[N:]) < 1.6


def test_exact_measurements_repeated_at_a_few_levels_are_believed():
    x = np.tile(np.arange(6.0), 20)
    assert RVMRegressor(gamma=1).fit(x[:, None], np.sin(3 * x)).score(x[:, None], np.sin(3 * x)) > 0.999


@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
@pytest.mark.parametrize("seed", [0, 2])
def test_a_sparse_signal_that_the_folds_miss_is_still_recovered(solver, seed):
    rng = np.random.default_rng(seed)
    X, w = rng.normal(size=(100, 512)), rng.choice([-1, 1], 20)
    t = rng.normal(X[:, :20] @ w, 0.005)
    model = RVMRegressor(None, solver=solver).fit(X, t)
    assert_array_equal(model.relevance_, np.arange(20))
    assert_allclose(model.coef_, w, atol=0.005)
    assert model.beta_**-0.5 == pytest.approx(0.005, rel=0.25)
    assert [state.converged for state in model.steps(X, t)] == [False] * model.n_iter_ + [True]


def test_error_bars_allow_for_a_long_tail():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N + 1000, 300))
    t = np.exp(rng.normal(X[:, 0] / 2))
    mean, std = RVMRegressor(None).fit(X[:N], t[:N]).predict(X[N:], return_std=True)
    assert np.mean(abs(t[N:] - mean) < 2 * std) > 0.9


def test_without_the_check_they_do_not_and_the_user_is_told():
    X, t, _ = many_features(0)
    with pytest.warns(UserWarning, match="error bars are unreliable") as caught:
        model = RVMRegressor(None, noise_check=False).fit(X[:N], t[:N])
    assert caught[0].filename == __file__
    assert not model.beta_is_held_out_
    assert overconfidence(model, X[N:], t[N:]) > 10


def test_every_alpha_is_still_at_its_fixed_point():
    X, t, _ = many_features(1)
    model = RVMRegressor(None, fit_intercept=False).fit(X[:N], t[:N])
    m, _, gamma = direct_posterior(X[:N, model.relevance_], t[:N], model.alpha_, model.beta_)
    assert model.beta_is_held_out_
    assert_allclose(model.alpha_ * m**2, gamma, atol=0.015)


def test_a_sparse_fit_is_left_alone():
    checked, plain = (RVMRegressor(gamma=1 / 9, noise_check=check).fit(*noisy_sinc()) for check in (True, False))
    assert not checked.beta_is_held_out_
    assert_array_equal(checked.alpha_, plain.alpha_)


def test_a_few_exact_points_are_still_fitted_closely():
    X, grid = np.linspace(-10, 10, 15)[:, None], np.linspace(-10, 10, 200)[:, None]
    assert np.std(RVMRegressor(gamma=1 / 9).fit(X, sinc(X)).predict(grid) - sinc(grid)) < 0.01


def test_units_the_order_of_rows_and_precomputing_change_nothing():
    X, t = (array[:60] for array in many_dimensions(2)[:2])
    beta = RVMRegressor(gamma=0.4).fit(X, t).beta_
    assert RVMRegressor(gamma=0.4).fit(X[::-1], 1e6 * t[::-1] + 1e9).beta_ * 1e12 == pytest.approx(beta, rel=0.02)
    assert RVMRegressor("precomputed").fit(rbf_kernel(X, X, 0.4), t).beta_ == pytest.approx(beta, rel=0.02)


def test_steps_count_on_through_the_restart_and_end_where_fit_does():
    X, t = sparse_problem(0, N=30, M=300)
    model = RVMRegressor(None).fit(X, t)
    *earlier, last = model.steps(X, t)
    assert model.beta_is_held_out_
    assert [state.n_iter for state in earlier] == list(range(model.n_iter_))
    assert not any(state.converged for state in earlier)
    assert_array_equal(last.alpha, model.alpha_)
    with pytest.warns(ConvergenceWarning):
        assert model.set_params(max_iter=last.n_iter - 5).fit(X, t).n_iter_ == last.n_iter - 5
