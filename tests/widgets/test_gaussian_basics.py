"""The animations of averages, definiteness and divergences show what their pages say."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from prml_core.widgets.gaussians.averaging import averaging
from prml_core.widgets.gaussians.definiteness import definiteness
from prml_core.widgets.gaussians.divergence import divergence
from tests.widgets.rvm.test_regression_players import lines


@pytest.mark.parametrize("die", ["flat", "lopsided", "two humps"])
def test_the_bars_of_an_average_have_area_one_and_come_close_to_the_bell(die):
    (panel,) = averaging().run(die=die).panels
    panel.at(-1).draw(ax := Figure().add_subplot())
    x, y = ax.collections[0].get_paths()[0].vertices.T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(1)
    assert y.max() == pytest.approx(ax.lines[0].get_ydata().max(), rel=0.1)


@pytest.mark.parametrize(("variance", "step"), [(1, 5), (4, 10)])
def test_an_eigenvalue_and_the_trough_reach_zero_at_a_correlation_of_one(variance, step):
    run = definiteness().run(variance=variance)
    assert run.captions[step].endswith(f"{1 + variance:.2f} and 0.00")
    _, wave = lines(run.panels[0], step)["aᵀΣa"]
    assert_allclose([wave.min(), wave.max()], [0, 1 + variance], atol=0.01)


def test_one_divergence_matches_the_marginal_variance_and_the_other_the_conditional():
    curves = lines(divergence().run(correlation=0.8).panels[1], 0)
    best = [s[np.argmin(kl)] for s, kl in (curves["KL(p ‖ q)"], curves["KL(q ‖ p)"])]
    assert_allclose(best, [1, (1 - 0.8**2) ** 0.5])
