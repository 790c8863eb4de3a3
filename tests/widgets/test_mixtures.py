"""The animations of mixtures show what they claim."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans

from prml_core.mixtures import Bernoulli, Mixture, em
from prml_core.plots.mixtures.clusters import draw_borders
from prml_core.widgets import mixture_em
from prml_core.widgets.mixtures.bound import lifting_the_bound
from prml_core.widgets.mixtures.collapse import collapse, spike
from prml_core.widgets.mixtures.digits import bernoulli_digits
from prml_core.widgets.mixtures.examples import faithful, poor_start
from prml_core.widgets.mixtures.incremental import incremental_em
from prml_core.widgets.mixtures.k_means import STARTS, k_means_rounds
from prml_core.widgets.mixtures.limit import hardening
from prml_core.widgets.mixtures.sampling import mixture_sampling
from tests.widgets import test_gaussian_line
from tests.widgets.rvm.test_regression_players import lines
from tests.widgets.test_animations import assert_plays

pytestmark = pytest.mark.filterwarnings("error")

X = faithful()


def numbers(captions, name):
    return np.array([float(re.search(re.escape(name) + r" = (−?[\d.]*\d)", x)[1].replace("−", "-")) for x in captions])


@pytest.mark.parametrize(
    "make", [collapse, hardening, incremental_em, k_means_rounds, lifting_the_bound, mixture_sampling, spike]
)
def test_a_player_draws_at_each_extreme(make):
    test_gaussian_line.test_a_player_opens_at_a_preset_and_draws_on_labelled_axes_at_each_extreme(make)


@pytest.mark.parametrize(
    "data",
    [
        X[:, 0].tolist(),
        pd.DataFrame(X * [1e-6, 1e6]),
        np.c_[X, X[::-1]],
        np.where(np.eye(298, 2, dtype=bool), np.nan, X),
    ],
)
def test_em_plays_on_the_readers_data(data):
    assert_plays(mixture_em(data, components=(2,)))


def test_em_alternates_and_its_bound_never_falls():
    run = mixture_em(X, poor_start()).run()
    curves = lines(run.panels[1], -1)
    assert ["E step" in caption for caption in run.captions[1:]] == [True, False] * (run.last // 2)
    assert (np.diff(curves["bound L"][1]) >= 0).all()
    assert curves["bound L"][1][-1] == pytest.approx(em(poor_start(), X).log_likelihood, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"X": X, "components": (2, 7)}, "between 1 and 6"),
        ({"X": X[:, 0], "start": poor_start()}, "1 column"),
        ({"X": X, "start": Mixture([1], Bernoulli([[0.5, 0.5]]))}, "Gaussian"),
        ({"X": np.full(9, np.nan)}, "no missing value"),
    ],
)
def test_em_names_what_it_cannot_draw(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mixture_em(**arguments)


@pytest.mark.parametrize("start", STARTS)
def test_k_means_descends_to_scikit_learns_answer(start):
    J = numbers(k_means_rounds().run(start=start).captions[1:], "J")
    assert (np.diff(J) <= 0).all()
    assert J[-1] == pytest.approx(KMeans(len(STARTS[start]), init=STARTS[start], tol=0).fit(X).inertia_, abs=0.05)


@pytest.mark.parametrize("mu", [np.random.default_rng(0).normal(size=(6, 2)), np.array([[0, 0], [1, 0], [2, 0]])])
def test_a_border_has_two_nearest_centres(mu):
    ax = Figure().subplots()
    draw_borders(ax, mu)
    ends = ax.lines[0].get_xydata()
    distances = np.sort(np.linalg.norm(ends[~np.isnan(ends[:, 0]), None] - mu, axis=2))
    assert len(distances) >= 2 * (len(mu) - 1)
    assert_allclose(distances[:, 0], distances[:, 1])


def test_the_bound_stays_beneath_and_touches_after_each_e_step():
    run = lifting_the_bound().run()
    for step in 0, 1, 4:
        curves = lines(run.panels[0], step)
        assert (curves["L(q, θ)"][1] <= curves["ln p(X | θ)"][1] + 1e-9).all()
    KL = numbers(run.captions, "KL")
    assert (KL[1::2] == 0).all()
    assert (KL[:7:2] > 0).all()
    assert (np.diff(numbers(run.captions, "L")) >= 0).all()


def test_only_a_spike_on_a_point_has_no_ceiling():
    assert "floor" in collapse().run(mean=2).captions[-1]
    assert "floor" not in collapse().run(mean=-2).captions[-1]
    on, beside = (lines(spike().run(centre=centre).panels[1], 0) for centre in ("on a point", "0.01 beside it"))
    (sigmas, rising), (_, falling) = (next(iter(curves.values())) for curves in (on, beside))
    assert rising[-1] - rising[-2] == pytest.approx(np.log(sigmas[-2] / sigmas[-1]), rel=1e-3)
    assert falling[-1] < falling[0]


def test_q_tends_to_the_distortion():
    last = hardening().run(pi_1=0.1).captions[-1:]
    assert numbers(last, "−2εQ") == pytest.approx(numbers(last, "J"), rel=0.03)


def test_incremental_em_leads_to_the_same_summit():
    curves = lines(incremental_em().run().panels[1], -1)
    assert (curves["incremental"][1][1:] > curves["batch"][1][1:]).all()
    assert curves["incremental"][1][-1] == pytest.approx(em(poor_start(), X[:100]).log_likelihood, abs=0.1)


def test_the_digits_play():
    assert_plays(bernoulli_digits())
