from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prml_core.datasets import nile
from prml_core.lds import LDS, em, fit, fit_steps, updates
from prml_core.lds.model import PARAMETERS
from tests.lds.oracles import SPIRAL, dense, random_model, with_gaps

pytestmark = pytest.mark.filterwarnings("error")
X = SPIRAL.sample(150).X


def updated(model, X, **options):
    return em(model, X, max_iter=1, tol=None, **options).model


def test_an_update_is_the_books():
    posterior, new = SPIRAL.smooth(X), updated(SPIRAL, X)
    Ez, Ezz, Ezz_lag = updates.expectations(posterior.means, posterior.covariances, posterior.cross_covariances)
    A, C = updates.reestimate_A(Ezz, Ezz_lag), updates.reestimate_C(X, Ez, Ezz)
    Gamma, Sigma = updates.reestimate_Gamma(Ezz, Ezz_lag, A), updates.reestimate_Sigma(X, Ez, Ezz, C)
    expected = A, Gamma, C, Sigma, updates.reestimate_mu0(Ez), updates.reestimate_P0(Ez, Ezz)
    for name, value in zip(PARAMETERS, expected, strict=True):
        assert_allclose(getattr(new, name), value, rtol=1e-8)


def test_an_update_on_sequences_with_gaps_follows_the_joint_gaussian():
    model = random_model(2, 3, np.random.default_rng(0))
    parts = np.split(with_gaps(model.sample(25).X, 0.4), [9, 10])
    pairs, emissions, firsts = [], [], []
    for part in parts:
        _, means, V = dense(model, part)
        second = V + np.multiply.outer(means, means)
        pairs += [second[n : n + 2, :2, n : n + 2, :2].reshape(4, 4) for n in range(len(part) - 1)]
        emissions += [second[n, :, n] for n in range(len(part)) if not np.isnan(part[n]).all()]
        firsts.append(np.block([[1, means[0, :2]], [means[0, :2, None], second[0, :2, 0, :2]]]))
    new = updated(model, parts)
    cases = (pairs, 2, new.A, new.Gamma), (emissions, 2, new.C, new.Sigma), (firsts, 1, new.mu0[:, None], new.P0)
    for moments, L, weights, noise in cases:
        S = np.mean(moments, axis=0)
        assert_allclose(weights @ S[:L, :L], S[L:, :L], atol=1e-8)
        assert_allclose(noise, S[L:, L:] - weights @ S[:L, L:], atol=1e-8)


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.integers(1, 9), st.integers(1, 9), st.sets(st.sampled_from(PARAMETERS)), st.booleans(), st.integers(0, 999))
def test_em_climbs_and_holds_what_is_fixed(L, D, fixed, accelerate, seed):
    rng = np.random.default_rng(seed)
    start, data = random_model(L, D, rng), with_gaps(random_model(L, D, rng).sample(60).X, 0.2)
    result = em(start, data, [40, 1, 19], fixed=fixed, max_iter=4, tol=None, accelerate=accelerate)
    assert np.diff(result.log_likelihoods).min() > -1e-8
    assert result.log_likelihood == pytest.approx(replace(result.model).log_likelihood(data, [40, 1, 19]))
    for name in fixed:
        assert_array_equal(getattr(result.model, name), getattr(start, name))


@pytest.mark.parametrize("offset", [0, 1e11])
def test_the_nile_has_durbin_and_koopmans_variances_at_any_offset(offset):
    start, options = LDS(1, 1e3, 1, 1e4, offset, 1e12), {"fixed": ("A", "C", "mu0", "P0"), "tol": 1e-9}
    plain, quick = (em(start, nile()[1] + offset, accelerate=flag, **options) for flag in (False, True))
    for result in plain, quick:
        assert_allclose([result.model.Sigma.item(), result.model.Gamma.item()], [15099, 1469.1], rtol=1e-2)
    assert 5 * len(quick.log_likelihoods) < len(plain.log_likelihoods)


def test_a_state_with_no_noise_gains_none():
    start = LDS([[1, 1], [0, 1]], np.diag([0, 1]), [1, 0], 1, [0, 0], np.eye(2))
    result = em(start, X[:, 0], fixed=("A", "C"), max_iter=9, tol=None)
    assert_array_equal(result.model.Gamma[0], 0)
    assert result.n_parameters == 1 + 1 + 2 + 3


def test_fit_beats_the_truth_can_be_replayed_and_remembers_its_columns():
    frame = pd.DataFrame(X, columns=["east", "north"])
    result = fit(frame, 2)
    assert result.converged
    assert not result.degenerate
    assert result.log_likelihood == pytest.approx(result.model.log_likelihood(X))
    assert result.log_likelihood > SPIRAL.log_likelihood(X)
    replay = fit_steps(result.start, X, max_iter=3)
    assert_allclose([step.log_likelihood for step in replay], result.log_likelihoods[:4])
    with pytest.raises(ValueError, match="in that order"):
        result.model.filter(frame[["north", "east"]])


def test_a_fitted_model_lets_new_data_begin_anywhere():
    result, new = fit(X, 2), X[abs(X - X[0]).sum(axis=1).argmax() :][:5]
    assert result.model.log_likelihood(new) > SPIRAL.log_likelihood(new) - 2


@pytest.mark.parametrize("L", [1, 2, 3])
def test_fit_makes_no_spike_of_the_first_observation(L):
    flow = nile()[1]
    result = fit(flow, L)
    assert result.model.log_likelihood(flow[:1]) < -np.log(flow.std())
    assert result.log_likelihood > -641  # A wandering level reaches this.


def test_bic_finds_the_number_of_states():
    assert np.argmin([fit(X, L, tol=1e-4).bic for L in (1, 2, 3)]) == 1


@pytest.mark.parametrize(
    ("data", "L"),
    [(np.full(100, 0.3), 1), (np.full(30, 7.0), 2), (np.arange(30.0), 2), (np.sin(np.arange(40.0)), 2)],
    ids=["constant", "constant with a spare state", "line", "sine"],
)
def test_exact_data_are_fitted_promptly_and_called_degenerate(data, L):
    result = fit(data, L, max_iter=100)
    assert result.converged
    assert result.degenerate
    assert_allclose(result.model.emit(result.model.smooth(data)).means.ravel(), data, atol=1e-3)


def test_a_copied_column_shares_its_noise():
    result = fit(X[:40, [0, 0]], 2)
    assert result.degenerate
    assert_allclose(result.model.Sigma, result.model.Sigma[0, 0], atol=1e-6)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: em(SPIRAL, X, fixed="V0"), "fixed names"),
        (lambda: fit(X, 0), "n_states must be"),
        (lambda: fit(X[:3], 2), "only 2 transition"),
        (lambda: fit(pd.DataFrame({"a": X[:, 0], "b": None}), 1), "column 'b' of X is missing"),
        (lambda: fit(pd.DataFrame({"day": pd.date_range("2020", periods=150), "x": X[:, 0]}), 1), "dates in order"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
