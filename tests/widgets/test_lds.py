"""The animations of linear dynamical systems show what they claim."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import solve_discrete_are

from prml_core import datasets
from prml_core.lds import LDS
from prml_core.widgets import kalman_filter
from prml_core.widgets.lds.gain import gain_settling
from prml_core.widgets.lds.learning import STARTS, lds_em
from prml_core.widgets.lds.nile import nile_lds
from prml_core.widgets.lds.pairs import state_pairs
from prml_core.widgets.lds.plug_in import plug_in
from prml_core.widgets.lds.sampling import lds_sampling
from prml_core.widgets.lds.smoothing import smoothing, track_smoothing
from tests.widgets import test_gaussian_line
from tests.widgets.rvm.test_regression_players import lines
from tests.widgets.test_animations import assert_plays

pytestmark = pytest.mark.filterwarnings("error")

YEARS, FLOW = datasets.nile()
TRACK = datasets.track().X


@pytest.mark.parametrize(
    "make",
    [gain_settling, lds_em, lds_sampling, plug_in, smoothing, state_pairs, track_smoothing]
    + [lambda X=X: kalman_filter(X) for X in (FLOW, TRACK)],
)
def test_a_player_draws_at_each_extreme(make):
    test_gaussian_line.test_a_player_opens_at_a_preset_and_draws_on_labelled_axes_at_each_extreme(make)


def test_the_corrected_bell_is_the_product_of_the_other_two():
    panel = kalman_filter(FLOW, nile_lds()).run().panels[1]
    assert lines(panel, 6)["corrected"].size == 0
    bells = lines(panel, 7)
    prediction, observation, corrected = (
        np.polyfit(bells[name][0], np.log(bells[name][1]), 2)[:2] for name in ("prediction", "observation", "corrected")
    )
    assert_allclose(prediction + observation, corrected)


def test_a_caption_names_its_time_and_rounds_a_mean_as_its_deviation():
    # Conditioning the joint Gaussian gives the last level the mean 798.4 and the variance 4032.
    captions = kalman_filter(FLOW, nile_lds(), times=YEARS).run().captions
    assert captions[-1] == "n = 100 (1970), correct: a gain of 0.27 gives 798 ± 63"


def test_a_gap_leaves_the_prediction_as_it_is():
    run = kalman_filter(TRACK, datasets.track_lds()).run()
    rings = lines(run.panels[1], 23)
    assert "nothing is seen" in run.captions[23]
    assert_allclose(rings["corrected"], rings["prediction"], atol=1e-9)


@pytest.mark.parametrize("make", [smoothing, track_smoothing])
def test_smoothing_lessens_every_doubt_but_the_last(make):
    curves = lines(make().run().panels[1], -1)
    filtered, smoothed = curves["filtered"][1], curves["smoothed"][1]
    assert (smoothed[:-1] < filtered[:-1]).all()
    assert smoothed[-1] == pytest.approx(filtered[-1])
    assert smoothed.argmax() < filtered.argmax()


@pytest.mark.parametrize("start", STARTS)
def test_em_ends_near_the_published_variances(start):
    caption = lds_em().run(start=start).captions[-1].replace(",", "")
    assert_allclose(np.array(re.findall(r"[ΓΣ] = (\d+)", caption), float), [1469.1, 15099], rtol=0.03)


def test_the_means_alone_leave_the_maximum_at_which_em_stays():
    curves = lines(plug_in().run(start=1469).panels[1], -1)
    assert_allclose(curves["EM"][1], 1469.1, rtol=0.01)
    assert curves["means alone"][1, -1] < 1


def test_only_the_path_drawn_in_pairs_takes_steps_of_the_models_size():
    panels = state_pairs().run(Gamma=1469).panels[:2]
    linked, apart = (np.mean(np.diff(lines(panel, -1)["one draw"][1]) ** 2) for panel in panels)
    assert linked == pytest.approx(1469, rel=0.3)
    assert apart > 2 * 1469


def test_both_gains_reach_the_root_of_riccatis_equation():
    curves, P = lines(gain_settling().run(Gamma=1).panels[0], -1), solve_discrete_are(1, 1, 1, 1).item()
    assert_allclose([curve[1, -1] for curve in curves.values()], P / (P + 1))


def test_the_sensors_noise_leaves_the_states_alone():
    plane, series = lds_sampling().run(parameter="√Σ").panels
    assert_allclose(lines(plane, 0)["path"], lines(plane, -1)["path"])
    assert_allclose(lines(series, 0)["observations"], lines(series, 0)["first entry"])


@pytest.mark.parametrize(
    ("X", "model"),
    [
        ([None, 1, 3, None], None),
        (pd.Series(FLOW[:5], pd.date_range("2020", periods=5)), None),
        (pd.DataFrame([[0, 1], [1, None], [2, 2]]), None),
        (1e9 + 1e-3 * FLOW[:5], None),
        (np.arange(300), None),
        (FLOW[:4], LDS(1, 1e3, 1, 0, 0, 1e14)),
        (TRACK[:4], LDS(1, 1, [[1], [2]], np.eye(2), 0, 0)),
    ],
    ids=["a list", "pandas", "half a row", "odd units", "an exact line", "no noise", "one state for two columns"],
)
def test_the_filter_draws_a_readers_data(X, model):
    assert_plays(kalman_filter(X, model))


def test_a_readers_labels_stay_text():
    labels = {"xlabel": "<b>year</b>", "ylabel": "$x_1$ or $x_1"}
    shown = kalman_filter(FLOW, **labels).face.panels.value
    assert all(f">{html.escape(label)}</text>" in shown for label in labels.values())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: kalman_filter(np.eye(3)), "must be 1 or 2"),
        (lambda: kalman_filter([TRACK, TRACK]), "number of sequences"),
        (lambda: kalman_filter(range(1001)), "at most 1,000"),
        (lambda: kalman_filter([2, None, 2]), "more than one value"),
        (lambda: kalman_filter(TRACK, nile_lds()), "the model has 1"),
        (lambda: kalman_filter(FLOW, times=YEARS[::-1]), "times must be increasing"),
        (lambda: kalman_filter(FLOW, times=pd.date_range("2020", periods=100)), "dates"),
        (lambda: kalman_filter(FLOW, noise_factors=[0]), "a noise factor must be"),
    ],
)
def test_bad_input_is_explained(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
