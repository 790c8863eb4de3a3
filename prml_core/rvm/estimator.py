"""What the two scikit-learn estimators share."""

import warnings
from collections.abc import Iterator
from math import isfinite
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from prml_core.kernels.functions import NAMES, Kernel
from prml_core.linear.fixed_point import SCHEMES
from prml_core.linear.hyperpriors import GammaPrior
from prml_core.linear.solver import Step
from prml_core.numerics.arrays import Matrix
from prml_core.numerics.checks import is_one_of, is_positive, require
from prml_core.numerics.errors import NotConvergedWarning
from prml_core.rvm.design import Design, make_design
from prml_core.rvm.features import make_basis
from prml_core.rvm.long_fits import interruptible, last_of_each

KERNELS = [*NAMES, "precomputed"]
SOLVERS = ["sequential", *SCHEMES]
LARGE_MATRIX = 2_000_000
"""If Φ or ΦᵀΦ has more entries than this, a single step may last a good part of a second."""


class RelevanceVectorMachine(BaseEstimator):
    """Turns parameters into a design and a solver's settings, and a solver's steps back into the user's units."""

    kernel: str | Kernel | None
    gamma: float | str
    degree: float
    coef0: float
    solver: str
    fit_intercept: bool
    alpha_prior: tuple[float, float] | None
    max_iter: int
    tol: float
    max_memory: float
    progress: bool
    _kernel_tolerance: ClassVar[float]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_one_of(self.kernel, ["precomputed"])
        return tags

    def _check_parameters(self) -> None:
        kernel_is_valid = self.kernel is None or callable(self.kernel) or is_one_of(self.kernel, KERNELS)
        require(kernel_is_valid, "kernel", f"None, a callable or one of {KERNELS}", self.kernel)
        require(is_one_of(self.gamma, ["scale"]) or is_positive(self.gamma), "gamma", "'scale' or positive", self.gamma)
        require(is_positive(self.degree), "degree", "positive", self.degree)
        require(isinstance(self.coef0, Real) and isfinite(self.coef0), "coef0", "a finite number", self.coef0)
        require(is_one_of(self.solver, SOLVERS), "solver", f"one of {SOLVERS}", self.solver)
        require(self.fit_intercept in (True, False), "fit_intercept", "True or False", self.fit_intercept)
        require(is_positive(self.max_memory), "max_memory", "a positive number of bytes", self.max_memory)
        if self.alpha_prior is not None:
            reason = "'reestimate' or 'em' when there is an alpha_prior, under which nothing is pruned"
            require(self.solver != "sequential", "solver", reason, self.solver)

    def _design(self, X: Matrix) -> Design:
        self._check_parameters()
        if self.kernel == "precomputed":
            require(X.shape[0] == X.shape[1], "the shape of X", "square for a precomputed kernel", X.shape)
        basis = make_basis(X, self.kernel, self.gamma, self.degree, self.coef0)
        return make_design(
            basis, X, bool(self.fit_intercept), self.solver == "sequential", self.max_memory, self._kernel_tolerance
        )

    def _prior(self, name: str, unit: Any) -> GammaPrior | None:
        """Return the hyperprior of that name in standard units, where a precision of 1 is `unit` in the user's."""
        prior = getattr(self, name)
        if prior is None:
            return None
        require(np.shape(prior) == (2,) and all(map(is_positive, prior)), name, "a positive (shape, rate)", prior)
        return GammaPrior(float(prior[0]), float(prior[1]) * unit)

    @staticmethod
    def _attentive(design: Design, steps: Iterator[Step]) -> Iterator[Step]:
        """Return the same steps, taken in such a way that even a long one hears Ctrl-C."""
        M, N = design.coordinates.shape
        return interruptible(steps) if M * max(M, N) > LARGE_MATRIX else steps

    def _finish(self, *solvers: Iterator[Step]) -> list[Step]:
        """Run each solver to its end."""
        ends = last_of_each(solvers, type(self).__name__, self.progress)
        if not all(step.converged for step in ends):
            message = f"The {self.solver} solver did not converge in {self.max_iter} steps. Raise max_iter or tol."
            warnings.warn(message, NotConvergedWarning, stacklevel=4)
        return ends
