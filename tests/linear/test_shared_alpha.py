"""The evidence approximation of PRML 3.5."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose
from sklearn.linear_model import BayesianRidge

from prml_core.datasets import noisy_sinc
from prml_core.linear import evidence_approximation
from tests.linear.reference import direct_log_evidence, seeds, sparse_problem


@pytest.mark.parametrize("solver", ["reestimate", "em"])
@settings(max_examples=10)
@given(seed=seeds)
def test_agrees_with_scikit_learn(solver, seed):
    Phi, t = sparse_problem(seed)
    *_, state = evidence_approximation(Phi, t, solver=solver)
    peer = BayesianRidge(fit_intercept=False, tol=1e-12, alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0).fit(Phi, t)
    eigenvalues = np.linalg.eigvalsh(state.beta * Phi.T @ Phi)
    assert state.converged
    assert_allclose([state.alpha, state.beta], [peer.lambda_, peer.alpha_], rtol=1e-3)
    assert_allclose(state.gamma, np.sum(eigenvalues / (state.alpha + eigenvalues)))
    assert_allclose(state.log_evidence, direct_log_evidence(Phi, t, state.alpha, state.beta))


def test_columns_of_very_different_lengths_reach_a_stationary_point():
    X, t = noisy_sinc()
    *_, state = evidence_approximation(X ** np.arange(9), t, beta=100)
    assert state.beta == pytest.approx(100)
    assert state.gamma > 8
    assert state.alpha * np.sum(state.posterior.m**2) == pytest.approx(state.gamma, rel=1e-3)


def test_exact_targets_and_duplicate_columns_are_fitted():
    Phi, _ = sparse_problem(0, M=2)
    Phi = np.hstack([Phi, Phi])
    *_, state = evidence_approximation(Phi, 2 * Phi[:, 0])
    assert_allclose(Phi @ state.posterior.m, 2 * Phi[:, 0], atol=1e-8)


def test_running_out_of_steps_is_reported():
    states = list(evidence_approximation(*sparse_problem(0), solver="em", max_iter=1))
    assert [state.converged for state in states] == [False, False]


@pytest.mark.parametrize(
    ("Phi", "options", "message"),
    [([[0], [0]], {}, "Phi must have a column"), ([[1], [2]], {"solver": "sequential"}, "solver must be")],
)
def test_bad_arguments_are_named(Phi, options, message):
    with pytest.raises(ValueError, match=message):
        evidence_approximation(Phi, [1, 2], **options)
