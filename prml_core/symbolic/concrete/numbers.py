"""An expression in floating point, from arrays and functions as their user holds them."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Symbol

from prml_core.symbolic.concrete.points import look_up, point_at, require_sizes, whole
from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Distribution,
    Factorised,
    Family,
    Function,
    HiddenMarkov,
    Indexed,
    Law,
    LawWithMoments,
    MarkovChain,
    Matrix,
    Mixture,
    Variable,
    as_expression,
    free_indices,
    free_variables,
    model_factors,
    parts,
    shape,
    size_symbols,
    steps_ahead,
)
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.laws import WEIGHTS
from prml_core.symbolic.refuter.paths import settings

MAX_NUMBERS = 10**9  # entries of one array


def evaluate(expr: Expr, values: Mapping[Expr, Any], over: Sequence[Variable] = ()) -> float | np.ndarray:
    """Return the value in floating point: a float, a 1-D array for a column, or a 2-D array.

    `values` gives an array for each matrix, a number for each symbol and free index (from 1), and for each
    distribution a table with one axis a variable. Sizes are read from the arrays. A sum over paths visits them all.

    A family takes a list of arrays, or an array with one more axis in front. A function takes a Python function, which
    is called with floats and arrays. A law takes equally likely draws, as in `{z: draws, y: draws}`, and "weights"
    among them if they are not equally likely. One that has a mean and a covariance needs nothing more.

    A hidden Markov model takes `(pi, A, L)`, where L[n, k] is the density of observation n in state k, and A is one
    matrix or one for each transition. A mixture takes `(pi, L)`, and a Markov chain `(pi, A)`.
    A scalar that depends on variables is tabulated `over` them, an axis for each.
    """
    expr = as_expression(expr)
    integers = {x: whole(x, values[x]) for x in size_symbols(expr) + free_indices(expr) if x in values}
    arrays: dict[Expr, Any] = {}
    for leaf in parts(expr):
        if isinstance(leaf, Factorised):
            arrays |= _fit_model(leaf, look_up(leaf, values), integers, steps_ahead(expr))
        elif isinstance(leaf, Law) and not isinstance(leaf, LawWithMoments):
            arrays[leaf] = _fit_law(leaf, look_up(leaf, values), integers)
        elif isinstance(leaf, Function):
            arrays[leaf] = partial(_call, look_up(leaf, values), integers)
        elif isinstance(leaf, Distribution) or (
            isinstance(leaf, Matrix | Family) and leaf in {*free_variables(expr), *values}
        ):
            arrays[leaf] = _fit(leaf, look_up(leaf, values), integers)
    for symbol in expr.free_symbols - {*integers, *size_symbols(expr)}:
        arrays[symbol] = np.array([[float(look_up(symbol, values))]])
    _learn_sizes_of_functions(expr, arrays, integers)
    require_sizes(expr, {x: look_up(x, integers) for x in size_symbols(expr)} | integers, MAX_NUMBERS)
    point = point_at(expr, integers, arrays, 1.0)
    if over:
        return np.array(_tabulate(expr, point, over), dtype=float)
    value = point.value(expr).astype(float)
    return _as_held(value, expr)


def _as_held(value: np.ndarray, expr: Expr) -> float | np.ndarray:
    return value.item() if shape(expr) == SCALAR else value[:, 0] if shape(expr)[1] == 1 else value


def _tabulate(expr: Expr, point: Point, over: Sequence[Variable]) -> Any:
    if not over:
        return point.value(expr).item()
    return [_tabulate(expr, setting, over[1:]) for setting in settings(point, over[0])]


def _numbers(leaf: Expr, value: Any) -> np.ndarray:
    try:
        return np.asarray(value if value is not None else "nothing", dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"the value of {leaf} must be numbers, in rows or members that all have one shape") from None


def _fit(leaf: Expr, value: Any, integers: dict[Symbol, int]) -> np.ndarray:
    """Return the value in the leaf's shape, and note the sizes that it sets."""
    array = _numbers(leaf, value)
    if isinstance(leaf, Distribution):
        sizes = [(leaf.chain.length, array.ndim), *((leaf.chain.states, n) for n in array.shape)]
    else:
        leading = [leaf.members] if isinstance(leaf, Family) else []
        if not 0 <= array.ndim - len(leading) <= 2:
            kind = "a family of matrices" if leading else "a matrix"
            raise ValueError(f"{leaf} is {kind}, but its value has {array.ndim} axes")
        if array.ndim - len(leading) < 2:
            array = np.expand_dims(
                array if array.ndim > len(leading) else array[..., None], -2 if leaf.rows == 1 else -1
            )
        sizes = list(zip([*leading, *leaf.shape], array.shape, strict=True))
    _note_sizes(leaf, array, sizes, integers)
    return array


def _fit_law(law: Law, value: Any, integers: dict[Symbol, int]) -> dict[Expr | str, np.ndarray]:
    listed = value if isinstance(value, Mapping) else {law.variables[0]: value}
    draws = {
        x: [_fit(x, draw, integers) for draw in np.atleast_1d(_numbers(x, look_up(x, listed)))] for x in law.variables
    }
    count = len(draws[law.variables[0]])
    weights = _numbers(law, listed.get(WEIGHTS, np.ones(count)))
    if not count or {weights.shape, *((len(x),) for x in draws.values())} != {(count,)}:
        raise ValueError(f"{law} needs one or more draws, with as many of each variable and as many weights")
    if not (weights.min() >= 0 and 0 < weights.sum() < math.inf):
        raise ValueError(f"the weights of {law} must be finite and not negative, and cannot all be zero")
    return {WEIGHTS: weights / weights.sum(), **{x: np.array(listed) for x, listed in draws.items()}}


def _call(
    code: Callable[..., Any], integers: dict[Symbol, int], applied: Applied, *arguments: np.ndarray
) -> np.ndarray:
    function = applied.function
    if not callable(code):
        raise ValueError(f"{function} is a function, so its value must be a Python function, not {type(code).__name__}")
    held = (_as_held(value.astype(float), x) for value, x in zip(arguments, applied.arguments, strict=True))
    return _fit(function, code(*held), integers)


def _learn_sizes_of_functions(expr: Expr, arrays: dict[Expr, Any], integers: dict[Symbol, int]) -> None:
    """Call each function whose size nothing else gives, innermost first, with each running index at its start."""
    loops = [part for part in parts(expr) if isinstance(part, Indexed)]
    for part in reversed(parts(expr)):
        if isinstance(part, Applied) and not sympy.Tuple(*part.shape).free_symbols <= set(integers):
            starts = dict(integers)
            for loop in loops:
                starts.setdefault(loop.index, loop.first.subs(starts))
            laws = [value for law, value in arrays.items() if isinstance(law, Law)]
            known = {x: draws[0] for law in laws for x, draws in law.items() if x != WEIGHTS} | arrays
            if all(free_variables(argument) <= {*known, *starts} for argument in part.arguments):
                Point(starts, known, {}, 1.0).value(part)


def _fit_model(model: Factorised, value: Any, integers: dict[Symbol, int], ahead: int) -> dict[Expr, np.ndarray]:
    """Return the table of each factor. An observation has two values: the one that was seen, and any other."""
    kinds: dict[type, tuple[str, ...]]
    kinds = {HiddenMarkov: ("pi", "A", "L"), Mixture: ("pi", "L"), MarkovChain: ("pi", "A")}
    letters = kinds.get(type(model))
    if letters is None:
        raise ValueError("a joint law of which nothing is known has no value; use a mixture or a hidden Markov model")
    if isinstance(model, MarkovChain) and model.order != 1:
        raise ValueError(f"only a Markov chain of order 1 can be given a value, and this one has order {model.order}")
    if not isinstance(value, Sequence) or len(value) != len(letters):
        raise ValueError(f"the value of this model must be ({', '.join(letters)})")
    held = {letter: _numbers(model, array) for letter, array in zip(letters, value, strict=True)}
    pi, A, L = held["pi"], held.get("A"), held.get("L")
    if L is not None:
        _note_sizes(model, L, [(model.chain.length, len(np.atleast_1d(L)) - ahead)], integers)
    elif A is not None and A.ndim == 3:
        _note_sizes(model, A, [(model.chain.length, len(A) + 1 - ahead)], integers)
    K, steps = (
        pi.size,
        int(model.chain.length.subs({x: look_up(x, integers) for x in model.chain.length.free_symbols})) + ahead,
    )
    wanted: dict[str, list[tuple[int, ...]]] = {"pi": [(K,)], "A": [(K, K), (steps - 1, K, K)], "L": [(steps, K)]}
    if any(held[letter].shape not in wanted[letter] for letter in letters):
        found = ", ".join(f"{letter} {array.shape}" for letter, array in held.items())
        raise ValueError(f"pi, A and L must have shapes (K,), (K, K) and (N, K), not {found}")
    _note_sizes(model, pi, [(model.chain.states, K)], integers)
    moves = [pi[None], *np.broadcast_to(pi if A is None else A, (steps - 1, 1 if A is None else K, K))]
    tables: dict[Expr, np.ndarray] = {}
    for n, (transition, *emissions) in enumerate(model_factors(model, steps)):
        tables[transition] = moves[n]
        if L is not None:
            tables[emissions[0]] = np.c_[L[n], 1 - L[n]]
    return tables


def _note_sizes(leaf: Expr, array: np.ndarray, sizes: list[tuple[Expr, int]], integers: dict[Symbol, int]) -> None:
    for size, found in sizes:
        wanted = integers.setdefault(size, found) if size.is_Symbol else size.subs(integers)
        if unknown := sympy.S(wanted).free_symbols:
            raise ValueError(f"no value was given for {min(map(str, unknown))}, which the shape of {leaf} needs")
        if wanted != found:
            raise ValueError(f"the value of {leaf} has shape {array.shape}, which does not fit {size} = {wanted}")
