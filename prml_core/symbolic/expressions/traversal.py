"""Walking a tree."""

from collections.abc import Callable
from functools import lru_cache

from sympy import Basic, Expr


@lru_cache(maxsize=10_000)
def parts(expr: Basic) -> tuple[Basic, ...]:
    """Return each distinct subexpression once, in reading order, looking inside definitions too."""
    return tuple(dict.fromkeys((expr, *(part for argument in expr.args for part in parts(argument)))))


def map_arguments(function: Callable[[Expr], Expr], expr: Expr) -> Expr:
    arguments = tuple(map(function, expr.args))
    return expr if arguments == expr.args else expr.func(*arguments)
