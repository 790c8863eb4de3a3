"""Any units, any container, any kernel and degenerate data; and clear errors for the rest."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import pairwise_kernels

from prml_core.datasets import noisy_sinc, ripley, sinc
from prml_core.rvm import RVMClassifier, RVMRegressor
from tests.linear.reference import SOLVERS, seeds, sparse_problem

pytestmark = pytest.mark.filterwarnings("error")
scales = st.integers(-30, 30).map(lambda power: 10.0**power)


@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
@pytest.mark.parametrize("kernel", ["rbf", "laplacian"])
@settings(max_examples=4)
@given(x_unit=scales, t_unit=scales)
def test_units_and_offsets_change_nothing(solver, kernel, x_unit, t_unit):
    rng = np.random.default_rng(0)
    X = rng.uniform(-5, 5, (50, 1))
    t = rng.normal(sinc(X), 0.1)
    plain = RVMRegressor(kernel, solver=solver).fit(X, t)
    moved = RVMRegressor(kernel, solver=solver).fit(x_unit * (X + 1e6), t_unit * (t - 1e6))
    mean, std = moved.predict(x_unit * (X + 1e6), return_std=True)
    assert_array_equal(moved.relevance_, plain.relevance_)
    assert_allclose([mean / t_unit + 1e6, std / t_unit], plain.predict(X, return_std=True), atol=1e-5)


@pytest.mark.parametrize("estimator", [RVMRegressor, RVMClassifier])
@pytest.mark.parametrize("solver", SOLVERS)
def test_units_of_a_feature_change_only_its_alpha(estimator, solver):
    X, t = sparse_problem(0, M=4, noise=1)
    t, units = t.round() > 0, np.array([1e9, 1e-9, 1, 1e3])
    plain, moved = (estimator(None, solver=solver).fit(inputs, t) for inputs in (X, units * (X + 1e5)))
    assert_array_equal(moved.relevance_, plain.relevance_)
    assert_allclose(moved.alpha_, plain.alpha_ * units[plain.relevance_] ** 2, rtol=1e-5)


@pytest.mark.parametrize("container", [np.ndarray.tolist, np.float32, np.int8, pd.DataFrame, np.asfortranarray])
def test_containers_and_types_change_nothing(container):
    X, t = (np.round(20 * array) for array in sparse_problem(0, M=3))
    y = pd.Series(t) if container is pd.DataFrame else container(t)
    assert_allclose(RVMRegressor().fit(container(X), y).predict(container(X)), RVMRegressor().fit(X, t).predict(X))


@pytest.mark.parametrize("name", ["rbf", "linear", "poly", "sigmoid", "laplacian", "cosine"])
def test_named_callable_and_precomputed_kernels_agree(name):
    (X, t), (new, _) = sparse_problem(0, M=3), sparse_problem(1, N=9, M=3)

    def kernel(A, B):
        return pairwise_kernels(A, B, name, filter_params=True, gamma=0.1, degree=2, coef0=0.5)

    expected = RVMRegressor("precomputed").fit(kernel(X, X), t).predict(kernel(new, X))
    assert_allclose(RVMRegressor(name, gamma=0.1, degree=2, coef0=0.5).fit(X, t).predict(new), expected, atol=1e-6)
    assert_allclose(RVMRegressor(kernel).fit(X, t).predict(new), expected, atol=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("rows", "value"), [(10, 0.0), (10, 0.1), (1, -2.0)])
def test_constant_targets(solver, rows, value):
    model = RVMRegressor(solver=solver).fit(np.arange(rows)[:, None], np.full(rows, value))
    assert model.converged_
    assert not len(model.relevance_)
    assert_allclose(model.predict([[0.5], [99]], return_std=True), [[value] * 2, [0] * 2], atol=1e-5)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("kernel", ["rbf", "linear", None])
def test_constant_inputs_leave_the_mean_and_its_error(solver, kernel):
    t = np.random.default_rng(0).normal(size=30)
    model = RVMRegressor(kernel, solver=solver).fit(np.full((30, 2), 0.1), t)
    expected = [[t.mean()], [t.std(ddof=1) * np.sqrt(1 + 1 / 30)]]
    assert_allclose(model.predict([[3, 4]], return_std=True), expected, rtol=1e-3)


@pytest.mark.parametrize("solver", SOLVERS)
def test_everything_pruned_and_no_bias(solver):
    model = RVMRegressor(None, solver=solver, fit_intercept=False).fit([[1], [1], [1], [1]], [2, -2, 2, -2])
    assert_allclose(model.predict([[9]], return_std=True), [[0], [2]], rtol=1e-3)


@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
@settings(max_examples=10)
@given(seed=seeds)
def test_noise_free_targets(solver, seed):
    X = np.random.default_rng(seed).uniform(-10, 10, (120, 1))
    model = RVMRegressor(gamma=0.2, solver=solver, noise_check=False).fit(X, sinc(X))
    error = np.mean((model.predict(X) - sinc(X)) ** 2)
    assert model.converged_
    assert error < min(1e-6, 1.1 / model.beta_)


def test_duplicated_rows_give_no_duplicated_relevance_vectors():
    X, t = (np.concatenate([array] * 3) for array in noisy_sinc(50))
    model = RVMRegressor(gamma=1 / 9).fit(X, t)
    assert len(np.unique(X[model.relevance_])) == len(model.relevance_)
    assert np.std(model.predict(X) - sinc(X)) < np.std(t - sinc(X))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [np.nan]], [0, 1], "X must be finite.*NaN"),
        ([[0], [1]], [0, np.inf], "y must be finite.*infinity"),
        ([[0], [1]], [0, 1, 2], "X has 2 rows and y has 3"),
        ([[0], [1]], [[0, 1], [2, 3]], "y should be a 1d array"),
        ([[0], [1]], [0, 1e200], "y varies on a scale"),
        ([[0], [1e-200]], [0, 1], "X varies on a scale"),
    ],
)
@pytest.mark.parametrize("container", [list, np.array])
def test_bad_data_are_named(X, y, message, container):
    with pytest.raises(ValueError, match=message):
        RVMRegressor().steps(container(X), container(y))


def test_masked_entries_are_refused_and_an_empty_mask_is_not():
    X, t = noisy_sinc(20)
    with pytest.raises(ValueError, match=r"y must be finite.*masked"):
        RVMRegressor().fit(X, np.ma.masked_less(t, 0))
    model = RVMRegressor().fit(np.ma.array(X), np.ma.array(t))
    assert model.beta_ == RVMRegressor().fit(X, t).beta_
    for predictor in model, model.state_:
        with pytest.raises(ValueError, match=r"X must be finite.*masked"):
            predictor.predict(np.ma.masked_less(X, 0))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "gauss"}, "kernel must be"),
        ({"kernel": "precomputed"}, "X must be square"),
        ({"kernel": lambda A, B: A}, "kernel must map"),
        ({"kernel": lambda A, B: np.nan * A @ B.T}, "kernel returned NaN"),
        ({"gamma": 0}, "gamma must be"),
        ({"degree": -1}, "degree must be"),
        ({"coef0": np.nan}, "coef0 must be"),
        ({"solver": "newton"}, "solver must be"),
        ({"fit_intercept": "no"}, "fit_intercept must be"),
        ({"beta": -1}, "beta must be"),
        ({"beta": 1e30}, "beta must be at most"),
        ({"beta": 1, "beta_prior": (1, 1)}, "beta_prior must be None"),
        ({"beta_prior": (1, 0)}, "beta_prior must be a positive"),
        ({"alpha_prior": (1, 1)}, "solver must be 'reestimate' or 'em'"),
        ({"max_iter": 2.5}, "max_iter must be"),
        ({"tol": 0}, "tol must be"),
        ({"max_memory": None}, "max_memory must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        RVMRegressor(**options).fit(*noisy_sinc(10))


@pytest.mark.parametrize(("X", "message"), [(np.ones((3, 1)), "X"), (np.array([[0, np.nan]]), "X must be finite.*NaN")])
def test_bad_inputs_to_predict_are_named(X, message):
    model = RVMRegressor(gamma=1).fit(*ripley())
    for predictor in model, model.state_:
        with pytest.raises(ValueError, match=message):
            predictor.predict(X)


@pytest.mark.parametrize(("solver", "size"), [("sequential", "25.6 GB"), ("reestimate", "89.6 GB")])
def test_too_large_a_problem_is_refused_with_its_size(solver, size):
    with pytest.raises(MemoryError, match=f"would take {size}.*Raise max_memory"):
        RVMRegressor(gamma=1, solver=solver).fit(*sparse_problem(0, N=40_000))


@pytest.mark.parametrize("estimator", [RVMRegressor, RVMClassifier])
@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
def test_the_memory_limit_is_about_what_a_fit_takes(estimator, solver):
    X, t = sparse_problem(0, N=1000, noise=1)
    t, model = t > 0, estimator(gamma=0.01, solver=solver, tol=0.01, progress=False)
    tracemalloc.start()
    model.fit(X, t)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    model.set_params(max_memory=1.5 * peak).steps(X, t)
    with pytest.raises(MemoryError):
        model.set_params(max_memory=0.75 * peak).steps(X, t)


@pytest.mark.parametrize("estimator", [RVMRegressor, RVMClassifier])
def test_dates_are_read_alike_at_any_resolution_and_columns_by_name(estimator):
    days = pd.DataFrame({"day": np.arange("2020-01", "2020-03", dtype="M8[D]"), "other": np.arange(60) % 7})
    t = np.sin(np.arange(60) / 9) > 0
    model, (*_, state) = estimator().fit(days, t), estimator().steps(days, t)
    answer = "predict" if estimator is RVMRegressor else "predict_proba"
    assert model.score(days, t) > 0.8
    for predict in getattr(model, answer), getattr(state, answer):
        assert_array_equal(predict(days.astype({"day": "M8[ns]"})), predict(days))
        for bad, message in [
            (days[["other", "day"]], "order"),
            (days.astype({"day": "int64"}), "must hold dates"),
            (days.assign(day=days.day.where(days.other > 0)), "NaT"),
            (days.assign(other=pd.array([pd.NA, *range(59)], "Int64")), "NA"),
        ]:
            with pytest.raises(ValueError, match=message):
                predict(bad)
