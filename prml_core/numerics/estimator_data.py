"""The data of scikit-learn estimators: read as every model reads them, and then checked by scikit-learn."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_array, check_is_fitted, column_or_1d, validate_data

from prml_core.numerics.arrays import Matrix
from prml_core.numerics.checks import require
from prml_core.numerics.reading import Columns, finite, read


def training_data(estimator: BaseEstimator, X: Any, y: Any) -> tuple[Matrix, np.ndarray, Columns]:
    """Return X as a matrix, y as a vector, and the columns of X. The estimator records their number and names."""
    inputs, columns = _matrix(X)
    validate_data(estimator, X, y, skip_check_array=True)
    if is_regressor(estimator):
        y = finite(y, "y")
    elif np.ma.is_masked(y):
        raise ValueError("y has masked entries: drop those rows, or fill them in")
    y = np.asarray(y) if isinstance(y, np.ndarray) and y.ndim == 1 else column_or_1d(y, warn=True)
    if len(inputs) != len(y):
        raise ValueError(f"X and y have inconsistent numbers of samples: X has {len(inputs)} rows and y has {len(y)}")
    return inputs, y, columns


def check_new_inputs(estimator: BaseEstimator, X: Any, fitted_attribute: str) -> None:
    """Raise scikit-learn's errors for an estimator that is not fitted, or was fitted to other columns."""
    check_is_fitted(estimator, fitted_attribute)
    _matrix(X)
    validate_data(estimator, X, reset=False, skip_check_array=True)


def new_inputs(X: Any, n_inputs: int, columns: Columns) -> Matrix:
    """Return X as a matrix, if it has the columns that a model was fitted to."""
    inputs, found = _matrix(X)
    require(inputs.shape[1] == n_inputs, "the number of columns of X", str(n_inputs), inputs.shape[1])
    columns.require_same(found)
    return inputs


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


def _matrix(X: Any) -> tuple[Matrix, Columns]:
    numbers, columns = read(X, "X")
    if numbers.ndim != 2 or not numbers.size:
        check_array(numbers, ensure_all_finite=False, input_name="X")  # It explains the fault in its usual words.
    return finite(numbers, "X"), columns
