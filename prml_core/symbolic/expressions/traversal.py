"""Walking a tree."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain

from sympy import Basic, Expr


@lru_cache(maxsize=10_000)
def parts(expr: Basic) -> tuple[Basic, ...]:
    """Return each distinct subexpression once, in reading order, looking inside definitions too."""
    return tuple(dict.fromkeys(chain([expr], *map(parts, expr.args))))


def map_arguments(function: Callable[[Expr], Expr], expr: Expr) -> Expr:
    arguments = tuple(map(function, expr.args))
    return expr if arguments == expr.args else expr.func(*arguments)
