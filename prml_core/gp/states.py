"""A Gaussian process at one step of its learning, in the user's units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr

from prml_core.gp.model import Conditional, covariance, predictive_mean, predictive_variance
from prml_core.kernels.functions import Kernel, diagonal
from prml_core.kernels.rbf import ScaledRBF
from prml_core.linear.cholesky import Cholesky, low_rank_factor
from prml_core.numerics.arrays import Matrix, ReadOnlyArrays, Vector
from prml_core.numerics.estimator_data import new_inputs
from prml_core.numerics.reading import Columns

BLOCK_ROWS = 256
MANY_ROWS = 500
"""With fewer training rows, error bars are quick without a thin factor."""
NEGLIGIBLE = 1e-4
"""The variance that a thin factor may leave out, as a share of the noise's. An error bar changes by about as much."""
ROUNDING = 1e-12
"""A smaller variance, as a share of the amplitude, cannot be told from zero."""


@dataclass(frozen=True, eq=False)
class GPState(ReadOnlyArrays):
    """The process with covariance `amplitude * kernel`, noise of precision `beta`, and mean `offset`."""

    kernel: Kernel
    theta: Vector
    """The parameters of the kernel: by default, the length scale of each column."""
    amplitude: float
    beta: float
    offset: float
    log_evidence: float
    """PRML (6.69)."""
    n_iter: int
    converged: bool
    X: Matrix
    t: Vector
    """The training targets, less the offset."""
    columns: Columns
    least_variance: float = 0.0
    """Of a prediction, if the noise check has set one."""

    def __post_init__(self) -> None:
        self.__setstate__(vars(self))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("process", "thin_root")}

    @cached_property
    def process(self) -> Conditional:
        """The process in units of the amplitude. It holds N×N matrices, and so is made on demand."""
        C = Cholesky(covariance(self.kernel(self.X, self.X), self.amplitude * self.beta))
        return Conditional(C, self.t, C.solve(self.t))

    @cached_property
    def thin_root(self) -> Matrix | None:
        """An R with few columns for which kᵀC⁻¹k = ‖Rᵀk‖², if the kernel matrix has low rank.

        If K = FFᵀ and F = QT, every k lies in the span of Q, on which C is TTᵀ + I/β.
        """
        N, beta = len(self.X), self.amplitude * self.beta
        tolerance = NEGLIGIBLE / beta
        if N < MANY_ROWS or not isinstance(self.kernel, ScaledRBF) or tolerance < ROUNDING:
            return None
        if (F := low_rank_factor(self.kernel(self.X, self.X), tolerance, max_rank=N // 2)) is None:
            return None
        Q, T = qr(F, mode="economic", overwrite_a=True)
        return Q @ Cholesky(covariance(T @ T.T, beta)).root_of_inverse

    def prepare(self) -> None:
        """Do now what the first prediction would, so that it is as quick as any."""
        C = self.process.C
        if self.thin_root is None:
            _ = C.root_of_inverse

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """Return the predictive mean, and if asked the standard deviation, noise included. PRML (6.66), (6.67)."""
        X = new_inputs(X, self.X.shape[1], self.columns)
        mean, unexplained = np.empty((2, len(X)))
        for start in range(0, len(X), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            k = self.kernel(X[block], self.X)
            mean[block] = self.offset + predictive_mean(self.process, k)
            if return_std:
                unexplained[block] = self._unexplained(k, diagonal(self.kernel, X[block]))
        if not return_std:
            return mean
        return mean, np.sqrt(np.maximum(self.amplitude * unexplained.clip(0) + 1 / self.beta, self.least_variance))

    def _unexplained(self, k: Matrix, c: Vector) -> Vector:
        if self.thin_root is None:
            return predictive_variance(self.process, k, c)
        whitened = k @ self.thin_root
        return c - np.vecdot(whitened, whitened)
