"""The library's regression, against the symbolic form of each numbered result."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prml_core import rvm as library
from prml_core.equations.linear import one_alpha
from prml_core.equations.rvm import regression, regression_em
from prml_core.symbolic import evaluate

SHARED_ALPHA = 1.7


@pytest.fixture(params=[(7, 3), (3, 5)], ids=["more points than weights", "more weights than points"])
def point(request):
    (N, M), rng = request.param, np.random.default_rng(0)
    design, targets = rng.normal(size=(N, M)), rng.normal(size=N)
    return {
        regression.Phi: design,
        regression.t: targets,
        regression.alpha: rng.uniform(0.5, 5, size=M),
        regression.beta: 2.5,
    }


@pytest.fixture
def shared(point):
    return point | {
        regression.alpha: np.full_like(point[regression.alpha], SHARED_ALPHA),
        one_alpha.alpha: SHARED_ALPHA,
    }


def arguments(point):
    return [point[symbol] for symbol in (regression.Phi, regression.t, regression.alpha, regression.beta)]


def posterior(point):
    return library.posterior(*arguments(point))


def next_variance(update, point):
    return 1 / update(posterior(point), point[regression.Phi], point[regression.t])


def for_each_weight(expr, point):
    return [evaluate(expr, point | {regression.i: index + 1}) for index in range(len(point[regression.alpha]))]


def test_posterior(point):
    """PRML (7.81), (7.82), (7.83), (7.89)."""
    _, mean, covariance = regression.gaussian_posterior.rhs.shown
    assert_allclose(posterior(point).m, evaluate(mean, point))
    assert_allclose(posterior(point).Sigma, evaluate(covariance, point))
    assert_allclose(posterior(point).gamma, for_each_weight(regression.gamma, point))


def test_evidence(point):
    """PRML (7.85), (7.86)."""
    assert_allclose(library.log_evidence(*arguments(point)), evaluate(regression.log_evidence, point))


def test_prediction(point):
    """PRML (7.90), (7.91)."""
    rows = np.random.default_rng(1).normal(size=point[regression.Phi].shape)
    at_rows = [point | {regression.phi.body: row} for row in rows]
    means = [evaluate(regression.predictive_mean, values) for values in at_rows]
    variances = [evaluate(regression.predictive_variance, values) for values in at_rows]
    assert_allclose(library.predictive_mean(posterior(point), rows), means)
    assert_allclose(library.predictive_variance(posterior(point), rows), variances)


def test_reestimation(point):
    """PRML (7.87), (7.88)."""
    assert_allclose(
        library.reestimate_alpha(posterior(point)), for_each_weight(regression.alpha_update.rhs.right, point)
    )
    assert_allclose(next_variance(library.reestimate_beta, point), evaluate(regression.beta_update.rhs.right, point))


def test_m_step(point):
    """PRML (9.67), (9.68)."""
    assert_allclose(library.em_alpha(posterior(point)), for_each_weight(regression_em.alpha_step.rhs.right, point))
    assert_allclose(next_variance(library.em_beta, point), evaluate(regression_em.beta_step.rhs.right, point))


def test_posterior_and_evidence_with_one_alpha(shared):
    """PRML (3.81), (3.84), (3.86)."""
    assert_allclose(posterior(shared).Sigma, evaluate(one_alpha.A.I, shared))
    assert_allclose(posterior(shared).m, evaluate(one_alpha.m_N, shared))
    assert_allclose(library.log_evidence(*arguments(shared)), evaluate(one_alpha.log_evidence, shared))


def test_reestimation_with_one_alpha(shared):
    """PRML (3.91), (3.92), (3.95)."""
    p = posterior(shared)
    assert_allclose(p.gamma.sum(), evaluate(one_alpha.gamma, shared))
    assert_allclose(library.reestimate_shared_alpha(p), evaluate(one_alpha.alpha_update.rhs.right, shared))
    assert_allclose(next_variance(library.reestimate_beta, shared), evaluate(one_alpha.beta_update.rhs.right, shared))


def test_m_step_with_one_alpha(shared):
    """PRML (9.63)."""
    symbolic = evaluate(regression_em.shared_alpha_step.rhs.right, shared)
    assert_allclose(library.em_shared_alpha(posterior(shared)), symbolic)
