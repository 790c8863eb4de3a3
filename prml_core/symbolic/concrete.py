"""An expression at given values: numbers from NumPy arrays, or an explicit SymPy matrix at given sizes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Symbol

from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Distribution,
    Matrix,
    as_expression,
    free_indices,
    parts,
    shape,
    size_symbols,
)
from prml_core.symbolic.refuter.evaluation import Point


def evaluate(expr: Expr, values: Mapping[Expr, Any]) -> float | np.ndarray:
    """Return the value in floating point: a float, a 1-D array for a column, or a 2-D array.

    `values` gives an array for each matrix, a number for each symbol and free index (from 1), and for each
    distribution a table with one axis a variable. Sizes are read from the arrays. A sum over paths visits them all.
    """
    expr = as_expression(expr)
    integers = {x: _whole(x, values[x]) for x in size_symbols(expr) + free_indices(expr) if x in values}
    arrays = {}
    for leaf in parts(expr):
        if isinstance(leaf, Matrix | Distribution):
            arrays[leaf] = _fit(leaf, np.asarray(_look_up(leaf, values), dtype=float), integers)
    for symbol in expr.free_symbols - set(integers):
        arrays[symbol] = np.array([[float(_look_up(symbol, values))]])
    value = _point(expr, integers, arrays, 1.0).value(expr).astype(float)
    return value.item() if shape(expr) == SCALAR else value[:, 0] if shape(expr)[1] == 1 else value


def explicit(expr: Expr, integers: Mapping[Symbol, int]) -> Expr:
    """Return an ordinary SymPy scalar or matrix, with a symbol for each entry, at these sizes and free indices."""
    expr = as_expression(expr)
    known = {x: _whole(x, _look_up(x, integers)) for x in size_symbols(expr) + free_indices(expr)}
    arrays = {symbol: np.array([[symbol]]) for symbol in expr.free_symbols - set(known)}
    for leaf in parts(expr):
        if isinstance(leaf, Matrix | Distribution):
            arrays[leaf] = _entry_symbols(leaf, known)
    value = _point(expr, known, arrays, sympy.S.One).value(expr)
    return value.item() if shape(expr) == SCALAR else sympy.Matrix(value)


def _point(expr: Expr, integers: dict[Symbol, int], arrays: dict[Expr, np.ndarray], one: Any) -> Point:
    """Return the point. A variable that no sum runs over is in its first state."""
    paths = {chain: (0,) * int(chain.length.subs(integers)) for chain in parts(expr) if isinstance(chain, Chain)}
    return Point(integers, arrays, paths, one)


def _look_up(leaf: Expr, values: Mapping[Expr, Any]) -> Any:
    if leaf not in values:
        raise ValueError(f"no value was given for {leaf}")
    return values[leaf]


def _whole(symbol: Symbol, value: Any) -> int:
    if value != int(value):
        raise ValueError(f"{symbol} is a size or an index, so it must be a whole number, not {value}")
    return int(value)


def _fit(leaf: Matrix | Distribution, array: np.ndarray, integers: dict[Symbol, int]) -> np.ndarray:
    """Return the array in the leaf's shape, and note the sizes that it sets."""
    if isinstance(leaf, Distribution):
        sizes = [(leaf.chain.length, array.ndim), *((leaf.chain.states, n) for n in array.shape)]
    elif array.ndim > 2:
        raise ValueError(f"{leaf} is a matrix, but its value has {array.ndim} axes")
    else:
        array = array if array.ndim == 2 else array.reshape((1, -1) if leaf.rows == 1 else (-1, 1))
        sizes = list(zip(leaf.shape, array.shape, strict=True))
    for size, found in sizes:
        wanted = integers.setdefault(size, found) if size.is_Symbol else size.subs(integers)
        if wanted != found:
            raise ValueError(f"the value of {leaf} has shape {array.shape}, which does not fit {size} = {wanted}")
    return array


def _entry_symbols(leaf: Matrix | Distribution, sizes: dict[Symbol, int]) -> np.ndarray:
    if isinstance(leaf, Distribution):
        states, length = (int(size.subs(sizes)) for size in (leaf.chain.states, leaf.chain.length))
        weights = sympy.symarray("w", (states,) * length, positive=True)
        return weights / weights.sum()
    entries = np.empty([int(size.subs(sizes)) for size in leaf.shape], dtype=object)
    for place in np.ndindex(entries.shape):
        shown = sorted(place) if leaf.symmetric else [n for n, size in zip(place, leaf.shape, strict=True) if size != 1]
        name = "_".join([leaf.name, *(str(n + 1) for n in shown)])
        entries[place] = Symbol(name, real=True, positive=leaf.structure == "positive" or None)
    return entries
