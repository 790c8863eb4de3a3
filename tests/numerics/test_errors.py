from sklearn.exceptions import ConvergenceWarning

from prml_core import hmm
from prml_core.numerics.errors import NotConvergedWarning
from tests.numerics.processes import run


def test_one_warning_serves_both_documented_filters():
    assert hmm.NotConvergedWarning is NotConvergedWarning
    assert issubclass(NotConvergedWarning, ConvergenceWarning)


def test_the_hmm_is_imported_without_scikit_learn():
    assert run("import sys, prml_core.hmm; print('sklearn' in sys.modules)") == "False\n"
