"""Kernels as functions of two arrays of points: scikit-learn's by name, or the user's own."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from sklearn.metrics.pairwise import kernel_metrics, pairwise_kernels

from prml_core.kernels.rbf import RBF, Gamma, ScaledRBF
from prml_core.numerics.arrays import Matrix, Vector

Kernel: TypeAlias = Callable[[Matrix, Any], Matrix]

NAMES = sorted(kernel_metrics())
WITH_WIDTH = ["chi2", "laplacian", "rbf"]
WITH_GAMMA = [*WITH_WIDTH, "poly", "polynomial", "sigmoid"]
DIAGONAL_BLOCK = 128


def named(name: str, gamma: Gamma, degree: float, coef0: float) -> Kernel:
    """Return one of scikit-learn's kernels."""
    if name == "rbf":
        return RBF(gamma)
    kernel = partial(pairwise_kernels, metric=name, filter_params=True, gamma=gamma, degree=degree, coef0=coef0)
    return partial(checked, kernel)


def checked(kernel: Kernel, X: Matrix, centres: Matrix) -> Matrix:
    """Return the values of a kernel that may not be trusted to give a finite matrix."""
    values, shape = np.asarray(kernel(X, centres), dtype=float), (len(X), len(centres))
    if values.shape != shape:
        raise ValueError(f"kernel must map two arrays of points to a matrix of shape {shape}, not {values.shape}")
    if not np.isfinite(values).all():
        raise ValueError("kernel returned NaN or infinity")
    return values


def diagonal(kernel: Kernel, X: Matrix) -> Vector:
    """Return k(x, x) for each row x."""
    if isinstance(kernel, RBF | ScaledRBF):
        return np.ones(len(X))
    blocks = np.array_split(X, len(X) // DIAGONAL_BLOCK + 1)
    return np.concatenate([kernel(block, block).diagonal().copy() for block in blocks])
