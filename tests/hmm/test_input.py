"""Any form of good input gives the same answer, and bad input names its fault."""

import pickle
from dataclasses import FrozenInstanceError, replace
from functools import partial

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
    "pi must be at least 0": lambda: HMM([2, -1], HALVES, COIN),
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
    "rates must be at least 0": lambda: Poisson([1, -1]),
    "between 0 and 1, not 1.5": lambda: Bernoulli([1.5]),
    "row 0 of probabilities must sum to 1": lambda: Categorical([[0.5, 0.6]]),
    "range 0 to 1, not 2": lambda: sticky(Categorical(HALVES)).filter([0, 1, 2]),
    "range 0 to 1, not -1": lambda: sticky(Categorical(HALVES)).filter([0, -1]),
    "counts must be non-negative integers, not 0.5": lambda: fit([1, 0.5, 0], 2, Poisson),
    "must be 0 or 1, not 2": lambda: sticky(COIN).viterbi([2]),
    "X has 2 column": lambda: LEVELS.smooth(HALVES),
    "X must be finite": lambda: LEVELS.smooth([0, np.inf]),
    "not empty": lambda: LEVELS.smooth([]),
    "rectangular array": lambda: LEVELS.smooth([[1, 2], 3]),
    "real numbers: Complex": lambda: LEVELS.smooth([1j]),
    "lengths sum to 2, but X has 3": lambda: LEVELS.smooth([1, 2, 3], [1, 1]),
    "lengths must be positive integers, not 0": lambda: LEVELS.smooth([1, 2], [2, 0]),
    "lengths must be positive integers, not 1.5": lambda: LEVELS.smooth([1, 2, 3], [1.5, 1.5]),
    "the shape of known_states": lambda: LEVELS.smooth([1, 2], known_states=[0]),
    "known_states must be below": lambda: fit([1, 2], 2, known_states=[0, 2]),
    "known_states must be state numbers": lambda: LEVELS.smooth([1, 2], known_states=[0, -2]),
    "fixed names": lambda: baum_welch(LEVELS, [1, 2], fixed=["mean"]),
    "max_iter must be an integer": lambda: baum_welch(LEVELS, [1, 2], max_iter=-1),
    "tol must be": lambda: baum_welch(LEVELS, [1, 2], tol=np.nan),
    "n_states must be an integer": lambda: fit([1, 2], 1.5),
    "only 1 observation": lambda: fit([1, np.nan], 2),
    "horizon must be": lambda: LEVELS.forecast([1], horizon=0),
    "2 sequence.* of 5 steps, or 2 row.* of 5 columns": lambda: fit([np.zeros(5), np.ones(5)], 2),
    r"shape of X\[1\] must be .* not empty": lambda: LEVELS.smooth([[1, 2], []]),
    r"columns of X\[1\] must be 2": lambda: fit([HALVES, np.ones((2, 3))], 2),
    "lengths must be left out": lambda: LEVELS.smooth(np.zeros((2, 3, 1)), [3, 3]),
    r"the shape of known_states\[0\]": lambda: LEVELS.smooth([[1, 2], [3]], known_states=[[0], [0, 1]]),
    "number of sequences in X must be 1": lambda: LEVELS.forecast([[1, 2], [3]]),
    "must hold numbers, not durations": lambda: LEVELS.smooth(np.array([1, 2], "m8[m]")),
    "column 0 of X holds dates": lambda: fit([np.array([3, 2, 1], "M8[D]"), np.array([5, 4], "M8[D]")], 2),
    "holds dates in order": lambda: fit(pd.DataFrame({"day": pd.date_range("2020", periods=9), "x": range(9)}), 2),
}


@pytest.mark.parametrize("message", FAULTS)
def test_bad_input_names_its_fault(message):
    with pytest.raises(ValueError, match=message):
        FAULTS[message]()


SEVERAL = {
    "list": list,
    "nested lists": np.ndarray.tolist,
    "three dimensions": np.array,
    "tuple of frames": lambda X: tuple(map(pd.DataFrame, X)),
    "series of arrays": lambda X: pd.Series(list(X)),
}


@pytest.mark.parametrize("form", SEVERAL)
@pytest.mark.parametrize("D", [1, 2])
def test_several_sequences_read_as_if_stacked(form, D):
    X = np.random.default_rng(0).normal(size=(3, 20, D)) + 5 * (np.arange(20) > 9)[:, None]
    stacked, options = X.reshape(60, D), {"n_starts": 1, "max_iter": 3, "tol": None}
    expected = fit(stacked, 2, lengths=[20] * 3, **options)
    assert_array_equal(fit(SEVERAL[form](X), 2, **options).log_likelihoods, expected.log_likelihoods)
    assert expected.model.log_likelihood(SEVERAL[form](X)) == expected.model.log_likelihood(stacked, [20] * 3)


def test_the_models_columns_tell_rows_from_sequences():
    X, plane = [[0, 1], [4, 5], [1, 1]], sticky(DiagonalGaussian(HALVES, HALVES))
    assert plane.log_likelihood(X) == plane.log_likelihood(np.array(X))
    assert LEVELS.log_likelihood(X) == LEVELS.log_likelihood(np.ravel(X), [2, 2, 2])
    assert LEVELS.log_likelihood([[0], [4], [1]]) == LEVELS.log_likelihood([0, 4, 1])
    assert fit(X, 1).model.emission.means.shape == (1, 2)
    assert fit([[0, 1, 1], [1, 0, 1]], 1, Categorical).n_observations == 6
    assert fit([[0, 1, 2], [1, 0]], 1).n_observations == 5


def test_known_states_come_as_the_sequences_do():
    listed = LEVELS.smooth([[1, 2], [3]], known_states=[[1, None], [0]])
    assert_array_equal(listed.gamma, LEVELS.smooth([1, 2, 3], [2, 1], known_states=[1, -1, 0]).gamma)


def test_a_fitted_model_knows_its_columns():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["a", "b"])
    start, swapped = sticky(DiagonalGaussian(np.eye(2), HALVES)), X[["b", "a"]]
    for model in fit(X, 1).model, replace(baum_welch(start, X, max_iter=1, tol=None).model, pi=[1, 0]):
        assert model.log_likelihood(X.to_numpy()) == model.log_likelihood(X)
        for call in model.viterbi, model.forecast, model.forecast(X).log_density, partial(baum_welch, model):
            with pytest.raises(ValueError, match=r"must have the columns \['a', 'b'\], in that order"):
                call(swapped)
    with pytest.raises(ValueError, match=r"X\[1\] must have the columns"):
        fit([X, swapped], 1)


def test_durations_are_seconds_in_any_resolution():
    minutes = np.array([3, 5, "NaT", 4, 9], "m8[m]")
    model = fit(minutes, 1).model
    assert_allclose(model.emission.means, 60 * 21 / 4)
    assert_allclose(model.forecast(minutes).log_density(minutes).sum(), model.log_likelihood(minutes))
    assert model.log_likelihood(pd.Series(minutes.astype("m8[ns]"))) == model.log_likelihood(minutes)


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
