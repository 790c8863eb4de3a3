"""Checks of the arguments of the linear model's equations, kept out of their reader's sight."""

from collections.abc import Callable
from functools import wraps
from typing import Protocol, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.checks import is_positive, require
from prml_core.numerics.reading import finite, floats

Result = TypeVar("Result", covariant=True)


def as_regression(Phi: ArrayLike, t: ArrayLike) -> tuple[Matrix, Vector]:
    """Return a design matrix and its targets as finite floats."""
    Phi, t = finite(Phi, "Phi"), finite(t, "t")
    if Phi.ndim != 2 or t.shape != Phi.shape[:1]:
        raise ValueError(f"Phi and t must have shapes (N, M) and (N,), not {Phi.shape} and {t.shape}")
    return Phi, t


def as_precisions(alpha: ArrayLike, M: int) -> Vector:
    """Return a copy of α as M floats."""
    alpha = floats(alpha, "alpha").copy()
    require(alpha.shape == (M,), "the shape of alpha", f"({M},), one for each column of Phi", alpha.shape)
    require(not M or 0 <= alpha.min() <= alpha.max() < np.inf, "alpha", "finite and not negative", alpha)
    return alpha


class Equation(Protocol[Result]):
    """A function of a regression problem and its hyperparameters."""

    def __call__(self, Phi: ArrayLike, t: ArrayLike, alpha: ArrayLike, beta: float) -> Result: ...

    def unchecked(self, Phi: Matrix, t: Vector, alpha: Vector, beta: float) -> Result:
        """The equation itself, for solvers, whose arguments have been checked once already."""


def checked(equation: Callable[[Matrix, Vector, Vector, float], Result]) -> Equation[Result]:
    """Let an equation take any array-likes, and refuse those that make no sense."""

    @wraps(equation)
    def with_checks(Phi: ArrayLike, t: ArrayLike, alpha: ArrayLike, beta: float) -> Result:
        Phi, t = as_regression(Phi, t)
        require(is_positive(beta), "beta", "positive", beta)
        return equation(Phi, t, as_precisions(alpha, Phi.shape[1]), float(beta))

    vars(with_checks)["unchecked"] = equation
    return cast(Equation[Result], with_checks)
