import numpy as np
import pytest
from matplotlib.figure import Figure

from prml_core.datasets import opticks
from prml_core.hmm import baum_welch
from prml_core.widgets.hmm import letters
from prml_core.widgets.hmm.lagrange import lagrange
from prml_core.widgets.hmm.weighted_fit import weighted_fit
from prml_core.widgets.player import signed

pytestmark = pytest.mark.filterwarnings("error")


def summit(panel):
    ax = Figure().add_subplot()
    panel.draw(ax)
    x, y = ax.lines[0].get_data()
    return x[np.argmax(y)]


@pytest.mark.parametrize("stays", [1, 2.5, 7])
def test_the_best_row_is_the_share_of_the_counts(stays):
    run = lagrange().run(stays=stays)
    assert summit(run.panels[1]) == pytest.approx(stays / 10)
    assert run.html(0) != run.html(run.last)


@pytest.mark.parametrize(("moving", "best"), [("mean", 1), ("variance", 3)])
def test_the_best_gaussian_has_the_weighted_moments(moving, best):
    run = weighted_fit(np.array([0.0, 4.0]), np.array([0.75, 0.25])).run(moving=moving)
    assert summit(run.panels[1]) == pytest.approx(best)
    assert run.html(0) != run.html(run.last)


@pytest.mark.parametrize(("gamma", "cause"), [([1], "one length"), ([1, 0], "two different"), ([1, np.nan], "finite")])
def test_weights_that_fix_no_gaussian_are_refused(gamma, cause):
    with pytest.raises(ValueError, match=cause):
        weighted_fit([0, 4], gamma)


def test_letters_shows_markup_as_text():
    assert "<script" not in letters.letters("<script> $x_1$").face.panels.value


def test_letters_ends_at_the_fit_of_baum_welch():
    text = opticks()[:300]
    alphabet, X = np.unique(list(text), return_inverse=True)
    fit = baum_welch(letters.random_model(len(alphabet), 4), X, tol=letters.TOL)
    assert letters.letters(text).run(start=4).captions[-1].endswith(signed(fit.log_likelihood))


def test_letters_refuses_an_empty_text():
    with pytest.raises(ValueError, match="empty"):
        letters.letters("")
