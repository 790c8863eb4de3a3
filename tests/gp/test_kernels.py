import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern
from sklearn.kernel_ridge import KernelRidge

from prml_core import datasets, gp, linear
from prml_core.rvm import RVMRegressor

pytestmark = pytest.mark.filterwarnings("error")

seeds = st.integers(0, 2**32)


def points(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(8, 3)), rng.normal(size=8), rng.normal(size=(5, 3))


@given(seeds)
def test_the_kernels_are_scikit_learns(seed):
    """PRML (6.56), (6.63), (6.72)."""
    (A, _, B), eta = points(seed), np.array([4, 1, 0.01])
    assert_allclose(gp.ornstein_uhlenbeck_kernel(A, B, 2), Matern(0.5, nu=0.5)(A, B))
    assert_allclose(gp.ornstein_uhlenbeck_kernel(A[:, 0], B[:, 0], 2), Matern(0.5, nu=0.5)(A[:, :1], B[:, :1]))
    rest = 5 + 7 * DotProduct(0)
    assert_allclose(gp.quadratic_exponential_kernel(A, B, 3, 4, 5, 7), (3 * RBF(0.5) + rest)(A, B))
    assert_allclose(gp.relevance_kernel(A, B, 3, eta, 5, 7), (3 * RBF(eta**-0.5) + rest)(A, B))


@given(seeds)
def test_the_dual_is_ridge_regression(seed):
    """PRML (6.3), (6.6), (6.8), (6.9)."""
    Phi, t, phi = points(seed)
    a, peer = gp.dual_weights(gp.basis_kernel(Phi, Phi), t, 0.3), KernelRidge(0.3).fit(Phi, t)
    assert_allclose(a, peer.dual_coef_)
    assert_allclose(Phi.T @ a, linear.ridge(Phi, t, 0.3))
    assert_allclose(gp.dual_prediction(gp.basis_kernel(phi, Phi), a), peer.predict(phi))


@given(seeds)
def test_the_joint_prediction_is_scikit_learns(seed):
    (X, t, new), kernel = points(seed), RBF(2)
    _, expected = GaussianProcessRegressor(kernel, alpha=0.1, optimizer=None).fit(X, t).predict(new, return_cov=True)
    process = gp.condition(gp.covariance(kernel(X), 10), t)
    assert_allclose(gp.predictive_covariance(process, kernel(new, X), kernel(new)), expected, atol=1e-12)


def test_draws_have_the_kernel_as_their_covariance():
    """PRML (6.55), (6.60)."""
    x = np.linspace(-1, 1, 30)
    K = gp.quadratic_exponential_kernel(x, x, 1, 4)
    y = gp.prior_draws(K, 40_000)
    assert_allclose(y.T @ y / len(y), K, atol=0.03)


def test_an_rvm_is_the_process_with_its_basis_kernel():
    """PRML (6.54), (7.86)."""
    (X, t), new = datasets.noisy_sinc(40), np.linspace(-20, 20, 9)[:, None]
    rvm = RVMRegressor(gamma=0.125, noise_check=False, fit_intercept=False).fit(X, t)
    Phi, phi = (linear.gaussian_basis(x, X[rvm.relevance_], 2) for x in (X, new))
    process = gp.condition(gp.covariance(gp.basis_kernel(Phi, Phi, rvm.alpha_), rvm.beta_), t)
    k, c = gp.basis_kernel(phi, Phi, rvm.alpha_), gp.basis_kernel(phi, phi, rvm.alpha_).diagonal() + 1 / rvm.beta_
    prediction = gp.predictive_mean(process, k), gp.predictive_variance(process, k, c) ** 0.5
    assert_allclose(prediction, rvm.predict(new, return_std=True), atol=1e-9)
    assert gp.log_evidence(process) == pytest.approx(rvm.log_evidence_)


def test_a_climb_from_equal_length_scales_finds_the_relevant_input():
    X, t = datasets.three_inputs()
    states = list(gp.GPRegressor().steps(X, t, start=[1, 1, 1]))
    assert_allclose(states[0].theta, 1)
    assert (np.diff([state.log_evidence for state in states]) >= 0).all()
    assert states[-1].theta[1:].min() > 10 * states[-1].theta[0]
    assert states[-1].log_evidence == pytest.approx(gp.GPRegressor().fit(X, t).log_evidence_, abs=0.1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gp.basis_kernel(np.eye(2), np.eye(2), [1, 0]), "a flat prior has no covariance"),
        (lambda: gp.relevance_kernel(np.eye(2), np.eye(3), 1, 1), "shape of B"),
        (lambda: gp.relevance_kernel(np.eye(2), np.eye(2), 1, [1, 2, 3]), "shape of eta"),
        (lambda: gp.relevance_kernel(np.eye(2), np.eye(2), 1, [1, -2]), "eta must be zero or positive"),
        (lambda: gp.quadratic_exponential_kernel([0], [0], 1, -1), "theta_1 must be zero or positive"),
        (lambda: gp.ornstein_uhlenbeck_kernel([0], [np.inf], 1), "B must be finite"),
        (lambda: gp.ornstein_uhlenbeck_kernel(np.zeros(10**5), np.zeros(10**5), 1), "memory"),
        (lambda: gp.dual_weights(np.ones((2, 3)), [1, 2], 1), "shape of K must be square"),
        (lambda: gp.dual_weights(np.eye(2), [1, 2], 0), "lam must be a positive number"),
        (lambda: gp.prior_draws([[1, 2], [2, 1]]), "semidefinite"),
        (lambda: gp.GPRegressor().steps(*datasets.three_inputs(), start=[1, 1]), "shape of start"),
        (lambda: gp.GPRegressor().steps(*datasets.three_inputs(), start=[1, 1, 0]), "start must be positive"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
