import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import minimize_scalar
from sklearn.linear_model import Lasso, Ridge, SGDRegressor
from sklearn.metrics.pairwise import rbf_kernel

from prml_core import datasets, gaussians, linear

pytestmark = pytest.mark.filterwarnings("error")

seeds = st.integers(0, 2**32)
LINE = np.c_[np.ones(3), np.arange(3)]
PRIOR = linear.Belief([0, 0], np.eye(2), 1)


def problem(seed, *outputs, N=12, M=4):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(N, M)), rng.normal(size=(N, *outputs))


def general_prior(seed, M=4):
    root, m = problem(seed + 1, N=M, M=M + 2)
    return m, root @ root.T


def test_the_bases():
    """PRML (3.4), (3.5), (3.16)."""
    x, mu = np.linspace(-1, 1, 7), np.array([-0.5, 0.2])
    assert_allclose(linear.polynomial_basis(pd.Series(x), 4), np.vander(x, 4, increasing=True))
    assert_allclose(linear.gaussian_basis(x[:, None], mu, 0.5), rbf_kernel(x[:, None], mu[:, None], gamma=2))
    assert_allclose(linear.sigmoid_basis(x.tolist(), mu, 0.1), stats.logistic(mu, 0.1).cdf(x[:, None]))
    assert_allclose(linear.with_bias(x), np.vander(x, 2, increasing=True))


@given(seeds, st.sampled_from([(), (1,), (3,)]))
def test_least_squares_is_numpys_in_any_units(seed, outputs):
    """PRML (3.12), (3.15), (3.17), (3.34)."""
    Phi, t = problem(seed, *outputs)
    w, squares, *_ = np.linalg.lstsq(Phi, t)
    units = np.array([1e-12, 1, 1e5, 1e12])
    assert_allclose((linear.least_squares(Phi * units, t).T * units).T, w, atol=1e-10)
    assert_allclose(linear.pseudo_inverse(Phi), np.linalg.pinv(Phi), atol=1e-10)
    assert linear.squared_error(Phi, t, w) == pytest.approx(squares.sum() / 2)


@pytest.mark.parametrize("outputs", [(), (3,)])
def test_beta_maximises_the_likelihood(outputs):
    """PRML (3.21), (3.33)."""
    Phi, t = problem(0, *outputs)
    y = Phi @ np.linalg.lstsq(Phi, t)[0]
    best = minimize_scalar(lambda beta: -stats.norm(y, beta**-0.5).logpdf(t).sum(), bounds=(0.01, 100))
    assert linear.maximum_likelihood_beta(Phi, t) == pytest.approx(best.x, rel=1e-4)
    assert linear.maximum_likelihood_beta(Phi, 0 * t) == np.inf


def test_least_squares_takes_more_outputs_than_a_square_of_them_could_hold():
    Phi, W = linear.polynomial_basis([0, 1, 2], 2), np.random.default_rng(0).normal(size=(2, 500_000))
    assert abs(linear.least_squares(Phi, Phi @ W) - W).max() < 1e-12


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_least_squares_of_many_rows_keeps_its_digits_and_sees_a_dependent_column(unit):
    Phi, w = linear.polynomial_basis(np.linspace(0, 1, 1300), 10), np.arange(1.0, 11)
    assert_allclose(linear.least_squares(unit * Phi, Phi @ w) * unit, w, rtol=1e-6)
    with pytest.raises(ValueError, match="only 3 of the 4"):
        linear.least_squares(unit * np.c_[Phi[:, :3], Phi[:, 1] - Phi[:, 2] / 3], Phi @ w)


def test_lms_is_scikit_learns_stochastic_descent():
    """PRML (3.23)."""
    Phi, t = problem(0)
    settings = {"penalty": None, "fit_intercept": False, "learning_rate": "constant", "shuffle": False, "tol": None}
    peer = SGDRegressor(eta0=0.05, max_iter=3, **settings).fit(Phi, t, coef_init=np.ones(4))
    path = list(linear.lms(Phi, t, 0.05, passes=3, w=np.ones(4)))
    assert len(path) == 37
    assert_allclose(path[-1], peer.coef_)


@given(seeds, st.floats(0.01, 30))
def test_ridge_and_lasso_are_scikit_learns(seed, lam):
    """PRML (3.28), (3.29)."""
    Phi, T = problem(seed, 2)
    assert_allclose(linear.ridge(Phi, T, lam), Ridge(lam, fit_intercept=False).fit(Phi, T).coef_.T, atol=1e-10)
    peer = Lasso(lam / 2 / len(T), fit_intercept=False, tol=1e-13, max_iter=10**5).fit(Phi, T[:, 0])
    assert_allclose(linear.lasso(Phi, T[:, 0], lam), peer.coef_, atol=1e-8)
    assert_allclose(linear.lasso(1e-9 * Phi, 1e6 * T[:, 0], 1e-3 * lam) / 1e15, peer.coef_, atol=1e-8)


@given(seeds, st.floats(-4, 1))
def test_the_lasso_is_optimal_with_more_overlapping_bumps_than_points(seed, exponent):
    (X, t), lam = datasets.scattered_sine(15, seed=seed), 10**exponent
    Phi = linear.gaussian_basis(X, np.linspace(0, 1, 30), 0.1)
    w = linear.lasso(Phi, t, lam)
    pull = Phi.T @ (t - Phi @ w) / (lam / 2)
    assert abs(pull).max() < 1 + 1e-5
    assert_allclose(pull[w != 0], np.sign(w[w != 0]), atol=1e-5)


@given(seeds)
def test_bias_and_variance_add_up_to_the_error(seed):
    """PRML (3.45)-(3.47)."""
    fits, h = problem(seed)
    average, squared_bias, variance = linear.bias_variance(fits.T, h)
    assert_allclose(average, fits.mean(axis=1))
    assert variance == pytest.approx(fits.var(axis=1).mean())
    assert squared_bias + variance == pytest.approx(np.mean((fits.T - h) ** 2))


@given(seeds)
def test_the_posterior_and_the_predictive_are_conditionals_of_the_joint(seed):
    """PRML (3.50), (3.51), (3.58), (3.59)."""
    (Phi, t), (m, S) = problem(seed), general_prior(seed)
    joint = gaussians.joint(gaussians.Normal(m, S), Phi, np.zeros(12), 3 * np.eye(12))
    expected, prior = gaussians.conditional(joint, range(4, 15), t[:-1]), linear.Belief(m, S, 3)
    *_, stepped = linear.sequential_updates(prior, Phi[:-1], t[:-1])
    for p in linear.update(prior, Phi[:-1], t[:-1]), stepped:
        assert_allclose(np.r_[p.m, linear.predictive_mean(p, Phi[-1:])], expected.mu, atol=1e-9)
        assert_allclose(p.S, expected.Sigma[:4, :4], atol=1e-9)
        assert linear.predictive_variance(p, Phi[-1:]) == pytest.approx(expected.Sigma[4, 4])


@given(seeds)
def test_the_equivalent_kernel_is_the_response_to_each_target(seed):
    """PRML (3.61), (3.62), (3.64)."""
    (Phi, t), (phi, _) = problem(seed), problem(seed + 1, N=3)
    responses = Ridge(2 / 5, fit_intercept=False).fit(Phi, np.eye(12)).predict(phi)
    assert_allclose(linear.equivalent_kernel(linear.posterior(Phi, t, [2] * 4, 5), phi, Phi), responses, atol=1e-10)
    Phi, phi = linear.with_bias(Phi), linear.with_bias(phi)
    assert_allclose(linear.equivalent_kernel(linear.posterior(Phi, t, [0] * 5, 5), phi, Phi).sum(axis=1), 1)


@given(seeds)
def test_the_normal_gamma_model_obeys_bayes_theorem(seed):
    """PRML (3.113), (3.114), (3.118), (3.119)."""
    (Phi, t), (m, S) = problem(seed), general_prior(seed)
    prior, w, beta = linear.NormalGamma(m, S, 2, 3), np.linspace(-1, 1, 4), 0.7
    evidence = stats.multivariate_t(Phi @ m, 3 / 2 * (np.eye(12) + Phi @ S @ Phi.T), df=4).logpdf(t)
    assert prior.log_evidence(Phi, t) == pytest.approx(evidence)

    def density(p):
        return stats.multivariate_normal.logpdf(w, p.m, p.S / beta) + stats.gamma.logpdf(beta, p.a, scale=1 / p.b)

    likelihood = stats.norm.logpdf(t, Phi @ w, beta**-0.5).sum()
    assert density(prior.update(Phi, t)) == pytest.approx(likelihood + density(prior) - evidence)
    mu, lam, nu = prior.update(Phi[1:], t[1:]).predictive(Phi[0])
    assert stats.t.logpdf(t[0], nu, mu, lam**-0.5) == pytest.approx(evidence - prior.log_evidence(Phi[1:], t[1:]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: linear.polynomial_basis(LINE, 2), "shape of x"),
        (lambda: linear.polynomial_basis([1], 0), "M must be an integer"),
        (lambda: linear.gaussian_basis([1], [0], 0), "s must be a positive number"),
        (lambda: linear.sigmoid_basis([1], [None], 1), "mu must be finite"),
        (lambda: linear.least_squares(LINE.T, [1, 2]), "only 2 of the 3 columns"),
        (lambda: linear.least_squares(LINE[:, [1, 1]], [1, 2, 3]), "only 1 of the 2 columns"),
        (lambda: linear.least_squares(LINE, [1, 2]), "shapes of Phi and t"),
        (lambda: linear.squared_error(LINE, [1, 2, 3], [[1], [2]]), "shape of w"),
        (lambda: linear.ridge(LINE, [1, 2, 3], -1), "lam must be a positive number"),
        (lambda: linear.lms(LINE, [1, 2, 3], 0), "eta must be a positive number"),
        (lambda: linear.bias_variance(LINE, [1, 2, 3]), "shape of y"),
        (lambda: linear.Belief([0, 0], np.ones((2, 2)), 1), "S must be positive definite"),
        (lambda: linear.sequential_updates(PRIOR, LINE.T, [1, 2]), "one for each weight"),
        (lambda: linear.equivalent_kernel(PRIOR, LINE.T, LINE), "shape of phi"),
        (lambda: linear.NormalGamma(0, 1, 0, 1), "a must be a positive number"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("width", [0.02, 0.5], ids=["distinct", "nearly collinear"])
def test_the_lasso_is_optimal_with_more_points_than_bumps(width):
    (X, t), lam = datasets.scattered_sine(200, seed=0), 0.1
    Phi = linear.gaussian_basis(X, np.linspace(0, 1, 20), width)
    w = linear.lasso(Phi, t, lam)
    pull = Phi.T @ (t - Phi @ w) / (lam / 2)
    assert abs(pull).max() < 1 + 1e-6
    assert_allclose(pull[w != 0], np.sign(w[w != 0]), atol=1e-6)


def test_the_powers_of_many_inputs_are_numpys():
    x = np.linspace(-2, 2, 7001)
    assert np.array_equal(linear.polynomial_basis(x, 6), np.vander(x, 6, increasing=True))
