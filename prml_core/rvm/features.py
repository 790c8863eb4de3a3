"""Kernels, and the basis functions that they make."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from prml_core.kernels.functions import Kernel, checked, named
from prml_core.kernels.rbf import Gamma
from prml_core.linear.units import check_scale
from prml_core.numerics.arrays import Indices, Matrix, Vector

BLOCK = 2**17
"""The number of entries in a block of a large matrix: few enough to stay in the cache."""


@dataclass(frozen=True, eq=False)
class Basis:
    """The basis functions φⱼ(x) = kernel(x, centres[j]). PRML (7.78)."""

    kernel: Kernel
    centres: Any
    """Training inputs; or column numbers, where X already holds the values of the basis functions."""

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, which: Indices | slice) -> Self:
        return type(self)(self.kernel, self.centres[which])

    def __call__(self, X: Matrix) -> Matrix:
        """Return the value of each function at each row of X, shape (N, M)."""
        return self.kernel(X, self.centres) if len(self) else np.empty((len(X), 0))


@dataclass(frozen=True, eq=False)
class Features:
    """The map from inputs to rows of Φ: the basis functions less their training means, and then the bias's 1.

    Under a flat prior on the bias, centring changes no prediction. It only improves the conditioning.
    """

    basis: Basis
    means: Vector
    has_bias: bool

    def __getitem__(self, which: Indices) -> Self:
        return type(self)(self.basis[which], self.means[which], self.has_bias)

    def __call__(self, X: Matrix) -> Matrix:
        phi = np.empty((len(X), len(self.means) + self.has_bias), order="F")
        phi[:, len(self.means) :] = 1
        np.subtract(self.basis(X), self.means, out=phi[:, : len(self.means)])
        return phi


def make_kernel(kernel: str | Kernel | None, gamma: Gamma, degree: float, coef0: float) -> Kernel:
    """Return the function that an estimator's parameters stand for."""
    if kernel is None or kernel == "precomputed":
        return take_columns
    return partial(checked, kernel) if callable(kernel) else named(kernel, gamma, degree, coef0)


def power_of(kernel: object) -> int:
    """Return the power of the units of X that a named kernel multiplies by γ."""
    return 1 if kernel in ("laplacian", "chi2") else 2


def scale_gamma(X: Matrix, kernel: str) -> float:
    """Return 1 over the spread of X, in that power of its units."""
    shifted = X - X[0]  # Exactly zero in a constant column, whatever its value.
    check_scale(abs(shifted).max(), "X")
    variances = shifted.var(axis=0)
    spread = np.sqrt(variances).sum() if power_of(kernel) == 1 else variances.sum()
    return 1 / spread if spread else 1.0


def take_columns(X: Matrix, columns: Indices) -> Matrix:
    """Stand in for a kernel, where X already holds the values of the basis functions."""
    return X[:, columns]
