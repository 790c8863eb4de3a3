"""Models to start EM from. A state sums up what comes next, so each start reads its states off a window of the data."""

from collections.abc import Iterator

import numpy as np

from prml_core.lds.model import LDS
from prml_core.numerics.arrays import Matrix
from prml_core.numerics.checks import require_room
from prml_core.numerics.sequences import Stack

MOST_WINDOWS = 2000
LEAST_NOISE = 0.01
"""The share of a variable's changes that a start puts down to noise, at the least. EM cannot raise a noise of zero."""


def starts(data: Stack, L: int, n_starts: int) -> Iterator[LDS]:
    """Yield models from the shortest window that can hold L states, and from windows ever twice as long."""
    N, D = data.X.shape
    steps = np.arange(N)
    X = np.column_stack([np.interp(steps, steps[~np.isnan(x)], x[~np.isnan(x)]) for x in data.X.T])
    scale = _sizes(X)
    lasts, shortest = np.repeat(data.bounds[1:] - 1, np.diff(data.bounds)), -(-L // D)
    for window in (shortest * 2**k for k in range(n_starts)):
        if window > max(shortest, np.diff(data.bounds).max()):
            return
        require_room(f"a start from windows of {window:,} steps", 4 * min(N, MOST_WINDOWS) * window * D + 4 * N * L)
        Z = _principal_states(X / scale, lasts, window, L)
        A, Gamma = _least_squares(Z[:-1][steps[:-1] < lasts[:-1]], Z[1:][steps[:-1] < lasts[:-1]])
        C, Sigma = _least_squares(Z, X)
        yield LDS(A, Gamma, C, Sigma, Z[data.bounds[:-1]].mean(axis=0), np.diag(_sizes(Z) ** 2), columns=data.columns)


def _principal_states(X: Matrix, lasts: np.ndarray, window: int, L: int) -> Matrix:
    """Return the first L principal components of each step's window. The model has no offset, so none is removed."""
    steps, (N, D) = np.arange(len(X)), X.shape
    some = steps[:: -(-N // MOST_WINDOWS)]
    windows = X[np.minimum(some[:, None] + np.arange(window), lasts[some, None])].reshape(len(some), -1)
    axes = np.zeros((L, window * D))
    found = np.linalg.svd(windows, full_matrices=False).Vh[:L]
    axes[: len(found)] = found
    Z = np.zeros((N, L))
    for lag in range(window):
        Z += X[np.minimum(steps + lag, lasts)] @ axes[:, lag * D : (lag + 1) * D].T
    return Z


def _least_squares(inputs: Matrix, targets: Matrix) -> tuple[Matrix, Matrix]:
    weights = np.linalg.lstsq(inputs, targets)[0].astype(float)
    changes = ((targets[1:] - targets[:-1]) ** 2).sum(axis=0) / len(targets)
    least = LEAST_NOISE * np.where(changes > 0, changes, _sizes(targets) ** 2)
    return weights.T, np.diag(((targets - inputs @ weights) ** 2).mean(axis=0) + least)


def _sizes(X: Matrix) -> Matrix:
    """Return each column's standard deviation. A constant column has its own size, or else 1."""
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.where(X[0] != 0, abs(X[0]), 1))
