"""Checks of what the user passes in. Each error names the argument."""

from collections.abc import Callable, Collection
from functools import wraps
from numbers import Real
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_array, column_or_1d, validate_data

from prml_core.rvm.arrays import Matrix, Vector

Result = TypeVar("Result", covariant=True)


def require(holds: bool, name: str, expected: str, value: Any) -> None:
    """Raise ValueError unless a condition on an argument holds."""
    if not holds:
        raise ValueError(f"{name} must be {expected}, not {value!r}")


def is_positive(value: Any) -> bool:
    """Return whether a value is a finite number above zero."""
    return isinstance(value, Real) and 0 < float(value) < np.inf


def is_one_of(value: Any, names: Collection[str]) -> bool:
    """Return whether a value is one of some strings."""
    return isinstance(value, str) and value in names


def as_regression(Phi: ArrayLike, t: ArrayLike) -> tuple[Matrix, Vector]:
    """Return a design matrix and its targets as finite floats."""
    refuse_masked(Phi=Phi, t=t)
    Phi, t = np.asarray(Phi, dtype=float), np.asarray(t, dtype=float)
    if Phi.ndim != 2 or t.shape != Phi.shape[:1]:
        raise ValueError(f"Phi and t must have shapes (N, M) and (N,), not {Phi.shape} and {t.shape}")
    for name, array in ("Phi", Phi), ("t", t):
        if not np.isfinite(array).all():
            raise ValueError(f"{name} contains NaN or infinity")
    return Phi, t


def as_precisions(alpha: ArrayLike, M: int) -> Vector:
    """Return a copy of α as M floats."""
    alpha = np.array(alpha, dtype=float)
    require(alpha.shape == (M,), "the shape of alpha", f"({M},), one for each column of Phi", alpha.shape)
    require(not M or 0 <= alpha.min() <= alpha.max() < np.inf, "alpha", "finite and not negative", alpha)
    return alpha


class Equation(Protocol[Result]):
    """A function of a regression problem and its hyperparameters."""

    def __call__(self, Phi: ArrayLike, t: ArrayLike, alpha: ArrayLike, beta: float) -> Result: ...

    def unchecked(self, Phi: Matrix, t: Vector, alpha: Vector, beta: float) -> Result:
        """The equation itself, for solvers, whose arguments have been checked once already."""


def checked(equation: Callable[[Matrix, Vector, Vector, float], Result]) -> Equation[Result]:
    """Let an equation take any array-likes, and refuse those that make no sense, out of its reader's sight."""

    @wraps(equation)
    def with_checks(Phi: ArrayLike, t: ArrayLike, alpha: ArrayLike, beta: float) -> Result:
        Phi, t = as_regression(Phi, t)
        require(is_positive(beta), "beta", "positive", beta)
        return equation(Phi, t, as_precisions(alpha, Phi.shape[1]), float(beta))

    vars(with_checks)["unchecked"] = equation
    return cast(Equation[Result], with_checks)


def as_training_data(estimator: BaseEstimator, X: Any, y: Any) -> tuple[Matrix, np.ndarray]:
    """Return X as a float matrix and y as a vector, and record the number and names of the inputs on the estimator."""
    if _is_clean(X, ndim=2) and _is_clean(y, ndim=1):
        X, estimator.n_features_in_ = X.astype(float, copy=False), X.shape[1]
        vars(estimator).pop("feature_names_in_", None)
    else:
        refuse_masked(X=X, y=y)
        is_number = is_regressor(estimator)  # Missing labels are left to `find_classes`, which knows their type.
        of_y = {"dtype": float if is_number else None, "ensure_2d": False, "ensure_all_finite": is_number}
        X, y = validate_data(estimator, X, y, validate_separately=({"dtype": float}, of_y))
        y = column_or_1d(y, warn=True)
    if len(X) != len(y):
        raise ValueError(f"X and y have inconsistent numbers of samples: X has {len(X)} rows and y has {len(y)}")
    return X, y


def find_classes(y: np.ndarray) -> np.ndarray:
    """Return the distinct labels, sorted."""
    try:
        classes = np.unique(y)
    except TypeError as error:
        raise ValueError(f"y must have labels that can be sorted, with none missing: {error}") from None
    if (classes != classes).any():
        raise ValueError("y contains NaN or another missing label")
    if y.dtype.kind == "f" or isinstance(classes[0], float):
        assert_all_finite(classes.astype(float), input_name="y")
        check_classification_targets(y.astype(float))  # Refuses the targets of a regression.
    if len(classes) < 2:
        raise ValueError(f"y must have at least two classes, but has only one class: {classes.tolist()[0]!r}")
    return classes


def as_test_data(estimator: BaseEstimator, X: Any) -> Matrix:
    """Return X as a matrix, if it has the inputs that the estimator was fitted to."""
    if _is_clean(X, ndim=2) and X.shape[1] == estimator.n_features_in_ and not hasattr(estimator, "feature_names_in_"):
        return X
    refuse_masked(X=X)
    return validate_data(estimator, X, reset=False, dtype=float)


def as_inputs(X: Any, n_inputs: int) -> Matrix:
    """Return X as a float matrix with the given number of columns."""
    refuse_masked(X=X)
    X = X.astype(float, copy=False) if _is_clean(X, ndim=2) else check_array(X, dtype=float, input_name="X")
    require(X.shape[1] == n_inputs, "the number of columns of X", str(n_inputs), X.shape[1])
    return X


def refuse_masked(**arrays: Any) -> None:
    """Raise ValueError for a masked entry. NumPy and scikit-learn would use the value under the mask."""
    for name, array in arrays.items():
        if isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array):
            raise ValueError(f"{name} has masked entries: drop those rows, or fill them in")


def _is_clean(array: Any, ndim: int) -> bool:
    """Return whether scikit-learn would surely accept an array. Asking it takes a third as long as a small fit."""
    plain = type(array) is np.ndarray and array.ndim == ndim and array.size > 0 and array.dtype.kind in "fiub"
    return plain and bool(np.isfinite(array).all())
