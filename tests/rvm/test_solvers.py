"""Where the three solvers of PRML's model end, and the steps that take them there."""

from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn.datasets import make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

from prml_core import rvm
from prml_core.datasets import noisy_sinc, sinc
from prml_core.rvm import RVMRegressor
from tests.linear.reference import (
    SOLVERS,
    covariance,
    direct_log_evidence,
    direct_posterior,
    gains_of_adding,
    seeds,
    sparse_problem,
)

Plain = partial(RVMRegressor, noise_check=False)
GRID = np.linspace(-10, 10, 200)[:, None]


def assert_stationary(model, Phi, t):
    m, _, gamma = direct_posterior(Phi, t, model.alpha_, model.beta_)
    assert model.converged_
    assert_allclose(model.coef_, m, rtol=1e-6)
    assert_allclose(model.alpha_ * m**2, gamma, atol=0.015)
    assert_allclose(model.beta_ * np.sum((t - Phi @ m) ** 2), len(t) - gamma.sum(), rtol=2e-3)
    assert_allclose(model.log_evidence_, direct_log_evidence(Phi, t, model.alpha_, model.beta_))


@pytest.mark.parametrize("solver", SOLVERS)
@settings(max_examples=10)
@given(seed=seeds)
def test_fixed_points_satisfy_the_same_equations(solver, seed):
    X, t = sparse_problem(seed)
    model = Plain(None, solver=solver, fit_intercept=False).fit(X, t)
    assert {0, 1} <= set(model.relevance_)
    assert_stationary(model, X[:, model.relevance_], t)


@pytest.mark.parametrize("solver", SOLVERS)
def test_fixed_points_with_a_kernel(solver):
    X, t = noisy_sinc()
    model = Plain(gamma=1 / 9, solver=solver, fit_intercept=False).fit(X, t)
    assert_stationary(model, rbf_kernel(X, X[model.relevance_], 1 / 9), t)


@pytest.mark.parametrize("solver", SOLVERS)
def test_orthonormal_features_have_a_closed_form(solver):
    """Then s = β and q = βφᵀt, whatever else is in the model. PRML (7.101)."""
    Phi, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(20, 4)))
    projections = np.array([3, -1, 0.4, 0.1])
    model = Plain(None, solver=solver, fit_intercept=False, beta=4, tol=1e-10).fit(Phi, Phi @ projections)
    assert_array_equal(model.relevance_, [0, 1])
    assert_allclose(1 / model.alpha_, projections[:2] ** 2 - 1 / 4, rtol=1e-4)
    assert model.beta_ == pytest.approx(4)


def low_rank_kernel(seed):
    return *noisy_sinc(300, seed=seed), {"gamma": 1 / 9}


def whole_kernel(seed):
    return *make_friedman1(120, noise=1, random_state=seed), {"gamma": 0.3}


def shortlisted_kernel(seed):
    return *make_friedman1(600, noise=3, random_state=seed), {"gamma": 0.1}


def tall_features(seed):
    return *sparse_problem(seed, N=200, M=30), {"kernel": None}


def dependent_features(seed):
    X, t = sparse_problem(seed, N=100)
    return np.column_stack([X, X[:, 2] - X[:, 3], X]), t, {"kernel": None}


@pytest.mark.parametrize(
    "problem", [low_rank_kernel, whole_kernel, shortlisted_kernel, tall_features, dependent_features]
)
@settings(max_examples=3)
@given(seed=seeds)
def test_each_fast_path_ends_at_a_maximum_of_the_direct_formula(problem, seed):
    X, t, options = problem(seed)
    model = Plain(fit_intercept=False, **options).fit(X, t)
    Phi = rbf_kernel(X, X, options["gamma"]) if "gamma" in options else X
    assert_stationary(model, Phi[:, model.relevance_], t)
    C = covariance(Phi[:, model.relevance_], model.alpha_, model.beta_)
    assert gains_of_adding(np.delete(Phi, model.relevance_, axis=1), t, C).max() < 101 * model.tol


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("kernel", ["rbf", None])
def test_intercept_is_a_column_of_ones_with_a_flat_prior(solver, kernel):
    X, t = noisy_sinc(60) if kernel else sparse_problem(0)
    X, t = X + 3, t + 5
    model = Plain(kernel, gamma=1 / 9, solver=solver).fit(X, t)
    columns = rbf_kernel(X, X, 1 / 9) if kernel else X
    Phi = np.column_stack([columns[:, model.relevance_], np.ones(len(t))])
    m, Sigma, gamma = direct_posterior(Phi, t, np.append(model.alpha_, 0), model.beta_)
    mean, std = model.predict(X, return_std=True)
    assert_allclose(np.append(model.coef_, model.intercept_), m, rtol=1e-6)
    assert_allclose(mean, Phi @ m)
    assert_allclose(std**2, 1 / model.beta_ + np.sum(Phi @ Sigma * Phi, axis=1))
    assert_allclose(model.beta_ * np.sum((t - mean) ** 2), len(t) - gamma.sum(), rtol=2e-3)
    assert_allclose(model.log_evidence_, rvm.log_evidence(Phi, t, np.append(model.alpha_, 0), model.beta_))


@pytest.mark.parametrize("solver", SOLVERS)
def test_hyperpriors_make_the_log_posterior_stationary(solver):
    X, t = sparse_problem(0, M=4)
    X, t = X * [1, 10, 0.1, 1], 7 * t
    alpha_prior, beta_prior = None if solver == "sequential" else (0.5, 2), (20, 300)
    options = {"alpha_prior": alpha_prior, "beta_prior": beta_prior, "fit_intercept": False, "tol": 1e-12}
    model = Plain(None, solver=solver, **options).fit(X, t)
    shapes, rates = np.transpose([alpha_prior or (0, 0)] * len(model.alpha_) + [beta_prior])

    def log_posterior(logs):
        precisions = np.exp(logs)
        evidence = direct_log_evidence(X[:, model.relevance_], t, precisions[:-1], precisions[-1])
        return evidence + shapes @ logs - rates @ precisions

    assert_allclose(approx_fprime(np.log([*model.alpha_, model.beta_]), log_posterior, 1e-6), 0, atol=1e-3)


@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
def test_sinc_is_fitted_as_well_as_published(solver):
    """Tipping (2001) reports an RMS error of 0.0326 with 6.7 relevance vectors."""
    models = [Plain(gamma=1 / 9, solver=solver).fit(*noisy_sinc(seed=seed)) for seed in range(20)]
    assert np.mean([np.mean((model.predict(GRID) - sinc(GRID)) ** 2) ** 0.5 for model in models]) < 0.036
    assert np.mean([len(model.relevance_) for model in models]) < 7.5


def test_many_rows_need_no_square_matrix():
    model = Plain(gamma=1 / 9, max_memory=1e8).fit(*noisy_sinc(30_000))
    assert np.std(model.predict(GRID) - sinc(GRID)) < 0.003
    assert model.beta_ == pytest.approx(100, rel=0.03)


@pytest.mark.parametrize("solver", SOLVERS)
def test_steps_end_where_fit_does_and_leave_the_estimator_alone(solver):
    X, t = noisy_sinc(40)
    model = Plain(gamma=1 / 9, solver=solver)
    states = list(model.steps(X, t))
    assert not hasattr(model, "n_features_in_")
    assert [state.n_iter for state in states] == list(range(len(states)))
    assert [state.converged for state in states] == [False] * (len(states) - 1) + [True]
    assert len(states[0].active) == (0 if solver == "sequential" else len(t))
    assert_array_equal(states[-1].alpha, model.fit(X, t).alpha_)
    assert_array_equal(states[-1].predict(GRID, return_std=True), model.predict(GRID, return_std=True))


@pytest.mark.parametrize(
    ("solver", "next_alpha", "next_beta"),
    [("reestimate", rvm.reestimate_alpha, rvm.reestimate_beta), ("em", rvm.em_alpha, rvm.em_beta)],
)
def test_each_step_is_the_printed_update_in_the_users_units(solver, next_alpha, next_beta):
    X, t = sparse_problem(1)
    X, t = 30 * X, t / 500
    for before, after in pairwise(Plain(None, solver=solver, fit_intercept=False).steps(X, t)):
        Phi = X[:, before.active]
        p = rvm.posterior(Phi, t, before.alpha, before.beta)
        assert_allclose(after.alpha, next_alpha(p)[np.isin(before.active, after.active)], rtol=1e-6)
        assert_allclose(after.beta, next_beta(p, Phi, t))


def test_em_never_lowers_the_evidence():
    evidences = [state.log_evidence for state in Plain(None, solver="em").steps(*sparse_problem(2))]
    assert len(evidences) > 10
    assert np.diff(evidences).min() > -1e-9


@settings(max_examples=10)
@given(seeds)
def test_each_sequential_step_sets_one_alpha_to_its_best(seed):
    """The rank-one updates of all three kinds of move, against s and q from C itself. PRML (7.98)-(7.101)."""
    X, t = noisy_sinc(40, seed=seed)
    Phi, beta = rbf_kernel(X, X, 0.3), 100
    alphas = []
    for state in Plain(gamma=0.3, beta=beta, fit_intercept=False).steps(X, t):
        alphas.append(np.full(len(t), np.inf))
        alphas[-1][state.active] = state.alpha
    for before, after in pairwise(alphas):
        (i,) = np.flatnonzero(before != after)
        solved = np.linalg.solve(covariance(np.delete(Phi, i, axis=1), np.delete(before, i), beta), Phi[:, i])
        s, q = Phi[:, i] @ solved, t @ solved
        assert after[i] == pytest.approx(s**2 / (q**2 - s) if q**2 > s else np.inf, rel=1e-5)


@pytest.mark.parametrize("solver", SOLVERS)
def test_running_out_of_steps_is_reported(solver):
    with pytest.warns(ConvergenceWarning, match="did not converge in 3 steps") as caught:
        model = Plain(solver=solver, max_iter=3).fit(*noisy_sinc())
    assert (model.converged_, model.n_iter_) == (False, 3)
    assert caught[0].filename == __file__
