"""Derivations: chains of proved steps. Displaying one enters it in the book's ledger."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sympy import Expr, Tuple

from prml_core.symbolic.errors import StepError
from prml_core.symbolic.expressions import Sign, Statement, as_expression
from prml_core.symbolic.page.ledger import ledger_entry
from prml_core.symbolic.page.results import Result, as_result, require_use
from prml_core.symbolic.printing.panel import Panel, Phrase, Row, Tag, anchor, relation, tag
from prml_core.symbolic.provers import Condition
from prml_core.symbolic.rules import Rule
from prml_core.symbolic.small_print import proved_note
from prml_core.symbolic.verdict import Verdict, check, require_one_story
from prml_core.symbolic.well_formed import as_hypotheses

NO_REASON = "a step is (line, reason, *cited), and its reason is missing"
RESTATED = "Assumed: the steps are the argument, but the checker judges them by this very rule, which it trusts"


@dataclass(frozen=True)
class Step:
    verdict: Verdict
    reason: str
    cited: tuple[Result, ...]

    def aside(self) -> Phrase:
        references = [x for n, result in enumerate(self.cited) for x in (", " if n else ", by ", *result.reference())]
        return [self.reason, *references, "."]


@dataclass(frozen=True, repr=False)
class Derivation(Result):
    """A result, with the proved steps that lead from its left side to its right."""

    steps: tuple[Step, ...] = ()
    restates: Rule | None = None  # a trusted rule that says what is derived, and by which the steps were checked

    @property
    def lines(self) -> list[Expr]:
        """The start, and then the line that each step reaches."""
        return [self.lhs, *(step.verdict.rhs for step in self.steps)]

    def panel(self) -> Panel:
        if self.instance:
            return super().panel()
        rows = [Row(x.verdict.rhs, relation(self.lhs, sign=x.verdict.sign), x.aside()) for x in self.steps]
        kind, lines = self._kind(), Tuple(*self.lines)
        note = proved_note(lines, self._conditions(), RESTATED if self.restates else "✓ Proved", self.given)
        return Panel(kind, [Row(self.lhs, aside=[Tag(self.label)]), *rows], [note], anchor(self.label))

    def ledger(self) -> list[dict[str, Any]]:
        if self.instance:
            return []
        cites = sorted({result.label for step in self.steps for result in step.cited})
        rules = sorted({rule.name for step in self.steps for rule in step.verdict.rules})
        return [ledger_entry(self.label, self._kind(), len(self.steps), cites=cites, rules=rules)]

    def _kind(self) -> str:
        return "assumed" if self.restates else "proved"

    def _conditions(self) -> list[Condition]:
        return [condition for step in self.steps for condition in step.verdict.conditions]


def derive(
    goal: str | Result, start: Any, *steps: tuple[Any, ...], given: Any = (), restates: Rule | None = None
) -> Derivation:
    """Prove a chain of steps, each `(line, reason, *cited)`, or raise a StepError that shows the first to fail.

    The goal is a label, or a result that other chapters cite: then the chain must run from its left side to its right.
    A step that is an inequality begins with its sign: `("<=", line, reason)`. Every step may use what is `given`.
    If it `restates` a trusted rule, the steps are checked by that very rule, and so the result counts as assumed.
    """
    label = goal.own_label() if isinstance(goal, Result) else goal
    if not isinstance(label, str):
        raise TypeError(f'a derivation begins with its label, such as "1", not with {label}')
    if not steps:
        raise ValueError(f"{tag(label)} has no steps")
    line, proved = as_expression(start), []
    hypotheses = as_hypotheses(given) or (goal.given if isinstance(goal, Result) else ())
    for number, step in enumerate(steps, 1):
        try:
            proved.append(_prove_step(label, line, step, hypotheses))
        except (StepError, ValueError) as error:
            raise StepError(f"step {number} of {tag(label)} fails: {error}") from None
        line = proved[-1].verdict.rhs
    sign = _joined({step.verdict.sign for step in proved}, label)
    derivation = Derivation(label, as_expression(start), line, (), tuple(proved), restates, given=hypotheses, sign=sign)
    try:
        require_one_story(derivation.lines, [step.verdict for step in proved])
    except ValueError as error:
        raise StepError(f"the steps of {tag(label)} do not fit together: {error}") from None
    if isinstance(goal, Result) and (derivation.sides(), sign) != (goal.sides(), goal.sign):
        raise StepError(f"the steps of {tag(label)} do not run from one side to the other of\n{goal}")
    if isinstance(goal, Result) and hypotheses != goal.given:
        raise StepError(f"the steps of {tag(label)} are not given the same as\n{goal}")
    return derivation


def _joined(signs: set[Sign], label: str) -> Sign:
    """Return the sign between the ends of a chain."""
    if signs & {"<", "<="} and signs & {">", ">="}:
        raise StepError(f"the inequalities of {tag(label)} point both ways, so they say nothing of its ends")
    strongest_first: tuple[Sign, ...] = ("<", ">", "<=", ">=", "=")
    return next(sign for sign in strongest_first if sign in signs)


def _prove_step(label: str, before: Expr, step: Any, given: tuple[Statement, ...]) -> Step:
    match step:
        case [str(sign), after, str(reason), *citations] if reason:
            verdict = check(before, after, sign=sign, given=given)  # type: ignore[arg-type]
        case [after, str(reason), *citations] if reason:
            verdict = check(before, after, given=given)
        case _:
            raise ValueError(NO_REASON)
    if not verdict:
        raise StepError(f"it is {verdict.status}.\n\n{verdict}")
    cited = tuple(map(as_result, citations))
    for result in cited:
        if result.label == label:
            raise StepError("a result cannot be cited in its own proof")
        require_true(result)
    require_use(before, as_expression(after), cited)
    return Step(verdict, reason, cited)


def require_true(result: Result) -> None:
    """Raise unless a result is a definition, has been derived, or is proved now."""
    if result.is_definition or isinstance(result, Derivation):
        return
    if not (verdict := _checked(result.lhs, result.rhs, sign=result.sign, given=result.given)):
        raise StepError(f"{tag(result.label)} is {verdict.status}.\n\n{verdict}")


_checked = lru_cache(maxsize=256)(check)
