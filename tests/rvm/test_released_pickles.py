"""Models that release 0.2.0 pickled open, give that release's answers, and can be fitted again."""

import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone, is_regressor

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture
def stored():
    return pickle.loads((Path(__file__).parents[1] / "released/rvm.pickle").read_bytes())


def test_estimators_answer_the_same_and_can_be_refitted(stored):
    assert len(stored["models"]) == 15
    for model, X, y, expected in stored["models"]:
        for opened in model, pickle.loads(pickle.dumps(model)):
            answer = opened.predict(X, return_std=True) if is_regressor(model) else opened.predict_proba(X)
            assert_allclose(answer, expected, atol=1e-10)
        assert clone(model).fit(X, y).score(X, y) == model.fit(X, y).score(X, y) > 0.55


def test_a_state_of_the_evidence_approximation_opens_whole(stored):
    state, gamma, Sigma = stored["shared"]
    assert state.gamma == gamma
    assert_allclose(state.posterior.Sigma, Sigma)
