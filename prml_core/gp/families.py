"""Families of kernels whose parameters a process can learn. Each is indexed by the logarithms of its parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from sklearn.gaussian_process import kernels as sklearn_kernels

from prml_core.kernels.functions import Kernel, checked
from prml_core.kernels.rbf import ScaledRBF
from prml_core.kernels.spacing import neighbour_distance
from prml_core.numerics.arrays import Matrix, Vector

REACH = np.log(1e6)
"""How far a logarithm may go from where it starts."""
STEP = 1e-4
"""Of a central difference."""


class Family(Protocol):
    """What `learning` needs to know of a family."""

    @property
    def bounds(self) -> Matrix:
        """The least and the greatest value of each logarithm, shape (P, 2)."""

    def starts(self, X: Matrix) -> list[Vector]:
        """Return the logarithms from the best of which to climb."""

    def matrix(self, logs: Vector, X: Matrix) -> Matrix:
        """Return the kernel matrix K of some points, in units of the mean of its diagonal."""

    def derivatives(self, logs: Vector, X: Matrix, K: Matrix, W: Matrix, a: Vector) -> tuple[Vector, Matrix]:
        """Return Tr(W dK) and the column dK a, for the derivative dK by each logarithm. It may overwrite W."""


@dataclass(frozen=True)
class LengthScales:
    """exp(−½ Σ (xᵢ − x′ᵢ)²/ℓᵢ²), for D columns of variance 1. PRML (6.71), with ηᵢ = 1/ℓᵢ²."""

    D: int

    @property
    def bounds(self) -> Matrix:
        return np.tile([-REACH, REACH], (self.D, 1))

    def starts(self, X: Matrix) -> list[Vector]:
        """Return scales that all columns share; and, since those can take a wave for noise, one fast column."""
        long = np.full(self.D, np.log(2 * self.D**0.5))
        shared = [np.full(self.D, log) for log in log_scales(long[0], 2 * neighbour_distance(X) / self.D**0.5, 2)]
        fast = [
            np.where(np.arange(self.D) == d, log, long + 1)
            for d in range(self.D if self.D > 1 else 0)
            for log in log_scales(-1, 4 * neighbour_distance(X[:, [d]]), 3)
        ]
        return shared + fast

    def matrix(self, logs: Vector, X: Matrix) -> Matrix:
        return ScaledRBF(np.exp(logs))(X, X).T

    def derivatives(self, logs: Vector, X: Matrix, K: Matrix, W: Matrix, a: Vector) -> tuple[Vector, Matrix]:
        """Each dK is K(zₙ − zₘ)², with z = xᵢ/ℓᵢ. Expanding the square avoids an N×N matrix for every column."""
        Z = (X - X.mean(axis=0)) / np.exp(logs)
        W *= K
        np.fill_diagonal(W, 0)
        traces = 2 * (W.sum(axis=0) @ Z**2 - (Z * (W @ Z)).sum(axis=0))
        Za = Z * a[:, None]
        return traces, Z**2 * (K @ a)[:, None] - 2 * Z * (K @ Za) + K @ (Z * Za)


@dataclass(frozen=True, eq=False)
class AnyKernel:
    """The kernels `make(*theta)`, differentiated numerically."""

    make: Callable[..., Kernel]
    guesses: list[Vector]
    bounds: Matrix

    def starts(self, X: Matrix) -> list[Vector]:
        return self.guesses

    def matrix(self, logs: Vector, X: Matrix) -> Matrix:
        K = self.make(*np.exp(logs))(X, X)
        return K / (K.diagonal().mean() or 1)

    def derivatives(self, logs: Vector, X: Matrix, K: Matrix, W: Matrix, a: Vector) -> tuple[Vector, Matrix]:
        def uses(K: Matrix) -> Vector:
            return np.append(np.einsum("nm,nm", W, K), K @ a)

        differences = np.empty((len(a) + 1, len(logs)))
        for i, step in enumerate(STEP * np.eye(len(logs))):
            differences[:, i] = uses(self.matrix(logs + step, X)) - uses(self.matrix(logs - step, X))
        return differences[0] / (2 * STEP), differences[1:] / (2 * STEP)


def own_kernel(kernel: Callable[..., Matrix], theta: Vector) -> AnyKernel:
    """Return the family of a function `kernel(A, B, *theta)`, or of one of scikit-learn's kernel objects."""
    if isinstance(kernel, sklearn_kernels.Kernel):
        make, logs, bounds = partial(_cloned, kernel), kernel.theta, kernel.bounds.reshape(-1, 2)
    else:
        make, logs = partial(_given, kernel), np.log(theta)
        bounds = np.add.outer(logs, [-2 * REACH, 2 * REACH])
    # The user's guess may be in the wrong units: scale each parameter, and all together.
    directions = [*np.eye(len(logs)), *[np.ones(len(logs))] * (len(logs) > 1)]
    scaled = [logs + np.log(4) * k * direction for direction in directions for k in range(-8, 9) if k]
    return AnyKernel(make, [guess.clip(*bounds.T) for guess in [logs, *scaled]], bounds)


def log_scales(first: float, shortest: float, factor: float) -> Vector:
    """Return the logarithms of length scales that shrink by a factor, from the first down to the shortest."""
    return np.arange(first, np.clip(np.log(shortest), -REACH, first - 1e-9), -np.log(factor))


def _cloned(kernel: sklearn_kernels.Kernel, *theta: float) -> Kernel:
    return partial(checked, kernel.clone_with_theta(np.log(theta)))


def _given(kernel: Callable[..., Matrix], *theta: float) -> Kernel:
    return partial(checked, partial(_call, kernel, theta))


def _call(kernel: Callable[..., Matrix], theta: tuple[float, ...], A: Matrix, B: Matrix) -> Matrix:
    return kernel(A, B, *theta)
