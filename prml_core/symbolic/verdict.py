"""`check`: one claim, one verdict."""

from dataclasses import dataclass
from typing import Any, Literal

import sympy
from sympy import Basic, Expr, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Equation,
    Foreign,
    as_expression,
    common_shape,
    margins,
    parts,
    size_symbols,
    substitute,
)
from prml_core.symbolic.notes import proved_note, refuted_notes
from prml_core.symbolic.printing.ambiguity import require_distinct_names
from prml_core.symbolic.printing.panel import Panel, Phrase, Row, Shown, relation
from prml_core.symbolic.provers import Condition, prove
from prml_core.symbolic.refuter import Counterexample, refute
from prml_core.symbolic.rules import Rule

ADVICE = {
    sympy.Float: "it looks rounded, so write it exactly, with SymPy's pi, sqrt, log or Rational",
    sympy.Indexed: 'declare vector("x", N), and write x[n]',
    sympy.Integral: "for a Gaussian, write integral(body, w)",
    sympy.KroneckerDelta: "write identity(N)[i, j], which gives the indices a range",
}


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    """A claim is proved only if a prover proves it and the refuter, working apart, finds no counter-example."""

    lhs: Expr
    rhs: Expr
    status: Literal["proved", "refuted", "undecided"]
    conditions: tuple[Condition, ...] = ()
    rules: frozenset[Rule] = frozenset()
    counterexample: Counterexample | None = None
    reason: str = ""  # why it is undecided

    def notes(self) -> list[Phrase]:
        if self.status == "proved":
            return [proved_note(Equation(self.lhs, self.rhs), self.conditions)]
        return refuted_notes(self.counterexample) if self.counterexample else [[f"Undecided: {self.reason}."]]

    def row(self) -> Row:
        """Return the right side, with the verdict beneath it."""
        return Row(self.rhs, relation(self.rhs, self.status), notes=self.notes())

    def panel(self) -> Panel:
        return Panel(self.status, [Row(self.lhs), self.row()])

    def __bool__(self) -> bool:
        return self.status == "proved"


def check(lhs: Any, rhs: Any) -> Verdict:
    """Check that two expressions are equal, or that two equations have the same solutions, at every size.

    The sides may be our nodes or ordinary SymPy expressions. Symbols are real, and sizes are positive integers.
    Raises ValueError if the shapes differ, if an index is out of range, or if two symbols share a name.
    """
    lhs, rhs = as_expression(lhs), as_expression(rhs)
    try:
        lhs, rhs = _well_formed(lhs, rhs).args
        if counterexample := refute(lhs, rhs):
            return Verdict(lhs, rhs, "refuted", counterexample=counterexample)
        proof = prove(lhs, rhs)
    except Unsupported as reason:
        return Verdict(lhs, rhs, "undecided", reason=str(reason))
    except RecursionError:
        return Verdict(lhs, rhs, "undecided", reason="the claim is too long to check in one step")
    return Verdict(lhs, rhs, "proved", proof.conditions, proof.rules)


def _well_formed(lhs: Expr, rhs: Expr) -> Equation:
    if isinstance(lhs, Equation) != isinstance(rhs, Equation):
        raise ValueError(f"cannot compare an equation with an expression: {lhs}, and {rhs}")
    common_shape("compare the two sides", lhs, rhs)
    claim = Equation(lhs, rhs)
    if unknown := next((part for part in parts(claim) if isinstance(part, Foreign)), None):
        raise Unsupported(_no_rule(unknown.original))
    require_distinct_names(claim)
    sizes = {
        size: Symbol(size.name, **{**size.assumptions0, "integer": True, "positive": True})
        for size in size_symbols(claim)
        if not (size.is_integer and size.is_positive)
    }
    claim = substitute(claim, sizes) if sizes else claim
    if any(margin.is_negative for margin in margins(claim)):
        raise ValueError(f"an index leaves its range in {claim}; indices count from 1, but from 0 in a MatrixSymbol")
    return claim


def _no_rule(original: Basic) -> str:
    advice = ADVICE.get(type(original))
    return f"the checker has no rule for {original}" + (f"; {advice}" if advice else "")
