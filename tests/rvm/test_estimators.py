"""Life among scikit-learn's tools, and the manners of a long fit."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits

from prml_core.datasets import noisy_sinc, ripley
from prml_core.numerics import progress
from prml_core.rvm import RVMClassifier, RVMRegressor

FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator", [RVMRegressor(), RVMClassifier(), RVMRegressor(None, solver="reestimate")], ids=str
)
def test_scikit_learn_contract(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [result["check_name"] for result in results if result["status"] not in ("passed", "skipped")] == []


@pytest.mark.parametrize(("estimator", "data"), [(RVMRegressor, noisy_sinc()), (RVMClassifier, ripley())])
def test_grid_search_over_a_pipeline_finds_the_sensible_width(estimator, data):
    parameter = f"{estimator.__name__.lower()}__gamma"
    search = GridSearchCV(make_pipeline(StandardScaler(), estimator()), {parameter: [1e-9, 1, 1e6]}, cv=FOLDS)
    assert search.fit(*data).best_params_ == {parameter: 1}


def test_cross_validation_splits_a_precomputed_kernel():
    X, t = noisy_sinc()
    precomputed = cross_val_predict(RVMRegressor("precomputed", noise_check=False), rbf_kernel(X, X, 0.2), t, cv=FOLDS)
    assert_allclose(
        precomputed, cross_val_predict(RVMRegressor(gamma=0.2, noise_check=False), X, t, cv=FOLDS), atol=1e-6
    )


@pytest.mark.parametrize("estimator", [RVMRegressor, RVMClassifier])
@pytest.mark.parametrize("kernel", ["rbf", None])
def test_pickle_holds_only_a_few_of_the_rows(estimator, kernel):
    X, t = noisy_sinc(6000)
    model = estimator(kernel).fit(X, t > 0.3 if estimator is RVMClassifier else t)
    saved = pickle.dumps(model)
    assert len(saved) < X.nbytes / 2
    assert_array_equal(pickle.loads(saved).predict(X), model.predict(X))


def test_prediction_in_blocks_equals_prediction_in_pieces():
    model, X = RVMRegressor().fit(*noisy_sinc()), np.linspace(-10, 10, 100_001)[:, None]
    assert_allclose(np.array(model.predict(X, return_std=True))[:, ::500], model.predict(X[::500], return_std=True))


def test_changing_the_data_does_not_change_steps_or_models():
    X, t = noisy_sinc()
    model, steps = RVMRegressor().fit(X, t), RVMRegressor().steps(X, t)
    expected = model.predict([[1.0]])
    X[:], t[:] = 0, 0
    assert model.predict([[1.0]]) == list(steps)[-1].predict([[1.0]]) == expected


@pytest.mark.parametrize(("is_long", "wanted"), [(True, True), (True, False), (False, True)])
def test_progress_bar_appears_only_when_wanted_in_a_long_fit(monkeypatch, capsys, is_long, wanted):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0 if is_long else 1e6)
    assert RVMRegressor(solver="reestimate", progress=wanted).fit(*noisy_sinc(20)).converged_
    assert ("RVMRegressor" in capsys.readouterr().err) == (is_long and wanted)


def test_blas_has_one_thread_inside_a_fit_and_its_own_outside():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def kernel(A, B):
        seen.update(threads())
        return rbf_kernel(A, B)

    seen = set()
    with threadpool_limits(2, "blas"):
        outside = threads()
        RVMRegressor(kernel).fit(*noisy_sinc(10))
        for _ in RVMRegressor(kernel, max_iter=2).steps(*noisy_sinc(10)):
            assert threads() == outside
    assert seen <= {1}
