"""What the drawings put on the axes is what the models say."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

from prml_core import datasets
from prml_core.hmm import Gaussian
from prml_core.plots import BLUE, ORANGE
from prml_core.plots.hmm import em, letters, states, trellis


def test_the_alphabet_has_room_for_its_tallest_bar(ax):
    letters.alphabet_axes(ax, "ab", tallest=0.9)
    assert ax.get_ylim()[0] < -0.9 < 0.9 < ax.get_ylim()[1]


@pytest.mark.parametrize("units", [(1, 1), (1e9, 1e-9), (1e-9, 1e9)])
def test_ellipses_lie_two_standard_deviations_out(ax, units):
    emission = datasets.three_gaussian_hmm().emission
    states.draw_ellipses(ax, Gaussian(emission.means * units, emission.covariances * np.outer(units, units)))
    for ellipse, mean, covariance in zip(ax.lines, emission.means, emission.covariances, strict=True):
        offsets = ellipse.get_xydata() / units - mean
        np.testing.assert_allclose(np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1), 4)


def test_points_take_the_colour_and_shape_of_their_state(ax):
    states.draw_points(ax, np.array([(0, 0), (1, 1), (2, 2)]), np.array([(1, 0), (0, 1), (0.6, 0.4)]))
    first, second = ([to_hex(face) for face in points.get_facecolors()] for points in ax.collections)
    assert (first[0], second) == (BLUE, [ORANGE])
    assert first[1] not in (BLUE, ORANGE)


def test_gamma_is_stacked_with_the_first_state_on_top(ax):
    states.draw_gamma(ax, np.array([(0.5, 0.25, 0.25)]))
    assert [bar.get_xy()[:, 1].max() for bar in ax.patches] == [1, 0.5, 0.25]


def test_xi_links_run_from_row_to_column_beneath_gamma(ax):
    em.posterior_axes(ax, 2, 2)
    em.draw_posterior(ax, np.eye(2), np.array([[(0, 1), (0, 0)]]))
    np.testing.assert_allclose(ax.lines[-1].get_xydata()[:2], [(1, 1), (2, 2)])
    bottom, top = ax.get_ylim()
    bars = ax.patches[0].get_xy()[:, 1]
    assert top == bars.min() < bars.max() < 1 < 2 < bottom


def test_tables_have_the_origin_in_rows_and_the_destination_in_columns(ax):
    em.draw_transitions(ax, np.array([(1, 3), (8, 2)]), np.array([(0.25, 0.75), (0.8, 0.2)]))
    place = {text.get_text(): text.get_position() for text in ax.texts}
    assert (place["3"], place["8"]) == ((0.75, 0.25), (0.25, 0.75))
    assert place["0.75"] == pytest.approx((1.75 + em.TABLE_GAP, 0.25))


def test_bound_rises_with_each_m_step_and_jumps_with_each_e_step(ax):
    em.draw_climb(ax, np.array([0, 4, 6]), np.array([3, 5, 7]))
    assert ax.lines[1].get_xydata().tolist() == [[0, 0], [1, 3], [1, 4], [2, 5], [2, 6]]


@pytest.mark.parametrize("N", [10, 60])
def test_an_empty_node_is_far_smaller_than_a_certain_state(ax, N):
    trellis.empty_trellis(ax, N, 2)
    trellis.draw_discs(ax, np.array([(1, 0)]), BLUE)
    assert ax.lines[0].get_markersize() ** 2 < 0.15 * ax.collections[0].get_sizes()[0]
