"""Drawings of a relevance vector machine with one input. PRML 7.2.1."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from prml_core.kernels.rbf import RBF
from prml_core.plots.axes import draw_cursor, draw_rings, iteration_axis, segments
from prml_core.plots.linear.regression import draw_prediction
from prml_core.plots.style import BLUE, INK, RED
from prml_core.rvm import RegressionState

MIN_POINTS, MAX_POINTS = 111, 1201  # along a curve
COBWEB_STEPS = 20


def curve_inputs(state: RegressionState, X: np.ndarray) -> np.ndarray:
    """Return even inputs across X, two or more to the width of a Gaussian kernel, so that no bump falls between."""
    kernel = state.features.basis.kernel
    widths = np.ptp(X) * np.sqrt(2 * kernel.gamma) if isinstance(kernel, RBF) else 0
    return np.linspace(X.min(), X.max(), int(np.clip(2 * widths + 1, MIN_POINTS, MAX_POINTS)))


def draw_fit(ax: Axes, state: RegressionState, X: np.ndarray, t: np.ndarray) -> None:
    """Draw the predictive mean and standard deviation, and ring the surviving points. PRML (7.90), (7.91)."""
    x = curve_inputs(state, X)
    draw_rings(ax, X[state.active, 0], t[state.active], "surviving kernel")
    draw_prediction(ax, x, *state.predict(x[:, None], return_std=True))


def log_alpha_paths(states: Sequence[RegressionState], M: int) -> np.ndarray:
    """Return ln αᵢ at each iteration, shape (len(states), M). It is infinite once i has been pruned."""
    paths = np.full((len(states), M), np.inf)
    for path, state in zip(paths, states, strict=True):
        path[state.active] = np.log(state.alpha)
    return paths


def draw_alpha_paths(ax: Axes, paths: np.ndarray, iterations: np.ndarray) -> None:
    """Draw each ln αᵢ through these iterations. A pruned one leaves by the top of the axes."""
    finite = paths[np.isfinite(paths)]
    low, high = finite.min() - 1, np.quantile(finite, 0.995) + 2
    survives = np.isfinite(paths[-1])
    # A path ends at its first infinite value, and NaN lifts the pen between one path and the next.
    shown = np.where(np.isinf(paths), high + (high - low) / 20, paths)
    shown[1:][np.isinf(paths[:-1])] = np.nan
    y = np.vstack([shown, np.full(paths.shape[1], np.nan)])
    x = np.broadcast_to(np.append(iterations, np.nan)[:, None], y.shape)
    ax.plot(x.T[~survives].ravel(), y.T[~survives].ravel(), color=INK, alpha=0.3, linewidth=0.6, label="to be pruned")
    ax.plot(x.T[survives].ravel(), y.T[survives].ravel(), color=RED, linewidth=1.3, label="relevant")
    ax.set(ylabel="ln αᵢ", ylim=(low, high))
    iteration_axis(ax, iterations[-1])


def draw_alphas(ax: Axes, state: RegressionState, iteration: int) -> None:
    """Mark the present ln αᵢ on their paths."""
    draw_cursor(ax, iteration)
    x = np.full(len(state.alpha), iteration)
    ax.plot(x, np.log(state.alpha), "o", color=BLUE, markersize=4, markeredgewidth=0, label="now")


def draw_gammas(ax: Axes, state: RegressionState, X: np.ndarray) -> None:
    """Draw each surviving γᵢ as a stem at its kernel's centre. PRML (7.89)."""
    x = X[state.active, 0]
    ax.plot(*segments(x, 0 * x, x, state.gamma), color=RED, linewidth=2, label="γᵢ, at the centre of kernel i")


def draw_evidence(ax: Axes, log_evidences: np.ndarray, iterations: np.ndarray, unit: str = "iteration") -> None:
    """Draw the log evidence through these iterations. PRML (7.85)."""
    ax.plot(iterations, log_evidences, color=INK, alpha=0.6, linewidth=1.3, label="the whole run")
    ax.set_ylabel("ln p(t | α, β)")
    iteration_axis(ax, iterations[-1], unit)


def draw_cobweb(ax: Axes, s: float, q_squared: float, start: float, limit: float) -> None:
    """Draw the update of one αᵢ as a line, and its repetitions as a staircase, up to `limit`. PRML (7.87)."""
    alphas = [start]
    while len(alphas) < COBWEB_STEPS and alphas[-1] < limit:
        alphas.append(s * (alphas[-1] + s) / q_squared)
    corners, ends = np.repeat(alphas, 2), np.array([0, limit])
    ax.plot(ends, ends, "--", color=INK, alpha=0.5, linewidth=1, label="no change")
    ax.plot(ends, s * (ends + s) / q_squared, color=BLUE, label="the update")
    ax.plot(corners[:-1], corners[1:], "o-", color=RED, linewidth=1.2, markevery=[0], label="repeated from the dot")
    ax.set(xlabel="present αᵢ", ylabel="next αᵢ", xlim=ends, ylim=ends)
