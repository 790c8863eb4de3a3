"""EM from a given start, and `fit` from the data alone."""

import tracemalloc
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from prml_core.mixtures import (
    Bernoulli,
    DiagonalGaussian,
    Distribution,
    Gaussian,
    Mixture,
    Poisson,
    SpikeWarning,
    em,
    em_steps,
    fit,
    fit_steps,
    k_means,
)
from prml_core.numerics.errors import NotConvergedWarning, TooLargeError
from tests.mixtures.oracles import FAMILIES, random_mixture, with_gaps

TRUTH = random_mixture(Gaussian, 3, 2, seed=1, distance=10)
X, LABELS = TRUTH.sample(200)


@dataclass(frozen=True)
class Exponential(Distribution):
    """A reader's family, which checks nothing."""

    rates: np.ndarray

    def log_density(self, X):
        return np.log(self.rates) - X * self.rates

    def reestimate(self, X, gamma):
        return Exponential(gamma.sum(axis=0) / (gamma.T @ X[:, 0]))


def assert_climbs(heights):
    assert (np.diff(heights) > -1e-9 * abs(heights[-1])).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("family", "kind"), [(Gaussian, "full"), (DiagonalGaussian, "diag")])
def test_updates_and_criteria_equal_scikit_learns(family, kind):
    start = random_mixture(family, 3, 4, seed=0, distance=2)
    data, (means, spread) = start.sample(250).X, start.components.parameters.values()
    precisions = np.linalg.inv(spread) if kind == "full" else 1 / spread
    initial = {"weights_init": start.pi, "means_init": means, "precisions_init": precisions}
    peer = GaussianMixture(3, covariance_type=kind, max_iter=5, tol=0, reg_covar=0, **initial).fit(data)
    result = em(start, data, max_iter=5, tol=None)
    ours = result.model.pi, *result.model.components.parameters.values(), result.aic, result.bic
    theirs = peer.weights_, peer.means_, peer.covariances_, peer.aic(data), peer.bic(data)
    for our_value, their_value in zip(ours, theirs, strict=True):
        assert_allclose(our_value, their_value, rtol=1e-8)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(4))
def test_each_step_climbs_and_reports_its_own_likelihood(family, seed):
    K, D = np.random.default_rng(seed).integers(1, 4, 2)
    data = with_gaps(random_mixture(family, K, D, seed).sample(80).X, 0.2 * (seed % 2))
    steps = list(em_steps(random_mixture(family, K, D, seed + 10), data, max_iter=8, tol=None))
    assert_climbs([step.log_likelihood for step in steps])
    assert_allclose([step.log_likelihood for step in steps], [step.model.log_likelihood(data) for step in steps])


def test_repeated_counts_with_gaps_reach_the_maximum_that_an_optimiser_finds():
    counts = Mixture([0.3, 0.7], Poisson([2, 9])).sample(300).X

    def loss(theta):
        log_pi = np.log(expit([theta[0], -theta[0]]))
        return -logsumexp(log_pi + stats.poisson.logpmf(counts, np.exp(theta[1:])), axis=1).sum()

    result = fit(np.r_[counts, [[np.nan]] * 5], 2, Poisson)
    assert result.bic == pytest.approx(2 * minimize(loss, [0, 0, 2]).fun + 3 * np.log(300), abs=1e-3)


@pytest.mark.parametrize(("fixed", "n_free"), [("pi", 15), ("means", 11), ("covariances", 8), ("components", 2)])
def test_fixed_parameters_stay_and_are_not_counted(fixed, n_free):
    result = em(TRUTH, X, fixed=fixed)
    before, after = ({"pi": model.pi} | model.components.parameters for model in (TRUTH, result.model))
    kept = {name for name in before if np.array_equal(before[name], after[name])}
    assert kept == ({"means", "covariances"} if fixed == "components" else {fixed})
    assert result.n_parameters == n_free
    assert_climbs(result.log_likelihoods)


def test_a_component_that_no_point_wants_is_left_where_it_was():
    result = em(Mixture([0.5, 0.5], Gaussian([0, 1e6], [1, 1])), X[:, 0])
    assert_array_equal(result.model.pi, [1, 0])
    assert_allclose(result.model.components.means[:, 0], [X[:, 0].mean(), 1e6])


def test_em_learns_nothing_from_rows_that_are_all_missing():
    result = em(TRUTH, np.full((3, 2), np.nan))
    assert result.log_likelihood == 0
    assert_array_equal(result.model.components.means, TRUTH.components.means)


@pytest.mark.parametrize(("units", "offset"), [(1, 0), (1e-130, 0), (1e130, 0), ([1, 1e6, 1e-6, 1], [1e8, 0, 0, 0])])
def test_fit_finds_the_known_optimum_of_the_irises_in_any_units(units, offset):
    units = np.broadcast_to(units, 4)
    result = fit(load_iris().data * units + offset, 3)
    assert result.log_likelihood + 150 * np.log(units).sum() == pytest.approx(-180.19, abs=0.02)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_fit_does_as_well_as_em_from_the_truth(family, gaps):
    truth = random_mixture(family, 3, 12 if family is Bernoulli else 3, seed=2)
    data = with_gaps(truth.sample(300).X, gaps)
    assert fit(data, 3, family).log_likelihood > em(truth, data).log_likelihood - 0.01


def test_a_sample_of_large_data_loses_neither_a_small_cluster_nor_a_rare_bit():
    rng = np.random.default_rng(0)
    x = np.r_[rng.normal(100, 1, 6), rng.normal(rng.choice([0, 6], 12_000))]
    assert_allclose(np.sort(fit(x, 3).model.components.means[:, 0]), [0, 6, x[:6].mean()], atol=0.05)
    bits = np.c_[rng.random((10_000, 2)) < 0.5, np.arange(10_000) == 7]
    assert_allclose(fit(bits, 1, Bernoulli).model.components.probabilities[0], bits.mean(axis=0))


def test_bic_finds_the_number_of_components():
    assert min(range(1, 5), key=lambda K: fit(X, K).bic) == 3


def test_lists_frames_and_masks_give_the_same_fit():
    data = with_gaps(X, 0.1)
    forms = data.tolist(), pd.DataFrame(data).astype("Float64"), np.ma.masked_invalid(data), np.asfortranarray(data)
    assert {fit(form, 3).log_likelihood for form in forms} == {fit(data, 3).log_likelihood}


@pytest.mark.parametrize("family", [Gaussian, Exponential(np.ones(2))], ids=["Gaussian", "a reader's own"])
def test_a_run_that_creeps_is_accelerated_and_can_be_replayed(family):
    rng = np.random.default_rng(4)
    x = rng.normal(size=500) if family is Gaussian else rng.exponential(rng.choice([1, 3], 500))
    result = fit(x, 2, family, n_starts=1)
    plain = em(result.start, x, max_iter=len(result.log_likelihoods) - 1, tol=None)
    assert result.converged
    assert result.log_likelihood > plain.log_likelihood + 1e-4
    assert_climbs(result.log_likelihoods)
    assert_array_equal([step.log_likelihood for step in fit_steps(result.start, x)], result.log_likelihoods)


def test_stopping_early_is_reported():
    with pytest.warns(NotConvergedWarning, match="after 1 updates"):
        assert not fit(X, 4, max_iter=1).converged


@pytest.mark.parametrize("rows", [[[1e6, 0]], [[-999, 0], [-999, 1], [-999, 2]]], ids=["an outlier", "a code"])
def test_a_spike_is_named_and_loses_every_comparison(rows):
    with pytest.warns(SpikeWarning, match=f"the value {rows[0][0]:.0f} in column 0"):
        result = fit(np.r_[X, rows], 4)
    assert result.aic == result.bic == np.inf


@pytest.mark.parametrize("extra", [np.ones(200), X[:, 0]], ids=["constant", "copied"])
def test_a_column_that_says_nothing_new_leaves_the_clusters(extra):
    result = fit(data := np.c_[X, extra], 3)
    assert result.degenerate
    assert not result.spikes
    assert adjusted_rand_score(LABELS, result.model.responsibilities(data).argmax(axis=1)) > 0.95


def test_one_point_is_its_own_mean():
    result = fit([[1.0, 2]], 1)
    assert_array_equal(result.model.components.means, [[1, 2]])
    assert result.degenerate


@pytest.mark.parametrize("job", [fit, k_means])
def test_memory_is_linear_in_the_rows(job):
    def peak(data):
        tracemalloc.start()
        job(data, 3, n_starts=2)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    job(X, 3)
    assert peak(TRUTH.sample(20_000).X) < 11 * peak(TRUTH.sample(2000).X)


@pytest.mark.parametrize("job", [fit, k_means])
@pytest.mark.parametrize(
    ("data", "K", "message"),
    [
        (X, 0, "must be an integer of at least 1"),
        (X, 2.5, "must be an integer"),
        (X.T, 3, "is 3, but X has only 2 observation"),
        (np.r_[X[:2], np.full((5, 2), np.nan)], 3, "is 3, but X has only 2"),
        ([], 1, "not empty"),
        ([1, 2, np.inf], 1, "finite"),
        ([["a", "b"]], 1, "real numbers"),
        (pd.DataFrame({"a": [1, 2], "b": [None, None]}), 1, "every value in column 'b' of X is missing"),
        (X * 1e160, 2, "column 0 of X spans"),
        (X * 1e-170, 2, "column 0 of X spans"),
    ],
)
def test_bad_data_name_their_cause(job, data, K, message):
    with pytest.raises(ValueError, match=message):
        job(data, K)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: fit(X, 2, "diag"), TypeError, "family must be a family"),
        (lambda: fit(X, 2, TRUTH.components), ValueError, "n_components is 2, but the family has 3"),
        (lambda: fit(X, 2, Bernoulli), ValueError, "0 or 1"),
        (lambda: fit(X, 2, tol="small"), ValueError, "tol must be"),
        (lambda: fit(np.zeros((2, 30_000)), 2), TooLargeError, "30,000 column"),
        (lambda: em(X, TRUTH), TypeError, "model must be a Mixture"),
        (lambda: em_steps(TRUTH, X, fixed="mu"), ValueError, "the parameters are"),
    ],
)
def test_bad_arguments_name_their_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
