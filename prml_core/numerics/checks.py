"""Checks of arguments. Each error names the argument, what it must be, and what it is."""

import math
from collections.abc import Collection, Hashable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from prml_core.numerics.arrays import Floats, Mask, none_zero
from prml_core.numerics.errors import TooLargeError

MAX_BYTES = 4 * 2**30
WIDEST = 1e140  # The square of a range from 1 / WIDEST to WIDEST fits in a double, with room for sums and floors.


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


def require_rows(n_rows: int, K: int, name: str, kind: str = "observation(s)") -> None:
    """Raise a ValueError unless X has a row for each of the K things that the named argument asks for."""
    if n_rows < K:
        raise ValueError(f"{name} is {K}, but X has only {n_rows} {kind}. Each row of X is one")


def require_each_column_seen(X: Floats, names: Sequence[Hashable] | None) -> None:
    """Raise a ValueError if a column holds nothing to learn from."""
    if np.isnan(X[:1]).any() and (is_empty := np.isnan(X).all(axis=0)).any():
        d = int(is_empty.argmax())
        raise ValueError(f"every value in column {names[d] if names else d!r} of X is missing, so leave it out")


def require_squarable(X: Floats) -> None:
    """Raise a ValueError if the squares of a column's differences would overflow, or all vanish."""
    for d, column in enumerate(X.T):
        width = float(np.fmax.reduce(column)) - float(np.fmin.reduce(column))
        if width > WIDEST or 0 < width < 1 / WIDEST:
            raise ValueError(
                f"column {d} of X spans {width:.3g}, and must span between {1 / WIDEST:.0e} and {WIDEST:.0e} to be "
                "squared. Change its units, or replace a code for missing data by NaN"
            )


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
