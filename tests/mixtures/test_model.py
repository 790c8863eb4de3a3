"""A mixture's densities, responsibilities and samples."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.special import logsumexp, softmax

from prml_core.mixtures import Bernoulli, Gaussian, Mixture, fit
from prml_core.mixtures.posterior import marginalise
from prml_core.numerics.errors import TooLargeError
from tests.mixtures.oracles import FAMILIES, log_joint, random_mixture, with_gaps

PLANE = random_mixture(Gaussian, 2, 2, seed=0)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("K", "D", "gaps"), [(1, 1, 0), (3, 1, 0.2), (2, 3, 0), (4, 3, 0.3)])
def test_inference_equals_scipys(family, K, D, gaps):
    model = random_mixture(family, K, D, seed=K)
    X = with_gaps(model.sample(25).X, gaps)
    expected = log_joint(model, X)
    assert_allclose(model.log_joint(X), expected, atol=1e-10)
    assert_allclose(model.log_density(X), logsumexp(expected, axis=1), atol=1e-10)
    assert_allclose(model.responsibilities(X), softmax(expected, axis=1), atol=1e-12)
    assert model.log_likelihood(X) == pytest.approx(logsumexp(expected, axis=1).sum())


def test_a_point_whose_densities_all_underflow_has_responsibilities():
    X = np.array([[3000.0, -2000]])
    assert_allclose(PLANE.responsibilities(X), softmax(log_joint(PLANE, X), axis=1))
    assert PLANE.log_likelihood(X) == pytest.approx(log_joint(PLANE, X).max())


def test_an_impossible_row_has_no_density_and_is_named():
    model, X = Mixture([1, 0], Bernoulli([[1, 0.5], [0, 0.5]])), [[1, 1], [0, 1]]
    assert_allclose(model.log_density(X), [np.log(0.5), -np.inf])
    with pytest.raises(ValueError, match="index 1"):
        model.responsibilities(X)


def test_samples_follow_the_model():
    model = Mixture([0.2, 0.8], Gaussian([-1, 3], [4, 0.25]))
    X, labels = model.sample(4000, seed=1)
    assert stats.binomtest(labels.sum(), 4000, 0.8).pvalue > 0.01
    assert stats.kstest((X[:, 0] - np.array([-1, 3])[labels]) / np.array([2, 0.5])[labels], "norm").pvalue > 0.01
    assert_array_equal(model.sample(4000, seed=1).X, X)


def test_a_fitted_model_keeps_its_columns_through_a_pickle():
    frame = pd.DataFrame(PLANE.sample(60).X, columns=["a", "b"])
    model = pickle.loads(pickle.dumps(fit(frame, 1))).model
    assert model.log_likelihood(frame) == model.log_likelihood(frame.to_numpy().tolist())
    assert not model.pi.flags.writeable
    with pytest.raises(ValueError, match="in that order"):
        model.log_likelihood(frame[["b", "a"]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Mixture([0.5, 0.6], PLANE.components), ValueError, "pi must sum to 1"),
        (lambda: Mixture([1], PLANE.components), ValueError, "there are 2 components"),
        (lambda: Mixture([1], Gaussian), TypeError, "components must be a Distribution"),
        (lambda: PLANE.log_density([1, 2]), ValueError, "Each row of X is one observation"),
        (lambda: PLANE.log_density([[1, np.inf]]), ValueError, "finite"),
        (lambda: PLANE.sample(0), ValueError, "N must be"),
        (lambda: PLANE.sample(10**10), TooLargeError, "10,000,000,000 observations"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("K", [1, 2, 3, 50, 1000])
def test_the_sum_over_components_keeps_every_digit(K):
    table = -np.random.default_rng(K).random((400, K)) * np.geomspace(1e-6, 30, 400)[:, None]
    table[:, 0] = 0
    expected = np.log(np.exp(table.astype(np.longdouble)).sum(axis=1)).astype(float)
    assert_allclose(marginalise(table, np.ones(K)), expected, rtol=2e-15, atol=1e-15)
