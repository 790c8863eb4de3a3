"""An expression as an ordinary SymPy matrix, with a symbol for each entry."""

import math
from collections import Counter
from collections.abc import Mapping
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
    Law,
    Matrix,
    as_expression,
    free_indices,
    model_factors,
    parts,
    shape,
    size_symbols,
    steps_ahead,
)
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.sampling import table_shape

MAX_SYMBOLS = 1_000  # entries of one array


def explicit(expr: Expr, integers: Mapping[Symbol, int]) -> Expr:
    """Return an ordinary SymPy scalar or matrix, with a symbol for each entry, at these sizes and free indices.

    Each entry of a function is a SymPy function of its arguments' entries, and a moment is one of a monomial: `E(z_1)`.
    """
    expr = as_expression(expr)
    known = {x: whole(x, look_up(x, integers)) for x in size_symbols(expr) + free_indices(expr)}
    require_sizes(expr, known, MAX_SYMBOLS)
    arrays: dict[Expr, Any] = {symbol: np.array([[symbol]]) for symbol in expr.free_symbols - set(known)}
    arrays |= {leaf: _entry_symbols(leaf, known) for leaf in parts(expr) if isinstance(leaf, Matrix | Family)}
    for number, law in enumerate(part for part in parts(expr) if isinstance(part, Distribution)):
        if isinstance(law, Factorised):
            arrays |= _factor_symbols(law, Point(known, {}, {}, 1), steps_ahead(expr), "'" * number)
        else:
            arrays[law] = _path_symbols(law, known, "'" * number)
    uses = Counter(symbol for array in arrays.values() for symbol in sympy.Tuple(*array.flat).free_symbols)
    if shared := next((symbol for symbol, count in uses.items() if count > 1), None):
        raise ValueError(f"two different things would both be written {shared}; rename one of them")
    for part in parts(expr):
        if isinstance(part, Function):
            arrays[part] = partial(_applied, _entry_symbols(part, known))
        elif isinstance(part, Law):
            arrays[part] = {
                part: sympy.Function(f"E_{part.name}".rstrip("_")),
                **{x: arrays[x] for x in part.variables},
            }
    value = point_at(expr, known, arrays, sympy.S.One).value(expr)
    return value.item() if shape(expr) == SCALAR else sympy.Matrix(value)


def _factor_symbols(model: Factorised, point: Point, ahead: int, primes: str) -> dict[Expr, np.ndarray]:
    tables = {}
    for n, factors in enumerate(model_factors(model, point.integer(model.chain.length) + ahead), 1):
        for letter, factor in zip("ab", factors, strict=False):
            weights = sympy.symarray(f"{letter}{primes}{n}", tuple(table_shape(factor, point)), positive=True)
            tables[factor] = weights / weights.sum(axis=1, keepdims=True)
    return tables


def _path_symbols(law: Distribution, sizes: dict[Symbol, int], primes: str) -> np.ndarray:
    states, length = (int(size.subs(sizes)) for size in (law.chain.states, law.chain.length))
    if length * math.log(states) > math.log(MAX_SYMBOLS):
        raise ValueError(f"{law.chain} would have more than {MAX_SYMBOLS:,} paths")
    weights = sympy.symarray(f"w{primes}", (states,) * length, positive=True)
    return weights / weights.sum()


def _applied(names: np.ndarray, applied: Applied, *arguments: np.ndarray) -> np.ndarray:
    listed = [sympy.Tuple(*argument.flat) for argument in arguments]
    ordered = sorted(listed, key=sympy.default_sort_key) if applied.function.order == "exchangeable" else listed
    entries = [entry for argument in ordered for entry in argument]
    calls = {x: sympy.Function(x.name, **x.assumptions0)(*entries) for x in sympy.Tuple(*names.flat).free_symbols}
    return np.array(sympy.Matrix(names).xreplace(calls))


def _entry_symbols(leaf: Matrix | Family | Function, sizes: dict[Symbol, int]) -> np.ndarray:
    """Return a symbol for each entry. Where entries sum to one, the last is what the others leave."""
    entries = np.empty(Point(sizes, {}, {}, 1).axes(leaf), dtype=object)
    positive = leaf.structure.startswith(("positive", "simplex")) and not leaf.symmetric
    for *member, row, col in np.ndindex(entries.shape):
        own = [n for n, size in zip((row, col), leaf.shape, strict=True) if size != 1]
        name = "_".join([leaf.name, *(str(n + 1) for n in member + (sorted(own) if leaf.symmetric else own))])
        entries[*member, row, col] = Symbol(name, real=True, positive=positive or None)
    if leaf.structure.startswith(("simplex", "1-of-K")):
        shares = np.moveaxis(entries, -1 if leaf.structure.endswith("rows") else -2, 0)
        shares[-1] = sympy.S.One - shares[:-1].sum(axis=0)
    return entries
