"""The animations of the Gaussian, of linear regression and of Gaussian processes show what they claim."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from ipywidgets import FloatLogSlider
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats
from scipy.integrate import trapezoid
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel

from prml_core import datasets, gp, linear
from prml_core.gaussians import Normal
from prml_core.plots import Panel
from prml_core.plots.gaussians.densities import draw_principal_axes
from prml_core.plots.linear.curves import draw_basis
from prml_core.plots.linear.kernels import draw_kernel
from prml_core.plots.renderer.picture import still
from prml_core.widgets import gp_posterior
from prml_core.widgets.gaussians.change_of_axes import change_of_axes
from prml_core.widgets.gaussians.conditioning import conditioning, marginalising
from prml_core.widgets.gaussians.estimator_bias import estimator_bias
from prml_core.widgets.gaussians.linear_gaussian import linear_gaussian
from prml_core.widgets.gp.dual_view import dual_view
from prml_core.widgets.gp.error_bars import error_bars, rvm_prior
from prml_core.widgets.gp.length_scale import length_scale
from prml_core.widgets.gp.prior import gp_prior
from prml_core.widgets.gp.relevance import relevance
from prml_core.widgets.linear.basis_functions import basis_functions
from prml_core.widgets.linear.bias_variance import bias_variance
from prml_core.widgets.linear.equivalent_kernel import equivalent_kernel
from prml_core.widgets.linear.least_mean_squares import least_mean_squares
from prml_core.widgets.linear.model_comparison import model_comparison
from prml_core.widgets.linear.predictive_band import predictive_band
from prml_core.widgets.linear.projection import projection
from prml_core.widgets.linear.sequential_learning import sequential_learning
from prml_core.widgets.linear.shrinkage import shrinkage
from tests.widgets.rvm.test_regression_players import lines
from tests.widgets.test_animations import assert_plays

pytestmark = pytest.mark.filterwarnings("error")

X, t = datasets.scattered_sine(12, 0.15)
PLAYERS = [
    *(change_of_axes, conditioning, marginalising, linear_gaussian, estimator_bias),
    *(basis_functions, projection, least_mean_squares, shrinkage, bias_variance),
    *(sequential_learning, predictive_band, equivalent_kernel, model_comparison),
    *(dual_view, gp_prior, length_scale, relevance, rvm_prior, error_bars, lambda: gp_posterior(X, t)),
]


def numbers(run):
    """Return the decimal numbers of the captions, with a row for each step."""
    return np.array([re.findall(r"-?\d+\.\d+", caption.replace("−", "-")) for caption in run.captions], float)


def extremes(widget):
    if hasattr(widget, "options"):
        return widget.options
    return [widget.base**end if isinstance(widget, FloatLogSlider) else end for end in (widget.min, widget.max)]


@pytest.mark.parametrize("make", PLAYERS)
def test_a_player_opens_at_a_preset_and_draws_on_labelled_axes_at_each_extreme(make):
    player = make()
    [(name, control)] = player.controls.items()
    assert control.widget.value in control.presets
    for value in extremes(control.widget):
        run = player.run(**{name: value})
        first, last = run.html(0), run.html(run.last)
        assert first != last
        assert not re.search(r"\bnan\b", first + last + "".join(run.captions))
    for panel in run.panels:
        panel.draw(ax := Figure().add_subplot())
        assert all([ax.get_xlabel(), ax.get_ylabel(), ax.get_title()])


def test_the_raw_slice_is_the_joint_density_and_the_conditional_has_area_one():
    run = conditioning().run(correlation=-0.5)
    x_b, curves = numbers(run)[3, 0], lines(run.panels[1], 3)
    x_a, heights = curves["raw slice"]
    assert_allclose(heights, stats.multivariate_normal(cov=[[1, -0.5], [-0.5, 1]]).pdf(np.c_[x_a, x_b + 0 * x_a]))
    assert trapezoid(*curves["conditional"][::-1]) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("correlation", [0, 0.95])
def test_the_slices_pile_up_to_the_marginal(correlation):
    x_a, pile = lines(marginalising().run(correlation=correlation).panels[1], -1)["sum of the slices"]
    assert_allclose(pile, stats.norm.pdf(x_a), atol=1e-3)


@pytest.mark.parametrize("correlation", [-0.5, 0.8])
def test_turning_removes_the_covariance_and_keeps_the_determinant(correlation):
    *_, covariances, determinants = numbers(change_of_axes().run(correlation=correlation)).T
    assert covariances[[0, -1]] == pytest.approx([1.68 * correlation, 0], abs=0.005)
    assert np.ptp(determinants) == 0


def test_the_posterior_is_in_proportion_to_prior_times_likelihood():
    x, posterior = lines(linear_gaussian().run(y=3).panels[1], -1)["posterior"]
    ratio = posterior / stats.norm.pdf(x) / stats.norm.pdf(3, x + 1, 1 / 3)
    assert_allclose(ratio, ratio[0])


def test_the_average_estimate_follows_its_formula():
    curves = lines(estimator_bias().run().panels[1], 0)
    N, averages = curves["dividing by N"]
    assert_allclose(averages, (N - 1) / N, atol=0.01)
    assert_allclose(curves["dividing by N − 1"][1], 1, atol=0.01)


@pytest.mark.parametrize("family", ["polynomial", "Gaussian", "sigmoid"])
def test_many_basis_functions_understate_the_noise_and_miss_the_truth(family):
    _, noises, misses = numbers(basis_functions().run(family=family)).T
    assert noises[-1] < 0.2
    assert misses[0] > misses[-1] > 1.3 * misses.min()


def test_the_error_falls_until_the_residual_is_perpendicular():
    run = projection().run()
    assert (np.diff(numbers(run)[:, 1]) < 0).all()
    assert np.diff(lines(run.panels[1], -1)["residual"]).ravel() @ [1, 2] == pytest.approx(0)


def test_a_middling_rate_ends_nearest_to_least_squares():
    player = least_mean_squares()
    slow, middling, fast = (numbers(player.run(eta=eta))[-1, 0] for eta in player.controls["eta"].presets)
    assert middling < min(slow, fast)


@pytest.mark.parametrize("overlap", [-0.5, 0, 0.5])
def test_only_the_lasso_ends_at_a_corner(overlap):
    ridge, lasso = (
        lines(panel, -1)["solution, and its path"][:, -1] for panel in shrinkage().run(overlap=overlap).panels
    )
    assert ridge.all()
    assert lasso[0] == 0 < lasso[1]


@pytest.mark.parametrize("N", [15, 25, 100])
def test_bias_gives_way_to_variance(N):
    curves = lines(bias_variance().run(N=N).panels[1], 0)
    bias, variance, total = (curves[name][1] for name in ("bias²", "variance", "their sum"))
    assert bias[0] > 5 * variance[0]
    assert variance[-1] > 5 * bias[-1]
    assert 0 < total.argmin() < len(total) - 1


def test_sequential_learning_ends_at_the_batch_posterior():
    inputs, targets = datasets.noisy_line(seed=1)
    batch = linear.posterior(linear.with_bias(inputs), targets, [2, 2], 25)
    shown = numbers(sequential_learning().run())
    assert_allclose(shown[-1], np.c_[batch.m, batch.variances**0.5].ravel(), atol=0.005)


def test_no_point_widens_the_band_and_far_away_only_the_noise_is_left():
    """PRML (3.111)."""
    run = predictive_band().run()
    widths = np.array([lines(run.panels[1], step)["with those seen"][1] for step in range(run.last + 1)])
    assert np.diff(widths, axis=0).max() < 1e-12
    assert_allclose(widths[:, [0, -1]], 0.3, atol=1e-4)


@pytest.mark.parametrize("family", ["polynomial", "Gaussian", "sigmoid"])
def test_the_equivalent_kernel_is_local_and_its_sum_lies_on_the_mean(family):
    run = equivalent_kernel().run(family=family)
    for step, (x, total, _) in enumerate(numbers(run)):
        inputs, weights = lines(run.panels[0], step)["positive weight"]
        assert abs(inputs[weights.argmax()] - x) < 0.11
        assert total == pytest.approx(1, abs=0.01)
    curves = lines(run.panels[1], -1)
    assert curves["weighted sum"][1] == pytest.approx(np.interp(x, *curves["predictive mean"]))


@pytest.mark.parametrize("noise", [0.1, 0.5, 2])
def test_the_lead_passes_from_the_narrow_prior_to_the_wide(noise):
    leaders = [caption.split()[4] for caption in model_comparison().run(noise=noise).captions]
    assert list(dict.fromkeys(leaders)) == ["narrow", "middle", "wide"]


def test_each_dual_weight_is_a_residual_over_lambda():
    """PRML (6.4)."""
    curves = lines(dual_view().run(lam=0.05).panels[1], -1)
    stems = np.hstack([curves["positive weight"], curves["negative weight"]])
    assert_allclose(stems[:, stems[0].argsort()], curves["final residual / λ"])


def test_a_larger_theta_1_draws_rougher_functions():
    panel = gp_prior().run().panels[0]
    lengths = [abs(np.diff(lines(panel, step)["draws, one colour each"][1])).sum() for step in (0, 8, 16)]
    assert lengths == sorted(lengths)


def test_the_slopes_add_up_to_the_evidence():
    curves = (lines(length_scale().run().panels[1], step) for step in range(21))
    evidence, slopes = zip(*((c["log evidence"], np.diff(c["slope, from the formula"])) for c in curves), strict=True)
    logs, heights = evidence[0]
    assert trapezoid([rise.item() / run.item() for run, rise in slopes], logs) == pytest.approx(
        heights[-1] - heights[0], abs=0.2
    )


@pytest.mark.parametrize(("blur", "is_kept"), [(0.01, True), (0.1, False), (0.3, False)])
def test_only_a_near_copy_of_the_cause_stays_relevant(blur, is_kept):
    curves = lines(relevance().run(blur=blur).panels[0], 0)
    cause, copy, unrelated = (curve[1, -1] for label, curve in curves.items() if label.startswith("x"))
    assert cause > 10
    assert unrelated < 0.01
    assert (copy > 0.1) == is_kept


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_only_the_bare_rvm_is_surest_far_from_the_data(seed):
    sparse, full = numbers(rvm_prior().run(seed=seed)).T
    assert sparse[0] > full[0] == full[-1] > sparse[-1] == 0
    near, *_, far = numbers(error_bars().run(seed=seed))
    assert near[0] > far[0] == 0
    assert (far[1:] > 2.5 * near[1:]).all()


def test_the_process_ends_at_scikit_learns_prediction():
    run = gp_posterior(X, t, length_scales=[0.2], noise=0.1).run()
    (x, mean), (_, std) = lines(run.panels[0], -1)["predictive mean"], lines(run.panels[1], -1)["with those seen"]
    peer = GaussianProcessRegressor(t.var() * RBF(0.2) + WhiteKernel(0.01), optimizer=None).fit(X, t - t.mean())
    assert_allclose((mean - t.mean(), std), peer.predict(x[:, None], return_std=True), atol=1e-5)
    assert numbers(run)[-1, 0] == pytest.approx(peer.log_marginal_likelihood_value_, abs=0.05)


@pytest.mark.parametrize(
    ("inputs", "targets", "options"),
    [
        (X[:, 0].tolist(), t.tolist(), {}),
        (pd.DataFrame(X), pd.Series(t), {"length_scales": pd.Series([0.1, 0.2], index=[1, 0])}),
        (pd.date_range("2020", periods=12), t, {}),
        (1e9 + X, 1e-3 + 1e-9 * t, {}),
        (X, np.random.default_rng(3).normal(size=12), {}),
        (np.arange(300), 2 * np.arange(300), {}),
        ([0, 0, 1, 2], [1, 2, 0, 1], {"noise": 0}),
        ([0, 1], [1, 3], {}),
    ],
    ids=["lists", "pandas", "dates", "odd units", "pure noise", "an exact line", "ties without noise", "two points"],
)
def test_the_process_draws_a_readers_data(inputs, targets, options):
    assert_plays(gp_posterior(inputs, targets, **options))


def test_a_readers_labels_stay_text():
    labels = {"xlabel": "<script>alert(1)</script>", "ylabel": "$x_1$ or $x_1"}
    shown = gp_posterior(X, t, **labels).face.panels.value
    assert all(f">{html.escape(label)}</text>" in shown for label in labels.values())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gp_posterior(np.c_[t, t], t), r"shape of X must be \(N,\) or \(N, 1\)"),
        (lambda: gp_posterior(X, t[1:]), r"shape of t must be \(12,\)"),
        (lambda: gp_posterior(X, np.ma.masked_greater(t, 0)), "a masked entry"),
        (lambda: gp_posterior([], []), "X must take more than one value"),
        (lambda: gp_posterior(X, 0 * t), "t must take more than one value"),
        (lambda: gp_posterior(1e200 * X, t), "X varies on a scale"),
        (lambda: gp_posterior(range(1001), range(1001)), "at most 1,000"),
        (lambda: gp_posterior(X, t, noise=-1), "noise must be a standard deviation"),
        (lambda: gp_posterior(X, t, noise=np.ones(12)), "noise must be a standard deviation"),
        (lambda: gp_posterior(X, t, length_scales=(0, 1)), "a length scale must be a positive number"),
        (lambda: gp_posterior(X, t, length_scales=()), "at least one preset"),
        (lambda: gp_posterior(X, t).run(length_scale=0), "a length scale must be a positive number"),
    ],
)
def test_bad_input_is_explained(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_the_half_axes_end_on_the_ellipse():
    p = Normal([1, 2], [[2, -1], [-1, 1]])
    draw_principal_axes(ax := Figure().add_subplot(), p)
    arms = np.array([line.get_xydata()[1] - p.mu for line in ax.lines])
    assert_allclose(arms.T @ arms, p.Sigma)
    assert arms[0] @ arms[1] == pytest.approx(0)


def test_a_basis_and_a_kernel_are_drawn():
    x = np.linspace(-1, 1, 20)
    draw_basis(ax := Figure().add_subplot(), x, Phi := linear.polynomial_basis(x, 8), "Powers")
    assert_allclose([line.get_ydata() for line in ax.lines], Phi.T)
    image = still(Panel("A kernel.", lambda ax: draw_kernel(ax, x, gp.basis_kernel(x, x), "Linear")))
    assert all(part in image for part in ("<image", "positive", "negative"))
