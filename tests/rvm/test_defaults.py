"""Under default settings, fits predict well and their error bars and probabilities hold on fresh data."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, legendre
from sklearn.datasets import make_circles, make_friedman1
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel

from prml_core.datasets import noisy_sinc, sinc
from prml_core.rvm import RVMClassifier, RVMRegressor
from tests.linear.reference import direct_posterior, sparse_problem

pytestmark = pytest.mark.filterwarnings("error")
N, FRESH = 160, 1000
TOTAL = N + FRESH


def plane(rng):
    X = rng.normal(size=(TOTAL, 8))
    return X, X @ np.arange(8) / 4, 0.5


def seasons(rng):
    X = rng.uniform(0, 9, (TOTAL, 1))
    return X, np.sin(2 * np.pi * X[:, 0]), 0.1


def interaction(rng):
    X = rng.normal(size=(TOTAL, 4))
    return X, X[:, 0] * X[:, 1], 0.1


def far_outlier(rng):
    X = np.r_[[[500]], rng.uniform(-10, 10, (TOTAL - 1, 1))]
    return X, sinc(X), 0.1


def unlike_units(rng):
    X = rng.normal(size=(TOTAL, 2))
    return X * [1e-3, 1e6], np.sin(X[:, 0]) + X[:, 1], 0.1


def pure_noise(rng):
    return rng.normal(size=(TOTAL, 6)), np.zeros(TOTAL), 1


def many_features(rng):
    X = rng.normal(size=(TOTAL, 400))
    return X, X[:, :6].sum(axis=1), 0.3


def contrast(rng):
    common, signal, *others = rng.normal(size=(12, TOTAL))
    return np.column_stack([common, common + 0.01 * signal, *others]), signal, 0.1


def cubic_in_years(rng):
    year = rng.uniform(1900, 2020, TOTAL)
    return year[:, None] ** [1, 2, 3], legendre(3)((year - 1960) / 60), 0.02


def scores(model, X, t):
    """Return the root mean square error, and the coverage of the 95% bars."""
    mean, std = model.predict(X, return_std=True)
    return np.sqrt(np.mean((t - mean) ** 2)), np.mean(abs(t - mean) < 1.96 * std)


def mean_scores(model, problem, rows=slice(N), jitter=0):
    """Return the error in units of the noise, and the coverage, over a few data sets."""
    found = []
    for rng in map(np.random.default_rng, range(4)):
        X, y, noise = problem(rng)
        t = rng.normal(y, noise)
        model.fit(rng.normal(X[rows], jitter), t[rows])
        found.append(np.divide(scores(model, X[N:], t[N:]), [noise, 1]))
    return np.mean(found, axis=0)


@pytest.mark.parametrize(
    ("kernel", "problem"),
    [("rbf", problem) for problem in (plane, interaction, seasons, far_outlier, unlike_units, pure_noise)]
    + [(None, problem) for problem in (many_features, contrast, cubic_in_years)],
)
@pytest.mark.parametrize("solver", ["sequential", "reestimate"])
def test_the_error_is_near_the_noise_and_the_bars_hold(kernel, problem, solver):
    error, coverage = mean_scores(RVMRegressor(kernel, solver=solver), problem)
    assert error < 1.25
    assert 0.92 < coverage < 0.985


@pytest.mark.parametrize(
    "options",
    [{"gamma": "scale"}, {"gamma": 50}, {"kernel": "laplacian"}, {"kernel": "sigmoid"}, {"beta": 100, "gamma": 0.1}],
    ids=str,
)
def test_the_bars_hold_at_a_poor_kernel_or_noise_of_the_users_choice(options):
    assert 0.9 < mean_scores(RVMRegressor(**options), plane)[1] < 0.995


def test_many_weak_features_are_not_all_dropped():
    def dense(rng):
        X = rng.normal(size=(TOTAL, N))
        return X, X @ rng.normal(size=N) / N**0.5, 0.1

    model = RVMRegressor(None)
    error, coverage = mean_scores(model, dense)
    assert error < 7  # The mean alone scores 10.
    assert coverage > 0.9
    assert model.beta_is_held_out_


@pytest.mark.parametrize("solver", ["sequential", "reestimate", "em"])
def test_no_feature_need_be_kept_even_without_a_bias(solver):
    rng = np.random.default_rng(0)
    X, t = rng.normal(size=(20, 50)), rng.normal(size=20)
    model = RVMRegressor(None, fit_intercept=False, solver=solver).fit(X, t)
    assert not model.relevance_.size
    assert_allclose(model.predict(X, return_std=True)[1], t.std(), rtol=0.3)


def test_the_bars_allow_for_a_bias_that_lies_outside_the_targets():
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 10, (100, 1))
    t = rng.normal(np.sin(X[:, 0]), 0.1)
    for kernel in "rbf", "laplacian":
        mean, std = RVMRegressor(kernel).fit(X, t).predict([[1000]], return_std=True)
        assert abs(mean - t.mean()) < std


def test_four_points_leave_doubt_far_away():
    p = RVMClassifier().fit([[0], [1], [2], [3]], [0, 0, 1, 1]).predict_proba([[-30], [0], [3], [30]])[:, 1]
    assert p[1] < 0.3 < 0.7 < p[2]
    assert_allclose(p[[0, 3]], 0.5, atol=0.01)


def test_a_sparse_signal_that_needs_every_row_is_kept():
    rng = np.random.default_rng(2)
    X = rng.normal(size=(1100, 512))
    t = rng.normal(X[:, :20].sum(axis=1), 0.01)
    assert scores(RVMRegressor(None).fit(X[:100], t[:100]), X[100:], t[100:])[0] < 0.015


def test_a_plane_is_found_without_a_bias():
    assert mean_scores(RVMRegressor(fit_intercept=False), plane)[0] < 1.25
    X = np.random.default_rng(0).normal(size=(TOTAL, 20))
    t = X.sum(axis=1) > 0
    assert RVMClassifier(fit_intercept=False).fit(X[:N], t[:N]).score(X[N:], t[N:]) > 0.8


def test_a_quiet_curve_is_followed_closely():
    def growth(rng):
        X = rng.uniform(0, 3, (TOTAL, 1))
        return X, np.exp(X[:, 0]), 1e-3

    assert mean_scores(RVMRegressor(), growth)[0] < 4


@pytest.mark.parametrize("jitter", [0, 0.02])
@pytest.mark.parametrize("rows", [np.tile(np.arange(N), 3), np.random.default_rng(0).integers(N, size=N)])
def test_copies_of_a_row_do_not_vouch_for_each_other(rows, jitter):
    error, coverage = mean_scores(RVMRegressor(), plane, rows, jitter)
    assert error < 1.25
    assert coverage > 0.9


def test_relevance_counts_the_users_rows_when_copies_are_passed_over():
    X, t = (np.repeat(array, 3, axis=0) for array in noisy_sinc(60))
    model = RVMRegressor().fit(X, t)
    assert_allclose(model.predict(X), rbf_kernel(X, X[model.relevance_], model.gamma_) @ model.coef_ + model.intercept_)


def test_exact_measurements_repeated_at_a_few_levels_are_believed():
    x = np.tile(np.arange(6.0), 20)
    assert RVMRegressor().fit(x[:, None], np.sin(3 * x)).score(x[:, None], np.sin(3 * x)) > 0.999


@pytest.mark.parametrize("kernel", ["rbf", "laplacian", lambda A, B: 5 * rbf_kernel(A, B, 0.1)])
def test_the_bars_widen_away_from_the_data(kernel):
    X, t = noisy_sinc()
    (_, mean), (near, far) = RVMRegressor(kernel).fit(X, t).predict([[0], [200]], return_std=True)
    assert near < 0.15
    assert 0.7 < far / np.sqrt(np.mean((t - mean) ** 2)) < 1.5


def test_one_wild_target_does_not_blow_up_the_bars():
    X, t = np.random.default_rng(0).normal(size=(10, 2)), np.r_[np.zeros(9), 1]
    assert RVMRegressor(None).fit(X, t).predict(X, return_std=True)[1].max() < 2


def test_without_the_check_the_bars_fail_and_the_user_is_told():
    X, t = sparse_problem(0, N=TOTAL, M=400)
    with pytest.warns(UserWarning, match="error bars are unreliable") as caught:
        model = RVMRegressor(None, noise_check=False).fit(X[:N], t[:N])
    assert caught[0].filename == __file__
    assert scores(model, X[N:], t[N:])[1] < 0.3


def test_every_alpha_is_still_at_its_fixed_point():
    X, t = make_friedman1(N, noise=1, random_state=0)
    model = RVMRegressor(fit_intercept=False).fit(X, t)
    m, _, gamma = direct_posterior(rbf_kernel(X, X[model.relevance_], model.gamma_), t, model.alpha_, model.beta_)
    assert model.beta_is_held_out_
    assert_allclose(model.alpha_ * m**2, gamma, atol=0.015)


def test_the_order_of_rows_and_precomputing_change_nothing():
    X, t = make_friedman1(60, noise=1, random_state=0)
    model = RVMRegressor().fit(X, t)
    for other in (
        RVMRegressor().fit(X[::-1], t[::-1]),
        RVMRegressor("precomputed").fit(rbf_kernel(X, X, model.gamma_), t),
    ):
        assert other.beta_ == pytest.approx(model.beta_, rel=0.2)
    assert_allclose(RVMRegressor().fit(X[::-1], t[::-1]).predict(X), model.predict(X), atol=0.01)


@pytest.mark.parametrize("kernel", ["rbf", None])
def test_steps_end_where_fit_does(kernel):
    X, t = sparse_problem(0, N=30, M=40)
    *_, last = RVMRegressor(kernel).steps(X, t)
    assert_array_equal(last.predict(2 * X, return_std=True), RVMRegressor(kernel).fit(X, t).predict(2 * X, True))


def test_fine_detail_among_many_rows_takes_little_memory():
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 12, (20_000, 1))
    tracemalloc.start()
    model = RVMRegressor(progress=False).fit(X, rng.normal(y := np.sin(2 * np.pi * X[:, 0]), 0.3))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.std(model.predict(X) - y) < 0.02
    assert peak < 200e6


def stripes(rng):
    X = rng.uniform(0, 5, (TOTAL, 1))
    return RVMClassifier(), X, expit(5 * np.sin(2 * np.pi * X[:, 0]))


def overlap(rng):
    X = rng.normal(size=(TOTAL, 30))
    return RVMClassifier(), X, expit(X.sum(axis=1) / 3)


def rare_class(rng):
    X = rng.normal(size=(TOTAL, 2))
    return RVMClassifier(), X, expit(2 * X[:, 0] - 3)


def rings(rng):
    X, t = make_circles(TOTAL, noise=0.03, random_state=rng.integers(100))
    return RVMClassifier(), X, t.astype(float)


def sign_of_a_contrast(rng):
    X, signal, _ = contrast(rng)
    return RVMClassifier(None), X, expit(8 * signal)


@pytest.mark.parametrize("problem", [stripes, overlap, rare_class, rings, sign_of_a_contrast])
def test_probabilities_are_near_the_true_ones(problem):
    found = []
    for rng in map(np.random.default_rng, range(4)):
        model, X, truth = problem(rng)
        t = rng.random(TOTAL) < truth
        p = model.fit(X[:N], t[:N]).predict_proba(X[N:])
        overconfidence = p.max(axis=1).mean() - model.score(X[N:], t[N:])
        found.append([log_loss(t[N:], p) - log_loss(t[N:], truth[N:]), overconfidence])
    excess_loss, overconfidence = np.mean(found, axis=0)
    assert excess_loss < 0.15
    assert abs(overconfidence) < 0.04


@pytest.mark.parametrize("gamma", [None, "scale", 5])
def test_no_class_is_sure_far_from_the_data(gamma):
    x = np.c_[np.r_[np.linspace(-3, -1, 15), np.linspace(1, 3, 15)]]
    p = RVMClassifier(gamma=gamma).fit(x, x[:, 0] > 0).predict_proba([[-1e4], [-6], [-2], [2], [6], [1e4]])[:, 1]
    assert_allclose(p[[0, -1]], 0.5, atol=0.01)
    assert p[1] < 0.6 > 1 - p[4]
    assert p[2] < 0.1 > 1 - p[3]


def test_a_class_of_one_point_leaves_the_others_clear():
    X = np.random.default_rng(0).normal(size=(61, 2))
    y = np.r_[2, np.arange(60) % 2]
    p = RVMClassifier().fit(X + 8 * y[:, None], y).predict_proba([[0, 0], [8, 8]])
    assert p.diagonal().min() > 0.85


@pytest.mark.parametrize("estimator", [RVMRegressor, RVMClassifier])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "sigmoid", None])
@pytest.mark.parametrize("rows", [2, 3, 5, 6])
def test_a_handful_of_rows_gives_finite_answers(estimator, kernel, rows):
    X = np.random.default_rng(0).normal(size=(rows, 7))
    model = estimator(kernel).fit(X, np.arange(rows) == 0)
    assert np.isfinite(model.predict(2 * X, True) if estimator is RVMRegressor else model.predict_proba(2 * X)).all()
