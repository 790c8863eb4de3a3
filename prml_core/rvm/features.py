"""Kernels, and the basis functions that they make."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from prml_core.kernels.functions import Kernel, checked, named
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


def make_basis(X: Matrix, kernel: str | Kernel | None, gamma: float | str, degree: float, coef0: float) -> Basis:
    """Return every candidate basis function for the training inputs X."""
    if kernel is None or kernel == "precomputed":
        return Basis(take_columns, np.arange(X.shape[1]))
    if callable(kernel):
        return Basis(partial(checked, kernel), X)
    width = _unit_free_gamma(X, kernel) if gamma == "scale" else float(gamma)
    return Basis(named(kernel, width, degree, coef0), X)


def _unit_free_gamma(X: Matrix, kernel: str) -> float:
    """Return 1 over the spread of X, in the power of its units that the kernel multiplies by γ."""
    shifted = X - X[0]  # Exactly zero in a constant column, whatever its value.
    check_scale(abs(shifted).max(), "X")
    variances = shifted.var(axis=0)
    spread = np.sqrt(variances).sum() if kernel in ("laplacian", "chi2") else variances.sum()
    return 1 / spread if spread else 1.0


def take_columns(X: Matrix, columns: Indices) -> Matrix:
    return X[:, columns]
