"""Reading one sequence or several: stacked with their lengths, in a list, or in an array of three dimensions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prml_core.numerics.arrays import Floats, Integers
from prml_core.numerics.checks import require
from prml_core.numerics.reading import DATES, Columns, floats, read


class Stack(NamedTuple):
    """R sequences, one under another."""

    X: Floats
    """The steps, shape (N,) or (N, D)."""
    bounds: Integers
    """Sequence r runs from step bounds[r] up to step bounds[r + 1]. Shape (R + 1,)."""
    columns: Columns


def read_sequences(X: Any, lengths: ArrayLike | None = None, n_columns: int | None = None) -> Stack:
    """Return the sequences stacked. The model's `n_columns` tells a list of sequences from a list of rows."""
    if lengths is None and _lists_sequences(X, n_columns):
        return _stacked(list(X))
    values, columns = read(X, "X")
    if values.ndim == 3:
        R, N, D = values.shape
        require(lengths is None, "lengths", "left out when X has one matrix for each sequence", lengths)
        return Stack(values.reshape(R * N, D), N * np.arange(R + 1), columns)
    N = len(values) if values.ndim else 0
    return Stack(values, np.array([0, N]) if lengths is None else _bounds(lengths, N), columns)


def one_for_each_step(values: Any, name: str, bounds: Integers) -> Floats:
    """Return a vector as long as the stack, from one such vector or from one for each sequence."""
    if _is_nested(values) or np.ndim(values) == 2:
        parts = [floats(part, name) for part in (values if _is_nested(values) else floats(values, name))]
        require(len(parts) == len(bounds) - 1, f"the number of sequences in {name}", str(len(bounds) - 1), len(parts))
        for r, (part, N) in enumerate(zip(parts, np.diff(bounds), strict=True)):
            require(part.shape == (N,), f"the shape of {name}[{r}]", f"({N},), one entry a step", part.shape)
        return np.concatenate(parts)
    vector = floats(values, name)
    require(vector.shape == (bounds[-1],), f"the shape of {name}", f"({bounds[-1]},), one entry a step", vector.shape)
    return vector


def require_no_time_stamps(X: Floats, bounds: Integers, columns: Columns) -> None:
    """Raise a ValueError if a column holds dates in order, which say when a step was and not what was observed."""
    for d, kind in columns.times:
        changes = np.delete(np.diff(X[:, d]), bounds[1:-1] - 1)
        if kind == DATES and (changes > 0).any() != (changes < 0).any():
            raise ValueError(
                f"column {d} of X holds dates in order, so the states would only tell early from late. "
                "Leave it out, make it the index, or pass the durations between the dates"
            )


def _is_nested(X: Any) -> bool:
    """Return whether X is a list of arrays. So is a vector of objects, such as a `groupby` makes."""
    is_list = isinstance(X, list | tuple) or (getattr(X, "ndim", 0) == 1 and X.dtype == object)
    return is_list and len(X) > 0 and np.ndim(next(iter(X))) > 0


def _lists_sequences(X: Any, n_columns: int | None) -> bool:
    if not _is_nested(X) or not all(hasattr(part, "__len__") for part in X):
        return False
    first = next(iter(X))
    R, N = len(X), len(first)
    if np.ndim(first) > 1:
        return True
    if n_columns is not None:
        return n_columns == 1 and any(len(part) != 1 for part in X)
    if any(len(part) != N for part in X):
        return True
    if N > R:
        raise ValueError(
            f"X could be {R} sequence(s) of {N} steps, or {R} row(s) of {N} columns. "
            "For sequences, pass np.array(X)[:, :, None]; for rows, pass np.array(X)"
        )
    return False


def _stacked(sequences: list[Any]) -> Stack:
    parts, all_columns = zip(*(read(sequence, f"X[{r}]") for r, sequence in enumerate(sequences)), strict=True)
    columns = next((columns for columns in all_columns if columns.names), all_columns[0])
    for r, part in enumerate(parts):
        name = f"X[{r}]"
        require(part.ndim in (1, 2) and part.size > 0, f"the shape of {name}", "(N,) or (N, D), not empty", part.shape)
        D, expected = part[0].size, parts[0][0].size
        require(expected == D, f"the number of columns of {name}", f"{expected}, as in X[0]", D)
        columns.require_same(all_columns[r], name)
    X = np.concatenate([part.reshape(len(part), -1) for part in parts])
    return Stack(X, np.cumsum([0, *map(len, parts)]), columns)


def _bounds(lengths: ArrayLike, N: int) -> Integers:
    lengths = floats(lengths, "lengths")
    require(lengths.ndim == 1, "the shape of lengths", "(R,), one entry for each sequence", lengths.shape)
    require((lengths >= 1) & (lengths == np.floor(lengths)), "lengths", "positive integers", lengths)
    if lengths.sum() != N:
        raise ValueError(f"lengths sum to {lengths.sum():.0f}, but X has {N} steps")
    return np.append(0, lengths.cumsum()).astype(np.int64)
