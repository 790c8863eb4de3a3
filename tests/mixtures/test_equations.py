"""The readable functions against enumeration, sampling and sums made from scratch."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import entropy, multivariate_normal

from prml_core.mixtures import Bernoulli, Gaussian, Mixture, em, k_means_steps
from prml_core.mixtures import distortion as km
from prml_core.mixtures import updates as up

PI, MU = np.array([0.2, 0.5, 0.3]), np.array([[0.0, 0], [2, 1], [-1, 3]])
SIGMA = np.array([[[1, 0.5], [0.5, 1]], [[2, -0.3], [-0.3, 0.5]], [[0.4, 0], [0, 1]]])
MODEL = Mixture(PI, Gaussian(MU, SIGMA))
X = MODEL.sample(60).X
P = np.column_stack([multivariate_normal(*theta).pdf(X) for theta in zip(MU, SIGMA, strict=True)])


def test_a_round_of_the_books_em_is_the_librarys():
    assert_allclose(up.gaussian_densities(X, MU, SIGMA), P)
    gamma, result = up.responsibilities(PI, P), em(MODEL, X, max_iter=1, tol=None)
    mu = up.reestimate_mu(X, gamma)
    assert_allclose(MODEL.responsibilities(X), gamma)
    assert_allclose(result.log_likelihoods[0], up.log_likelihood(PI, P))
    assert_allclose(result.model.pi, up.reestimate_pi(gamma))
    assert_allclose(result.model.components.means, mu)
    assert_allclose(result.model.components.covariances, up.reestimate_Sigma(X, gamma, mu))


def test_the_moments_of_a_bernoulli_mixture_by_enumeration():
    mu, bits = np.array([[0, 0.3, 0.9], [0.6, 1, 0.2], [0.5, 0.5, 0.1]]), np.array(list(product([0, 1], repeat=3)))
    p = up.bernoulli_densities(bits, mu) @ PI
    assert_allclose(p, np.exp(Mixture(PI, Bernoulli(mu)).log_density(bits)))
    assert_allclose(up.mixture_mean(PI, mu), p @ bits)
    Sigma = np.array([np.diag(m * (1 - m)) for m in mu])
    assert_allclose(up.mixture_covariance(PI, mu, Sigma), np.cov(bits.T, aweights=p, bias=True))


@pytest.mark.parametrize("concentration", [0.001, 1])
def test_the_bound_and_kl_add_up_for_any_q(concentration):
    q = np.random.default_rng(0).dirichlet([concentration] * 3, len(X))
    gamma = up.responsibilities(PI, P)
    assert_allclose(up.kl_divergence(q, gamma), entropy(q, gamma, axis=1).sum())
    assert_allclose(up.lower_bound(q, PI * P) + up.kl_divergence(q, gamma), MODEL.log_likelihood(X))
    assert_allclose(up.lower_bound(q, PI * P), up.q_function(q, PI, P) + entropy(q, axis=1).sum())


def test_refreshing_one_point_is_a_whole_m_step():
    old = up.responsibilities(PI, P)
    new = old.copy()
    new[7] = 0.1, 0.1, 0.8
    mu, change = up.reestimate_mu(X, old), (X[7], old[7], new[7])
    N_new = up.refresh_counts(up.effective_counts(old), old[7], new[7])
    assert_allclose(N_new, new.sum(axis=0))
    assert_allclose(up.refresh_mu(mu, N_new, *change), up.reestimate_mu(X, new))
    expected = [np.cov(X.T, aweights=weights, bias=True) for weights in new.T]
    assert_allclose(up.refresh_Sigma(up.reestimate_Sigma(X, old, mu), mu, N_new, *change), expected)


def test_each_half_step_of_k_means_is_the_books():
    mu = MU + 1
    for step in k_means_steps(mu, X):
        if step.moved == "labels":
            r = km.assign(X, mu)
        else:
            mu = km.reestimate_centres(X, r)
        assert_allclose(step.centres, mu)
        assert (step.labels == r.argmax(axis=1)).all()
        assert step.distortion == pytest.approx(km.distortion(X, r, mu))
    assert step.converged


def test_online_updates_at_one_over_n_keep_the_running_mean():
    mu = np.array([[0.0, 0], [100, 100]])
    for n, x in enumerate(X, 1):
        mu = km.online_update(mu, x, 1 / n)
    assert_allclose(mu, [X.mean(axis=0), [100, 100]])


def test_soft_assignments_are_responsibilities_and_harden():
    round_ones = Mixture(PI, Gaussian(MU, [0.7 * np.eye(2)] * 3))
    assert_allclose(km.soft_assign(X, PI, MU, 0.7), round_ones.responsibilities(X))
    assert_allclose(km.soft_assign(X, PI, MU, 1e-9), km.assign(X, MU))
