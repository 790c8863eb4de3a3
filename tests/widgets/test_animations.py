import html
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from prml_core import datasets
from prml_core.hmm import baum_welch
from prml_core.rvm import RVMRegressor
from prml_core.widgets import alpha_pruning, em_gamma_xi, random_start
from prml_core.widgets.baum_welch import FRAMES, TOL, em_run
from prml_core.widgets.player import signed
from prml_core.widgets.player.static import film

pytestmark = pytest.mark.filterwarnings("error")

X, t = datasets.noisy_sinc(40)
FAITHFUL = datasets.old_faithful()


def assert_plays(player):
    """Draw every step, and check that the picture moves and holds only numbers."""
    played = film(player.face.run)
    assert any(panel["frames"][0] != panel["frames"][-1] for panel in played["panels"])
    assert "nan" not in str(played["panels"])


def test_pruning_ends_at_the_estimators_fit_for_any_width_and_noise():
    face = alpha_pruning(X, datasets.sinc(X), noises=(0.1,)).face
    face.parameters["width"].value, face.parameters["noise"].value = 1.7, 0.17
    fit = RVMRegressor(gamma=0.5 / 1.7**2, solver="reestimate", noise_check=False).fit(
        *datasets.noisy_sinc(40, noise=0.17)
    )
    assert f"{len(fit.relevance_)} of 40 kernels" in face.caption.value
    assert face.caption.value.endswith(signed(fit.log_evidence_))


def test_em_ends_at_the_fit_of_baum_welch_for_any_k_and_start():
    face = em_gamma_xi(FAITHFUL).face
    face.parameters["K"].value, face.parameters["start"].value = 2, 7
    fit = baum_welch(random_start(FAITHFUL, 2, 7), FAITHFUL, tol=TOL)
    assert f"ln p(X) = {signed(fit.log_likelihoods[-1])}" in face.caption.value


def test_em_keeps_xi_only_for_the_steps_that_it_draws():
    data, K = datasets.three_gaussians(1000).X, 6
    em_gamma_xi(data[:50])  # loads the compiled code
    tracemalloc.start()
    try:
        run = em_run(data, random_start(data, K, 1), "x", "y")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    iterations = int(run.captions[-1].split()[1].rstrip(":"))
    assert peak / (8 * len(data) * K**2) < 2 * FRAMES < iterations


def test_em_bound_lies_between_successive_likelihoods():
    run, ax = em_gamma_xi(FAITHFUL).face.run, Figure().add_subplot()
    run.panels[-1].move(ax, run.last)
    assert np.diff(ax.lines[1].get_ydata()).min() > -1e-6


@pytest.mark.parametrize(
    ("inputs", "targets"),
    [
        (X[:, 0].tolist(), t.tolist()),
        (pd.DataFrame(X), pd.Series(t)),
        (1e6 + X[::-1], 1e-6 * t),
        (X, np.random.default_rng(3).normal(size=40)),
        ([0, 1, 2], [1, 3, 2]),
    ],
    ids=["lists", "pandas", "odd units", "pure noise", "three points"],
)
def test_pruning_draws_a_readers_data(inputs, targets):
    assert_plays(alpha_pruning(inputs, targets))


@pytest.mark.parametrize(
    ("data", "K"),
    [
        (datasets.nile()[1], 2),
        (pd.DataFrame(FAITHFUL), 1),
        (FAITHFUL, 6),
        (np.random.default_rng(0).normal(size=(25, 3)), 2),
    ],
    ids=["one column", "pandas, one state", "six states", "short, three columns"],
)
def test_em_draws_a_readers_data(data, K):
    assert_plays(em_gamma_xi(data, states=(K,)))


def test_the_middle_preset_is_found_by_position():
    widths = pd.Series([1.0, 2.0, 3.0], index=[1, 2, 0])
    assert alpha_pruning(X, t, widths=widths).controls["width"].widget.value == 2


def test_a_readers_labels_stay_text():
    labels = {"xlabel": "<script>alert(1)</script>", "ylabel": "$x_1$ or $x_1"}
    for player in alpha_pruning(X, t, **labels), em_gamma_xi(FAITHFUL, **labels):
        for label in labels.values():
            assert f">{html.escape(label)}</text>" in player.face.panels.value


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: alpha_pruning(FAITHFUL, FAITHFUL[:, 0]), "one column, not 2"),
        (lambda: alpha_pruning(X, t[1:]), "inconsistent numbers of samples"),
        (lambda: alpha_pruning(X, np.ma.masked_greater(t, 0.9)), "a masked entry"),
        (lambda: alpha_pruning(1e200 * X, t), "X varies on a scale"),
        (lambda: alpha_pruning(1e-200 * X, t), "X varies on a scale"),
        (lambda: alpha_pruning(0 * X, t), "more than one value"),
        (lambda: alpha_pruning(X, t, widths=(0, 1)), "widths must be positive"),
        (lambda: alpha_pruning(X, t, noises=()), "at least one preset"),
        (lambda: alpha_pruning(X, t, widths=2), "a sequence of"),
        (lambda: alpha_pruning(X, t, noises=[np.nan]), "noises must be finite"),
        (lambda: alpha_pruning(X, t).run(width=0), "widths must be positive"),
        (lambda: em_gamma_xi(FAITHFUL, states=(2.5,)), "between 1 and 6 states"),
        (lambda: em_gamma_xi(FAITHFUL, starts=(-1,)), "a start must be an integer"),
        (lambda: em_gamma_xi([1, np.nan, 2]), "NaN"),
        (lambda: em_gamma_xi(FAITHFUL, states=(7,)), "between 1 and 6 states"),
        (lambda: em_gamma_xi([1, 2, 1, 2]), "3 states need 3 distinct observations"),
        (lambda: em_gamma_xi(np.c_[t, 0 * t]), "every column of X must vary"),
    ],
)
def test_bad_input_is_explained(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
