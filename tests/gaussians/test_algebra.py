import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats
from scipy.spatial.distance import mahalanobis

from prml_core import gaussians
from prml_core.gaussians import Normal

pytestmark = pytest.mark.filterwarnings("error")

seeds, sizes = st.integers(0, 2**32), st.integers(1, 5)
PLANE = Normal([1, -1], [[2, 0.9], [0.9, 1]])


def random_normal(rng, D):
    root = rng.normal(size=(D, D + 2))
    return Normal(rng.normal(size=D), root @ root.T)


def log_pdf(p, x):
    return stats.multivariate_normal(p.mu, p.Sigma).logpdf(x)


@given(seeds, sizes)
def test_the_density_the_distance_and_the_entropy_are_scipys(seed, D):
    """PRML (2.43), (2.44), (2.118), (2.283)."""
    rng = np.random.default_rng(seed)
    p, X = random_normal(rng, D), rng.normal(size=(4, D))
    assert_allclose(gaussians.log_density(p, X), log_pdf(p, X))
    assert gaussians.log_likelihood(p, X) == pytest.approx(log_pdf(p, X).sum())
    distances = [mahalanobis(x, p.mu, np.linalg.inv(p.Sigma)) for x in X]
    assert_allclose(gaussians.squared_mahalanobis(p, X), np.square(distances))
    assert gaussians.entropy(p) == pytest.approx(stats.multivariate_normal(p.mu, p.Sigma).entropy())


@given(seeds, sizes)
def test_on_the_principal_axes_the_density_factorises(seed, D):
    """PRML (2.45), (2.48), (2.52), (2.56)."""
    rng = np.random.default_rng(seed)
    p, X = random_normal(rng, D), rng.normal(size=(4, D))
    eigenvalues, U = gaussians.principal_axes(p)
    assert_allclose(U.T * eigenvalues @ U, p.Sigma, atol=1e-12)
    assert (np.diff(eigenvalues) <= 0).all()
    assert (U[:, 0] >= 0).all()
    y = gaussians.principal_coordinates(p, X)
    assert_allclose(stats.norm(0, eigenvalues**0.5).logpdf(y).sum(axis=1), log_pdf(p, X))


@pytest.mark.parametrize("conditional", [gaussians.conditional, gaussians.conditional_by_precision])
@given(seeds, sizes, sizes)
def test_a_conditional_times_a_marginal_is_the_joint_in_any_units(conditional, seed, n_a, n_b):
    """PRML (2.73), (2.75), (2.81), (2.82), (2.98)."""
    rng = np.random.default_rng(seed)
    p, x = random_normal(rng, D := n_a + n_b), rng.normal(size=D)
    b = rng.permutation(D)[:n_b]
    given_b = conditional(p, b, x[b])
    product = log_pdf(given_b, np.delete(x, b)) + log_pdf(gaussians.marginal(p, b), x[b])
    assert product == pytest.approx(log_pdf(p, x))
    units = 10 ** rng.uniform(-8, 8, D)
    scaled = conditional(Normal(units * p.mu, np.outer(units, units) * p.Sigma), b, (units * x)[b])
    assert_allclose(scaled.mu / np.delete(units, b), given_b.mu, atol=1e-9)


def test_the_marginal_is_the_integral():
    """PRML (2.83)."""
    integral, _ = integrate.quad(lambda x_b: np.exp(log_pdf(PLANE, [0.3, x_b])), -12, 12)
    assert gaussians.log_density(gaussians.marginal(PLANE, 0), 0.3) == pytest.approx(np.log(integral))


@given(seeds, sizes, sizes)
def test_bayes_theorem_holds_at_any_point(seed, M, D):
    """PRML (2.105), (2.108), (2.115)-(2.117)."""
    rng = np.random.default_rng(seed)
    prior, noise, A = random_normal(rng, M), random_normal(rng, D), rng.normal(size=(D, M))
    model, x, y = (prior, A, noise.mu, noise.Lambda), rng.normal(size=M), rng.normal(size=D)
    both = log_pdf(prior, x) + log_pdf(noise, y - A @ x)
    assert log_pdf(gaussians.joint(*model), np.r_[x, y]) == pytest.approx(both)
    other_way = log_pdf(gaussians.posterior(*model, y), x) + log_pdf(gaussians.observed_marginal(*model), y)
    assert other_way == pytest.approx(both)


@given(seeds, sizes)
def test_the_estimates_are_numpys(seed, D):
    """PRML (2.121), (2.122), (2.125)."""
    X = 1e6 + np.random.default_rng(seed).normal(size=(D + 3, D))
    fit = gaussians.maximum_likelihood(pd.DataFrame(X))
    assert_allclose(fit.mu, X.mean(axis=0))
    assert_allclose(fit.Sigma, np.cov(X.T, bias=True), atol=1e-8)
    assert_allclose(gaussians.unbiased_covariance(X.tolist()), np.cov(X.T), atol=1e-8)


def test_the_divergence_is_its_integral():
    q, axis = Normal([0, 0.5], [[1, -0.3], [-0.3, 3]]), np.linspace(-12, 12, 121)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1)
    integrand = np.exp(log_pdf(PLANE, grid)) * (log_pdf(PLANE, grid) - log_pdf(q, grid))
    assert gaussians.kl_divergence(PLANE, q) == pytest.approx(integrand.sum() * 0.2**2)


def test_draws_have_the_moments_even_of_a_singular_covariance_in_odd_units():
    units, Sigma = np.array([1e-9, 1, 1e9, 1]), np.array([[1, 1, 0.5, 0], [1, 1, 0.5, 0], [0.5, 0.5, 2, 0], [0] * 4])
    X = gaussians.sample(3 * units, np.outer(units, units) * Sigma, 100_000) / units
    assert_allclose(X.mean(axis=0), 3, atol=0.02)
    assert_allclose(np.cov(X.T), Sigma, atol=0.03)


def test_one_variable_takes_plain_numbers():
    posterior = gaussians.posterior(Normal(0, 1), A=1, b=0, L=3, y=2)
    assert (posterior.mu.item(), posterior.Sigma.item()) == pytest.approx((1.5, 0.25))
    assert_allclose(gaussians.log_density(Normal(1, 4), [0, 1, 2]), stats.norm(1, 2).logpdf([0, 1, 2]))


def test_a_gaussian_keeps_its_own_read_only_arrays():
    p = Normal(mu := np.zeros(2), np.eye(2))
    mu += 1
    assert not p.mu.any()
    assert not pickle.loads(pickle.dumps(p)).Sigma.flags.writeable


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Normal([], []), "at least one entry"),
        (lambda: Normal([0, np.nan], np.eye(2)), "mu must be finite"),
        (lambda: Normal([0, 0], [1, 1]), r"shape of Sigma must be \(2, 2\), not \(2,\)"),
        (lambda: Normal([0, 0], [[1, 0.5], [0, 1]]), "Sigma must be symmetric"),
        (lambda: Normal([0, 0], [[1, 2], [2, 1]]), "Sigma must be positive definite"),
        (lambda: gaussians.log_density(PLANE, [[1, 2, 3]]), "shape of X"),
        (lambda: gaussians.marginal(PLANE, [0, 0]), "distinct indices from 0 to 1"),
        (lambda: gaussians.marginal(PLANE, [True, False]), "distinct indices"),
        (lambda: gaussians.conditional(PLANE, 2, 0), "distinct indices"),
        (lambda: gaussians.conditional(PLANE, [0, 1], [0, 0]), "only some"),
        (lambda: gaussians.conditional(PLANE, 1, [0, 0]), "shape of x_b"),
        (lambda: gaussians.posterior(PLANE, [[1, 2, 3]], 0, 1, 0), "shape of A"),
        (lambda: gaussians.joint(PLANE, [1, 2], 0, -1), "L must be positive definite"),
        (lambda: gaussians.maximum_likelihood([[1, 2], [3, 5]]), "only 1 of 2 directions"),
        (lambda: gaussians.maximum_likelihood([[1, 0.1], [2, 0.1], [4, 0.1]]), "no maximum"),
        (lambda: gaussians.unbiased_covariance([1.0]), "no maximum"),
        (lambda: gaussians.kl_divergence(PLANE, Normal(0, 1)), "number of variables"),
        (lambda: gaussians.sample([0, 0], [[1, 2], [2, 1]]), "semidefinite"),
        (lambda: gaussians.sample(0, 1, 10**12), "memory"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_one_row_among_many_is_enough_to_give_a_column_spread():
    X = np.column_stack([np.linspace(0, 1, 1000), np.arange(1000) == 1])
    assert_allclose(gaussians.maximum_likelihood(X).Sigma, np.cov(X.T, bias=True))
