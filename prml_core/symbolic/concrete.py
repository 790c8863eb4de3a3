"""An expression at given values: numbers from NumPy arrays, or an explicit SymPy matrix at given sizes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Symbol

from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Distribution,
    HiddenMarkov,
    Matrix,
    Variable,
    as_expression,
    dimensions,
    free_indices,
    free_variables,
    model_factors,
    parts,
    shape,
    size_symbols,
    steps_ahead,
)
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.paths import settings
from prml_core.symbolic.refuter.sampling import table_shape

MAX_NUMBERS, MAX_SYMBOLS = 10**9, 1_000  # entries of one array


def evaluate(expr: Expr, values: Mapping[Expr, Any], over: Sequence[Variable] = ()) -> float | np.ndarray:
    """Return the value in floating point: a float, a 1-D array for a column, or a 2-D array.

    `values` gives an array for each matrix, a number for each symbol and free index (from 1), and for each
    distribution a table with one axis a variable. Sizes are read from the arrays. A sum over paths visits them all.

    A hidden Markov model takes `(pi, A, L)`, where L[n, k] is the density of observation n in state k, and A is one
    matrix or one for each transition. A scalar that depends on variables is tabulated `over` them, an axis for each.
    """
    expr = as_expression(expr)
    integers = {x: _whole(x, values[x]) for x in size_symbols(expr) + free_indices(expr) if x in values}
    arrays: dict[Expr, np.ndarray] = {}
    for leaf in parts(expr):
        if isinstance(leaf, HiddenMarkov):
            arrays |= _fit_model(leaf, _look_up(leaf, values), integers, steps_ahead(expr))
        elif isinstance(leaf, Distribution) or (isinstance(leaf, Matrix) and leaf in {*free_variables(expr), *values}):
            arrays[leaf] = _fit(leaf, np.asarray(_look_up(leaf, values), dtype=float), integers)
    for symbol in expr.free_symbols - set(integers):
        arrays[symbol] = np.array([[float(_look_up(symbol, values))]])
    _require_sizes(expr, integers, MAX_NUMBERS)
    point = _point(expr, integers, arrays, 1.0)
    if over:
        return np.array(_tabulate(expr, point, over), dtype=float)
    value = point.value(expr).astype(float)
    return value.item() if shape(expr) == SCALAR else value[:, 0] if shape(expr)[1] == 1 else value


def explicit(expr: Expr, integers: Mapping[Symbol, int]) -> Expr:
    """Return an ordinary SymPy scalar or matrix, with a symbol for each entry, at these sizes and free indices."""
    expr = as_expression(expr)
    known = {x: _whole(x, _look_up(x, integers)) for x in size_symbols(expr) + free_indices(expr)}
    _require_sizes(expr, known, MAX_SYMBOLS)
    arrays = {symbol: np.array([[symbol]]) for symbol in expr.free_symbols - set(known)}
    arrays |= {leaf: _entry_symbols(leaf, known) for leaf in parts(expr) if isinstance(leaf, Matrix)}
    for number, law in enumerate(part for part in parts(expr) if isinstance(part, Distribution)):
        if isinstance(law, HiddenMarkov):
            arrays |= _factor_symbols(law, Point(known, {}, {}, 1), steps_ahead(expr), "'" * number)
        else:
            arrays[law] = _path_symbols(law, known, "'" * number)
    uses = Counter(symbol for array in arrays.values() for symbol in sympy.Tuple(*array.flat).free_symbols)
    if shared := next((symbol for symbol, count in uses.items() if count > 1), None):
        raise ValueError(f"two different things would both be written {shared}; rename one of them")
    value = _point(expr, known, arrays, sympy.S.One).value(expr)
    return value.item() if shape(expr) == SCALAR else sympy.Matrix(value)


def _point(expr: Expr, integers: dict[Symbol, int], arrays: dict[Expr, np.ndarray], one: Any) -> Point:
    """Return the point. A variable that no sum runs over is in its first state."""
    chains = [part for part in parts(expr) if isinstance(part, Chain)]
    paths = {chain: (0,) * (int(chain.length.subs(integers)) + steps_ahead(expr)) for chain in chains}
    return Point(integers, arrays, paths, one)


def _require_sizes(expr: Expr, integers: dict[Symbol, int], most_entries: int) -> None:
    for size in dimensions(expr):
        if (value := size.subs(integers)).is_nonpositive:
            raise ValueError(f"a size must be at least 1, but {size} is {value}")
    for rows, cols in set(map(shape, parts(expr))):
        if (most_entries - (rows * cols).subs(integers)).is_negative:
            raise ValueError(f"a matrix of shape {rows}×{cols} would have more than {most_entries:,} entries")


def _tabulate(expr: Expr, point: Point, over: Sequence[Variable]) -> Any:
    if not over:
        return point.value(expr).item()
    return [_tabulate(expr, setting, over[1:]) for setting in settings(point, over[0])]


def _look_up(leaf: Expr, values: Mapping[Expr, Any]) -> Any:
    if leaf not in values:
        raise ValueError(f"no value was given for {leaf}")
    return values[leaf]


def _whole(symbol: Symbol, value: Any) -> int:
    if value % 1 != 0:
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
    _note_sizes(leaf, array, sizes, integers)
    return array


def _fit_model(model: HiddenMarkov, value: Any, integers: dict[Symbol, int], ahead: int) -> dict[Expr, np.ndarray]:
    """Return the table of each factor. An observation has two values: the one that was seen, and any other."""
    pi, A, L = (np.asarray(array, dtype=float) for array in value)
    if L.ndim != 2 or pi.shape != L.shape[1:] or A.shape not in (pi.shape * 2, (len(L) - 1, *pi.shape * 2)):
        raise ValueError(f"pi, A and L must have shapes (K,), (K, K) and (N, K), not {pi.shape}, {A.shape}, {L.shape}")
    _note_sizes(model, L, [(model.chain.length, len(L) - ahead), (model.chain.states, len(pi))], integers)
    moves = [pi[None], *np.broadcast_to(A, (len(L) - 1, *pi.shape * 2))]
    tables: dict[Expr, np.ndarray] = {}
    for (transition, emission), move, seen in zip(model_factors(model, len(L)), moves, L, strict=True):
        tables |= {transition: move, emission: np.c_[seen, 1 - seen]}
    return tables


def _note_sizes(leaf: Expr, array: np.ndarray, sizes: list[tuple[Expr, int]], integers: dict[Symbol, int]) -> None:
    for size, found in sizes:
        wanted = integers.setdefault(size, found) if size.is_Symbol else size.subs(integers)
        if unknown := sympy.S(wanted).free_symbols:
            raise ValueError(f"no value was given for {min(map(str, unknown))}, which the shape of {leaf} needs")
        if wanted != found:
            raise ValueError(f"the value of {leaf} has shape {array.shape}, which does not fit {size} = {wanted}")


def _factor_symbols(model: HiddenMarkov, point: Point, ahead: int, primes: str) -> dict[Expr, np.ndarray]:
    tables = {}
    for n, factors in enumerate(model_factors(model, point.integer(model.chain.length) + ahead), 1):
        for letter, factor in zip("ab", factors, strict=True):
            weights = sympy.symarray(f"{letter}{primes}{n}", tuple(table_shape(factor, point)), positive=True)
            tables[factor] = weights / weights.sum(axis=1, keepdims=True)
    return tables


def _path_symbols(law: Distribution, sizes: dict[Symbol, int], primes: str) -> np.ndarray:
    states, length = (int(size.subs(sizes)) for size in (law.chain.states, law.chain.length))
    if length * math.log(states) > math.log(MAX_SYMBOLS):
        raise ValueError(f"{law.chain} would have more than {MAX_SYMBOLS:,} paths")
    weights = sympy.symarray(f"w{primes}", (states,) * length, positive=True)
    return weights / weights.sum()


def _entry_symbols(leaf: Matrix, sizes: dict[Symbol, int]) -> np.ndarray:
    entries = np.empty([int(size.subs(sizes)) for size in leaf.shape], dtype=object)
    for place in np.ndindex(entries.shape):
        shown = sorted(place) if leaf.symmetric else [n for n, size in zip(place, leaf.shape, strict=True) if size != 1]
        name = "_".join([leaf.name, *(str(n + 1) for n in shown)])
        entries[place] = Symbol(name, real=True, positive=leaf.structure == "positive" or None)
    return entries
