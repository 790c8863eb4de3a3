"""The Gaussian process that shares an RVM's kernel, and tells it the width and the noise. PRML 6.4.3.

The RVM's own evidence is a poor judge of both: with an α for every point, it can pass through them all.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prml_core.gp.families import AnyKernel, log_scales
from prml_core.gp.learning import SURVEY_ROWS, NotPositiveError, attempt, best_start, climb, split
from prml_core.kernels.functions import Kernel
from prml_core.kernels.rbf import Gamma
from prml_core.kernels.spacing import neighbour_distance
from prml_core.linear.solver import MAX_BETA, Limits
from prml_core.numerics.arrays import Matrix, Vector

LIMITS = Limits(max_iter=20, tol=0.2)
WIDEST = 1e-4
"""The least multiple of the γ that follows the spread of X. Wider kernels are too alike to be told apart."""
SIGNAL = 2.0
"""The nats by which a process must beat pure noise to be believed."""
LEAST_NOISE = 0.25
"""As a share of the variance at a point left out. A process may pass through the data, but a sparse model cannot."""


class Process(NamedTuple):
    """For targets of mean square 1."""

    gamma: Gamma
    beta: float
    amplitude: float
    """The mean of the prior variance over the training points."""
    gain: float
    """Of its log evidence, over that of pure noise."""
    left_out: float = 1.0
    """The typical variance of its prediction at a point that is left out."""


def at_width(kernel: Kernel, gamma: Gamma, X: Matrix, t: Vector) -> Process | None:
    """Return the best process with this kernel, or None if the kernel is no covariance."""
    return _fit(AnyKernel(lambda: kernel, [np.empty(0)], np.empty((0, 2))), gamma, X, t)


def at_best_width(make: Callable[[Gamma], Kernel], scale: Gamma, power: int, X: Matrix, t: Vector) -> Process | None:
    """Return the best process with the kernel `make(γ)`, where γ is a multiple of `scale` and a length to −power."""
    Z = (X[:: len(X) // SURVEY_ROWS + 1] - X[0]) * scale ** (1 / power)
    logs = -power * log_scales(np.log(2), 2 * neighbour_distance(Z) / X.shape[1] ** 0.5, 2)
    bounds = np.array([[np.log(WIDEST), max(logs[-1], 0) + 1]])
    return _fit(AnyKernel(lambda factor: make(factor * scale), list(logs[:, None]), bounds), scale, X, t)


def _fit(family: AnyKernel, gamma: Gamma, X: Matrix, t: Vector) -> Process | None:
    parts = split(X, t)
    try:
        *_, point = climb(family, parts, best_start(family, parts), LIMITS)
    except NotPositiveError:
        return None
    if point.gain < SIGNAL:
        return Process(gamma, beta=max(len(t) - 1, 1) / len(t), amplitude=0.0, gain=0.0)
    precisions = [process.C.inverse().diagonal().copy() for process in attempt(family, parts, point.logs).processes]
    left_out = point.amplitude / np.median(np.concatenate(precisions))  # PRML (2.73)
    beta = min(point.beta, 1 / (LEAST_NOISE * left_out), MAX_BETA)
    gamma = gamma * point.theta[0] if point.theta.size else gamma
    return Process(gamma, float(beta), point.amplitude, point.gain, float(left_out))
