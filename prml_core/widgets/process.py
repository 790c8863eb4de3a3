"""The animation `gp-posterior`: a Gaussian process is pinned down as points arrive. PRML (6.66), (6.67), (6.69)."""

from collections.abc import Sequence
from numbers import Real

import numpy as np
from ipywidgets import FloatLogSlider
from numpy.typing import ArrayLike

from prml_core import gp
from prml_core.gaussians import sample
from prml_core.kernels.rbf import ScaledRBF
from prml_core.linear.units import check_scale
from prml_core.numerics.checks import require
from prml_core.numerics.shapes import as_positive, as_vector
from prml_core.widgets.linear.arrivals import Prediction, arrival_panels
from prml_core.widgets.player import Control, Player, Run, middle, signed, spread

FRAMES, GRID_POINTS, MOST_ROWS = 21, 141, 1000
LEAST_NOISE = 1e-3
"""As a share of the targets' standard deviation. It cannot be seen, and keeps every covariance positive definite."""


def gp_posterior(
    X: ArrayLike,
    t: ArrayLike,
    *,
    length_scales: Sequence[float] | None = None,
    noise: float | None = None,
    xlabel: str = "input x",
    ylabel: str = "target t",
) -> Player:
    """Return a player of a Gaussian process that sees the rows in order, for one input X and targets t, shape (N,).

    The prior has the mean and the variance of t, and the kernel exp(−(x − x′)²/2ℓ²). `length_scales` are the presets
    of ℓ, which starts at the middle one; by default they are the ℓ that `GPRegressor` learns, a quarter of it and four
    times it. `noise` is a standard deviation, and by default is learned too.
    """
    x = as_vector(X, "X").copy()
    inputs, targets = x[:, None], as_vector(t, "t", len(x)).copy()
    require(len(x) <= MOST_ROWS, "the number of rows", f"at most {MOST_ROWS:,}, so thin the data", len(x))
    for name, values in ("X", x), ("t", targets):
        if len(set(values)) < 2:
            raise ValueError(f"{name} must take more than one value")
        check_scale(np.ptp(values), name)
    is_valid = noise is None or (isinstance(noise, Real) and 0 <= noise < np.inf)
    require(is_valid, "noise", "a standard deviation, zero or positive", noise)
    if noise is None or length_scales is None:
        fit = gp.GPRegressor(progress=False).fit(inputs, targets)
        learned = float(f"{fit.theta_[0].clip(np.ptp(x) / 100, np.ptp(x)):.2g}")
        length_scales = (learned / 4, learned, 4 * learned) if length_scales is None else length_scales
        noise = fit.beta_**-0.5 if noise is None else noise
    presets = [as_positive(value, "a length scale") for value in as_vector(length_scales, "length_scales").tolist()]
    deviation = max(noise, LEAST_NOISE * targets.std())

    def animation(length_scale: float) -> Run:
        return _run(inputs, targets, as_positive(length_scale, "a length scale"), deviation, xlabel, ylabel)

    first, options = middle(presets), {"continuous_update": False, "readout_format": ".3g", "step": 0.02}
    low, high = np.log10([min(presets) / 2, 4 * max(presets)])
    slider = FloatLogSlider(first, min=low, max=high, description="Length scale ℓ", **options)
    return Player("gp-posterior", animation, length_scale=Control(slider, presets))


def _run(X: np.ndarray, t: np.ndarray, length_scale: float, noise: float, xlabel: str, ylabel: str) -> Run:
    grid = X.min() + np.ptp(X) * np.linspace(-0.2, 1.2, GRID_POINTS)[:, None]
    kernel, offset, amplitude = ScaledRBF(np.array([length_scale])), t.mean(), t.var()
    K, k, prior = (amplitude * kernel(A, B) for A, B in ((X, X), (grid, X), (grid, grid)))
    prior = gp.covariance(prior, 1 / (LEAST_NOISE**2 * amplitude))
    predictions, captions = [], []
    for n in spread(len(t) + 1, FRAMES):
        process = gp.condition(gp.covariance(K[:n, :n], noise**-2), t[:n] - offset)
        mean = offset + gp.predictive_mean(process, k[:, :n])
        covariance = gp.predictive_covariance(process, k[:, :n], prior)
        predictions.append(Prediction(n, mean, (covariance.diagonal() + noise**2) ** 0.5, sample(mean, covariance, 3)))
        captions.append(f"{n} of {len(t)} points: log evidence {signed(gp.log_evidence(process))}")
    return Run(arrival_panels(grid[:, 0], predictions, X, t, noise, xlabel, ylabel), captions)
