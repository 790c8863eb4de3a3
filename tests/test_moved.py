"""Pickles that release 0.2.0 wrote open, and give that release's answers."""

import pickle
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prml_core.moved import MOVED

RELEASED = Path(__file__).parent / "released"


def test_every_row_leads_to_its_class():
    for old, classes in MOVED.items():
        for name, home in classes.items():
            assert getattr(import_module(old), name) is resolve_name(home)


def test_other_missing_modules_stay_missing():
    with pytest.raises(ModuleNotFoundError):
        import_module("prml_core.hmm.emission")


def test_hmm_results_open_whole():
    for X, stored, answers in pickle.loads((RELEASED / "hmm.pickle").read_bytes()):
        model = stored["fit"].model
        assert stored["fit"].bic == answers["bic"]
        assert_allclose(stored["posterior"].xi, answers["xi"], atol=1e-12)
        assert_allclose(model.smooth(X).xi, answers["xi"], atol=1e-12)
        assert_allclose(stored["forecast"].log_density(X), answers["density"])
        assert_allclose(stored["step"].model.log_likelihood(X), stored["step"].log_likelihood)
        assert_array_equal(model.viterbi(X).states, stored["path"].states)
        assert_allclose(model.sample(5).X, stored["sample"].X)
