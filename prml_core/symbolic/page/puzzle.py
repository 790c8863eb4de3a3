"""A chain with one wrong step, for the reader to find."""

from dataclasses import dataclass
from typing import Any

from sympy import Expr

from prml_core.symbolic.errors import StepError
from prml_core.symbolic.page.working import Working, check_working
from prml_core.symbolic.printing.panel import Math, Panel, Phrase, Row, Shown, relation
from prml_core.symbolic.small_print import listed
from prml_core.symbolic.verdict import Verdict, check


@dataclass(frozen=True, repr=False)
class Puzzle(Shown):
    """Beneath each step is folded the answer to whether it is wrong."""

    working: Working
    mistake: str
    right: Expr | None

    def panel(self) -> Panel:
        rows = [
            Row(
                step.rhs,
                relation(step.rhs, sign=step.sign),
                notes=self._answer(step),
                folded=f"Is step {number} wrong?",
            )
            for number, step in enumerate(self.working.verdicts, 1)
        ]
        return Panel("result", [Row(self.working.start), *rows])

    def _answer(self, step: Verdict) -> list[Phrase]:
        if not (example := step.counterexample):
            return [["No. It follows from the line above."]]
        point, outcomes = (listed([*map(Math, x)]) for x in (example.assignments(), example.outcomes()))
        notes: list[Phrase] = [[f"Yes. {self.mistake}".strip()]]
        if self.right is not None:
            notes.append(["The line should be ", Math.of(self.right), "."])
        return [*notes, ["As it stands, it fails", *([" at ", *point] if point else []), ":"], [*outcomes, "."]]


def puzzle(start: Any, *lines: Any, mistake: str = "", right: Any = None, given: Any = ()) -> Puzzle:
    """Return a chain with exactly one wrong step. Say what the `mistake` is, and give the `right` line for its place.

    Raises StepError unless one step is refuted, and the others and the right line are proved.
    """
    working = check_working(start, *lines, given=given)
    verdicts = working.verdicts
    if sorted(verdict.status for verdict in verdicts) != ["proved"] * (len(lines) - 1) + ["refuted"]:
        raise StepError(f"a puzzle needs one refuted step among proved ones, not {[v.status for v in verdicts]}")
    if right is None:
        return Puzzle(working, mistake, None)
    wrong = next(step for step in verdicts if not step)
    if not (mended := check(wrong.lhs, right, sign=wrong.sign, given=given)):
        raise StepError(f"the right line must follow from the one above the wrong step:\n\n{mended}")
    return Puzzle(working, mistake, mended.rhs)
