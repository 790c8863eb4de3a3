"""A drawing of a fitted RVM as the sum of its kernels. PRML (7.78)."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.rvm.regression import curve_inputs
from prml_core.plots.style import BLUE, RED
from prml_core.rvm import RegressionState


def draw_weighted_kernels(ax: Axes, state: RegressionState, X: np.ndarray) -> None:
    """Draw each surviving basis function times its mean weight, and their sum with any bias, along one input."""
    x = curve_inputs(state, X)
    terms = state.features.basis(x[:, None]) * state.m
    for line in ax.plot(x, terms, "--", color=RED, linewidth=1.3)[:1]:
        line.set_label("a kernel, times its weight")
    ax.plot(x, state.predict(x[:, None]), color=BLUE, label="their sum")
    ax.set(title="What the mean is made of", xlabel="input x", ylabel="y(x)")
