"""What a claim must satisfy before it is judged, and the declarations under which it is."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    At,
    Derivative,
    Equation,
    ForAll,
    Foreign,
    Indexed,
    Inequality,
    Sign,
    Statement,
    as_expression,
    common_shape,
    counters,
    dimensions,
    map_arguments,
    margins,
    parts,
    related,
    size_symbols,
    substitute,
)
from prml_core.symbolic.printing.ambiguity import require_clear_names

ADVICE = {
    sympy.Float: "it looks rounded, so write it exactly, with SymPy's pi, sqrt, log or Rational",
    sympy.Indexed: 'declare vector("x", N), and write x[n]',
    sympy.Integral: "for a Gaussian, write integral(body, w)",
    sympy.KroneckerDelta: "write identity(N)[i, j], which gives the indices a range",
}


def as_hypotheses(given: Any) -> tuple[Statement, ...]:
    """Return one hypothesis or several as a tuple of statements."""
    listed = given if isinstance(given, list | tuple) else [given]
    hypotheses = tuple(map(as_expression, listed))
    for hypothesis in hypotheses:
        if not isinstance(hypothesis, Statement):
            raise TypeError(f"only an equation, an inequality or for_all of one can be given, not {hypothesis}")
    return hypotheses


def well_formed(lhs: Expr, rhs: Expr, sign: Sign = "=", given: Sequence[Statement] = ()) -> Tuple:
    """Return the sides and then the hypotheses, as the judges are to read them.

    Raise ValueError if the claim means nothing, or not what it shows.
    """
    if isinstance(lhs, Inequality | ForAll) or isinstance(rhs, Inequality | ForAll):
        raise ValueError('an inequality can be given, but is claimed as in check(a, b, sign="<=")')
    if isinstance(lhs, Equation) != isinstance(rhs, Equation):
        raise ValueError(f"cannot compare an equation with an expression: {lhs}, and {rhs}")
    if isinstance(lhs, Equation) and sign != "=":
        raise ValueError(f"two equations can be equivalent, but cannot be joined by {sign}")
    common_shape("compare the two sides", lhs, rhs)
    stated, claim = related(lhs, sign, rhs), Tuple(lhs, rhs, *given)
    if unknown := next((part for part in parts(claim) if isinstance(part, Foreign)), None):
        advice = ADVICE.get(type(unknown.original))
        raise Unsupported(f"the checker has no rule for {unknown.original}" + (f"; {advice}" if advice else ""))
    require_clear_names(claim)
    _require_one_role(claim)
    _require_quantified(stated, given)
    claim = declared(claim)
    if any(margin.is_negative for margin in margins(claim)):
        raise ValueError(
            f"an index leaves its range, or a size is below 1, in {', '.join(map(str, [stated, *given]))}; "
            "indices count from 1, but from 0 in a MatrixSymbol"
        )
    return claim


def declared(claim: Basic) -> Basic:
    """Declare each size a positive integer, and each bound index only what its limits make it."""
    sizes = {size: _as_size(size) for size in size_symbols(claim) if not (size.is_integer and size.is_positive)}
    return _with_honest_indices(substitute(claim, sizes))


def _as_size(symbol: Symbol) -> Symbol:
    if symbol.is_positive is False:
        raise ValueError(f"{symbol} is a size, but was declared not to be positive")
    return Symbol(symbol.name, **{**symbol.assumptions0, "integer": True, "positive": True})


@lru_cache(maxsize=10_000)
def _with_honest_indices(expr: Basic) -> Basic:
    if isinstance(expr, Indexed):
        facts = {"positive": True} if expr.index.is_positive and expr.first.is_positive else {}
        index = type(expr.index)(expr.index.name, integer=True, **facts)
        expr = expr if index.assumptions0 == expr.index.assumptions0 else expr.rebound(index)
    return map_arguments(_with_honest_indices, expr)


def _require_quantified(claim: Expr, given: Sequence[Statement]) -> None:
    """Raise if a hypothesis is about one value of an index over which the claim runs."""
    running = {part.index for part in parts(claim) if isinstance(part, Indexed)} - claim.free_symbols
    for hypothesis in given:
        for index in running & hypothesis.free_symbols:
            raise ValueError(f"{hypothesis} speaks of one {index} alone; write for_all({index}, 1, N, …) round it")


def _require_one_role(claim: Expr) -> None:
    for part in parts(claim):
        if isinstance(part, Indexed) and any(size.has(part.index) for size in dimensions(part.body)):
            raise ValueError(f"{part.index} is both the index of {part} and a size inside it; rename the index")
        if isinstance(part, At | Derivative) and part.bound.is_Symbol and part.bound in counters(claim):
            raise ValueError(
                f"{part.bound} is a size, a limit or an index, so it cannot vary in {part}; "
                f"to give it a value, write .subs({part.bound}, value)"
            )
