"""What an expression depends on, worked out once."""

from dataclasses import dataclass
from functools import lru_cache

from sympy import Expr, Symbol

from prml_core.symbolic.expressions import Chain, free_variables

Mark = int  # the hash of a variable, which stands for it where SymPy's own hashing would be most of the work


@dataclass(frozen=True, eq=False, slots=True)
class Inputs:
    """Equal expressions share one of these, so it can stand for them in a key, and is quicker to compare."""

    variables: frozenset[Mark]
    running: tuple[Mark, ...]  # the symbols and chains, which may change within one point while an enclosing sum runs
    symbols: tuple[Symbol, ...]
    chains: frozenset[Chain]


@lru_cache(maxsize=50_000)
def inputs(expr: Expr) -> Inputs:
    variables = free_variables(expr)
    symbols = tuple(variable for variable in variables if variable.is_Symbol)
    chains = frozenset([expr] if isinstance(expr, Chain) else []).union(*(inputs(x).chains for x in expr.args))
    return Inputs(frozenset(map(hash, variables)), tuple(map(hash, (*symbols, *chains))), symbols, chains)
