"""A reader's own working, judged line by line. Unlike `derive`, nothing here raises on a wrong step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Expr, Tuple

from prml_core.symbolic.errors import StepError, Unsupported
from prml_core.symbolic.expressions import Sign, Statement, as_expression
from prml_core.symbolic.page.derivation import Derivation
from prml_core.symbolic.page.forms import Form
from prml_core.symbolic.page.lines import Misfit, read_working
from prml_core.symbolic.printing.ambiguity import require_clear_names
from prml_core.symbolic.printing.panel import Math, Panel, Phrase, Row, Shown, relation
from prml_core.symbolic.small_print import listed, refuted_notes
from prml_core.symbolic.verdict import Verdict, check, require_one_story, search_thoroughly
from prml_core.symbolic.well_formed import as_hypotheses, declared


@dataclass(frozen=True, repr=False)
class Working(Shown):
    """A first line, a verdict on each step after it, and perhaps a form that the last line must take."""

    start: Expr
    verdicts: tuple[Verdict, ...]
    form: Form | None = None
    objection: tuple[Phrase, ...] = ()  # why the steps, each of them proved, do not make one argument
    misfit: Misfit | None = None  # the line at which the verdicts stop
    given: tuple[Statement, ...] = ()
    sign: Sign = "="  # with a form, the one inequality that a step may use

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
        if self.misfit:
            return Panel(kind, rows + self.misfit.rows(), self.misfit.notes())
        return Panel(kind, rows, self.conclusion())

    def conclusion(self) -> Sequence[Phrase]:
        """Return what follows from the verdicts together."""
        return self.objection or ([self._progress(self.form)] if self.form else [])

    def _progress(self, form: Form) -> Phrase:
        if not self.is_sound:
            return ["Not solved yet: every step must be proved."]
        if not self.verdicts:
            return [*self.prompt(form), " In JupyterLab, add your lines to this cell, as Python or as LaTeX."]
        if self:
            return ["✓ Solved."]
        seen_through = " A name that the exercise does not give counts as what it stands for." * form.fits(self.last)
        return ["Right so far. Go on, to a line ", *form.description, f".{seen_through}"]

    def prompt(self, form: Form) -> Phrase:
        sign = Math(relation(self.start, sign=self.sign))
        bound: Phrase = ["A step may begin with ", sign, ". "] if self.sign != "=" else []
        given = ["You are given ", *listed([*map(Math.of, self.given)]), ". "] * bool(self.given)
        return [*given, *bound, "Your turn: reach a line ", *form.description, "."]


def check_working(start: Any, *lines: Any, form: Form | None = None, given: Any = ()) -> Working:
    """Return a verdict on each line against the one before it. A line may be LaTeX, in the symbols of the others.

    An inequality is `("<=", line)`, or LaTeX that begins with its sign. Every step may use what is `given`.
    """
    working = mark_working([start, *lines], form, as_hypotheses(given))
    if working.misfit:
        raise working.misfit.error
    return working


def mark_working(
    lines: Sequence[Any], form: Form | None, given: tuple[Statement, ...], sign: Sign = "=", names: Sequence[Expr] = ()
) -> Working:
    """Do as `check_working` does, but mark a line that does not fit, and stop there. LaTeX may use these names too."""
    written, misfit = read_working(lines, [*names, *(form.pieces if form else ()), *given])
    exprs, verdicts = [line.expr for line in written], []
    for number, line in enumerate(written[1:], 1):
        try:
            if form and line.sign != "=" and line.sign not in sign:  # where "<=" is allowed, so is "<"
                raise ValueError(f"this exercise has no use for a step with {line.sign}")
            require_clear_names(Tuple(*exprs[: number + 1]))
            verdicts.append(check(exprs[number - 1], line.expr, sign=line.sign, given=given))
        except ValueError as error:
            misfit = Misfit(type(error)(f"line {number}: {error}"), line.expr)
            break
    objection = _objection(exprs, verdicts, given) if all(verdicts) and not misfit else ()
    return Working(exprs[0], tuple(verdicts), form, objection, misfit, given, sign)


def _objection(lines: list[Expr], verdicts: list[Verdict], given: tuple[Statement, ...]) -> tuple[Phrase, ...]:
    """Each step holds under its own conditions, which may leave out the very points that matter."""
    try:
        require_one_story(lines, verdicts)
    except Unsupported as reason:
        return ([f"The steps do not fit together: {reason}."],)
    claims_equal_ends = len(lines) > 2 and all(verdict.sign == "=" for verdict in verdicts)
    if claims_equal_ends and (counterexample := search_thoroughly(*declared(Tuple(lines[0], lines[-1], *given)))):
        warning = "The conditions of these steps leave out points at which the first line and the last disagree."
        return ([warning], *refuted_notes(counterexample))
    return ()


class Task:
    """An exercise: start from one line, and reach a form.

    Every step may use what is `given`. With a `sign` such as "<=", a step may be that inequality.
    """

    def __init__(self, start: Any, form: Form, *, given: Any = (), sign: Sign = "=") -> None:
        if not isinstance(form, Form):
            raise TypeError(f'expected a form, such as without("derivative"), not {form!r}')
        self.start, self.form, self.given, self.sign = as_expression(start), form, as_hypotheses(given), sign
        if form.is_reached(self.start, self.start):
            raise ValueError(f"{self.start} already has the form that is asked for")

    def attempt(self, *lines: Any) -> Working:
        """Judge each line, which may be LaTeX, against the one before it, and the last against the form."""
        return mark_working([self.start, *lines], self.form, self.given, self.sign)

    def solved_by(self, derivation: Derivation) -> Derivation:
        """Return the book's own solution, having made sure that it runs through the start and ends in the form."""
        if self.start not in derivation.lines or not self.form.is_reached(derivation.rhs, self.start):
            raise StepError(f"this derivation does not solve the task:\n{derivation}")
        if not set(derivation.given) <= set(self.given) or derivation.sign not in ("=", self.sign):
            raise StepError(f"this derivation uses a hypothesis or a sign that the task does not give:\n{derivation}")
        return derivation

    def solved_in(self, *lines: Any) -> Working:
        """Do the same for a solution that is only lines, with no label and no reasons."""
        if not (working := self.attempt(*lines)):
            raise StepError(f"these lines do not solve the task:\n{working}")
        return working
