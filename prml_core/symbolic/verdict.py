"""`check`: one claim, one verdict."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import RLock
from typing import Any, Literal

from sympy import Expr, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Equation, as_expression
from prml_core.symbolic.printing.ambiguity import require_clear_names
from prml_core.symbolic.printing.panel import Panel, Phrase, Row, Shown, relation
from prml_core.symbolic.provers import Condition, prove
from prml_core.symbolic.refuter import Counterexample, is_defined_somewhere, refute
from prml_core.symbolic.rules import Rule
from prml_core.symbolic.small_print import proved_note, refuted_notes
from prml_core.symbolic.well_formed import declared, well_formed

_ONE_AT_A_TIME = RLock()  # SymPy numbers its dummy symbols from one counter, which has no lock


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
    Raises ValueError if the shapes differ, if an index is out of range, or if a name would mislead the reader.
    """
    with _ONE_AT_A_TIME:
        lhs, rhs = as_expression(lhs), as_expression(rhs)
        try:
            sides = well_formed(lhs, rhs).args
            if counterexample := refute(*sides):
                return Verdict(lhs, rhs, "refuted", counterexample=counterexample)
            try:
                proof = prove(*sides)
            except Unsupported:
                if isinstance(lhs, Equation) and (counterexample := search_thoroughly(*sides)):
                    return Verdict(lhs, rhs, "refuted", counterexample=counterexample)
                raise
            require_possible(sides, proof.conditions)
        except Unsupported as reason:
            return Verdict(lhs, rhs, "undecided", reason=str(reason))
        except RecursionError:
            return Verdict(lhs, rhs, "undecided", reason="the claim is too long to check in one step")
        return Verdict(lhs, rhs, "proved", proof.conditions, proof.rules)


def search_thoroughly(lhs: Expr, rhs: Expr) -> Counterexample | None:
    """Return a counter-example if one is found before the search grows too large."""
    with suppress(Unsupported):
        return refute(lhs, rhs, thorough=True)
    return None


def require_one_story(lines: Sequence[Expr], verdicts: Iterable[Verdict]) -> None:
    """Raise ValueError unless a name means one thing on all the lines, and their conditions can hold together."""
    require_clear_names(Tuple(*lines))
    if len(lines) > 2:
        require_possible(lines, [condition for verdict in verdicts for condition in verdict.conditions])


def require_possible(lines: Sequence[Expr], conditions: Iterable[Condition]) -> None:
    """Raise Unsupported unless there is a point at which all the conditions hold together."""
    conditions = list(dict.fromkeys(conditions))
    witnesses = [witness for condition in conditions for witness in condition.witnesses]
    if conditions and not is_defined_somewhere(*declared(Tuple(Tuple(*witnesses), Tuple(*lines)))):
        raise Unsupported(f"found no point at which all of this holds: {', '.join(map(str, conditions))}")
