"""Reading arrays as people hold them: lists, data frames, masked arrays, dates and durations.

A date becomes seconds since 1970 in UTC, and a duration seconds, whatever its resolution. None, NaT, pandas' NA and a
masked entry become NaN. A model keeps the `Columns` that it was fitted to, and holds later data against them.
"""

import datetime
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse

from prml_core.numerics.arrays import Floats, none_zero
from prml_core.numerics.errors import NotNumbersError

NUMBERS, DATES, DURATIONS = "numbers", "dates", "durations"
SECOND = np.timedelta64(1, "s")


@dataclass(frozen=True)
class Columns:
    """What is lost when data become floats. `Columns()` stands for plain numbers with no names."""

    names: tuple[Hashable, ...] | None = None
    times: tuple[tuple[int, str], ...] = ()
    """The position of each column that holds dates or durations, and which of the two."""

    def require_same(self, found: "Columns", name: str = "X") -> None:
        """Raise a ValueError unless data with the `found` columns mean the same. Unnamed columns go by position."""
        if self.names and found.names and self.names != found.names:
            in_words = all(isinstance(label, str) for label in self.names + found.names)
            if in_words or set(self.names) == set(found.names):
                raise ValueError(
                    f"{name} must have the columns {list(self.names)}, in that order, not {list(found.names)}"
                )
        if self.times != found.times:
            d, _ = min(set(self.times) ^ set(found.times))
            expected, held = (dict(columns.times).get(d, NUMBERS) for columns in (self, found))
            raise ValueError(f"column {d} of {name} must hold {expected}, not {held}: a plain number has no unit")


PLAIN = Columns()


def read(values: Any, name: str) -> tuple[Floats, Columns]:
    """Return the values as contiguous doubles of the same shape, with NaN where one is missing, and their columns."""
    if type(values) is np.ndarray and values.dtype.kind in "fiub":
        return np.asarray(values, float, order="C"), PLAIN
    try:
        array, kinds = _read(values)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumbersError(f"{name} must be a rectangular array of real numbers: {error}") from None
    times = tuple((d, kind) for d, kind in enumerate(kinds) if kind != NUMBERS)
    return np.asarray(array, float, order="C"), Columns(_names(values), times)


def floats(values: Any, name: str) -> Floats:
    """Return the values as `read` does, without their columns."""
    return read(values, name)[0]


def finite(values: Any, name: str) -> Floats:
    """Return the values as `floats` does, or raise a ValueError that locates the first missing or infinite one."""
    array = floats(values, name)
    if not none_zero(valid := np.isfinite(array)):
        index = np.argwhere(~valid)[0].tolist()
        fault = "infinity" if np.isinf(array[tuple(index)]) else "a missing value (NaN, NaT, NA or a masked entry)"
        raise ValueError(f"{name} must be finite, but contains {fault} at {index}")
    return array


def _names(values: Any) -> tuple[Hashable, ...] | None:
    if isinstance(values, np.ndarray):
        return values.dtype.names
    return tuple(values.columns) if hasattr(values, "columns") else None


def _read(values: Any) -> tuple[np.ndarray, list[str]]:
    """Return the numbers, and the kind of each column."""
    if issparse(values):
        raise TypeError("it is sparse, so pass its .toarray()")
    if names := _names(values):
        is_pandas = hasattr(values, "items")  # Its names may repeat.
        return _side_by_side((column for _, column in values.items()) if is_pandas else (values[n] for n in names))
    array = _as_array(values)
    if array.dtype.kind == "O" and array.ndim > 1 and array.size:
        return _side_by_side(np.moveaxis(array, -1, 0))
    numbers, kind = _of_one_kind(array)
    return numbers, [kind] * (array.shape[-1] if array.ndim > 1 else 1)


def _side_by_side(columns: Iterable[Any]) -> tuple[np.ndarray, list[str]]:
    converted = []
    for d, column in enumerate(columns):
        try:
            converted.append(_of_one_kind(_as_array(column)))
        except (TypeError, ValueError) as error:
            raise TypeError(f"in column {d}, {error}") from None
    numbers, kinds = zip(*converted, strict=True)
    return np.stack(numbers, axis=-1), list(kinds)


def _as_array(values: Any) -> np.ndarray:
    if isinstance(values, list | tuple) and any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, values))):
        return np.ma.stack(values)
    if getattr(dtype := getattr(values, "dtype", None), "tz", None):
        return np.asarray(values, dtype.base)  # type: ignore[union-attr]
    return np.asanyarray(values)


def _of_one_kind(array: np.ndarray) -> tuple[np.ndarray, str]:
    if isinstance(array, np.ma.MaskedArray):
        numbers, seen = np.full(array.shape, np.nan), ~np.ma.getmaskarray(array)
        numbers[seen], kind = _of_one_kind(array.data[seen])
        return numbers, kind
    match array.dtype.kind:
        case "M":
            return _seconds(array - np.datetime64(0, "s")), DATES
        case "m":
            return _seconds(array), DURATIONS
        case "O":
            return _objects(array)
        case "c":
            raise TypeError("Complex data not supported")
    return array.astype(float, copy=False), NUMBERS


def _seconds(durations: np.ndarray) -> np.ndarray:
    """Convert whole seconds and the rest apart, so that every resolution rounds alike."""
    whole = durations.astype("m8[s]")
    return whole / SECOND + (durations - whole) / SECOND


def _objects(array: np.ndarray) -> tuple[np.ndarray, str]:
    entries = [_entry(value) for value in array.flat]
    kinds = {kind for number, kind in entries if number == number}
    if len(kinds) > 1:
        raise TypeError(f"one column mixes {' and '.join(sorted(kinds))}")
    return np.reshape([number for number, _ in entries], array.shape), kinds.pop() if kinds else NUMBERS


def _entry(value: Any) -> tuple[float, str]:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas need not be installed.
        return np.nan, NUMBERS
    if hasattr(value, "asm8"):  # pandas' Timestamp or Timedelta, with its nanoseconds
        value = value.asm8
    elif isinstance(value, datetime.datetime) and value.tzinfo:
        value = np.datetime64(value.astimezone(datetime.UTC).replace(tzinfo=None))
    elif isinstance(value, datetime.date):
        value = np.datetime64(value)
    elif isinstance(value, datetime.timedelta):
        value = np.timedelta64(value)
    if isinstance(value, np.generic):
        number, kind = _of_one_kind(np.asarray(value))
        return float(number), kind
    return float(value), NUMBERS
