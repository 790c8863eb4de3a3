"""The animation `error-bars`: an RVM is a process whose prior has no variance far from its vectors. PRML (6.54)."""

from functools import partial
from typing import Any

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core import gp, linear
from prml_core.datasets import noisy_sinc
from prml_core.plots import BLUE, INK, ORANGE, MovingPanel
from prml_core.plots.axes import draw_cursor, draw_rings, true_minus
from prml_core.plots.linear.curves import draw_rug
from prml_core.plots.linear.regression import draw_prediction, draw_targets
from prml_core.rvm import RVMRegressor
from prml_core.widgets.player import Control, Player, Run

N, NOISE = 50, 0.1
GRID = np.linspace(-14, 22, 145)[:, None]
PROBES = np.flatnonzero((GRID >= 0) & (GRID <= 20))[::4]


def error_bars() -> Player:
    """Return a player that walks out of the data, under PRML's RVM, a Gaussian process and our default RVM."""
    seed = IntSlider(1, min=1, max=50, description="Data set", continuous_update=False)
    return Player("error-bars", _run, seed=Control(seed, (1, 2, 3)))


def _run(seed: int) -> Run:
    X, t = noisy_sinc(N, NOISE, seed)
    process, default = gp.GPRegressor(progress=False).fit(X, t), RVMRegressor(progress=False).fit(X, t)
    width = process.theta_.item()
    bare = RVMRegressor(gamma=0.5 / width**2, fit_intercept=False, noise_check=False, progress=False).fit(X, t)
    phi = linear.gaussian_basis(GRID, X[bare.relevance_], width)
    sparse, full = gp.basis_kernel(phi, phi, bare.alpha_), process.amplitude_ * process.state_.kernel(GRID, GRID)
    models: dict[str, Any] = {"PRML's RVM": bare, "A Gaussian process": process, "Our default RVM": default}
    predictions = {name: model.predict(GRID, return_std=True) for name, model in models.items()}
    x = GRID[:, 0]

    def fit(name: str, ax: Axes) -> None:
        draw_prediction(ax, x, *predictions[name])
        draw_targets(ax, X, t)
        if (model := models[name]) is not process:
            draw_rings(ax, X[model.relevance_, 0], t[model.relevance_], "relevance vector")
        ax.set(title=name, xlabel="input x", ylabel="target t", xlim=x[[0, -1]], ylim=(-0.8, 1.3))
        ax.set_yticks([-0.5, 0, 0.5, 1])

    def bar(name: str, ax: Axes, step: int) -> None:
        at, (mean, std) = x[PROBES[step]], np.transpose(predictions[name])[PROBES[step]]
        ax.plot(
            [at, at],
            [mean - std, mean + std],
            "_-",
            color=INK,
            markersize=8,
            markeredgewidth=1.5,
            label="the band at this x",
        )

    def priors(ax: Axes) -> None:
        ax.plot(x, sparse.diagonal() ** 0.5, color=BLUE, label="PRML's RVM")
        ax.plot(x, full.diagonal() ** 0.5, "--", color=ORANGE, label="Gaussian process")
        draw_rug(ax, X[bare.relevance_, 0], "the RVM's relevance vectors")
        ax.set(title="What each prior allows", xlabel="input x", ylabel="√k(x, x)", xlim=x[[0, -1]], ymargin=0.1)

    def doubt(ax: Axes, step: int) -> None:
        n = PROBES[step]
        draw_cursor(ax, x[n], sparse[n, n] ** 0.5, full[n, n] ** 0.5)

    outcomes = "shrinks to the noise", "widens to the prior's", "widens"
    panels = [
        MovingPanel(f"{name}. Beyond the data, its band {outcome}.", partial(fit, name), 290, move=partial(bar, name))
        for name, outcome in zip(models, outcomes, strict=True)
    ]
    alt = "The prior standard deviation of y(x): level for the process, but zero for the RVM far from its vectors."
    captions = [
        "x = {:g}: standard deviation {:.2f} for PRML's RVM, {:.2f} for the process, {:.2f} for our default".format(
            x[n], *(std[n] for _, std in predictions.values())
        )
        for n in PROBES
    ]
    return Run([*panels, MovingPanel(alt, priors, 290, move=doubt)], list(map(true_minus, captions)))
