"""Drawings that judge a fitted RVM: beside an SVM, across kernel widths, and feature by feature."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from prml_core.plots.axes import draw_rings, segments
from prml_core.plots.style import BLUE, INK, RED
from prml_core.rvm import RegressionState


def draw_curve_and_vectors(ax: Axes, x: np.ndarray, curve: np.ndarray, X: np.ndarray, t: np.ndarray) -> None:
    """Draw an SVM's regression curve, and ring its support vectors X and their targets t."""
    draw_rings(ax, X, t, "support vector")
    ax.plot(x, curve, color=BLUE, label="prediction")


def draw_scores(ax: Axes, widths: np.ndarray, scores: Mapping[str, Sequence[float]], title: str, ylabel: str) -> None:
    """Draw up to two scores against the kernel's width."""
    for (label, values), style in zip(scores.items(), ("o-", "s--"), strict=False):
        ax.plot(widths, values, style, markersize=4, label=label)
    ax.set(title=title, xlabel="kernel width", ylabel=ylabel, xscale="log")
    ax.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator())
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))


def draw_weights(ax: Axes, state: RegressionState, truth: np.ndarray) -> None:
    """Draw each surviving weight with two standard deviations on each side, and the true weight of every feature."""
    x, reach = state.active + 1, 2 * np.sqrt(state.posterior.variances[: len(state.active)])
    ax.plot(np.arange(len(truth)) + 1, truth, "_", color=INK, markersize=7, label="true weight")
    ax.plot(*segments(x, state.m - reach, x, state.m + reach), color=RED, linewidth=1.2)
    ax.plot(x, state.m, "o", color=RED, markersize=3.5, label="survivor, ± 2 standard deviations")
    ax.set(title="The weights", xlabel="feature", ylabel="weight")
