"""The Laplace approximation, and the coupling of several two-class verdicts."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import norm

from prml_core import linear
from prml_core.linear.coupling import couple
from tests.linear.reference import random_model, seeds


@given(seeds)
def test_mode_has_no_gradient_from_any_start(seed):
    Phi, t, alpha, _ = random_model(seed)
    t, alpha = (t > 0).astype(float), alpha / 100
    p = linear.laplace_posterior(Phi, t, alpha, guess=np.random.default_rng(seed).normal(0, 30, len(t)))
    y = expit(Phi @ p.m)
    assert_allclose(Phi.T @ (t - y), alpha * p.m, atol=1e-8)
    assert_allclose(np.linalg.inv(p.Sigma), Phi.T * y * (1 - y) @ Phi + np.diag(alpha), atol=1e-4)


def test_a_start_that_is_far_too_sure_is_not_taken_for_the_mode():
    x = np.array([-1.0, 1.0])
    (w,) = linear.laplace_posterior(x[:, None], x > 0, [0.1], guess=100 * x, tol=1e-4).m
    assert 2 * expit(-w) == pytest.approx(0.1 * w, rel=1e-3)


def test_evidence_and_probabilities_match_quadrature():
    rng = np.random.default_rng(0)
    x = rng.normal(size=100)
    t = rng.random(100) < expit(x)
    p = linear.laplace_posterior(x[:, None], t, [0.5])
    evidence, _ = quad(lambda w: np.prod(expit((2 * t - 1) * w * x)) * norm.pdf(w, 0, 2**0.5), -3, 5, epsabs=0)
    assert linear.laplace_log_evidence(p, x[:, None], t) == pytest.approx(np.log(evidence), abs=0.02)
    probability, _ = quad(lambda w: expit(3 * w) * norm.pdf(w, p.m[0], p.Sigma[0, 0] ** 0.5), -3, 5)
    moderated = expit(linear.predictive_log_odds(p, np.array([[3.0]]))[0])
    assert abs(moderated - probability) < abs(expit(3 * p.m[0]) - probability) / 3


def test_a_mode_among_many_separable_points_has_no_gradient():
    x = np.random.default_rng(0).normal(size=50_000)
    (w,) = linear.laplace_posterior(x[:, None], x > 0, [1e-9]).m
    assert abs(x) @ expit(-w * abs(x)) == pytest.approx(1e-9 * w, rel=1e-4)


@given(seeds, st.integers(2, 300), st.sampled_from([0, 0.1, 3, 20]))
def test_coupling_shifts_all_the_log_odds_alike(seed, K, spread):
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(rng.normal(0, 5), spread, K)
    shift = brentq(lambda c: math.fsum([*expit(log_odds + c), -1]), -200, 200)
    assert_allclose(couple(log_odds[None])[0], expit(log_odds + shift), atol=1e-8)


def test_coupling_keeps_verdicts_that_agree_and_survives_certain_ones():
    assert_allclose(couple(logit(np.array([[0.2, 0.7, 0.1]]))), [[0.2, 0.7, 0.1]])
    assert_allclose(couple(np.array([[-1e4, 1e4, -1e5], [-1e4, -1e4, -1e5]])), [[0, 1, 0], [0.5, 0.5, 0]])
