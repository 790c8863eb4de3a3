"""The results of PRML 7.2.3, evaluated from their symbolic forms and compared with the library."""

import numpy as np
from numpy.testing import assert_allclose

from prml_core import rvm
from prml_core.equations.rvm import classification
from prml_core.equations.rvm.regression import Phi, alpha, i, t
from prml_core.linear.laplace import linearise, log_likelihood
from prml_core.symbolic import evaluate

rng = np.random.default_rng(0)
DESIGN = rng.normal(size=(15, 3))
LABELS = (DESIGN[:, 0] + rng.normal(size=15) > 0).astype(float)
ALPHA = rng.uniform(0.5, 3, size=3)
GAUSSIAN = rvm.laplace_posterior(DESIGN, LABELS, ALPHA, tol=1e-20)


def at_mode(expr, index=1):
    return evaluate(expr, {Phi: DESIGN, t: LABELS, alpha: ALPHA, classification.w: GAUSSIAN.m, i: index})


def test_log_likelihood():
    """PRML (7.108), (7.109)."""
    assert_allclose(log_likelihood(DESIGN @ GAUSSIAN.m, LABELS), at_mode(classification.log_likelihood))


def test_mean_is_the_mode():
    """PRML (7.110), (7.112)."""
    assert_allclose(at_mode(classification.posterior_gradient.rhs), 0, atol=1e-8)
    assert_allclose(GAUSSIAN.m, at_mode(classification.mode.rhs.right))


def test_covariance_is_the_inverse_curvature():
    """PRML (7.111), (7.113)."""
    assert_allclose(GAUSSIAN.Sigma, -np.linalg.inv(at_mode(classification.posterior_hessian.rhs)))
    assert_allclose(GAUSSIAN.Sigma, at_mode(classification.Sigma))


def test_laplace_evidence():
    """PRML (7.114)."""
    assert_allclose(rvm.laplace_log_evidence(GAUSSIAN, DESIGN, LABELS), at_mode(classification.laplace_evidence))


def test_alpha_update():
    """PRML (7.116)."""
    updates = [at_mode(classification.alpha_update.rhs.right, index) for index in (1, 2, 3)]
    assert_allclose(rvm.reestimate_alpha(GAUSSIAN), updates)


def test_linearised_regression():
    """PRML (7.117), (7.118), (7.119)."""
    B, t_hat = linearise(DESIGN @ GAUSSIAN.m, LABELS)
    whitened = rvm.log_evidence(np.sqrt(B)[:, None] * DESIGN, np.sqrt(B) * t_hat, ALPHA, 1.0)
    assert_allclose(np.diag(B), at_mode(classification.B))
    assert_allclose(t_hat, at_mode(classification.t_hat))
    assert_allclose(whitened + np.log(B).sum() / 2, at_mode(classification.linearised_evidence))
