"""`check`: one claim, one verdict."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from threading import RLock
from typing import Any, Literal

from sympy import Expr, Tuple

from prml_core.symbolic.errors import Unproved, Unsupported
from prml_core.symbolic.expressions import Equation, Sign, Statement, as_expression
from prml_core.symbolic.printing.ambiguity import require_clear_names
from prml_core.symbolic.printing.panel import Panel, Phrase, Row, Shown, relation
from prml_core.symbolic.provers import Condition, prove
from prml_core.symbolic.refuter import Counterexample, is_defined_somewhere, refute
from prml_core.symbolic.rules import Rule
from prml_core.symbolic.small_print import proved_note, refuted_notes, undecided_notes
from prml_core.symbolic.well_formed import as_hypotheses, declared, well_formed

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
    remainder: Expr | None = None  # what the rules leave of the left side less the right, if it is undecided
    sign: Sign = "="
    given: tuple[Statement, ...] = ()

    def notes(self) -> list[Phrase]:
        if self.status == "proved":
            return [proved_note(Tuple(self.lhs, self.rhs), self.conditions, given=self.given)]
        if self.counterexample:
            return refuted_notes(self.counterexample)
        return undecided_notes(self.reason, self.remainder)

    def row(self) -> Row:
        """Return the right side, with the verdict beneath it."""
        return Row(self.rhs, relation(self.rhs, self.status, self.sign), notes=self.notes())

    def panel(self) -> Panel:
        return Panel(self.status, [Row(self.lhs), self.row()])

    def __bool__(self) -> bool:
        return self.status == "proved"


def check(lhs: Any, rhs: Any, *, sign: Sign = "=", given: Any = ()) -> Verdict:
    """Check that two expressions are equal, or that two equations have the same solutions, at every size.

    The sides may be our nodes or ordinary SymPy expressions. Symbols are real, and sizes are positive integers.
    With a `sign` such as "<=", the claim is an inequality. `given` is a hypothesis, or a list of them.
    Raises ValueError if the shapes differ, if an index is out of range, or if a name would mislead the reader.
    """
    with _ONE_AT_A_TIME, _without_collecting():
        lhs, rhs, given = as_expression(lhs), as_expression(rhs), as_hypotheses(given)
        verdict = partial(Verdict, lhs, rhs, sign=sign, given=given)
        try:
            left, right, *known = well_formed(lhs, rhs, sign, given)
            if counterexample := refute(left, right, sign=sign, given=known):
                return verdict("refuted", counterexample=counterexample)
            try:
                proof = prove(left, right, sign=sign, given=known)
            except Unsupported:
                is_hard_to_refute = isinstance(lhs, Equation) or sign != "="
                if is_hard_to_refute and (counterexample := search_thoroughly(left, right, *known, sign=sign)):
                    return verdict("refuted", counterexample=counterexample)
                raise
            require_possible((left, right), proof.conditions, known)
        except Unproved as reason:
            return verdict("undecided", reason=str(reason), remainder=reason.remainder)
        except Unsupported as reason:
            return verdict("undecided", reason=str(reason))
        except RecursionError:
            return verdict("undecided", reason="the claim is too long to check in one step")
        return verdict("proved", proof.conditions, proof.rules)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Put off garbage collection. A check makes so many objects that it would set off sweep after sweep of the heap."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def search_thoroughly(lhs: Expr, rhs: Expr, *given: Statement, sign: Sign = "=") -> Counterexample | None:
    """Return a counter-example if one is found before the search grows too large."""
    with suppress(Unsupported):
        return refute(lhs, rhs, sign=sign, given=given, thorough=True)
    return None


def require_one_story(lines: Sequence[Expr], verdicts: Sequence[Verdict]) -> None:
    """Raise ValueError unless a name means one thing on all the lines, and their conditions can hold together."""
    given = list(dict.fromkeys(hypothesis for verdict in verdicts for hypothesis in verdict.given))
    require_clear_names(Tuple(*lines, *given))
    if len(lines) > 2:
        require_possible(lines, [condition for verdict in verdicts for condition in verdict.conditions], given)


def require_possible(lines: Sequence[Expr], conditions: Iterable[Condition], given: Sequence[Statement] = ()) -> None:
    """Raise Unsupported unless there is a point at which all the conditions and hypotheses hold together."""
    conditions = list(dict.fromkeys(conditions))
    witnesses = [witness for condition in conditions for witness in condition.witnesses]
    if (conditions or given) and not is_defined_somewhere(
        *declared(Tuple(Tuple(*witnesses), Tuple(*lines), Tuple(*given)))
    ):
        raise Unsupported(f"found no point at which all of this holds: {', '.join(map(str, [*given, *conditions]))}")
