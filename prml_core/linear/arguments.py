"""Checks of the arguments of the linear model's equations, kept out of their reader's sight."""

from collections.abc import Callable
from functools import wraps
from typing import Protocol, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from prml_core.numerics.arrays import Floats, Matrix, Vector
from prml_core.numerics.checks import is_positive, require
from prml_core.numerics.reading import finite, floats
from prml_core.numerics.shapes import as_points, column_rank

Result = TypeVar("Result", covariant=True)


def as_regression(Phi: ArrayLike, t: ArrayLike, M: int | None = None) -> tuple[Matrix, Vector]:
    """Return a design matrix, with M columns if that is given, and its targets as finite floats."""
    Phi, t = finite(Phi, "Phi"), finite(t, "t")
    if Phi.ndim != 2 or t.shape != Phi.shape[:1]:
        raise ValueError(f"Phi and t must have shapes (N, M) and (N,), not {Phi.shape} and {t.shape}")
    require(M in (None, Phi.shape[1]), "the number of columns of Phi", f"{M}, one for each weight", Phi.shape[1])
    return Phi, t


def as_outputs(Phi: ArrayLike, t: ArrayLike) -> tuple[Matrix, Floats]:
    """Return a design matrix and its targets, which may have a column for each of several outputs."""
    Phi, t = finite(Phi, "Phi"), finite(t, "t")
    holds = Phi.ndim == 2 and t.ndim <= 2 and t.shape[:1] == Phi.shape[:1]
    require(holds, "the shapes of Phi and t", "(N, M) and either (N,) or (N, K)", (Phi.shape, t.shape))
    return Phi, t


def as_fit(Phi: ArrayLike, t: ArrayLike, w: ArrayLike) -> tuple[Matrix, Floats, Floats]:
    """Return a design matrix, its targets, and weights that suit both."""
    (Phi, t), w = as_outputs(Phi, t), finite(w, "w")
    require(w.shape == (shape := Phi.shape[1:] + t.shape[1:]), "the shape of w", str(shape), w.shape)
    return Phi, t, w


def as_independent(Phi: ArrayLike) -> Matrix:
    """Return a design matrix for which ΦᵀΦ has an inverse."""
    Phi = as_points(Phi, "Phi")
    if (rank := column_rank(Phi)) < Phi.shape[1]:
        raise ValueError(
            f"only {rank} of the {Phi.shape[1]} columns of Phi are independent, so least squares has no single "
            "solution. Use more points or fewer basis functions, or ridge"
        )
    return Phi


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
