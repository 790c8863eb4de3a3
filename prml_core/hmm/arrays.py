"""Array types, and the checks that turn what a user passes into them."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Seed = int | np.random.Generator | None

MAX_BYTES = 4 * 2**30
SMALLEST = math.ulp(0.0)
LAYOUT = "Each row of X is one step: for several sequences, pass np.concatenate(sequences) and their lengths"


class ReadOnlyArrays:
    """A base for immutable classes, whose arrays would otherwise come back writeable from a pickle or a deep copy."""

    def __setstate__(self, state: dict[str, object]) -> None:
        for name, value in state.items():
            vars(self)[name] = read_only(value) if isinstance(value, np.ndarray) else value


def floats(values: ArrayLike, name: str) -> Floats:
    """Return the values in double precision, with NaN for masked entries and for pandas' NA."""
    if type(values) is np.ndarray and values.dtype.kind in "fiub":
        return np.asarray(values, float, order="C")
    try:
        if hasattr(values, "isna") and hasattr(values, "astype"):
            values = values.astype(float)
        array = np.asanyarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype}")
        return np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan), order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None


def read_only(array: Floats) -> Floats:
    """Return a view that cannot be written to."""
    view = array.view()
    view.setflags(write=False)
    return view


def parameter(values: ArrayLike, name: str) -> Floats:
    """Return a finite, read-only copy."""
    array = floats(values, name)
    require(np.isfinite(array), array, f"{name} must be finite")
    return read_only(array.copy())


def matrix(array: Floats, name: str) -> Floats:
    """Return a matrix as it is, and a vector as one column."""
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"{name} must be a vector or a matrix that is not empty, but has shape {array.shape}")
    return array.reshape(len(array), -1)


def distributions(values: ArrayLike, name: str, ndim: int) -> Floats:
    """Return probabilities that sum to 1 along the last axis, mending the rounding of single precision."""
    p = parameter(values, name)
    if p.ndim != ndim or p.size == 0:
        raise ValueError(f"{name} must be a {'vector' if ndim == 1 else 'matrix'}, but has shape {p.shape}")
    require(p >= 0, p, f"{name} must not be negative")
    totals = p.sum(axis=-1, keepdims=True)
    worst = abs(totals - 1).argmax()
    total = totals.item(worst)
    if abs(total - 1) > 1e-6:
        culprit = name if ndim == 1 else f"row {worst} of {name}"
        raise ValueError(f"{culprit} must sum to 1, but sums to {total:.9g}")
    return p if abs(total - 1) < 1e-12 else read_only(p / totals)


def observations(X: ArrayLike, columns: int | None = None) -> Floats:
    """Return the data with shape (N, D). NaN marks a missing value."""
    try:
        X = matrix(floats(X, "X"), "X")
    except ValueError as error:
        raise ValueError(f"{str(error).rstrip('.')}. {LAYOUT}") from None
    if columns not in (None, X.shape[1]):
        raise ValueError(f"X has {X.shape[1]} column(s), but the emissions have {columns}. {LAYOUT}")
    require(~np.isinf(X), X, "X must be finite, or NaN where a value is missing")
    return read_only(X)


def none_zero(array: np.ndarray) -> bool:
    """Return `array.all()`, in a fifth of the time for a small array."""
    return np.count_nonzero(array) == array.size


def require(valid: NDArray[np.bool_], values: np.ndarray, rule: str) -> None:
    """Raise a ValueError that states the rule and the first value to break it."""
    if not none_zero(valid):
        raise ValueError(f"{rule}, but found {values[~valid][0]:.12g}")


def require_count(value: int, name: str, least: int = 1) -> None:
    """Raise a ValueError unless the value is an integer of at least `least`."""
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")


def require_room(name: str, *shape: int) -> None:
    """Raise a ValueError if an array of this shape would pass the memory limit."""
    size = 8 * math.prod(map(int, shape))
    if size > MAX_BYTES:
        raise ValueError(
            f"{name} of shape {shape} would take {size / 2**30:.1f} GiB of memory; "
            f"the limit is {MAX_BYTES / 2**30:g} GiB"
        )


def log(p: Floats) -> Floats:
    """Return ln p, with ln 0 = −∞ and no warning."""
    if none_zero(p):
        return np.log(p)
    with np.errstate(divide="ignore"):
        return np.log(p)


def ratio(numerator: Floats, denominator: Floats, otherwise: Floats | float) -> Floats:
    """Return numerator / denominator, or `otherwise` where the denominator is zero.

    A positive numerator never underflows to zero, which would make Q = −∞.
    """
    if none_zero(denominator) and np.count_nonzero(quotient := numerator / denominator) == np.count_nonzero(numerator):
        return quotient
    quotient = numerator / np.maximum(denominator, SMALLEST)
    np.maximum(quotient, SMALLEST, out=quotient, where=numerator > 0)
    return np.where(denominator > 0, quotient, otherwise)
