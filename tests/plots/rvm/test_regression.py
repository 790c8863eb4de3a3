"""What the drawings put on the axes is what the models say."""

import numpy as np
import pytest

from prml_core import datasets
from prml_core.plots.rvm import regression, weighted_kernels
from prml_core.rvm import RVMRegressor


@pytest.fixture(scope="module")
def pruning():
    X, t = datasets.noisy_sinc(30)
    return X, t, list(RVMRegressor(gamma=0.125, solver="reestimate", noise_check=False).steps(X, t))


def test_weighted_kernels_and_the_bias_add_up_to_the_mean(ax):
    X, t = datasets.noisy_sinc(30)
    state = RVMRegressor(gamma=0.125, noise_check=False).fit(X, t + 5).state_
    weighted_kernels.draw_weighted_kernels(ax, state, X)
    *terms, total = (line.get_ydata() for line in ax.lines)
    assert len(terms) == len(state.active)
    np.testing.assert_allclose(sum(terms) + state.bias, total)


def test_fit_rings_the_survivors_and_has_a_band_of_one_deviation(ax, pruning):
    X, t, (*_, state) = pruning
    regression.draw_fit(ax, state, X, t)
    rings, curve = ax.lines
    mean, std = state.predict(curve.get_xdata()[:, None], return_std=True)
    np.testing.assert_array_equal(rings.get_xydata(), np.c_[X, t][state.active])
    np.testing.assert_allclose(curve.get_ydata(), mean)
    np.testing.assert_allclose(ax.patches[0].get_xy()[: len(mean), 1], mean + std)


def test_the_curve_misses_no_narrow_kernel(ax):
    X, t = datasets.noisy_sinc(30)
    X, t = np.vstack([X, [[300]]]), np.append(t, 0)
    state = RVMRegressor(gamma=0.125, noise_check=False).fit(X, t).state_
    regression.draw_fit(ax, state, X, t)
    np.testing.assert_allclose(np.interp(X[:, 0], *ax.lines[1].get_data()), state.predict(X), atol=0.05)


def test_pruned_paths_leave_by_the_top_and_the_others_stay(ax, pruning):
    _, t, states = pruning
    regression.draw_alpha_paths(ax, regression.log_alpha_paths(states, len(t)), np.arange(len(states)))
    pruned, relevant = (line.get_ydata().reshape(-1, len(states) + 1) for line in ax.lines)
    assert len(pruned) == len(t) - len(states[-1].active)
    assert (np.nanmax(pruned, axis=1) > ax.get_ylim()[1]).all()
    assert (relevant[:, -2] < ax.get_ylim()[1]).all()
    np.testing.assert_allclose(np.sort(relevant[:, -2]), np.sort(np.log(states[-1].alpha)))
