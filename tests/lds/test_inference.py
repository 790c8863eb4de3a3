import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prml_core.lds import LDS, em, kalman
from prml_core.numerics.errors import TooLargeError
from tests.lds.oracles import SPIRAL, dense, random_model, with_gaps

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)
X = SPIRAL.sample(30).X


def assert_smooths(model, X, exact=False, tol=1e-7):
    """Errors are measured in posterior standard deviations."""
    (log_likelihood, means, V), L, n = dense(model, X, exact), len(model.A), np.arange(len(X))
    smoothed, filtered = model.smooth(X), model.filter(X)
    sigma = np.sqrt(V[n, :L, n, :L].diagonal(axis1=1, axis2=2)) + 1e-6
    units = sigma[:, :, None] * sigma[:, None]
    assert_allclose(
        [model.log_likelihood(X), smoothed.log_likelihood, filtered.log_likelihood], log_likelihood, atol=tol
    )
    assert_allclose((smoothed.means - means[:, :L]) / sigma, 0, atol=tol)
    assert_allclose((smoothed.covariances - V[n, :L, n, :L]) / units, 0, atol=tol)
    errors = smoothed.cross_covariances - V[n[:-1], :L, n[1:], :L]
    assert_allclose(errors / sigma[:-1, :, None] / sigma[1:, None], 0, atol=tol)
    assert_allclose((filtered.covariances[-1] - V[-1, :L, -1, :L]) / units[-1], 0, atol=tol)


@seeded
@given(st.integers(1, 18), st.integers(1, 10), st.integers(1, 6), st.sampled_from([0, 0.3, 1]), st.integers(0, 999))
def test_any_model_matches_the_joint_gaussian(L, D, N, share, seed):
    model = random_model(L, D, np.random.default_rng(seed))
    assert_smooths(model, with_gaps(model.sample(N, seed).X, share, seed))


@pytest.mark.parametrize("L", [1, 2, 3, 9, 13])
def test_what_lies_beside_a_matrix_in_memory_is_never_used(L, monkeypatch):
    monkeypatch.setattr(np, "empty", lambda shape, dtype=float: np.full(shape, np.nan if dtype is float else -1, dtype))
    model = random_model(L, 2, np.random.default_rng(L))
    assert_smooths(model, with_gaps(model.sample(6).X, 0.3))


TREND = LDS([[1, 1], [0, 1]], np.diag([0.25, 0.0625]), [1, 0], 0.5, [0, 0], np.eye(2))
HARD = {
    "a broad prior": (replace(TREND, P0=1e16 * np.eye(2)), 6),
    "a known start": (replace(TREND, P0=np.zeros((2, 2)), Gamma=np.diag([0, 1])), 6),
    "a moving average, seen exactly": (
        LDS([[0, 1], [0, 0]], [[1, 1 / 64], [1 / 64, 1 / 4096]], [1, 0], 0, [0, 0], np.eye(2)),
        12,
    ),
    "decay without noise": (LDS([[0.5, 0.4375], [0.5, 0.5]], np.zeros((2, 2)), [1, 0], 1, [0, 0], np.eye(2)), 12),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_models_match_exact_arithmetic(name):
    model, N = HARD[name]
    assert_smooths(model, np.random.default_rng(0).integers(-3, 4, (N, 1)).astype(float), exact=True, tol=1e-6)


def test_gaps_unsettle_the_covariances():
    X = SPIRAL.sample(130).X
    X[60:64, 0] = X[66] = np.nan
    assert len(SPIRAL.smooth(X).table) < len(X) - 5 > len(SPIRAL.filter(X).table)
    assert_smooths(SPIRAL, X)


def test_the_books_equations_agree():
    A, Gamma, C, Sigma = SPIRAL.A, SPIRAL.Gamma, SPIRAL.C, SPIRAL.Sigma
    predicted, P, total, steps = SPIRAL.mu0, SPIRAL.P0, 0, []
    for x, step in zip(X, SPIRAL.filter_steps(X), strict=True):
        K = kalman.gain(P, C, Sigma)
        mu, V = kalman.correct(predicted, P, x, K, C)
        total += kalman.log_normaliser(predicted, P, x, C, Sigma)
        for ours, theirs in zip(step, (x, predicted, P, K, mu, V), strict=True):
            assert_allclose(ours, theirs, atol=1e-10)
        predicted, P = kalman.predict(mu, V, A, Gamma)
        steps.append((mu, V, P))
    smoothed, (mu_hat, V_hat, _) = SPIRAL.smooth(X), steps.pop()
    assert smoothed.log_likelihood == pytest.approx(total)
    for n, (mu, V, P) in reversed(list(enumerate(steps))):
        J = kalman.smoother_gain(V, P, A)
        assert_allclose(smoothed.cross_covariances[n], kalman.cross_covariance(J, V_hat), atol=1e-10)
        mu_hat, V_hat = kalman.smooth(mu, V, mu_hat, V_hat, J, P, A)
        assert_allclose(np.c_[smoothed.means[n], smoothed.covariances[n]], np.c_[mu_hat, V_hat], atol=1e-10)


def test_the_gain_explains_each_correction_under_gaps_and_a_broad_prior():
    model = LDS(1, 1, [[1], [2]], np.eye(2), 0, 1e18)
    for step in model.filter_steps([[1, 3], [None, 2], [None, None], [0, 1]]):
        assert_allclose(step.mu, step.predicted + step.K @ np.nan_to_num(step.x - model.C @ step.predicted))


@seeded
@given(st.lists(st.integers(-60, 60), min_size=4, max_size=4))
def test_units_change_nothing(powers):
    z, x = np.split(10.0 ** np.array(powers), 2)
    m, data = SPIRAL, with_gaps(X, 0.2)
    zz, xx = np.outer(z, z), np.outer(x, x)
    scaled = LDS(m.A * z[:, None] / z, m.Gamma * zz, m.C * x[:, None] / z, m.Sigma * xx, m.mu0 * z, m.P0 * zz)
    assert_allclose(scaled.smooth(data * x).covariances / zz, m.smooth(data).covariances, atol=1e-9)
    ours, theirs = (em(*pair, max_iter=3, tol=None).model for pair in ((scaled, data * x), (m, data)))
    assert_allclose(ours.Sigma / xx, theirs.Sigma, atol=1e-9)
    assert_allclose(ours.A / z[:, None] * z, theirs.A, atol=1e-9)


def test_sequences_are_independent():
    parts = np.split(with_gaps(SPIRAL.sample(300).X, 0.005), [200, 201])
    together, apart = SPIRAL.smooth(parts), [SPIRAL.smooth(part) for part in parts]
    for name in "means", "covariances", "cross_covariances":
        assert_allclose(getattr(together, name), np.concatenate([getattr(part, name) for part in apart]))


def test_a_forecast_is_the_joint_gaussians():
    _, means, V = dense(SPIRAL, np.vstack([X[:5], np.full((3, 2), np.nan)]))
    observations, states = SPIRAL.forecast(X[:5], 3)
    assert_allclose(np.c_[states.means, observations.means], means[5:])
    assert_allclose(observations.covariances, V[range(5, 8), 2:, range(5, 8), 2:])


def test_samples_have_the_models_noise():
    X, Z = SPIRAL.sample(50_000)
    noise = np.cov(np.c_[Z[1:] - Z[:-1] @ SPIRAL.A.T, (X - Z @ SPIRAL.C.T)[1:]].T)
    assert_allclose(noise, np.block([[SPIRAL.Gamma, np.zeros((2, 2))], [np.zeros((2, 2)), SPIRAL.Sigma]]), atol=0.015)
    assert_array_equal(replace(SPIRAL, P0=np.zeros((2, 2))).sample(1).states, [SPIRAL.mu0])


@pytest.mark.parametrize(
    "held", [np.ndarray.tolist, np.asfortranarray, np.ma.masked_invalid, lambda X: pd.DataFrame(X).astype("Float64")]
)
def test_data_as_people_hold_them(held):
    data = with_gaps(X, 0.2)
    assert SPIRAL.log_likelihood(held(data)) == SPIRAL.log_likelihood(data)


def test_a_model_owns_its_parameters_and_survives_a_pickle():
    A = np.array([[0.5]])
    model = LDS(A, 1, 1, 1, 0, 1)
    A[0, 0], before = 9, model.log_likelihood([1, 2])
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.A.item(), copy.A.flags.writeable, copy.log_likelihood([1, 2])) == (0.5, False, before)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: replace(SPIRAL, A=[1, 2]), "shape of A must be square"),
        (lambda: replace(SPIRAL, C=[1, 2, 3]), "shape of C"),
        (lambda: replace(SPIRAL, Sigma=1), r"shape of Sigma must be \(2, 2\)"),
        (lambda: replace(SPIRAL, Gamma=[[1, 0], [0.5, 1]]), "Gamma must be symmetric"),
        (lambda: replace(SPIRAL, P0=-np.eye(2)), "P0 must be positive semidefinite"),
        (lambda: replace(SPIRAL, mu0=[0, np.nan]), "mu0 must be finite"),
        (lambda: SPIRAL.filter([[0, np.inf]]), "X must be finite"),
        (lambda: SPIRAL.filter(X.T), "30 column"),
        (lambda: SPIRAL.forecast([X, X]), "number of sequences"),
        (lambda: LDS(1, 0, 1, 0, 0, 1).filter([1, 1]), r"X\[1, 0\] has no density"),
        (lambda: LDS(9, 1, 1, 1, 0, 1).forecast([1], 1000), "overflow"),
        (lambda: LDS(9, 1, 1, 1, 0, 1).smooth([1, *[None] * 1000, 1]), "overflow"),
        (lambda: LDS(9, 1, 1, 1, 0, 1).sample(1000), "overflow"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_huge_job_is_refused():
    with pytest.raises(TooLargeError, match="smoothing"):
        random_model(60, 1, np.random.default_rng(0)).smooth(np.zeros(100_000))
    with pytest.raises(TooLargeError, match="horizon"):
        SPIRAL.forecast(X, 10**12)


def test_memory_is_linear_in_the_number_of_steps():
    peaks = []
    for N in 2000, 2000, 20_000:  # The first run loads the compiled code.
        data = with_gaps(SPIRAL.sample(N).X, 0.1)
        tracemalloc.start()
        em(SPIRAL, data, max_iter=2, tol=None)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 10.5 * peaks[1]
