"""The emission families, and adding one."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import expon, multivariate_normal

from prml_core.distributions import missing
from prml_core.distributions.discrete import normalised
from prml_core.hmm import (
    HMM,
    Bernoulli,
    Categorical,
    DiagonalGaussian,
    Emission,
    Gaussian,
    Poisson,
    baum_welch,
    baum_welch_steps,
    fit,
)
from tests.hmm.examples import both_gaussians, every_family, generators, random_emission, sticky, with_gaps
from tests.hmm.oracles import by_enumeration, log_densities


def weighted_data(family, N, gaps):
    rng = np.random.default_rng(0)
    emission = random_emission(family, 2, 3, rng)
    return emission, with_gaps(sticky(emission).sample(N).X, gaps, rng), rng.dirichlet([1, 1], N)


@every_family
def test_log_density_equals_scipys(family):
    emission, X, _ = weighted_data(family, 60, gaps=0.4)
    assert_allclose(emission.log_density(X), log_densities(emission, X), atol=1e-12)


@both_gaussians
@pytest.mark.parametrize("fixed", [(), ("means",)])
def test_gaussian_update_equals_numpys_weighted_moments(family, fixed):
    emission, X, gamma = weighted_data(family, 30_000, gaps=0)
    means, spreads = emission.reestimate(X, gamma, fixed).parameters.values()
    for k, weights in enumerate(gamma.T):
        mean = emission.means[k] if fixed else np.average(X, axis=0, weights=weights)
        covariance = (weights * (X - mean).T) @ (X - mean) / weights.sum()
        assert_allclose(means[k], mean)
        assert_allclose(spreads[k], covariance if family is Gaussian else covariance.diagonal())


@given(rng=generators, D=st.integers(1, 20), share=st.sampled_from([0.05, 0.5, 0.9]))
def test_gaussian_with_gaps_equals_conditioning_row_by_row(rng, D, share):
    emission, gamma = random_emission(Gaussian, 2, D, rng), rng.dirichlet([1, 1], 40)
    X = with_gaps(rng.normal(0, 3, (40, D)), share, rng)
    assert_allclose(emission.log_density(X), log_densities(emission, X), atol=1e-10)
    updated = emission.reestimate(X, gamma)
    for k, (mu, Sigma) in enumerate(zip(emission.means, emission.covariances, strict=True)):
        expected, spreads = [], []
        for x, seen in zip(X, ~np.isnan(X), strict=True):
            regression = Sigma[:, seen] @ np.linalg.inv(Sigma[seen][:, seen])
            expected.append(mu + regression @ (x - mu)[seen])
            spreads.append(Sigma - regression @ Sigma[seen])
        scatter = np.cov(expected, rowvar=False, aweights=gamma[:, k], bias=True)
        assert_allclose(updated.means[k], np.average(expected, 0, gamma[:, k]), atol=1e-9)
        assert_allclose(updated.covariances[k], scatter + np.average(spreads, 0, gamma[:, k]), atol=1e-8)


def test_gaps_give_the_same_in_stretches_of_any_length(monkeypatch):
    emission, X, gamma = weighted_data(Gaussian, 100, gaps=0.1)
    X[:10], gamma[:30, 0] = 1, 0  # A stretch with no gap, and some with no weight.
    expected = emission.log_density(X), *emission.reestimate(X, gamma).parameters.values()
    monkeypatch.setattr(missing, "STRETCH", 7)
    found = emission.log_density(X), *emission.reestimate(X, gamma).parameters.values()
    for array, wanted in zip(found, expected, strict=True):
        assert_allclose(array, wanted)


@every_family
@pytest.mark.parametrize("gaps", [0, 0.25])
def test_no_small_change_improves_on_the_converged_update(family, gaps):
    emission, X, gamma = weighted_data(family, 200, gaps)
    for _ in range(60):  # A full Gaussian with gaps reaches its maximum only in the limit.
        emission = emission.reestimate(X, gamma)
    best, rng = (gamma * emission.log_density(X)).sum(), np.random.default_rng(1)
    for _ in range(40):
        other = random_emission(family, 2, 3, rng).parameters
        nudged = family(*(value + 1e-5 * (other[name] - value) for name, value in emission.parameters.items()))
        assert (gamma * nudged.log_density(X)).sum() < best


def test_a_column_that_one_state_never_sees_keeps_its_value():
    X, gamma = np.array([[1, np.nan], [0, np.nan], [1, 1], [1, 0]]), np.eye(2)[[0, 0, 1, 1]]
    assert_allclose(Bernoulli(np.full((2, 2), 0.3)).reestimate(X, gamma).probabilities, [[0.5, 0.3], [1, 0.5]])
    gaussian = DiagonalGaussian(np.full((2, 2), 7), np.full((2, 2), 9)).reestimate(X, gamma)
    assert_allclose([gaussian.means[0], gaussian.variances[0]], [[0.5, 7], [0.25, 9]])


def test_a_symbol_that_never_occurs_gets_probability_zero():
    model = baum_welch(sticky(Categorical([[0.25] * 4])), [3, 0, 3, np.nan, 3]).model
    assert_allclose(model.emission.probabilities, [[0.25, 0, 0, 0.75]])


@dataclass(frozen=True)
class Exponential(Emission):
    rates: np.ndarray

    def log_density(self, X):
        return np.log(self.rates) - X * self.rates

    def reestimate(self, X, gamma):
        return Exponential(gamma.sum(axis=0) / (X[:, 0] @ gamma))


def test_two_methods_give_a_new_family_inference_with_missing_values():
    model, x = sticky(Exponential([1, 0.1])), np.array([1, 1, np.nan, 3, 2])
    log_b = np.nan_to_num(expon.logpdf(x[:, None], scale=[1, 10]))
    assert_allclose(model.smooth(x).gamma, by_enumeration(model, log_b).gamma)


def test_two_methods_give_a_new_family_fitting():
    rng = np.random.default_rng(0)
    x = with_gaps(rng.exponential(np.tile([1, 20], 10).repeat(100)), 0.1, rng)
    assert_allclose(np.sort(fit(x, 2, Exponential([1, 1])).model.emission.rates), [0.05, 1], rtol=0.1)
    unreachable = HMM([1, 0], np.eye(2), Exponential([1, 7]))
    assert_allclose(baum_welch(unreachable, x).model.emission.rates, [1 / np.nanmean(x), 7])


@pytest.mark.parametrize(
    ("log_density", "message"),
    [(lambda self, X: X[:, 0], r"must return shape \(2, 2\)"), (lambda self, X: X * [1, np.nan], "returned NaN")],
)
def test_a_faulty_density_is_named(monkeypatch, log_density, message):
    monkeypatch.setattr(Exponential, "log_density", log_density)
    with pytest.raises(ValueError, match=f"Exponential.log_density {message}"):
        sticky(Exponential([1, 2])).log_likelihood([0.5, 1.5])


def test_a_faulty_update_is_named(monkeypatch):
    monkeypatch.setattr(Exponential, "reestimate", lambda self, X, gamma: Exponential(10 * self.rates))
    with pytest.warns(RuntimeWarning, match="Exponential.reestimate does not maximise Q"):
        *_, last = baum_welch_steps(sticky(Exponential([1, 2])), [0.5, 1.5], max_iter=1)
    assert not last.converged


def test_a_new_family_finds_rates_that_span_decades():
    means, rng = 100.0 ** np.arange(5), np.random.default_rng(0)
    X = rng.exponential(rng.choice(means, 800))
    rates = fit(X, 5, Exponential(np.ones(5))).model.emission.rates
    assert_allclose(np.sort(1 / rates), means, rtol=0.3)


def test_a_wide_gaussian_agrees_with_scipy_with_and_without_a_gap():
    rng = np.random.default_rng(0)
    means, roots, X = rng.normal(size=(2, 60)), rng.normal(size=(2, 60, 90)), rng.normal(size=(300, 60))
    covariances, X[0, 0] = roots @ roots.mT, np.nan
    for mu, Sigma, actual in zip(means, covariances, Gaussian(means, covariances).log_density(X).T, strict=True):
        assert_allclose(actual[1:], multivariate_normal(mu, Sigma).logpdf(X[1:]))
        assert_allclose(actual[0], multivariate_normal(mu[1:], Sigma[1:, 1:]).logpdf(X[0, 1:]))


@pytest.mark.parametrize("unit", [1e-120, 1, 1e120])
def test_gaps_in_two_all_but_equal_columns_cost_no_digits(unit):
    mixing = np.array([[1, 0, 0, 0], [1, 1e-6, 0, 0], [0.5, 0, 1, 0], [0.3, 0, 0.2, 1]])
    Sigma, X = mixing @ mixing.T, np.random.default_rng(0).normal(size=(5, 4))
    X[:, :2] = np.nan
    expected = multivariate_normal(cov=Sigma[2:, 2:]).logpdf(X[:, 2:]) - 2 * np.log(unit)
    assert_allclose(
        Gaussian(np.zeros((1, 4)), [Sigma * unit**2]).log_density(X * unit)[:, 0], expected, atol=1e-8, rtol=0
    )


@both_gaussians
@pytest.mark.parametrize("D", [3, 60])
@pytest.mark.parametrize("distance", [0, 1e8])
def test_the_update_is_as_exact_from_far_as_from_near(family, D, distance):
    rng = np.random.default_rng(0)
    X, gamma = rng.normal(distance, 1, (700, D)), rng.dirichlet([1, 1], 700)
    _, spreads = random_emission(family, 2, D, rng).reestimate(X, gamma).parameters.values()
    covariance = np.cov(X, rowvar=False, aweights=gamma[:, 0], bias=True)
    assert_allclose(spreads[0], covariance if family is Gaussian else covariance.diagonal(), atol=1e-10)


def test_normalising_loses_neither_a_tiny_total_nor_a_tiny_share():
    counts = np.array([[1, 3], [5e-324, 15e-324], [5e-324, 1e10], [0, 2], [0, 0]])
    expected = [[0.25, 0.75], [0.25, 0.75], [5e-324, 1], [0, 1], [0.5, 0.5]]
    assert normalised(counts, otherwise=np.full((5, 2), 0.5)).tolist() == expected
    with pytest.raises(ValueError, match="must have shape"):
        normalised(counts, otherwise=np.ones(2))


def test_an_infinite_count_is_refused():
    with pytest.raises(ValueError, match="not inf"):
        Poisson([1.0]).log_density([np.inf])
