"""The animations `rvm-prior` and `error-bars`: an RVM is a process, and sure far from its vectors. PRML (6.54)."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core import gp, linear
from prml_core.datasets import noisy_sinc
from prml_core.plots import BLUE, GREEN, INK, ORANGE, MovingPanel
from prml_core.plots.axes import draw_cursor, draw_rings
from prml_core.plots.gp.draws import draw_prior
from prml_core.plots.linear.curves import draw_rug
from prml_core.plots.linear.regression import draw_prediction, draw_targets
from prml_core.rvm import RVMRegressor
from prml_core.widgets.player import Control, Player, Run

N, NOISE, HEIGHT = 50, 0.1, 290
GRID = np.linspace(-14, 22, 145)
PROBES = np.searchsorted(GRID, np.arange(21))
BARE, PROCESS, DEFAULT = "PRML's RVM", "Gaussian process", "Our default RVM"
LINES = {BARE: (BLUE, "-"), PROCESS: (ORANGE, "--"), DEFAULT: (GREEN, "-.")}


def rvm_prior() -> Player:
    """Return a player that walks out of the data, under the priors that PRML's RVM and a Gaussian process learn."""
    return _player("rvm-prior", _priors)


def error_bars() -> Player:
    """Return a player that takes the same walk under their predictions, and under those of our default RVM."""
    return _player("error-bars", _predictions)


def _player(name: str, animation: Callable[[int], Run]) -> Player:
    seed = IntSlider(1, min=1, max=50, description="Data set", continuous_update=False)
    return Player(name, animation, seed=Control(seed, (1, 2, 3)))


def _fit_both(X: np.ndarray, t: np.ndarray) -> tuple[RVMRegressor, gp.GPRegressor]:
    """Return PRML's RVM, with no bias, and the process whose length scale it borrows."""
    process = gp.GPRegressor(progress=False).fit(X, t)
    bare = RVMRegressor(gamma=0.5 / process.theta_.item() ** 2, fit_intercept=False, noise_check=False, progress=False)
    return bare.fit(X, t), process


def _along_grid(ax: Axes, title: str, ylabel: str, **limits: Any) -> None:
    ax.set(title=title, xlabel="input x", ylabel=ylabel, xlim=GRID[[0, -1]], **limits)


def _draw_each(ax: Axes, curves: Mapping[str, np.ndarray]) -> None:
    for name, curve in curves.items():
        colour, style = LINES[name]
        ax.plot(GRID, curve, style, color=colour, label=name)


def _priors(seed: int) -> Run:
    X, t = noisy_sinc(N, NOISE, seed)
    bare, process = _fit_both(X, t)
    vectors, width = X[bare.relevance_, 0], process.theta_.item()
    phi = linear.gaussian_basis(GRID, vectors, width)
    kernels = {
        BARE: gp.basis_kernel(phi, phi, bare.alpha_),
        PROCESS: gp.quadratic_exponential_kernel(GRID, GRID, process.amplitude_, width**-2),
    }
    top = 1.05 * max(K.max() for K in kernels.values())

    def draws(name: str, ax: Axes) -> None:
        draw_prior(ax, GRID, kernels[name], 3)
        _along_grid(ax, f"{name}: the prior", "y(x)", ylim=(-2.5 * top**0.5, 2.5 * top**0.5))

    def covariances(ax: Axes) -> None:
        draw_rug(ax, vectors, "relevance vectors")
        _along_grid(ax, "The covariance with the marked input", "k(x, marked input)", ylim=(-0.1 * top, top))

    def cursor(ax: Axes, step: int) -> None:
        draw_cursor(ax, GRID[PROBES[step]])

    def rows(ax: Axes, step: int) -> None:
        cursor(ax, step)
        _draw_each(ax, {name: K[PROBES[step]] for name, K in kernels.items()})

    panels = [
        MovingPanel("The RVM's prior draws die away from its vectors.", partial(draws, BARE), move=cursor),
        MovingPanel("The process's prior draws vary as much everywhere.", partial(draws, PROCESS), move=cursor),
        MovingPanel("The process's kernel slides along unchanged. The RVM's fades to zero.", covariances, move=rows),
    ]
    captions = [
        f"x = {GRID[n]:g}: the prior variance k(x, x) is {kernels[BARE][n, n]:.3f} for the RVM, "
        f"and {kernels[PROCESS][n, n]:.3f} for the process"
        for n in PROBES
    ]
    return Run(panels, captions)


def _predictions(seed: int) -> Run:
    X, t = noisy_sinc(N, NOISE, seed)
    models: dict[str, Any] = dict(zip(LINES, [*_fit_both(X, t), RVMRegressor(progress=False).fit(X, t)], strict=True))
    bands = {name: np.array(model.predict(GRID[:, None], return_std=True)) for name, model in models.items()}
    doubts = {name: (std**2 - 1 / models[name].beta_).clip(0) ** 0.5 for name, (_, std) in bands.items()}

    def fit(name: str, ax: Axes) -> None:
        draw_prediction(ax, GRID, *bands[name])
        draw_targets(ax, X, t)
        if name != PROCESS:
            draw_rings(ax, X[models[name].relevance_, 0], t[models[name].relevance_], "relevance vector")
        _along_grid(ax, name, "target t", ylim=(-1, 1.3), yticks=np.linspace(-1, 1, 5))

    def bar(name: str, ax: Axes, step: int) -> None:
        x, (mean, std) = GRID[PROBES[step]], bands[name][:, PROBES[step]]
        ax.plot([x, x], [mean - std, mean + std], "_-", color=INK, ms=8, mew=1.5, label="the band at this x")

    def beyond_noise(ax: Axes) -> None:
        _draw_each(ax, doubts)
        _along_grid(ax, "The doubt beyond the noise", "√(predictive variance − 1/β)")

    def dots(ax: Axes, step: int) -> None:
        draw_cursor(ax, GRID[PROBES[step]], *(doubt[PROBES[step]] for doubt in doubts.values()))

    outcomes = "shrinks to the noise", "widens to the prior's", "widens"
    panels = [
        MovingPanel(f"{name}. Beyond the data, its band {end}.", partial(fit, name), HEIGHT, move=partial(bar, name))
        for name, end in zip(models, outcomes, strict=True)
    ]
    alt = "Beyond the data, the doubt of PRML's RVM falls to zero, while that of the other two rises."
    captions = [
        f"x = {GRID[n]:g}: the doubt is {doubts[BARE][n]:.3f} for PRML's RVM, {doubts[PROCESS][n]:.3f} for the "
        f"process and {doubts[DEFAULT][n]:.3f} for our default"
        for n in PROBES
    ]
    return Run([*panels, MovingPanel(alt, beyond_noise, HEIGHT, move=dots)], captions)
