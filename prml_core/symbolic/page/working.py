"""A reader's own working, judged line by line. Unlike `derive`, nothing here raises on a wrong step."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from sympy import Expr, Tuple

from prml_core.symbolic.errors import ShapeError, StepError, Unsupported
from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.page.derivation import Derivation
from prml_core.symbolic.page.forms import Form
from prml_core.symbolic.printing.ambiguity import require_clear_names
from prml_core.symbolic.printing.panel import Fixed, Panel, Phrase, Row, Shown, relation
from prml_core.symbolic.reading.answers import read_answer
from prml_core.symbolic.small_print import refuted_notes
from prml_core.symbolic.verdict import Verdict, check, require_one_story, search_thoroughly
from prml_core.symbolic.well_formed import declared


@dataclass(frozen=True, repr=False)
class Working(Shown):
    """A first line, a verdict on each step after it, and perhaps a form that the last line must take."""

    start: Expr
    verdicts: tuple[Verdict, ...]
    form: Form | None = None
    objection: tuple[Phrase, ...] = ()  # why the steps, each of them proved, do not make one argument

    @property
    def last(self) -> Expr:
        return self.verdicts[-1].rhs if self.verdicts else self.start

    def __bool__(self) -> bool:
        return (
            all(self.verdicts) and not self.objection and (not self.form or self.form.is_reached(self.last, self.start))
        )

    def panel(self) -> Panel:
        rows = [verdict.row() for verdict in self.verdicts]
        statuses = {verdict.status for verdict in self.verdicts}
        kind = "proved" if self else "refuted" if "refuted" in statuses else "undecided" if statuses else "result"
        notes = self.objection or ([self._progress(self.form)] if self.form else [])
        return Panel(kind, [Row(self.start), *rows], notes)

    def _progress(self, form: Form) -> Phrase:
        if not self.verdicts:
            how = ". In JupyterLab, add your lines to this cell, as Python or as LaTeX."
            return ["Your turn: reach a line ", *form.description, how]
        if not all(self.verdicts):
            return ["Not solved yet: every step must be proved."]
        if self:
            return ["✓ Solved."]
        seen_through = " A name that the exercise does not give counts as what it stands for." * form.fits(self.last)
        return ["Right so far. Go on, to a line ", *form.description, f".{seen_through}"]


def check_working(start: Any, *lines: Any, form: Form | None = None) -> Working:
    """Return a verdict on each line against the one before it. A line may be LaTeX, in the symbols of the others."""
    written = read_answer([start, *lines], form.pieces if form else ())
    verdicts = []
    for number, pair in enumerate(pairwise(written), 1):
        try:
            verdicts.append(check(*pair))
        except ShapeError as error:
            raise ShapeError(f"step {number}: {error}") from None
    require_clear_names(Tuple(*written))
    return Working(written[0], tuple(verdicts), form, _objection(written, verdicts) if all(verdicts) else ())


def _objection(lines: list[Expr], verdicts: list[Verdict]) -> tuple[Phrase, ...]:
    """Each step holds under its own conditions, which may leave out the very points that matter."""
    try:
        require_one_story(lines, verdicts)
    except Unsupported as reason:
        return ([f"The steps do not fit together: {reason}."],)
    if len(lines) > 2 and (counterexample := search_thoroughly(*declared(Tuple(lines[0], lines[-1])))):
        warning = "The conditions of these steps leave out points at which the first line and the last disagree."
        return ([warning], *refuted_notes(counterexample))
    return ()


class Task:
    """An exercise: start from one line, and reach a form."""

    def __init__(self, start: Any, form: Form) -> None:
        if not isinstance(form, Form):
            raise TypeError(f'expected a form, such as without("derivative"), not {form!r}')
        self.start, self.form = as_expression(start), form
        if form.is_reached(self.start, self.start):
            raise ValueError(f"{self.start} already has the form that is asked for")

    def attempt(self, *lines: Any) -> Working:
        """Judge each line, which may be LaTeX, against the one before it, and the last against the form."""
        return check_working(self.start, *lines, form=self.form)

    def solved_by(self, derivation: Derivation) -> Derivation:
        """Return the book's own solution, having made sure that it runs through the start and ends in the form."""
        if self.start not in derivation.lines or not self.form.is_reached(derivation.rhs, self.start):
            raise StepError(f"this derivation does not solve the task:\n{derivation}")
        return derivation

    def solved_in(self, *lines: Any) -> Working:
        """Do the same for a solution that is only lines, with no label and no reasons."""
        if not (working := self.attempt(*lines)):
            raise StepError(f"these lines do not solve the task:\n{working}")
        return working


def puzzle(start: Any, *lines: Any) -> Shown:
    """Return a chain with exactly one wrong step. Each step's verdict is folded away beneath it."""
    verdicts = check_working(start, *lines).verdicts
    if sorted(verdict.status for verdict in verdicts) != ["proved"] * (len(lines) - 1) + ["refuted"]:
        raise StepError(f"a puzzle needs one refuted step among proved ones, not {[v.status for v in verdicts]}")
    rows = [
        Row(v.rhs, relation(v.rhs), notes=v.notes(), folded=f"Is step {n} wrong?") for n, v in enumerate(verdicts, 1)
    ]
    return Fixed(Panel("result", [Row(as_expression(start)), *rows]))
