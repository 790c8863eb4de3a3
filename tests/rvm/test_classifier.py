"""Classification by the Laplace approximation."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics.pairwise import rbf_kernel

from prml_core.datasets import ripley
from prml_core.linear.coupling import couple
from prml_core.rvm import RVMClassifier, sequential
from tests.linear.reference import SOLVERS, covariance, gains_of_adding, sparse_problem

Plain = partial(RVMClassifier, gamma="scale", calibrate=False)


@pytest.mark.parametrize("solver", SOLVERS)
def test_fixed_points_satisfy_7_112_and_7_116(solver):
    X, t = sparse_problem(0, N=150, noise=1)
    model = Plain(None, solver=solver).fit(X + 2, t > 1)
    Phi = np.column_stack([X[:, model.relevance_] + 2, np.ones(len(t))])
    w, alpha = np.append(model.coef_, model.intercept_), np.append(model.alpha_, 0)
    y = expit(Phi @ w)
    Sigma = np.linalg.inv(Phi.T * y * (1 - y) @ Phi + np.diag(alpha))
    assert model.converged_
    assert {0, 1} <= set(model.relevance_)
    assert_allclose(Phi.T @ ((t > 1) - y), alpha * w, atol=1e-7)
    assert_allclose((alpha * w**2)[:-1], (1 - alpha * Sigma.diagonal())[:-1], atol=0.015)
    kappa = (1 + np.pi * np.sum(Phi @ Sigma * Phi, axis=1) / 8) ** -0.5
    assert_allclose(model.predict_proba(X + 2)[:, 1], expit(kappa * (Phi @ w)), atol=1e-5)


@pytest.mark.parametrize("columns", [[0], [0, 1]], ids=["low rank", "whole kernel"])
def test_no_kernel_is_left_that_would_raise_the_linearised_evidence(columns):
    X, t = make_moons(200, noise=0.3, random_state=0)
    X = X[:, columns]
    model = Plain(gamma=2, fit_intercept=False).fit(X, t)
    kernel = rbf_kernel(X, X, 2)
    a = kernel[:, model.relevance_] @ model.coef_
    B = expit(a) * expit(-a)
    C = covariance(kernel[:, model.relevance_], model.alpha_, B)
    assert gains_of_adding(np.delete(kernel, model.relevance_, axis=1), a + (t - expit(a)) / B, C).max() < 0.006


@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
def test_ripley_is_classified_as_well_as_published(solver):
    """Tipping (2001) reports 9.3% test error with 4 relevance vectors, from 100 of the 250 rows."""
    model = Plain(gamma=4, solver=solver).fit(*ripley())
    assert model.score(*ripley("test")) > 0.895
    assert len(model.relevance_) <= 6


@pytest.mark.parametrize("solver", SOLVERS)
def test_separable_classes_get_finite_weights(solver):
    X = np.array([[-3.0], [-2], [-1], [1], [2], [3]] * 5)
    model = Plain(None, solver=solver).fit(X, X[:, 0] > 0)
    assert model.converged_
    assert model.score(X, X[:, 0] > 0) == 1
    assert 0.9 < model.predict_proba([[2]])[0, 1] < 1


def test_moves_that_overshoot_are_damped(monkeypatch):
    X, t = make_moons(60, noise=0.15, random_state=77)
    assert Plain(gamma=2, max_iter=1000).fit(X, t).converged_
    monkeypatch.setattr(sequential, "PATIENCE", np.inf)
    with pytest.warns(match="did not converge"):
        Plain(gamma=2, max_iter=1000).fit(X, t)


def test_three_classes_are_each_fitted_against_the_rest():
    X, y = load_iris(return_X_y=True)
    model = Plain().fit(X, y)
    alone = [Plain().fit(X, y == k) for k in range(3)]
    log_odds = np.column_stack([single.decision_function(X) for single in alone])
    assert_allclose(model.predict_proba(X), couple(log_odds))
    assert model.score(X, y) > 0.95
    for alpha, single in zip(model.alpha_, alone, strict=True):
        assert_array_equal(model.relevance_[alpha < np.inf], single.relevance_)


def test_many_far_classes_leave_a_clear_winner_clear():
    X, y = make_blobs(300, 10, centers=10, random_state=0)
    assert RVMClassifier().fit(X[::2], y[::2]).predict_proba(X[1::2])[np.arange(150), y[1::2]].mean() > 0.95


@pytest.mark.parametrize(
    "labels",
    [np.array(["no", "yes"]), np.array([-1.0, 7.0]), np.array([3, 4], object), np.array(["2020", "2021"], "M8[Y]")],
)
def test_labels_of_any_type(labels):
    X, t = ripley()
    assert_array_equal(RVMClassifier().fit(X, labels[t]).predict(X), labels[RVMClassifier().fit(X, t).predict(X)])


def test_useless_inputs_give_the_base_rate():
    model = RVMClassifier().fit(np.ones((400, 1)), np.arange(400) % 4 == 0)
    assert not len(model.relevance_)
    assert_allclose(model.predict_proba([[5]]), [[0.75, 0.25]], atol=5e-3)


@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
def test_steps_end_where_fit_does(solver):
    X, t = make_moons(50, noise=0.3, random_state=0)
    model = RVMClassifier(solver=solver)
    *earlier, last = model.steps(X, t)
    assert last.converged
    assert last.log_evidence > earlier[0].log_evidence
    assert_allclose(last.predict_proba(X), model.fit(X, t).predict_proba(X))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, 1, 1], "only one class"),
        (["a", None, "b"], "y must have labels"),
        (pd.Series(["a", None, "b"]), "y must have labels"),
        (pd.Series([1, None, 2], dtype="Int64"), "y contains NaN"),
        (np.array([1, np.nan, 2], object), "y contains NaN"),
        ([0, np.inf, 1], "y contains infinity"),
        ([0.1, 0.2, 1], "label"),
    ],
)
def test_bad_labels_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        RVMClassifier().fit([[0], [1], [2]], y)


def test_stepping_needs_two_classes():
    with pytest.raises(ValueError, match="classes in y must be 2"):
        RVMClassifier().steps([[0], [1], [2]], [0, 1, 2])
