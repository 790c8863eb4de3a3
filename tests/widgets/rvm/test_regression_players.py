import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.integrate import trapezoid

from prml_core import datasets
from prml_core.rvm import RVMRegressor
from prml_core.widgets.gaussians.completing_the_square import completing_the_square
from prml_core.widgets.linear.learning_weights import learning_weights
from prml_core.widgets.linear.polynomial_order import polynomial_order
from prml_core.widgets.player import signed
from prml_core.widgets.rvm import solver_race
from prml_core.widgets.rvm.well_determined import well_determined

pytestmark = pytest.mark.filterwarnings("error")


def lines(panel, step):
    """Return the points of each labelled line that a panel shows at a step."""
    ax = Figure().add_subplot()
    panel.at(step).draw(ax)
    return {line.get_label(): line.get_xydata().T for line in ax.lines}


@pytest.mark.parametrize(
    "make", [completing_the_square, polynomial_order, well_determined, learning_weights, solver_race.solver_race]
)
def test_a_player_draws_at_each_end_of_its_slider(make):
    player = make()
    [(name, control)] = player.controls.items()
    for value in control.widget.min, control.widget.max:
        run = player.run(**{name: control.widget.base**value if hasattr(control.widget, "base") else value})
        first, last = run.html(0), run.html(run.last)
        assert first != last
        assert "nan" not in first + last


def test_the_rectangle_has_the_area_of_the_bell():
    bell, rectangle = lines(completing_the_square().run(H=2).panels[1], 10).values()
    assert trapezoid(*bell[::-1]) == pytest.approx(trapezoid(*rectangle[::-1]))


def test_the_evidence_peaks_where_gamma_meets_the_size_of_the_weights():
    hill, balance, *_ = (lines(panel, 0) for panel in well_determined().run(M=13).panels)
    gap = balance["γ"][1] - balance["α mᵀm"][1]
    peak = hill["log evidence"][1].argmax()
    assert gap[peak - 1] > 0 > gap[peak + 1]


def test_the_posterior_starts_as_the_prior():
    drawn = lines(learning_weights().run(alpha_2=7).panels[0], 0)
    np.testing.assert_allclose(drawn["posterior"], drawn["prior"])


def test_the_race_goes_as_the_book_says():
    def fits(width):
        data = datasets.noisy_sinc(solver_race.N)
        return [
            RVMRegressor(gamma=0.5 / width**2, solver=solver, noise_check=False).fit(*data)
            for solver in solver_race.RUNNERS
        ]

    races = {width: fits(width) for width in solver_race.solver_race().controls["width"].presets}
    for sequential, reestimation, em in races.values():
        assert reestimation.n_iter_ < min(sequential.n_iter_, em.n_iter_ / 2)
    assert np.ptp([fit.log_evidence_ for fit in races[0.5]]) < 0.05
    assert races[1][2].log_evidence_ > max(fit.log_evidence_ for fit in races[1][:2]) + 0.1


def test_the_race_ends_at_each_solvers_fit():
    caption = solver_race.solver_race().run(width=1.3).captions[-1]
    for solver, runner in solver_race.RUNNERS.items():
        fit = RVMRegressor(gamma=0.5 / 1.3**2, solver=solver, noise_check=False).fit(
            *datasets.noisy_sinc(solver_race.N)
        )
        assert f"{runner['label']} {signed(fit.log_evidence_)}" in caption
