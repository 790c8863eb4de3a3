"""What the drawings put on the axes is what the models say."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from prml_core import datasets
from prml_core.hmm import Gaussian
from prml_core.plots import BLUE, ORANGE, Panel, axes, hmm, kernels, letters, rvm, trellis
from prml_core.plots.picture import still
from prml_core.rvm import RVMRegressor
from tests.benchmarks.animations import drawings

LABEL = "<script> $x_1"
LABELLED = {name: draw for name, draw in drawings(8, LABEL).items() if LABEL in repr(draw.keywords)}


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="module")
def pruning():
    X, t = datasets.noisy_sinc(30)
    return X, t, list(RVMRegressor(gamma=0.125, solver="reestimate").steps(X, t))


@pytest.mark.filterwarnings("ignore:constrained_layout")
@pytest.mark.parametrize("name", LABELLED)
def test_labels_stay_text(name):
    image = still(Panel("A test.", LABELLED[name]))
    assert "<script" not in image
    assert re.search(r"&lt;script&gt;.\$x_1", image)


def test_bars_stand_on_the_axis(ax):
    axes.draw_bars(ax, np.array([1, 2]), np.array([3, 5]))
    (bars,) = ax.collections[0].get_paths()
    inside = bars.contains_points([(1, 2.9), (1, 3.1), (1.5, 1), (2.3, 4.9)])
    assert inside.tolist() == [True, False, False, True]
    assert ax.get_ylim()[0] == 0


def test_the_alphabet_has_room_for_its_tallest_bar(ax):
    letters.alphabet_axes(ax, "ab", tallest=0.9)
    assert ax.get_ylim()[0] < -0.9 < 0.9 < ax.get_ylim()[1]


def test_weighted_kernels_and_the_bias_add_up_to_the_mean(ax):
    X, t = datasets.noisy_sinc(30)
    state = RVMRegressor(gamma=0.125).fit(X, t + 5).state_
    kernels.draw_weighted_kernels(ax, state, X)
    *terms, total = (line.get_ydata() for line in ax.lines)
    assert len(terms) == len(state.active)
    np.testing.assert_allclose(sum(terms) + state.bias, total)


def test_fit_rings_the_survivors_and_has_a_band_of_one_deviation(ax, pruning):
    X, t, (*_, state) = pruning
    rvm.draw_fit(ax, state, X, t)
    rings, curve = ax.lines
    mean, std = state.predict(curve.get_xdata()[:, None], return_std=True)
    np.testing.assert_array_equal(rings.get_xydata(), np.c_[X, t][state.active])
    np.testing.assert_allclose(curve.get_ydata(), mean)
    np.testing.assert_allclose(ax.patches[0].get_xy()[: len(mean), 1], mean + std)


def test_the_curve_misses_no_narrow_kernel(ax):
    X, t = datasets.noisy_sinc(30)
    X, t = np.vstack([X, [[300]]]), np.append(t, 0)
    state = RVMRegressor(gamma=0.125).fit(X, t).state_
    rvm.draw_fit(ax, state, X, t)
    np.testing.assert_allclose(np.interp(X[:, 0], *ax.lines[1].get_data()), state.predict(X), atol=0.05)


def test_pruned_paths_leave_by_the_top_and_the_others_stay(ax, pruning):
    _, t, states = pruning
    rvm.draw_alpha_paths(ax, rvm.log_alpha_paths(states, len(t)), np.arange(len(states)))
    pruned, relevant = (line.get_ydata().reshape(-1, len(states) + 1) for line in ax.lines)
    assert len(pruned) == len(t) - len(states[-1].active)
    assert (np.nanmax(pruned, axis=1) > ax.get_ylim()[1]).all()
    assert (relevant[:, -2] < ax.get_ylim()[1]).all()
    np.testing.assert_allclose(np.sort(relevant[:, -2]), np.sort(np.log(states[-1].alpha)))


@pytest.mark.parametrize("units", [(1, 1), (1e9, 1e-9), (1e-9, 1e9)])
def test_ellipses_lie_two_standard_deviations_out(ax, units):
    emission = datasets.three_gaussian_hmm().emission
    hmm.draw_ellipses(ax, Gaussian(emission.means * units, emission.covariances * np.outer(units, units)))
    for ellipse, mean, covariance in zip(ax.patches, emission.means, emission.covariances, strict=True):
        offsets = ellipse.get_path().vertices[::3] / units - mean  # the others are control points
        np.testing.assert_allclose(np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1), 4)


def test_points_take_the_colour_and_shape_of_their_state(ax):
    hmm.draw_points(ax, np.array([(0, 0), (1, 1), (2, 2)]), np.array([(1, 0), (0, 1), (0.6, 0.4)]))
    first, second = ([to_hex(face) for face in points.get_facecolors()] for points in ax.collections)
    assert (first[0], second) == (BLUE, [ORANGE])
    assert first[1] not in (BLUE, ORANGE)


def test_gamma_is_stacked_with_the_first_state_on_top(ax):
    hmm.draw_gamma(ax, np.array([(0.5, 0.25, 0.25)]))
    assert [bar.get_xy()[:, 1].max() for bar in ax.patches] == [1, 0.5, 0.25]


def test_xi_links_run_from_row_to_column(ax):
    hmm.draw_xi(ax, np.array([[(0, 1), (0, 0)]]))
    (link,) = ax.lines
    np.testing.assert_allclose(link.get_xydata()[:2], [(1, hmm.TRELLIS_TOP), (2, hmm.TRELLIS_BOTTOM)])


def test_tables_have_the_origin_in_rows_and_the_destination_in_columns(ax):
    hmm.draw_transitions(ax, np.array([(1, 3), (8, 2)]), np.array([(0.25, 0.75), (0.8, 0.2)]))
    place = {text.get_text(): text.get_position() for text in ax.texts}
    assert (place["3"], place["8"]) == ((0.75, 0.25), (0.25, 0.75))
    assert place["0.75"] == pytest.approx((1.75 + hmm.TABLE_GAP, 0.25))


def test_bound_rises_with_each_m_step_and_jumps_with_each_e_step(ax):
    hmm.draw_climb(ax, np.array([0, 4, 6]), np.array([3, 5, 7]))
    assert ax.lines[1].get_xydata().tolist() == [[0, 0], [1, 3], [1, 4], [2, 5], [2, 6]]


@pytest.mark.parametrize("N", [10, 60])
def test_an_empty_node_is_far_smaller_than_a_certain_state(ax, N):
    trellis.empty_trellis(ax, N, 2)
    trellis.draw_discs(ax, np.array([(1, 0)]), BLUE)
    assert ax.lines[0].get_markersize() ** 2 < 0.15 * ax.collections[0].get_sizes()[0]
