"""Any form of good input gives the same answer, and bad input names its fault."""

import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prml_core.hmm import HMM, Bernoulli, Categorical, DiagonalGaussian, Gaussian, Poisson, baum_welch, fit
from tests.hmm.examples import sticky, two_levels

LEVELS, COIN, HALVES = two_levels(), Bernoulli([0.3, 0.6]), np.full((2, 2), 0.5)
FORMS = {
    "list": np.ndarray.tolist,
    "float32": np.float32,
    "column-major": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=0)[::2],
    "frame": pd.DataFrame,
    "nullable frame": lambda X: pd.DataFrame(X).astype("Int64"),
    "masked integers": lambda X: np.ma.array(np.nan_to_num(X).astype(np.uint8), mask=np.isnan(X)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("emission", [Poisson([1, 3]), Gaussian([[0, 1], [3, 2]], [np.eye(2)] * 2)], ids=["1", "2"])
def test_the_form_of_the_data_changes_nothing(form, emission):
    X = np.array([[0, 1], [4, 2], [np.nan, 3], [1, 0], [2, 5], [4, 4]])[:, : 1 if isinstance(emission, Poisson) else 2]
    plain, other = (baum_welch(sticky(emission), data, max_iter=2, tol=None) for data in (X.copy(), FORMS[form](X)))
    assert_array_equal(other.log_likelihoods, plain.log_likelihoods)


def test_single_precision_probabilities_are_mended():
    model = HMM(np.float32([0.1, 0.9]), np.float32([[0.3, 0.7], [0.6, 0.4]]), COIN)
    assert_allclose([model.pi.sum(), *model.A.sum(axis=1)], 1, rtol=1e-15)


def test_a_model_cannot_change():
    A = HALVES.copy()
    model = HMM([0.5, 0.5], A, COIN)
    A[:] = 0
    assert_array_equal(model.A, HALVES)
    with pytest.raises(FrozenInstanceError):
        model.A = A
    with pytest.raises(ValueError, match="read-only"):
        model.emission.probabilities[0] = 1


def test_a_posterior_survives_pickling():
    posterior = LEVELS.smooth([0.5, 4, 1])
    assert_array_equal(pickle.loads(pickle.dumps(posterior)).xi, posterior.xi)


FAULTS = {
    "row 1 of A must sum to 1, but sums to 0.9": lambda: HMM([1, 0], [[1, 0], [0.5, 0.4]], COIN),
    "pi must sum to 1": lambda: HMM([1, 1], HALVES, COIN),
    "pi must not be negative": lambda: HMM([2, -1], HALVES, COIN),
    "pi must be a vector": lambda: HMM(HALVES, HALVES, COIN),
    "A must be finite": lambda: HMM([1, 0], HALVES * np.nan, COIN),
    "A must have shape": lambda: HMM([1, 0], np.eye(3), COIN),
    "pi has 3 states, but the emission has 2": lambda: HMM([1, 0, 0], np.eye(3), COIN),
    "state 1 is not positive definite": lambda: Gaussian(HALVES, [np.eye(2), [[1, 2], [2, 1]]]),
    "state 0 is not positive definite": lambda: Gaussian(HALVES, [HALVES, np.eye(2)]),
    "state 0 is not symmetric": lambda: Gaussian(HALVES, [[[1, 0.5], [0, 1]], np.eye(2)]),
    "covariances must have shape": lambda: Gaussian(HALVES, HALVES),
    "variances must be positive": lambda: DiagonalGaussian([0, 1], [1, 0]),
    "variances must have the shape": lambda: DiagonalGaussian(HALVES, [1, 1]),
    "rates must not be negative": lambda: Poisson([1, -1]),
    "between 0 and 1, but found 1.5": lambda: Bernoulli([1.5]),
    "row 0 of probabilities must sum to 1": lambda: Categorical([[0.5, 0.6]]),
    "range 0 to 1, but found 2": lambda: sticky(Categorical(HALVES)).filter([0, 1, 2]),
    "range 0 to 1, but found -1": lambda: sticky(Categorical(HALVES)).filter([0, -1]),
    "counts must be non-negative integers, but found 0.5": lambda: fit([1, 0.5, 0], 2, Poisson),
    "must be 0 or 1, but found 2": lambda: sticky(COIN).viterbi([2]),
    "X has 2 column": lambda: LEVELS.smooth(HALVES),
    "X must be finite": lambda: LEVELS.smooth([0, np.inf]),
    "not empty": lambda: LEVELS.smooth([]),
    "rectangular array": lambda: LEVELS.smooth([[1, 2], [3]]),
    "real numbers: it holds complex": lambda: LEVELS.smooth([1j]),
    "lengths sum to 2, but X has 3": lambda: LEVELS.smooth([1, 2, 3], [1, 1]),
    "lengths must be positive integers, but found 0": lambda: LEVELS.smooth([1, 2], [2, 0]),
    "lengths must be positive integers, but found 1.5": lambda: LEVELS.smooth([1, 2, 3], [1.5, 1.5]),
    "known_states must have shape": lambda: LEVELS.smooth([1, 2], known_states=[0]),
    "known_states must be below": lambda: fit([1, 2], 2, known_states=[0, 2]),
    "known_states must be state numbers": lambda: LEVELS.smooth([1, 2], known_states=[0, -2]),
    "fixed names": lambda: baum_welch(LEVELS, [1, 2], fixed=["mean"]),
    "max_iter must be an integer": lambda: baum_welch(LEVELS, [1, 2], max_iter=-1),
    "tol must be": lambda: baum_welch(LEVELS, [1, 2], tol=np.nan),
    "n_states must be an integer": lambda: fit([1, 2], 1.5),
    "only 1 observation": lambda: fit([1, np.nan], 2),
    "horizon must be": lambda: LEVELS.forecast([1], horizon=0),
    "the sample .* the limit is 4 GiB": lambda: LEVELS.sample(10**12),
    "the paths .* the limit is 4 GiB": lambda: LEVELS.sample_posterior([1, 2], n_paths=10**12),
    "symbols up to the largest .* the limit": lambda: fit([0, 10**12], 2, Categorical),
    "the messages .* the limit": lambda: sticky(Poisson(np.ones(1000))).smooth(np.zeros(600_000)),
    "emission densities .* the limit": lambda: sticky(Poisson(np.ones(1000))).smooth(np.arange(600_000)),
    "xi .* the limit is 4 GiB": lambda: sticky(Poisson(np.ones(100))).smooth(np.zeros(54_000)).xi,
}


@pytest.mark.parametrize("message", FAULTS)
def test_bad_input_names_its_fault(message):
    with pytest.raises(ValueError, match=message):
        FAULTS[message]()


@pytest.mark.parametrize("X", [[np.zeros(5), np.ones(4)], np.zeros((2, 5, 3)), [np.zeros(5), np.ones(5)]])
def test_a_list_of_sequences_is_told_about_lengths(X):
    with pytest.raises(ValueError, match="their lengths"):
        fit(X, 3)
    with pytest.raises(ValueError, match="their lengths"):
        LEVELS.viterbi(X)


def test_an_unpickled_fit_is_read_only():
    result = pickle.loads(pickle.dumps(baum_welch(LEVELS, LEVELS.sample(50).X), protocol=4))
    arrays = result.log_likelihoods, result.model.pi, result.model.A, result.model.emission.means
    assert not any(array.flags.writeable for array in arrays)


def test_a_fit_is_not_taken_for_its_model():
    X = LEVELS.sample(50).X
    with pytest.raises(TypeError, match=r"\.model of a Fit"):
        baum_welch(baum_welch(LEVELS, X), X)


def test_wholly_missing_data_have_no_bic():
    result = baum_welch(LEVELS, [np.nan] * 5)
    with pytest.raises(ValueError, match="every value of X is missing"):
        _ = result.bic
