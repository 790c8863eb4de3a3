"""Checks of arguments. Each error names the argument, what it must be, and what it is."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from prml_core.numerics.arrays import Mask, none_zero
from prml_core.numerics.errors import TooLargeError

MAX_BYTES = 4 * 2**30


def require(holds: bool | np.bool | Mask, name: str, expected: str, value: Any) -> None:
    """Raise a ValueError unless a condition holds. For a mask over an array, name the first entry that breaks it."""
    if isinstance(holds, np.ndarray):
        if not none_zero(holds):
            raise ValueError(f"{name} must be {expected}, not {value[~holds][0]:.12g}")
    elif not holds:
        raise ValueError(f"{name} must be {expected}, not {value!r}")


def require_count(value: Any, name: str, least: int = 1) -> None:
    """Raise a ValueError unless the value is an integer of at least `least`."""
    require(isinstance(value, Integral) and int(value) >= least, name, f"an integer of at least {least}", value)


def require_room(name: str, *shape: float, limit: float | None = None, advice: str = "") -> None:
    """Raise a TooLargeError if an array of doubles of this shape would take more than `limit` or `MAX_BYTES`.

    For a job that holds several arrays at once, pass their total number of entries.
    """
    limit = MAX_BYTES if limit is None else limit
    if (size := 8 * math.prod(map(float, shape))) > limit:
        message = f"{name} would take {_in_units(size)} of memory, and the limit is {_in_units(limit)}. {advice}"
        raise TooLargeError(message.rstrip())


def is_positive(value: Any) -> bool:
    """Return whether a value is a finite number above zero."""
    return isinstance(value, Real) and 0 < float(value) < np.inf


def is_one_of(value: Any, names: Collection[str]) -> bool:
    """Return whether a value is one of some strings."""
    return isinstance(value, str) and value in names


def _in_units(n_bytes: float) -> str:
    for unit in "bytes", "kB", "MB", "GB":
        if n_bytes < 999.5:
            return f"{n_bytes:.3g} {unit}"
        n_bytes /= 1000
    return f"{n_bytes:.3g} TB"
