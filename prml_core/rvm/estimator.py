"""What the two scikit-learn estimators share."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from math import isfinite
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from prml_core.kernels.functions import NAMES, WITH_GAMMA, WITH_WIDTH, Kernel
from prml_core.kernels.landmarks import Landmarks, choose_landmarks
from prml_core.kernels.rbf import Gamma
from prml_core.linear.fixed_point import SCHEMES
from prml_core.linear.hyperpriors import GammaPrior
from prml_core.linear.solver import Limits, Step
from prml_core.linear.units import standard_inputs
from prml_core.numerics.arrays import Indices, Matrix, Vector
from prml_core.numerics.checks import is_one_of, is_positive, require
from prml_core.numerics.errors import NotConvergedWarning
from prml_core.numerics.progress import with_progress
from prml_core.rvm.calibration import FEWEST_LANDMARKS, LANDMARK_NOISE
from prml_core.rvm.design import Design, plan_design
from prml_core.rvm.features import Basis, make_kernel, power_of, scale_gamma, take_columns
from prml_core.rvm.process import Process, at_best_width, at_width

KERNELS = [*NAMES, "precomputed"]
SOLVERS = ["sequential", *SCHEMES]
UNLIKE = 3
"""The ratio of two columns' standard deviations beyond which a width is also sought for standardised columns."""
ROUGH = Limits(max_iter=100_000, tol=1e-3)
"""For the fits that are only tried on held-out points."""


def take(X: Matrix, rows: Indices) -> Matrix:
    """Return some rows, in order, with no copy if they are all."""
    return X if len(rows) == len(X) else X[rows]


class RelevanceVectorMachine(BaseEstimator):
    """Turns parameters into a design and a solver's settings."""

    kernel: str | Kernel | None
    gamma: float | str | None
    degree: float
    coef0: float
    solver: str
    fit_intercept: bool
    alpha_prior: tuple[float, float] | None
    max_iter: int
    tol: float
    max_memory: float
    progress: bool
    gamma_: Gamma
    _kernel_tolerance: ClassVar[float]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_one_of(self.kernel, ["precomputed"])
        return tags

    def _check_parameters(self, X: Matrix) -> None:
        kernel_is_valid = self.kernel is None or callable(self.kernel) or is_one_of(self.kernel, KERNELS)
        require(kernel_is_valid, "kernel", f"None, a callable or one of {KERNELS}", self.kernel)
        gamma_is_valid = self.gamma is None or is_one_of(self.gamma, ["scale"]) or is_positive(self.gamma)
        require(gamma_is_valid, "gamma", "None, 'scale' or positive", self.gamma)
        require(is_positive(self.degree), "degree", "positive", self.degree)
        require(isinstance(self.coef0, Real) and isfinite(self.coef0), "coef0", "a finite number", self.coef0)
        require(is_one_of(self.solver, SOLVERS), "solver", f"one of {SOLVERS}", self.solver)
        require(self.fit_intercept in (True, False), "fit_intercept", "True or False", self.fit_intercept)
        require(is_positive(self.max_memory), "max_memory", "a positive number of bytes", self.max_memory)
        if self.alpha_prior is not None:
            reason = "'reestimate' or 'em' when there is an alpha_prior, under which nothing is pruned"
            require(self.solver != "sequential", "solver", reason, self.solver)
        if self.kernel == "precomputed":
            require(X.shape[0] == X.shape[1], "the shape of X", "square for a precomputed kernel", X.shape)

    @property
    def _learns_gamma(self) -> bool:
        return self.gamma is None and is_one_of(self.kernel, WITH_WIDTH)

    def _given_gamma(self, X: Matrix) -> float:
        """Return the user's γ, or else the one that follows the spread of X. It is NaN for a kernel that has none."""
        if not is_one_of(self.kernel, WITH_GAMMA):
            return np.nan
        return float(self.gamma) if isinstance(self.gamma, Real) else scale_gamma(X, str(self.kernel))

    def _kernel(self, gamma: Gamma) -> Kernel:
        return make_kernel(self.kernel, gamma, self.degree, self.coef0)

    def _process(self, X: Matrix, rows: Indices, t: Vector) -> Process | None:
        """Return the Gaussian process of the targets t at some rows, if the kernel is the covariance of one."""
        if self.kernel is None:
            return None
        gamma = self._given_gamma(X)
        if self.kernel == "precomputed":  # A point is then the number of its row.
            return at_width(lambda A, B: X[A.astype(int), B.T.astype(int)], gamma, rows[:, None].astype(float), t)
        if not self._learns_gamma:
            return at_width(self._kernel(gamma), gamma, X[rows], t)
        scales: list[Gamma] = [gamma]
        if self.kernel == "rbf":  # Columns of unlike spread may be in unlike units, or may not.
            Z, spreads = standard_inputs(X)
            if np.ptp(np.log(spreads[Z.any(axis=0)]) if Z.any() else 0) > np.log(UNLIKE):
                scales.append(1 / (len(spreads) * spreads**2))
        found = (at_best_width(self._kernel, scale, power_of(self.kernel), X[rows], t) for scale in scales)
        return max(filter(None, found), key=lambda process: process.gain, default=None)

    def _plan(self, X: Matrix, rows: Indices, gamma: Gamma) -> Callable[[], Design]:
        """Return a maker of the design of some rows. With a kernel, those are the candidates too."""
        candidates, kernel = np.arange(X.shape[1]) if self.kernel is None else rows, self._kernel(gamma)
        basis = Basis(kernel, candidates if kernel is take_columns else X[rows])
        inputs, is_sequential = take(X, rows), self.solver == "sequential"
        options = bool(self.fit_intercept), is_sequential, self.max_memory, self._kernel_tolerance
        return plan_design(basis, candidates, inputs, *options)

    def _landmarks(self, X: Matrix, gamma: Gamma, noise: float, n_vectors: int) -> Landmarks | None:
        kernel, most = self._kernel(gamma), FEWEST_LANDMARKS + 2 * n_vectors
        return None if kernel is take_columns else choose_landmarks(kernel, X, min(noise, LANDMARK_NOISE), most)

    def _prior(self, name: str, unit: Any) -> GammaPrior | None:
        """Return the hyperprior of that name in standard units, where a precision of 1 is `unit` in the user's."""
        prior = getattr(self, name)
        if prior is None:
            return None
        require(np.shape(prior) == (2,) and all(map(is_positive, prior)), name, "a positive (shape, rate)", prior)
        return GammaPrior(float(prior[0]), float(prior[1]) * unit)

    def _last(self, steps: Iterator[Step], description: str = "") -> Step:
        """Run a solver to its end, with a bar if that takes long."""
        return deque(with_progress(steps, type(self).__name__ + description, show=self.progress), maxlen=1)[0]

    def _warn_unless(self, converged: bool) -> None:
        if not converged:
            message = f"The {self.solver} solver did not converge in {self.max_iter} steps. Raise max_iter or tol."
            warnings.warn(message, NotConvergedWarning, stacklevel=4)
