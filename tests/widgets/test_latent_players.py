"""The players of PRML 9.3, against answers found by other routes."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from prml_core.mixtures import Gaussian, Mixture, em
from prml_core.widgets.mixtures.bits import two_bits
from prml_core.widgets.mixtures.examples import faithful
from prml_core.widgets.mixtures.labellings import labellings
from prml_core.widgets.mixtures.m_step import OLD, three_moves
from prml_core.widgets.player import signed
from tests.widgets.test_animations import assert_plays

pytestmark = pytest.mark.filterwarnings("error")


def last_numbers(run):
    return np.array([float(caption.split()[-1].replace("−", "-")) for caption in run.captions])


@pytest.mark.parametrize("make", [labellings, three_moves, two_bits])
def test_it_plays(make):
    assert_plays(make())


@pytest.mark.parametrize("width", [0.5, 1.3, 2])
def test_the_average_over_every_labelling_is_q(width):
    run = labellings().run(width=width)
    panel, ax = run.panels[1], Figure().subplots()
    panel.at(run.last).draw(ax)
    curves = {line.get_label(): line.get_ydata() for line in ax.lines}
    np.testing.assert_allclose(curves["average so far"], curves["Q, from γ"])


def test_the_three_moves_climb_to_the_m_step_of_the_library():
    X, old = faithful(), Mixture(OLD[0], Gaussian(*OLD[1:]))
    new = em(old, X, max_iter=1, tol=None).model
    own, shared = (three_moves().run(covariances=kind) for kind in ("one each", "shared"))
    assert own.captions[-1].endswith(signed((old.responsibilities(X) * new.log_joint(X)).sum()))
    assert (np.diff([last_numbers(own), last_numbers(shared)]) > 0).all()
    assert last_numbers(shared)[-1] < last_numbers(own)[-1]


@pytest.mark.parametrize(("direction", "sign"), [("along the diagonal", 1), ("across it", -1), ("in one bit only", 0)])
def test_the_correlation_of_two_bits_is_the_product_of_the_gaps_between_their_coins(direction, sign):
    correlations = last_numbers(two_bits().run(direction=direction))
    np.testing.assert_allclose(correlations, sign * np.linspace(0, 1, len(correlations)) ** 2, atol=0.005)
