"""What makes error bars and probabilities hold: a correction from held-out points, and doubt away from the data."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar

from prml_core.kernels.functions import diagonal
from prml_core.kernels.landmarks import Landmarks
from prml_core.linear.coupling import couple
from prml_core.numerics.arrays import Indices, Matrix, Vector

FEWEST_LANDMARKS = 32
"""The most landmarks is this, and two more for each relevance vector."""
LANDMARK_NOISE = 0.1
"""The most noise, as a share of the kernel's variance, with which the landmarks are taken to be observed."""
LOG_SHARPNESS = np.log([0.05, 20])


@dataclass(frozen=True, eq=False)
class ErrorBars:
    """A correction of the predictive variance, PRML (7.91)."""

    inflation: float
    worst_error: float
    """At a held-out point. The inflation adds no more than its square."""
    landmarks: Landmarks | None = None
    amplitude: float = 0.0
    """The factor of the kernel in the variance of the Gaussian process."""

    def at_least(self, misfit: float, beta: float) -> Self:
        """Return bars that are no narrower than a fit's mean square error on its own training points."""
        return replace(
            self, inflation=max(self.inflation, beta * misfit), worst_error=max(self.worst_error, misfit**0.5)
        )

    def __call__(self, mean: Vector, variance: Vector, X: Matrix) -> Vector:
        """Far from the data, the process falls back to zero and the sparse model to its bias: they differ by that."""
        extra = np.minimum((self.inflation - 1) * variance, self.worst_error**2)
        if self.landmarks:
            prior, strangeness = self.amplitude * diagonal(self.landmarks.kernel, X), self.landmarks.strangeness(X)
            extra = np.maximum(extra, strangeness * prior + (strangeness * mean) ** 2)
        return variance + extra


@dataclass(frozen=True, eq=False)
class Confidence:
    """A correction of the log odds, PRML (4.155)."""

    sharpness: float
    landmarks: Landmarks | None = None

    def __call__(self, log_odds: Vector, X: Matrix) -> Vector:
        return self.sharpness * log_odds * (1 - self.landmarks.strangeness(X) ** 2 if self.landmarks else 1)


def inflation(z: Vector) -> float:
    """Return the factor of the variance, at least 1, with which 95% of the held-out errors z are within 1.96."""
    return max(float(np.quantile(abs(z), 0.95) / 1.96) ** 2, 1)


def sharpness(log_odds: Matrix, labels: Indices) -> tuple[float, float]:
    """Return the least mean cross-entropy of held-out labels, and the factor of their log odds that gives it.

    By Laplace's rule of succession, one label in N + 2 is taken to be wrong, so that no classes are ever certain.
    """
    N, K = log_odds.shape
    targets = np.where(labels[:, None] == np.arange(K), N + 1, 1 / (K - 1)) / (N + 2)

    def loss(log_factor: float) -> float:
        return -np.vdot(targets, np.log(couple(np.exp(log_factor) * log_odds).clip(1e-300))) / N

    best = minimize_scalar(loss, bounds=LOG_SHARPNESS, options={"xatol": 0.02})
    return float(best.fun), math.exp(best.x)
