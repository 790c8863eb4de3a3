"""Array types, read-only arrays, and arithmetic in which zero is an ordinary value."""

import math
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool]
Seed: TypeAlias = int | np.random.Generator | None

Array = TypeVar("Array", bound=np.ndarray)

SMALLEST = math.ulp(0.0)


def read_only(array: Array) -> Array:
    """Return a view that cannot be written to. The array itself, which may be the user's, stays as it is."""
    view = array.view()
    view.setflags(False)  # type: ignore[call-arg]  # This is write=False, which takes twice as long by name.
    return view


class ReadOnlyArrays:
    """A base for immutable classes, whose arrays would otherwise come back writeable from a pickle or a deep copy."""

    def __setstate__(self, state: dict[str, object]) -> None:
        for name, value in state.items():
            vars(self)[name] = read_only(value) if isinstance(value, np.ndarray) else value


def none_zero(array: np.ndarray) -> bool:
    """Return `array.all()`, in a fifth of the time for a small array."""
    return np.count_nonzero(array) == array.size


def has_gaps(array: Floats) -> bool:
    """Return whether any value is NaN."""
    return bool(np.count_nonzero(np.isnan(array)))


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
