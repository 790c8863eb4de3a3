"""The scikit-learn estimator."""

import warnings
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.gaussian_process import kernels as sklearn_kernels

from prml_core.gp.families import AnyKernel, LengthScales, own_kernel
from prml_core.gp.learning import Point, learn
from prml_core.gp.states import GPState
from prml_core.kernels.functions import Kernel, diagonal
from prml_core.kernels.rbf import ScaledRBF
from prml_core.kernels.spacing import distinct_rows
from prml_core.linear.solver import make_limits
from prml_core.linear.units import standard_inputs, standard_targets
from prml_core.numerics.arrays import Mask, Matrix, Vector
from prml_core.numerics.blas_threads import each_on_one_thread, one_blas_thread
from prml_core.numerics.checks import is_positive, require, require_room
from prml_core.numerics.errors import NotConvergedWarning
from prml_core.numerics.estimator_data import check_new_inputs, training_data
from prml_core.numerics.folds import FOLDS, folds
from prml_core.numerics.progress import with_progress
from prml_core.numerics.reading import finite
from prml_core.numerics.shapes import as_vector

MATRICES = 4
"""The most N×N matrices held at once. A kernel of the user's own needs one more."""
ROWS_PER_PARAMETER = 10
"""With fewer rows for each parameter of the kernel but the first, the evidence overfits, and (6.67) is too narrow."""


class GPRegressor(RegressorMixin, BaseEstimator):
    """Gaussian process regression, with the hyperparameters that maximise the evidence. PRML 6.4.2-6.4.4.

    Parameters
    ----------
    kernel : callable or None
        A function `kernel(A, B, *theta)` of two arrays of points, or one of scikit-learn's kernel objects. With
        None, it is the Gaussian kernel with one length scale for each column, (6.71).
    theta : sequence of positive numbers
        A first guess at the parameters of a function.
    noise_check : bool
        Whether held-out points guard the error bars, if there are few rows for the kernel's parameters.
    max_iter, tol
        The most steps in a climb, and the gain in log evidence that counts as none.
    max_memory : float
        Larger problems, in bytes, are refused.
    progress : bool
        Whether a fit that lasts more than a few seconds shows a bar.

    Attributes
    ----------
    theta_ : the kernel's parameters; by default, the length scale of each column
    amplitude_, beta_ : the factor of the kernel, and the precision of the noise
    log_evidence_, converged_, n_iter_
    state_ : the last of `steps`
    """

    def __init__(
        self,
        kernel: Callable[..., Any] | None = None,
        *,
        theta: ArrayLike = (),
        noise_check: bool = True,
        max_iter: int = 1000,
        tol: float = 1e-3,
        max_memory: float = 4e9,
        progress: bool = True,
    ) -> None:
        self.kernel = kernel
        self.theta = theta
        self.noise_check = noise_check
        self.max_iter = max_iter
        self.tol = tol
        self.max_memory = max_memory
        self.progress = progress

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Maximise the evidence of the targets y at the inputs X."""
        points, to_state = self._start(X, y)
        *_, last = with_progress(points, type(self).__name__, show=self.progress)
        self.state_ = state = to_state(last)
        state.prepare()
        self.theta_, self.amplitude_, self.beta_ = state.theta, state.amplitude, state.beta
        self.log_evidence_, self.converged_, self.n_iter_ = state.log_evidence, state.converged, state.n_iter
        if not state.converged:
            message = f"The evidence was still rising after {self.max_iter} steps. Raise max_iter or tol."
            warnings.warn(message, NotConvergedWarning, stacklevel=2)
        return self

    @one_blas_thread()
    def steps(self, X: ArrayLike, y: ArrayLike, start: ArrayLike | None = None) -> Iterator[GPState]:
        """Yield the start of the climb that `fit` keeps, and then each step. The estimator is not changed.

        With `start`, a value of `theta_`, the climb begins there instead.
        """
        points, to_state = copy(self)._start(X, y, start)
        return each_on_one_thread(map(to_state, points))

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """Return the predictive mean, and if asked the standard deviation, noise included. PRML (6.66), (6.67)."""
        check_new_inputs(self, X, "state_")
        return self.state_.predict(X, return_std)

    def _start(
        self, inputs: ArrayLike, targets: ArrayLike, start: ArrayLike | None = None
    ) -> tuple[Iterator[Point], Callable[[Point], GPState]]:
        """Return the steps in standard units, and the function that makes a state of one."""
        X, y, columns = training_data(self, inputs, targets)
        own, limits = self._own_kernel(), make_limits(self.max_iter, self.tol)
        require(is_positive(self.max_memory), "max_memory", "a positive number of bytes", self.max_memory)
        require(self.noise_check in (True, False), "noise_check", "True or False", self.noise_check)
        N, advice = len(X), "Raise max_memory, use fewer rows, or try RVMRegressor."
        require_room(f"A process on {N:,} rows", MATRICES + bool(own), N, N, limit=self.max_memory, advice=advice)
        (Z, spread), (t, offset, unit) = standard_inputs(X), standard_targets(y, centre=True, name="y")
        rows = distinct_rows(Z, t)
        X, Z, t = X[rows], Z[rows], t[rows]
        family, points = (own, X) if own else (LengthScales(Z.shape[1]), Z)
        units = np.ones(len(own.bounds)) if own else spread
        logs = None if start is None else _first_logs(start, units, family.bounds)
        is_crowded = FOLDS <= len(t) < ROWS_PER_PARAMETER * (len(family.bounds) - 1)
        least_variance = self._held_out_loss(X, y[rows]) if self.noise_check and is_crowded else 0.0

        def to_state(point: Point) -> GPState:
            theta = point.theta * units
            kernel: Kernel = own.make(*theta) if own else ScaledRBF(theta)
            amplitude = float(point.amplitude / unit / (diagonal(kernel, X).mean() or 1))
            evidence = float(point.log_evidence + len(t) / 2 * np.log(unit))
            progress = evidence, point.n_iter, point.converged
            data = X, t / unit**0.5, columns
            return GPState(kernel, theta, amplitude, point.beta * unit, offset, *progress, *data, least_variance)

        return learn(family, points, t, limits, logs), to_state

    def _held_out_loss(self, X: Matrix, y: Vector) -> float:
        """Return the mean square error at points that had no part in learning the hyperparameters."""

        def errors(out: Mask) -> Vector:
            points, to_state = copy(self).set_params(noise_check=False)._start(X[~out], y[~out])
            *_, last = with_progress(points, f"{type(self).__name__}, a fold", show=self.progress)
            return y[out] - to_state(last).predict(X[out])

        return float(np.mean(np.concatenate([errors(out) for out in folds(y)]) ** 2))

    def _own_kernel(self) -> AnyKernel | None:
        """Return the family of the user's kernel, if there is one."""
        require(self.kernel is None or callable(self.kernel), "kernel", "None or a callable", self.kernel)
        theta: Vector = finite(self.theta, "theta").ravel()
        require(theta > 0, "theta", "positive", theta)
        is_function = self.kernel is not None and not isinstance(self.kernel, sklearn_kernels.Kernel)
        require(is_function or not theta.size, "theta", "empty unless kernel is a plain function", self.theta)
        return None if self.kernel is None else own_kernel(self.kernel, theta)


def _first_logs(start: ArrayLike, units: Vector, bounds: Matrix) -> Vector:
    """Return the logarithms, in standard units and within their bounds, of the user's first parameters."""
    theta = as_vector(start, "start", len(units))
    require(theta > 0, "start", "positive", theta)
    return np.log(theta / units).clip(*bounds.T)
