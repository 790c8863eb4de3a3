"""The equations of a Gaussian process, against the joint Gaussian and finite differences."""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.metrics.pairwise import rbf_kernel

from prml_core import gp
from prml_core.gp import learning
from prml_core.gp.families import LengthScales, own_kernel
from tests.linear.reference import seeds


def problem(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(3, 12), 2))
    return X, rng.normal(size=len(X)), rng.lognormal()


@given(seeds)
def test_evidence_is_the_density_of_t(seed):
    X, t, beta = problem(seed)
    process = gp.condition(gp.covariance(rbf_kernel(X), beta), t)
    assert_allclose(gp.log_evidence(process), multivariate_normal(cov=rbf_kernel(X) + np.eye(len(t)) / beta).logpdf(t))


@given(seeds)
def test_prediction_is_a_row_of_the_joint_precision(seed):
    """PRML (2.73), (2.75), which share no step with (6.66) and (6.67)."""
    X, t, beta = problem(seed)
    C = gp.covariance(rbf_kernel(X), beta)
    precision, process = np.linalg.inv(C), gp.condition(C[1:, 1:], t[1:])
    assert_allclose(gp.predictive_mean(process, C[:1, 1:]), -precision[0, 1:] @ t[1:] / precision[0, 0], atol=1e-12)
    assert_allclose(gp.predictive_variance(process, C[:1, 1:], C[0, 0]), 1 / precision[0, 0])


@given(seeds)
def test_gradient_matches_finite_differences(seed):
    X, t, beta = problem(seed)
    C, dC = gp.covariance(rbf_kernel(X), beta), X @ X.T
    above, below = (multivariate_normal(cov=C + h * dC).logpdf(t) for h in (1e-6, -1e-6))
    assert_allclose(gp.evidence_gradient(gp.condition(C, t), dC), (above - below) / 2e-6, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize(
    "family", [LengthScales(2), own_kernel(lambda A, B, a, b: rbf_kernel(A, B, a) + b * A @ B.T, np.ones(2))]
)
@given(seed=seeds)
def test_the_climb_follows_the_gradient_of_its_own_evidence(family, seed):
    parts, logs = [problem(seed)[:2], problem(seed + 1)[:2]], np.random.default_rng(seed).normal(size=3)
    gradient, curvature = learning.slope(family, parts, learning.attempt(family, parts, logs))

    def evidence(logs):
        return learning.attempt(family, parts, logs).point.log_evidence

    assert_allclose(gradient, [(evidence(logs + h) - evidence(logs - h)) / 2e-5 for h in 1e-5 * np.eye(3)], atol=1e-5)
    assert np.linalg.eigvalsh(curvature).min() > -1e-9


@pytest.mark.parametrize(
    ("C", "message"),
    [([[1, 0.5], [0, 1]], "symmetric"), ([[1, 2], [2, 1]], "positive definite"), ([[1]], "shapes of C and t")],
)
def test_what_is_no_covariance_of_t_is_refused(C, message):
    with pytest.raises(ValueError, match=message):
        gp.condition(C, [1, 2])
