"""The estimator, against scikit-learn's and on inputs that break it."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.estimator_checks import check_estimator

from prml_core.datasets import motorcycle, noisy_sinc
from prml_core.gp import GPRegressor, GPState
from prml_core.kernels.rbf import ScaledRBF
from prml_core.numerics.reading import PLAIN

pytestmark = pytest.mark.filterwarnings("error")


def gaussian(A, B, length):
    return np.exp(-cdist(A, B, "sqeuclidean") / (2 * length**2))


@pytest.mark.parametrize(
    ("ours", "theirs", "N", "D"),
    [(None, RBF(np.ones(5)), 80, 5), (None, RBF(), 600, 1), (Matern(), Matern(), 80, 5)],
    ids=["length scales", "several cells", "a kernel object"],
)
def test_agrees_with_scikit_learn(ours, theirs, N, D):
    X, t = make_friedman1(N + 20, 5, noise=1, random_state=0) if D > 1 else noisy_sinc(N + 20)
    X, t, new = X[20:], (t[20:] - t[20:].mean()) / t.std(), X[:20]
    model, peer = GPRegressor(ours).fit(X, t), GaussianProcessRegressor(ConstantKernel() * theirs + WhiteKernel())
    assert model.log_evidence_ == pytest.approx(peer.fit(X, t).log_marginal_likelihood_value_, abs=0.01)
    assert_allclose([model.amplitude_, *model.theta_, 1 / model.beta_], np.exp(peer.kernel_.theta), rtol=0.1)
    assert_allclose(model.predict(new, return_std=True), peer.predict(new, return_std=True), atol=0.01)


def test_units_of_each_column_and_of_the_targets_change_nothing():
    X, t = make_friedman1(60, 5, noise=1, random_state=0)
    units = np.array([1e-9, 1, 1e9, 3, 1e20])
    plain, moved = GPRegressor().fit(X, t), GPRegressor().fit((X + 1e5) * units, 1e-12 * (t - 1e4))
    mean, std = moved.predict((X + 1e5) * units, return_std=True)
    assert_allclose(moved.theta_, plain.theta_ * units, rtol=1e-4)
    assert_allclose([1e12 * mean + 1e4, 1e12 * std], plain.predict(X, return_std=True), atol=1e-4)


@pytest.mark.parametrize("guess", [1e-3, 1, 1e4])
def test_a_function_of_ones_own_is_learned_from_a_poor_guess(guess):
    X, t = motorcycle()
    own, built_in = GPRegressor(lambda A, B, ell: 7 * gaussian(A, B, ell), theta=[guess]), GPRegressor().fit(X, t)
    assert_allclose(own.fit(X, t).predict(X, return_std=True), built_in.predict(X, return_std=True), atol=0.2)
    assert 7 * own.amplitude_ == pytest.approx(built_in.amplitude_, rel=0.02)


def test_a_linear_kernel_with_no_parameters_finds_the_plane():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2))
    model = GPRegressor(lambda A, B: 1 + A @ B.T).fit(X, rng.normal(X @ [2, -1], 0.1))
    assert_allclose(model.predict([[10, 10]]), 10, atol=0.3)
    assert model.beta_ == pytest.approx(100, rel=0.25)


@pytest.mark.parametrize(
    ("D", "f", "noise"),
    [(6, lambda X: np.sin(20 * X[:, 3]) + X[:, 0], 0.1), (1, lambda X: X[:, 0] + 0.02 * np.sin(60 * X[:, 0]), 0.002)],
    ids=["one fast column", "a faint wave on a trend"],
)
def test_fine_detail_is_not_taken_for_noise(D, f, noise):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (200, D))
    assert GPRegressor().fit(X, rng.normal(f(X), noise)).beta_ ** -0.5 == pytest.approx(noise, rel=0.3)


@pytest.mark.parametrize(("N", "D"), [(30, 10), (60, 40)])
def test_the_bars_hold_with_few_rows_for_each_length_scale(N, D):
    def coverage(seed, noise_check):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(N + 500, D))
        t = 1e3 * rng.normal(5 + X[:, :3].sum(axis=1), 0.3)
        mean, std = GPRegressor(noise_check=noise_check).fit(X[:N], t[:N]).predict(X[N:], return_std=True)
        return np.mean(abs(t[N:] - mean) < 1.96 * std)

    assert 0.9 < np.mean([coverage(seed, True) for seed in range(4)]) < 0.995
    assert np.mean([coverage(seed, False) for seed in range(4)]) < 0.8


def test_copies_of_rows_do_not_hide_the_noise():
    X, t = make_friedman1(100, 5, noise=1, random_state=0)
    assert GPRegressor().fit(np.tile(X, (3, 1)), np.tile(t, 3)).beta_ == pytest.approx(GPRegressor().fit(X, t).beta_)


def test_exact_and_constant_data_get_positive_error_bars():
    X, new = np.linspace(0, 5, 30)[:, None], np.linspace(0, 5, 99)[:, None]
    for f in np.sin, np.zeros_like, np.ones_like:
        mean, std = GPRegressor().fit(X, f(X[:, 0])).predict(new, return_std=True)
        assert_allclose(mean, f(new[:, 0]), atol=1e-4)
        assert 0 < std.min() <= std.max() < 1e-3
    assert_allclose(GPRegressor().fit(np.ones((30, 2)), X[:, 0]).predict([[1, 1]]), 2.5)


def test_steps_climb_and_end_where_fit_does():
    X, t = motorcycle()
    model = GPRegressor()
    states = list(model.steps(X, t))
    assert not hasattr(model, "n_features_in_")
    assert [state.n_iter for state in states] == list(range(len(states)))
    assert [state.converged for state in states] == [False] * (len(states) - 1) + [True]
    assert np.diff([state.log_evidence for state in states]).min() > 0
    assert_array_equal(states[-1].predict(X), model.fit(X, t).predict(X))
    with pytest.warns(ConvergenceWarning):
        assert not GPRegressor(max_iter=1).fit(X, t).converged_


def test_dates_are_read_alike_at_any_resolution_and_columns_by_name():
    days = pd.DataFrame({"day": np.arange("2020-01", "2020-03", dtype="M8[D]"), "other": np.arange(60) % 7})
    model = GPRegressor().fit(days, np.sin(np.arange(60) / 9))
    for predictor in model, model.state_:
        assert_array_equal(predictor.predict(days.astype({"day": "M8[ns]"})), model.predict(days))
        with pytest.raises(ValueError, match="order"):
            predictor.predict(days[["other", "day"]])


@pytest.mark.parametrize(
    ("D", "scale", "noise", "is_thin"),
    [(1, 0.2, 1e-4, True), (2, 1.5, 0.1, True), (1, 1, 1e-9, False), (8, 2, 0.1, False)],
)
def test_error_bars_from_a_thin_factor_are_scikit_learns_near_the_data_and_far(D, scale, noise, is_thin):
    rng, scales = np.random.default_rng(D), np.full(D, float(scale))
    X, new = rng.uniform(-1, 1, (520, D)), rng.uniform(-3, 3, (300, D))
    X[:200] = X[0]
    t = np.sin(X[:, 0])
    state = GPState(ScaledRBF(scales), scales, 3, 1 / (3 * noise), 0, 0, 0, True, X, t, PLAIN)
    peer = GaussianProcessRegressor(3 * RBF(scales) + WhiteKernel(3 * noise), alpha=0, optimizer=None).fit(X, t)
    assert (state.thin_root is not None) == is_thin
    assert_allclose(state.predict(new, True)[1], peer.predict(new, True)[1], rtol=2e-4 if noise > 1e-8 else 1e-2)
    assert "thin_root" not in vars(pickle.loads(pickle.dumps(state)))


def test_a_pickle_holds_no_square_matrix():
    X, t = noisy_sinc(300)
    model = GPRegressor(gaussian, theta=[1]).fit(X, t)
    saved = pickle.dumps(model)
    assert len(saved) < 4 * X.nbytes
    assert_array_equal(pickle.loads(saved).predict(X, return_std=True), model.predict(X, return_std=True))


@pytest.mark.parametrize("kernel", [None, lambda A, B, gamma: rbf_kernel(A, B, gamma)])
def test_the_memory_limit_is_what_a_fit_takes(kernel):
    (X, t), theta = noisy_sinc(700), [1] if kernel else []
    tracemalloc.start()
    GPRegressor(kernel, theta=theta).fit(X, t)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.reset_peak()
    with pytest.raises(MemoryError, match=r"700 rows would take .* MB"):
        GPRegressor(kernel, theta=theta, max_memory=0.95 * peak).fit(X, t)
    assert tracemalloc.get_traced_memory()[1] < peak / 10
    tracemalloc.stop()
    GPRegressor(kernel, theta=theta, max_memory=1.3 * peak).steps(X, t)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "rbf"}, "kernel must be None or a callable"),
        ({"kernel": lambda A, B: np.tanh(A @ B.T)}, "positive semidefinite"),
        ({"kernel": lambda A, B: np.exp(A - B.T)}, "symmetric"),
        ({"kernel": lambda A, B: A}, "kernel must map"),
        ({"kernel": gaussian, "theta": [0]}, "theta must be positive"),
        ({"theta": [1]}, "theta must be empty"),
        ({"max_memory": 0}, "max_memory must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        GPRegressor(**options).fit(*noisy_sinc(10))


def test_scikit_learn_contract():
    check_estimator(GPRegressor(), on_skip=None)
