"""A few of the training points, which are enough to tell how far a new point is from them all."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from prml_core.kernels.functions import Kernel, diagonal
from prml_core.numerics.arrays import Matrix, ReadOnlyArrays, Vector

MOST_ROWS = 20_000
"""Landmarks are chosen from no more rows than this."""


@dataclass(frozen=True, eq=False)
class Landmarks(ReadOnlyArrays):
    """A Gaussian process that has been observed at a few points."""

    kernel: Kernel
    points: Matrix
    root: Matrix
    """A square root of C⁻¹."""
    usual: float
    """The greatest share of k(x, x) that they leave unexplained at a training point."""

    def strangeness(self, X: Matrix) -> Vector:
        """Return 0 for a row that is explained as well as the training points are, rising to 1 far from them all."""
        whitened = self.kernel(X, self.points) @ self.root
        unexplained = 1 - _share(np.vecdot(whitened, whitened), diagonal(self.kernel, X))
        return ((unexplained - self.usual) / (1 - self.usual or 1)).clip(0, 1)


def choose_landmarks(kernel: Kernel, X: Matrix, noise: float, most: int) -> Landmarks | None:
    """Observe the point of greatest variance, PRML (6.67), until none has more than the noise or `most` are chosen.

    The noise is a share of the mean k(x, x). Return None if the kernel proves to be no covariance.
    """
    X = X[np.random.default_rng(0).permutation(len(X))[:MOST_ROWS]] if len(X) > MOST_ROWS else X
    prior = diagonal(kernel, X)
    noise *= abs(prior.mean()) or 1
    variance, factor, chosen, pivots = prior.copy(), np.empty((most, len(X))), list[int](), list[float]()
    for rank, row in enumerate(factor):
        n = int(variance.argmax())
        if variance.min() <= -noise:
            return None
        if chosen and variance[n] <= noise:
            break
        pivots.append((variance[n] + noise) ** 0.5)
        row[:] = (kernel(X, X[n : n + 1])[:, 0] - factor[:rank, n] @ factor[:rank]) / pivots[-1]
        variance -= row**2
        chosen.append(n)
    L = np.tril(factor[: len(chosen), chosen].T, -1) + np.diag(pivots)  # LLᵀ = K + noise I
    return Landmarks(
        kernel,
        X[chosen],
        solve_triangular(L, np.eye(len(L)), lower=True).T,
        float(_share(variance, prior, of_nothing=0).max()),
    )


def _share(part: Vector, whole: Vector, of_nothing: float = 1) -> Vector:
    return np.divide(part, whole, out=np.full(len(part), float(of_nothing)), where=whole > 0)
