"""From what the checker says of each step of a run to what the student is told."""

import re
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from sympy import Expr

from prml_core.notes.claims import Outcome, Reading, fails, is_proved
from prml_core.notes.conditions import Condition, is_zero
from prml_core.notes.doubts import (
    at_a_given_value,
    by_a_condition,
    in_a_special_case,
    in_another_model,
    missing_context,
    one_sided,
)
from prml_core.notes.findings import Finding, Status
from prml_core.notes.items import Run
from prml_core.notes.repairs import repair
from prml_core.notes.second_tries import second_try
from prml_core.notes.sections import Section
from prml_core.notes.updates import compared
from prml_core.symbolic import Result, ShapeError, Verdict
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Equation, Named, Probability, SumOver, UnderLaw, Varying, parts, shape
from prml_core.symbolic.printing import latex, text
from prml_core.symbolic.printing.panel import Math, Phrase
from prml_core.symbolic.reading.parser import Unread
from prml_core.symbolic.reading.sizes import was_left_open
from prml_core.symbolic.reading.syntax import Call, Name, Tree, is_a_probability, written
from prml_core.symbolic.reading.tokens import ORDERS, source
from prml_core.symbolic.small_print import listed, undecided_notes

Judgement = tuple[Status, list[Phrase]]


@dataclass(frozen=True)
class Circumstances:
    bold: Set[str] = frozenset()  # the letters that this passage sets in bold
    is_remembered: bool = False  # whether the section is known only from an earlier passage
    hypothesis: int | None = None  # the line of one that could not be used
    conditions: tuple[Condition, ...] = ()  # the passage's latest equations that are no identities
    constraints: tuple[Expr, ...] = ()  # those of any model that the run may be about


def findings(run: Run, reading: Reading, book: Section | None, circumstances: Circumstances) -> list[Finding]:
    found: list[Finding] = []
    results = book.results if book else {}
    numbered = (results[x.tag] for x in run.relations if x.tag in results)
    update = next((result for result in numbered if isinstance(result.rhs, Equation)), None)
    for step, (sign, line, _, tag, _) in enumerate(run.relations):
        case = _Step(run, reading, step, book, results.get(tag), update, circumstances)
        status, notes = (found and case.after(found[-1])) or case.judgement()
        notes = [*notes, *([remark] for remark in reading.remarks if status != "given")]
        values = [x.value for x in reading.lines[step : step + 2]]
        read = (values[0], values[1]) if all(isinstance(x, Expr) for x in values) else None
        left, right = (source(side.tokens) for side in reading.sides[step : step + 2])
        found.append(Finding(line, status, notes, sign, (left, right), read))
    return found


@dataclass(frozen=True)
class _Step:
    run: Run
    reading: Reading
    step: int
    book: Section | None
    result: Result | None  # the book's, if the step carries its number
    update: Result | None  # the book's, if the run carries the number of an equation that was solved
    circumstances: Circumstances

    @property
    def outcome(self) -> Outcome:
        return self.reading.outcomes[self.step]

    @property
    def sign(self) -> str:
        return self.reading.signs[self.step]

    @property
    def is_lone(self) -> bool:
        return len(self.run.relations) == 1 and bool(self.run.first) and self.sign not in (r"\iff", r"\implies")

    def after(self, before: Finding) -> Judgement | None:
        """A wrong line between two right ones is one finding, and so is a shape error that spreads."""
        earlier = self.reading.outcomes[self.step - 1]
        if not (fails(self.outcome) and fails(earlier)):
            return None
        if before.status in ("wrong", "doubtful") and is_proved(self.reading.compare(self.step - 1, self.step + 1)):
            return "undecided", [[f"It starts from the side that fails on line {before.line}, but it ends right."]]
        if isinstance(self.reading.lines[self.step].value, ShapeError):
            return "undecided", [["Its left side has the shape error above."]]
        return None

    def judgement(self) -> Judgement:
        outcome = self.outcome
        if isinstance(outcome, Unread):
            if not self.reading.sides[self.step].tokens:
                return "given", [["It has no left side."]]
            return "unread", [[_sentence(outcome)]]
        if self.step == 0 and self.sign == "=" and (against_the_book := self._by_number()):
            return against_the_book
        if isinstance(outcome, Verdict) and outcome:
            return "proved", [*outcome.notes(), *self._how_it_was_read(outcome)]
        known = self.circumstances.conditions, self.book.results.values() if self.book else ()
        if not self.run.inline and (found := second_try(self.reading, self.step, *known)):
            return "proved", [found[1], *found[0].notes(), *self._how_it_was_read(found[0])]
        if self.reading.gives_a_name(self.step):
            return "given", [["Taken as a definition."]]
        if self.sign == ":=":
            return "given", [["Taken as a definition" + (", though not the book's." if fails(outcome) else ".")]]
        if self.run.inline and (self.is_lone or self.sign in ORDERS or not fails(outcome)):
            return "given", [["Taken as a condition."]]
        guessed = [tree for line in self.reading.lines[self.step : self.step + 2] for tree in line.guessed]
        if fails(outcome) and self.sign == r"\implies":
            return "undecided", [["The equations are not equivalent, nor was the second proved from the first."]]
        if (fails(outcome) or isinstance(outcome, Verdict)) and any(map(is_a_probability, guessed)):
            return "undecided", [["The checker knows the rules of probability only for the variables of a chain."]]
        if fails(outcome):
            return self._failure()
        if not isinstance(outcome, Verdict):
            return "undecided", [[_sentence(outcome)]]
        [[_, *remainder]] = undecided_notes(outcome.reason, outcome.remainder)
        return "undecided", [[_sentence(outcome.reason), *remainder]]

    def _by_number(self) -> Judgement | None:
        left, right = (side.tree for side in self.reading.sides[:2])
        with suppress(ValueError):
            if self.update and isinstance(left, Tree) and isinstance(right, Tree):
                verdict = compared(self.update.rhs, left, right, self.reading.context)
                books: Phrase = [f"The book's ({self.update.label}) is ", Math(latex(self.update.rhs)), "."]
                if verdict is not None and verdict.status != "undecided":
                    return "proved" if verdict else "wrong", [books, *verdict.notes()]
        return None

    def _failure(self) -> Judgement:
        outcome = self.outcome
        evidence = _evidence(outcome) if isinstance(outcome, Verdict) else [[f"The shapes do not fit: {outcome}."]]
        doubt = next(missing_context(self.reading, self.step, self.circumstances.bold), None)
        if self.book and self.circumstances.is_remembered:
            doubt = doubt or ["This passage cites no equation, so its section was guessed. Name it with --section."]
        if line := self.circumstances.hypothesis:
            doubt = doubt or [f"It may hold under the hypothesis on line {line}, which could not be used."]
        if isinstance(outcome, Verdict):
            doubt = doubt or next(at_a_given_value(outcome, self.circumstances.conditions), None)
            doubt = doubt or next(in_a_special_case(outcome, self.book.special_cases if self.book else ()), None)
            doubt = doubt or next(in_another_model(outcome, self.circumstances.constraints), None)
        stands_alone, first = self.is_lone and (not self.result or self.update), self.reading.lines[0].value
        is_worked_out = isinstance(first, UnderLaw | Probability | SumOver)
        is_a_name = isinstance(self.reading.sides[0].tree, Name | Call) and not is_worked_out
        if stands_alone and is_a_name and not isinstance(first, Named):
            return "given", [["Taken as a condition, since it does not hold for all values."]]
        repaired = None if doubt else self._repair()
        if stands_alone and is_a_name and self.sign not in ORDERS:
            doubt = doubt or ["It is not what this name means here. If it is your own definition, write := for =."]
        elif isinstance(outcome, Verdict) and not doubt:
            if any(map(is_zero, (x.value for x in self.reading.lines[self.step : self.step + 2]))):
                doubt = ["It may be a condition, since one side is 0. Join such equations by ⇔ to have them checked."]
            elif stands_alone and not repaired:
                doubt = ["It may be a condition, since it stands alone. Join such equations by ⇔ to have them checked."]
            elif not repaired:
                lopsided = one_sided(outcome, self.reading.constraints)
                doubt = next(chain(by_a_condition(outcome, self.circumstances.conditions), lopsided), None)
        return "doubtful" if doubt else "wrong", [*filter(None, [doubt, *evidence, repaired])]

    def _repair(self) -> Phrase | None:
        with suppress(ValueError):
            claim = self.reading.claim(self.step, self.step + 1)
            if (
                self.sign not in ORDERS
                and not self.reading.is_loose(self.step, self.step + 1)
                and (found := repair(*claim))
            ):
                slip, left, right = found
                side, mended = ("right", right) if left == claim[0] else ("left", left)
                return [f"It is proved after mending {slip} on the {side}: ", Math(latex(mended)), "."]
        return None

    def _how_it_was_read(self, verdict: Verdict) -> list[Phrase]:
        notes: list[Phrase] = []
        names = self.reading.names(self.step)
        kinds: dict[str, list[Math]] = {}
        for sense in self.reading.guesses:
            if sense.pattern in names:
                rows, cols = shape(sense.meaning)
                kind = "matrix" if cols != 1 else "column" if rows != 1 else "number"
                varying = [x.variable for x in parts(sense.meaning) if isinstance(x, Varying)]
                kind += f" that varies with {text(varying[0])}" if varying else ""
                kinds.setdefault(kind, []).append(Math(written(sense.pattern)))
        notes += [["Read as any ", f"{kind}: ", *listed(own), "."] for kind, own in kinds.items()]
        doubts = dict.fromkeys((latex(x.meaning), x.doubt) for x in names.values() if x and x.doubt)
        notes += [[Math(name), f" {doubt}."] for name, doubt in doubts]
        if self.reading.is_loose(self.step, self.step + 1) and verdict.lhs != self.reading.lines[self.step].value:
            variables = [Math(latex(x)) for x in self.reading.variables(self.step, self.step + 1)]
            notes.append(["The sides were compared as functions of ", *listed(variables), "."])
        return notes


def _evidence(verdict: Verdict) -> list[Phrase]:
    """A size that the writer never named is left out. The values show it."""
    if example := verdict.counterexample:
        values = {x: y for x, y in example.values.items() if not (x.is_Symbol and was_left_open(x))}
        verdict = replace(verdict, counterexample=replace(example, values=values))
    return verdict.notes()


def _sentence(reason: str | ValueError) -> str:
    """What follows a semicolon in the checker's own messages is advice to those who write in Python."""
    words = str(reason) if isinstance(reason, Unsupported | Unread) else str(reason).partition("; ")[0]
    return re.sub("^[a-z]{2,} ", lambda word: word[0].capitalize(), words) + "."
