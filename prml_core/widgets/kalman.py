"""The animation `kalman-filter`: each step predicts, and then corrects. PRML (13.87)-(13.92), figures 13.21, 13.22."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from ipywidgets import FloatLogSlider
from numpy.typing import ArrayLike

from prml_core.lds import LDS, em
from prml_core.lds.learning import strides
from prml_core.lds.model import read_data
from prml_core.numerics.checks import require
from prml_core.numerics.reading import read
from prml_core.numerics.shapes import as_positive, as_vector
from prml_core.widgets.lds.predict_correct import filter_run
from prml_core.widgets.player import Control, Player, Run, middle

MOST_ROWS, UPDATES = 1000, 30


def kalman_filter(
    X: ArrayLike,
    model: LDS | None = None,
    *,
    times: ArrayLike | None = None,
    noise_factors: Sequence[float] = (0.1, 1, 10),
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> Player:
    """Return a player of the filter on one sequence of one or two columns, which may have gaps.

    One column is drawn against `times`, and two as a track. With no `model`, one column is a wandering level and two
    have a wandering velocity, with noises learned by EM. `noise_factors` are the presets that multiply Σ.
    """
    if not (model is None or isinstance(model, LDS)):
        raise TypeError(f"model must be an LDS, such as the .model of a Fit, not a {type(model).__name__}")
    data = read_data(X, None) if model is None else model.read(X)
    values = data.X.copy()
    N, D = values.shape
    require(len(data.bounds) == 2, "the number of sequences in X", "1", len(data.bounds) - 1)
    require(D <= 2, "the number of columns of X", "1 or 2", D)
    require(N <= MOST_ROWS, "the number of rows", f"at most {MOST_ROWS:,}, so pass a part of the data", N)
    if data.columns.times or (times is not None and read(times, "times")[1].times):
        raise ValueError("dates and durations cannot be drawn: pass numbers, such as years, and time stamps as times")
    if any(len(set(column[~np.isnan(column)])) < 2 for column in values.T):
        raise ValueError("each column of X must take more than one value")
    clock = np.arange(1.0, N + 1) if times is None else as_vector(times, "times", N).copy()
    require(np.diff(clock) > 0, "times", "increasing", clock[1:])
    system = wandering(values) if model is None else model
    labels = ("step n" if times is None else "time", "value x") if D == 1 else ("first column", "second column")
    labels = xlabel or labels[0], ylabel or labels[1]
    presets = [as_positive(value, "a noise factor") for value in as_vector(noise_factors, "noise_factors").tolist()]

    def animation(noise_factor: float) -> Run:
        scaled = replace(system, Sigma=as_positive(noise_factor, "a noise factor") * system.Sigma)
        return filter_run(scaled, values, clock, *labels)

    first, options = middle(presets), {"continuous_update": False, "readout_format": ".3g", "step": 0.1}
    low, high = np.log10([min(presets) / 10, 10 * max(presets)])
    slider = FloatLogSlider(first, min=low, max=high, description="Assumed Σ, times", **options)
    return Player("kalman-filter", animation, noise_factor=Control(slider, presets))


def wandering(X: np.ndarray) -> LDS:
    """Return a model in which one column's level wanders, or two columns' velocity does, with its noises learned."""
    D, variances = X.shape[1], np.diag(strides(X) ** 2)
    first = [column[~np.isnan(column)][0] for column in X.T]
    A, I = np.kron(np.triu(np.ones((D, D))), np.eye(D)), np.eye(D)
    mu0, P0 = np.pad(first, (0, D * D - D)), np.kron(I, 4 * variances)
    start = LDS(A, np.kron(I, variances / 10), np.eye(D, D * D), variances, mu0, P0)
    return em(start, X, fixed=("A", "C", "mu0", "P0"), max_iter=UPDATES, tol=None, accelerate=True).model
