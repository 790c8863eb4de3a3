"""The animations of sparsity, the sequential algorithm and the classifier."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel

from prml_core import datasets
from prml_core.rvm import RVMClassifier, RVMRegressor, log_evidence, posterior
from prml_core.rvm.sparsity import best_alpha, contribution, pruned_factors
from prml_core.widgets.player import signed
from prml_core.widgets.rvm.classifier_pruning import classifier_pruning
from prml_core.widgets.rvm.laplace_fit import laplace_fit
from prml_core.widgets.rvm.sequential import sequential_run, sequential_rvm, survey
from prml_core.widgets.rvm.sparsity import one_alpha_curve, two_point_ellipse

pytestmark = pytest.mark.filterwarnings("error")


def numbers(caption):
    return [float(x) for x in re.findall(r"-?\d+\.\d+", caption.replace("−", "-"))]


@pytest.mark.parametrize("make", [two_point_ellipse, one_alpha_curve, sequential_rvm, laplace_fit, classifier_pruning])
def test_player_draws_at_both_ends_of_every_control(make):
    player = make()
    for end in ("min", "max"):
        run = player.run(**{name: getattr(control.widget, end) for name, control in player.controls.items()})
        assert run.html(0) != run.html(run.last)


@pytest.mark.parametrize(("angle", "helps"), [(30, True), (60, False)])
def test_a_basis_vector_helps_only_within_45_degrees_of_the_targets(angle, helps):
    evidences = [numbers(caption)[-1] for caption in two_point_ellipse().run(angle=angle).captions]
    assert (max(evidences) > evidences[0]) == helps


def test_the_peak_exists_only_above_the_diagonal():
    captions = one_alpha_curve().run(s=1).captions
    assert ["no peak" in caption for caption in captions] == [numbers(caption)[0] <= 1 for caption in captions]
    assert "α = 0.333" in captions[-1]


def test_survey_agrees_with_the_definitions_of_sparsity_and_quality():
    X, t = datasets.noisy_sinc(20)
    state, kernels = (
        RVMRegressor(gamma=0.2, fit_intercept=False, noise_check=False).fit(X, t).state_,
        rbf_kernel(X, gamma=0.2),
    )
    alpha, s, q = survey(state, X, t, kernels)
    for i, phi in enumerate(kernels.T):
        C = np.eye(20) / state.beta + kernels / np.where(np.arange(20) == i, np.inf, alpha) @ kernels.T
        assert_allclose([s[i], q[i]], np.linalg.solve(C, phi) @ np.c_[phi, t], rtol=1e-6)


def test_lambda_is_the_rise_in_the_evidence_and_peaks_at_the_best_alpha():
    X, t = datasets.noisy_sinc(20)
    Phi = rbf_kernel(X, X[[2, 15, 10]], gamma=0.2)
    without = Phi[:, :2], t, np.ones(2), 50.0
    s, q = pruned_factors(posterior(*without), Phi[:, :2], t, Phi[:, 2:])
    alphas = best_alpha(*s, *q) * np.array([0.9, 1, 1.1])
    rises = [log_evidence(Phi, t, np.array([1, 1, alpha]), 50.0) - log_evidence(*without) for alpha in alphas]
    assert_allclose(contribution(alphas, s, q), rises)
    assert np.argmax(rises) == 1


def test_sequential_captions_announce_the_moves_that_follow():
    run = sequential_run(width=1, noise=0.1)
    counts = [int(re.search(r"(\d+) active", caption)[1]) for caption in run.captions]
    announced = [("add" in caption) - ("delete" in caption) for caption in run.captions[:-1]]
    assert announced == np.diff(counts).tolist()
    assert set(announced) == {-1, 0, 1}


def test_sequential_run_ends_with_every_ring_above_the_diagonal():
    run, ax = sequential_run(width=2, noise=0.1), Figure().add_subplot()
    run.panels[0].at(run.last).draw(ax)
    (rings,) = (line for line in ax.lines if line.get_label() == "active")
    assert min(rings.get_ydata() / rings.get_xdata()) > 1


def test_laplace_evidence_nears_the_exact_one():
    exact, approximate = numbers(laplace_fit().run(weight=0.5).captions[-1])
    assert_allclose(approximate, exact, atol=0.02)


def test_classifier_ends_at_the_estimators_fit():
    fit = RVMClassifier(gamma=0.5 / 0.3**2, solver="reestimate", calibrate=False).fit(*datasets.ripley())
    caption = classifier_pruning().run(width=0.3).captions[-1]
    assert f"{len(fit.relevance_)} of 250 kernels left, log evidence {signed(fit.log_evidence_)}" in caption
