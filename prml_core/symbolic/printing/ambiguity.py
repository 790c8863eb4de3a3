"""Refusing a line in which two different things would look the same."""

from sympy import Expr, NumberSymbol

from prml_core.symbolic.expressions import (
    Chain,
    Distribution,
    Entry,
    Identity,
    Indexed,
    Indicator,
    Matrix,
    Named,
    Unit,
    Variable,
    Varying,
    parts,
)
from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.printing.text import text

NAMED = (NumberSymbol, Matrix, Varying, Named, Identity, Unit, Entry, Chain, Variable, Indicator, Distribution)


def require_distinct_names(expr: Expr) -> None:
    scopes = [[*expr.free_symbols, *(part for part in parts(expr) if isinstance(part, NAMED))]]
    scopes += [[loop.index, *loop.body.free_symbols] for loop in parts(expr) if isinstance(loop, Indexed)]
    for scope in scopes:
        seen: dict[str, Expr] = {}
        for symbol in scope:
            if seen.setdefault(latex(symbol), symbol) != symbol:
                raise ValueError(f"two different things are both written {text(symbol)}; rename one of them")
