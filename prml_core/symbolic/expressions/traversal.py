"""Walking a tree and substituting into it."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from sympy import Basic, Dummy, Expr, sympify

from prml_core.symbolic.expressions.calculus import Indexed


@lru_cache(maxsize=10_000)
def parts(expr: Basic) -> tuple[Basic, ...]:
    """Return each distinct subexpression once, in reading order, looking inside definitions too."""
    return tuple(dict.fromkeys((expr, *(part for argument in expr.args for part in parts(argument)))))


def map_arguments(function: Callable[[Expr], Expr], expr: Expr) -> Expr:
    arguments = tuple(map(function, expr.args))
    return expr if arguments == expr.args else expr.func(*arguments)


def substitute(expr: Expr, replacements: Mapping[Expr, Any]) -> Expr:
    """Make all the replacements at once, renaming any bound index that would capture one of them."""
    if expr in replacements:
        return sympify(replacements[expr], strict=True)
    if not isinstance(expr, Indexed):
        return map_arguments(lambda argument: substitute(argument, replacements), expr)
    index = expr.index
    inside = {old: new for old, new in replacements.items() if index not in old.free_symbols and old in parts(expr)}
    if any(index in sympify(new).free_symbols for new in inside.values()):
        index = inside[expr.index] = Dummy(f"{index.name}'", integer=True)
    first, last = substitute(expr.first, replacements), substitute(expr.last, replacements)
    return expr.func(index, first, last, substitute(expr.body, inside))
