"""What an expression depends on, worked out once and then found without comparing any trees."""

from dataclasses import dataclass
from functools import lru_cache

from sympy import Expr, Symbol

from prml_core.symbolic.expressions import Chain, free_variables, parts

MAX_KEPT = 50_000


@dataclass(frozen=True, eq=False, slots=True)
class Inputs:
    """Equal expressions share one of these, so it can stand for them in a key, and is far quicker to compare."""

    variables: frozenset[Expr]
    symbols: tuple[Symbol, ...]  # with the chains, what may change within one point while an enclosing sum runs
    chains: tuple[Chain, ...]


_SEEN: dict[int, tuple[Expr, Inputs]] = {}  # holding each expression keeps its id from being used again


def inputs(expr: Expr) -> Inputs:
    if (seen := _SEEN.get(id(expr))) is None:
        if len(_SEEN) > MAX_KEPT:
            _SEEN.clear()
        _SEEN[id(expr)] = seen = expr, _shared(expr)
    return seen[1]


@lru_cache(maxsize=MAX_KEPT)
def _shared(expr: Expr) -> Inputs:
    variables = free_variables(expr)
    symbols = tuple(variable for variable in variables if variable.is_Symbol)
    return Inputs(variables, symbols, tuple(part for part in parts(expr) if isinstance(part, Chain)))
