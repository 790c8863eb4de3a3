"""A reader's own working, judged line by line. Unlike `derive`, nothing here raises on a wrong step."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from sympy import Expr, Tuple

from prml_core.symbolic.errors import ShapeError, StepError, Unsupported
from prml_core.symbolic.expressions import Equation, as_expression, shape
from prml_core.symbolic.page.derivation import Derivation
from prml_core.symbolic.page.forms import Form
from prml_core.symbolic.printing.ambiguity import require_clear_names
from prml_core.symbolic.printing.panel import Fixed, Panel, Phrase, Row, Shown, relation
from prml_core.symbolic.reading.answers import read_answer
from prml_core.symbolic.small_print import refuted_notes
from prml_core.symbolic.verdict import Verdict, check, require_one_story, search_thoroughly
from prml_core.symbolic.well_formed import declared


class Misfit(NamedTuple):
    """A line that cannot be read, or cannot be compared with the one before it."""

    error: ValueError | TypeError
    line: Expr | None = None  # if it could be read

    def notes(self) -> list[Phrase]:
        words = str(self.error).rstrip(".")
        return [[f"✗ {words[:1].upper()}{words[1:]}."]]


@dataclass(frozen=True, repr=False)
class Working(Shown):
    """A first line, a verdict on each step after it, and perhaps a form that the last line must take."""

    start: Expr
    verdicts: tuple[Verdict, ...]
    form: Form | None = None
    objection: tuple[Phrase, ...] = ()  # why the steps, each of them proved, do not make one argument
    misfit: Misfit | None = None  # the line at which the verdicts stop

    @property
    def lines(self) -> list[Expr]:
        return [self.start, *(verdict.rhs for verdict in self.verdicts)]

    @property
    def last(self) -> Expr:
        return self.lines[-1]

    @property
    def is_sound(self) -> bool:
        return all(self.verdicts) and not self.objection and not self.misfit

    def __bool__(self) -> bool:
        return self.is_sound and (not self.form or self.form.is_reached(self.last, self.start))

    def panel(self) -> Panel:
        rows = [Row(self.start), *(verdict.row() for verdict in self.verdicts)]
        statuses = {verdict.status for verdict in self.verdicts} | ({"refuted"} if self.misfit else set())
        kind = "proved" if self else "refuted" if "refuted" in statuses else "undecided" if statuses else "result"
        if self.misfit and self.misfit.line is not None:
            rows.append(Row(self.misfit.line, relation(self.misfit.line, "undecided")))
        return Panel(kind, rows, self.misfit.notes() if self.misfit else self.conclusion())

    def conclusion(self) -> Sequence[Phrase]:
        """Return what follows from the verdicts together."""
        return self.objection or ([self._progress(self.form)] if self.form else [])

    def _progress(self, form: Form) -> Phrase:
        if not self.is_sound:
            return ["Not solved yet: every step must be proved."]
        if not self.verdicts:
            return [*prompt(form), " In JupyterLab, add your lines to this cell, as Python or as LaTeX."]
        if self:
            return ["✓ Solved."]
        seen_through = " A name that the exercise does not give counts as what it stands for." * form.fits(self.last)
        return ["Right so far. Go on, to a line ", *form.description, f".{seen_through}"]


def prompt(form: Form) -> Phrase:
    return ["Your turn: reach a line ", *form.description, "."]


def check_working(start: Any, *lines: Any, form: Form | None = None) -> Working:
    """Return a verdict on each line against the one before it. A line may be LaTeX, in the symbols of the others."""
    working = mark_working([start, *lines], form)
    if working.misfit:
        raise working.misfit.error
    return working


def mark_working(lines: Sequence[Any], form: Form | None = None, names: Sequence[Expr] = ()) -> Working:
    """Do as `check_working` does, but mark a line that does not fit, and stop there. LaTeX may use these names too."""
    written, misfit = read_working(lines, [*names, *(form.pieces if form else ())])
    verdicts: list[Verdict] = []
    for number, (before, line) in enumerate(pairwise(written), 1):
        try:
            require_clear_names(Tuple(*written[: number + 1]))
            verdicts.append(check(before, line))
        except ValueError as error:
            misfit = Misfit(type(error)(f"line {number}: {error}"), line)
            break
    objection = _objection(written, verdicts) if all(verdicts) and not misfit else ()
    return Working(written[0], tuple(verdicts), form, objection, misfit)


def read_working(lines: Sequence[Any], names: Sequence[Expr]) -> tuple[list[Expr], Misfit | None]:
    """Return the lines as expressions, as far as the first that does not fit."""
    misfit = None
    for end in range(len(lines), 0, -1):
        try:
            written = read_answer(lines[:end], names)
            break
        except (ValueError, TypeError) as error:
            if end == 1:
                raise
            misfit = Misfit(error)
    for number, (before, line) in enumerate(pairwise(written), 1):
        if advice := _advice(before, line, is_latex=isinstance(lines[number], str)):
            return written[:number], Misfit(ShapeError(f"line {number} {advice}"), line)
    return written, misfit


def _advice(before: Expr, line: Expr, is_latex: bool) -> str:
    """Say what to write, if a line is not the kind of thing that the one before it is."""
    if isinstance(before, Equation) and not isinstance(line, Equation):
        example = "left = right" if is_latex else "equation(left, right)"
        return f"is an expression, but the line before it is an equation. Write both sides, as {example}"
    if isinstance(line, Equation) and not isinstance(before, Equation):
        return "is an equation, but the line before it is an expression. Write only what that equals, one step a line"
    if shape(line) == shape(before):
        return ""
    is_transposed = shape(line) == shape(before)[::-1]
    remedy = "Write its transpose" if is_transposed else "Look at the order of the factors, and at each transpose"
    return f"is {_size(line)}, but the line before it is {_size(before)}. {remedy}"


def _size(line: Expr) -> str:
    return "a scalar" if shape(line) == (1, 1) else "×".join(map(str, shape(line)))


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
        return mark_working([self.start, *lines], self.form)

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
