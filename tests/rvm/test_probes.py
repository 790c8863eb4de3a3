"""Signals that no single basis function shows, where the sequential algorithm alone stops near an empty model."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import legendre

from prml_core.datasets import noisy_sinc
from prml_core.rvm import RVMClassifier, RVMRegressor, sequential
from prml_core.rvm.tableau import InnerProducts
from tests.linear.reference import seeds

N = 400


def fast_wave(rng):
    x = rng.random(2 * N)
    return RVMRegressor(), x[:, None], rng.normal(np.sin(7 * np.pi * x), 0.1)


def contrast(rng):
    common, signal, *others = rng.normal(size=(12, 2 * N))
    return RVMRegressor(None), np.column_stack([common, common + 0.01 * signal, *others]), rng.normal(signal, 0.1)


def cubic_in_years(rng):
    year = rng.uniform(1900, 2020, 2 * N)
    return RVMRegressor(None), year[:, None] ** [1, 2, 3], rng.normal(legendre(3)((year - 1960) / 60), 0.02)


def sign_of_a_contrast(rng):
    _, X, t = contrast(rng)
    return RVMClassifier(None), X, t > 0


def chequerboard(rng):
    X = rng.uniform(0, 4, (2 * N, 2))
    return RVMClassifier(), X, X.astype(int).sum(axis=1) % 2


every_problem = pytest.mark.parametrize(
    "problem", [fast_wave, contrast, cubic_in_years, sign_of_a_contrast, chequerboard]
)


@every_problem
@settings(max_examples=5)
@given(seed=seeds)
def test_the_signal_is_found(problem, seed):
    model, X, t = problem(np.random.default_rng(seed))
    assert model.fit(X[:N], t[:N]).score(X[N:], t[N:]) > 0.9
    assert model.converged_


@every_problem
def test_it_is_missed_without_a_probe(problem, monkeypatch):
    monkeypatch.setattr(sequential, "MAX_PROBES", 0)
    model, X, t = problem(np.random.default_rng(0))
    assert model.fit(X[:N], t[:N]).score(X[N:], t[N:]) < 0.7


@pytest.mark.parametrize("problem", [fast_wave, sign_of_a_contrast])
def test_steps_pass_through_a_probe_and_end_where_fit_does(problem):
    model, X, t = problem(np.random.default_rng(0))
    states = list(model.steps(X[:N], t[:N]))
    assert [state.n_iter for state in states] == list(range(model.fit(X[:N], t[:N]).n_iter_ + 1))
    assert np.isfinite([state.log_evidence for state in states]).all()
    assert_array_equal(states[-1].alpha, model.alpha_)


def test_a_probe_that_finds_nothing_changes_nothing(monkeypatch):
    X, t = noisy_sinc(40)
    probed = RVMRegressor(gamma=1 / 9).fit(X, t)
    monkeypatch.setattr(sequential, "MAX_PROBES", 0)
    assert_array_equal(RVMRegressor(gamma=1 / 9).fit(X, t).alpha_, probed.alpha_)


@pytest.mark.parametrize("shape", [(8, 50), (50, 8)], ids=["few functions", "low rank"])
def test_least_residual_is_that_of_least_squares(shape):
    rng = np.random.default_rng(0)
    F, t = rng.normal(size=shape), rng.normal(size=60)
    Phi = np.linalg.qr(rng.normal(size=(60, shape[1])))[0] @ F.T
    residual = t - Phi @ np.linalg.lstsq(Phi, t)[0]
    assert_allclose(InnerProducts(F, t @ Phi, t @ t).least_residual(1e-8), residual @ residual, rtol=1e-6)
