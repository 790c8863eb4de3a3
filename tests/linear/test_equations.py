"""The functions that the book prints beside the equations."""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.optimize import approx_fprime

from prml_core import linear
from tests.linear.reference import covariance, direct_log_evidence, direct_posterior, random_model, seeds


@given(seeds)
def test_posterior_matches_explicit_inverse(seed):
    model = random_model(seed)
    p, (m, Sigma, gamma) = linear.posterior(*model), direct_posterior(*model)
    assert_allclose(p.m, m, atol=1e-10)
    assert_allclose(p.Sigma, Sigma, atol=1e-10)
    assert_allclose(p.gamma, gamma, atol=1e-10)


@given(seeds)
def test_log_evidence_is_the_density_of_t(seed):
    model = random_model(seed)
    assert_allclose(linear.log_evidence(*model), direct_log_evidence(*model))


def test_log_evidence_of_no_basis_functions_is_that_of_noise():
    t = np.array([1.0, -2.0])
    assert_allclose(linear.log_evidence(np.empty((2, 0)), t, [], 4), np.log(4 / (2 * np.pi)) - 2 * t @ t)


def test_flat_prior_integrates_its_weight_out():
    Phi, t, alpha, beta = random_model(3)
    integral, _ = quad(lambda b: np.exp(direct_log_evidence(Phi, t - b, alpha, beta)), -30, 30, epsabs=0)
    with_bias = np.column_stack([Phi, np.ones(len(t))]), t, np.append(alpha, 0), beta
    assert_allclose(linear.log_evidence(*with_bias), np.log(integral))


@given(seeds)
def test_gradient_matches_finite_differences(seed):
    Phi, t, alpha, beta = random_model(seed)
    differences = approx_fprime(np.append(alpha, beta), lambda h: direct_log_evidence(Phi, t, h[:-1], h[-1]), 1e-7)
    assert_allclose(np.append(*linear.evidence_gradient(Phi, t, alpha, beta)), differences, rtol=1e-3, atol=1e-5)


@given(seeds)
def test_prediction_conditions_the_joint_gaussian(seed):
    Phi, t, alpha, beta = random_model(seed)
    C = covariance(Phi, alpha, beta)
    weights = np.linalg.solve(C[1:, 1:], C[1:, 0])
    p = linear.posterior(Phi[1:], t[1:], alpha, beta)
    assert_allclose(linear.predictive_mean(p, Phi[:1]), weights @ t[1:], atol=1e-10)
    assert_allclose(linear.predictive_variance(p, Phi[:1]), C[0, 0] - weights @ C[1:, 0])


@given(seeds)
def test_reestimates_move_up_the_gradient(seed):
    Phi, t, alpha, beta = model = random_model(seed)
    p, (by_alpha, by_beta) = linear.posterior(*model), linear.evidence_gradient(*model)
    assert_allclose((linear.reestimate_alpha(p) - alpha) * p.m**2, 2 * alpha * by_alpha, atol=1e-9)
    assert_allclose((linear.reestimate_beta(p, Phi, t) - beta) * np.sum((t - Phi @ p.m) ** 2), 2 * beta * by_beta)


@given(seeds)
def test_m_step_inverts_the_expected_squares(seed):
    Phi, t, *_ = model = random_model(seed)
    p, (m, Sigma, _) = linear.posterior(*model), direct_posterior(*model)
    second_moment = Sigma + np.outer(m, m)
    expected_misfit = t @ t - 2 * t @ Phi @ m + np.trace(Phi @ second_moment @ Phi.T)
    assert_allclose(1 / linear.em_alpha(p), second_moment.diagonal())
    assert_allclose(1 / linear.em_shared_alpha(p), second_moment.diagonal().mean())
    assert_allclose(len(t) / linear.em_beta(p, Phi, t), expected_misfit)


def test_posterior_is_immutable_and_leaves_its_arguments_alone():
    Phi, t, alpha, beta = random_model(0)
    p = linear.posterior(Phi, t, alpha, beta)
    alpha[0] = -1
    assert p.alpha[0] > 0
    with pytest.raises(ValueError, match="read-only"):
        p.m[0] = 0


def test_lists_of_integers_are_taken():
    assert_allclose(linear.posterior([[1], [2]], [1, 2], [5], 1).m, [0.5])


@pytest.mark.parametrize("equation", [linear.posterior, linear.log_evidence, linear.evidence_gradient])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Phi": [[np.nan], [1]]}, "Phi must be finite.*NaN"),
        ({"t": [0, np.inf]}, "t must be finite.*infinity"),
        ({"t": [1, 2, 3]}, "Phi and t must have shapes"),
        ({"alpha": [1, 1]}, "shape of alpha"),
        ({"alpha": [-1]}, "alpha must be finite and not negative"),
        ({"alpha": [np.inf]}, "alpha must be finite"),
        ({"beta": 0}, "beta must be positive"),
    ],
)
def test_bad_arguments_are_named(equation, change, message):
    with pytest.raises(ValueError, match=message):
        equation(**{"Phi": [[1], [2]], "t": [1, 2], "alpha": [1], "beta": 1} | change)
