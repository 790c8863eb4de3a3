"""Equations that the notes state, which hold only at some points, and the steps that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sympy import Expr, Tuple

from prml_core.notes.claims import Reading, checked, fails, is_proved, unknowns_of
from prml_core.notes.findings import Finding
from prml_core.notes.items import Run
from prml_core.symbolic import Verdict
from prml_core.symbolic.expressions import Equation, Named, Zero
from prml_core.symbolic.reading.syntax import Infix, Tree


class Condition(NamedTuple):
    line: int
    equation: Equation
    stated: Tree | None = None  # as it was typed, if it was plainly put forward and so may be built on


def is_zero(side: Expr) -> bool:
    return side == 0 or isinstance(side, Zero)


def conditions_of(run: Run, reading: Reading, found: Sequence[Finding]) -> Iterator[Condition]:
    """Yield the end of a ⇔ chain, and each equation that is no identity.

    One inside a chain may be a slip, and so may one that contradicts a definition. Nothing is built on those.
    """
    if isinstance(last := reading.lines[-1].value, Equation) and isinstance(tree := reading.sides[-1].tree, Tree):
        yield Condition(found[-1].line, last, tree if all(x.status == "proved" for x in found) else None)
    for step, (outcome, finding) in enumerate(zip(reading.outcomes, found, strict=True)):
        if finding.status != "wrong" and finding.sign == "=" and fails(outcome) and isinstance(outcome, Verdict):
            is_put_forward = not run.inline and (len(found) == 1 or is_zero(outcome.lhs) or is_zero(outcome.rhs))
            if finding.status != "undecided" and not reading.is_loose(step, step + 1):
                stated = _equation(reading, step) if is_put_forward and not isinstance(outcome.lhs, Named) else None
                yield Condition(finding.line, Equation(outcome.lhs, outcome.rhs), stated)


def follows(reading: Reading, step: int, conditions: Sequence[Condition]) -> tuple[Verdict, list[int]] | None:
    """Return a step's proof from one earlier equation in its own symbols, or from all such, with their lines."""
    own = _equation(reading, step)
    if own is None or reading.signs[step] != "=" or reading.is_loose(step, step + 1):
        return None
    usable = []
    for condition in (x for x in conditions if x.stated and x.stated != own):
        wider = replace(reading, given=[*reading.given, condition.stated])
        left, right, stated = (x.value for x in (*wider.lines[step : step + 2], wider.hypotheses[-1]))
        if not all(isinstance(x, Expr) for x in (left, right, stated)):
            continue
        theirs, ours = unknowns_of(stated), unknowns_of(Tuple(left, right))
        if (
            isinstance(stated, Equation)
            and theirs & ours
            and is_proved(outcome := checked(stated, Equation(left, right)))
        ):
            return outcome, [condition.line]  # type: ignore[return-value]
        if theirs <= ours:
            if is_proved(outcome := wider.compare(step, step + 1)):
                return outcome, [condition.line]  # type: ignore[return-value]
            usable.append(condition)
    together = replace(reading, given=[*reading.given, *(x.stated for x in usable if x.stated)])
    if len(usable) > 1 and is_proved(outcome := together.compare(step, step + 1)):
        return outcome, sorted(x.line for x in usable)  # type: ignore[return-value]
    return None


def _equation(reading: Reading, step: int) -> Tree | None:
    left, right = (side.tree for side in reading.sides[step : step + 2])
    is_read = all(isinstance(x.value, Expr) for x in reading.lines[step : step + 2])
    fits = is_read and not isinstance(reading.outcomes[step], ValueError)
    return Infix("=", left, right) if fits and isinstance(left, Tree) and isinstance(right, Tree) else None
