"""From what the checker says of each step of a run to what the student is told."""

from collections.abc import Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from sympy import Expr

from prml_core.notes.claims import Outcome, Reading, fails, is_proved
from prml_core.notes.doubts import by_a_condition, is_a_probability, is_zero, missing_context, one_sided
from prml_core.notes.findings import Finding, Status
from prml_core.notes.items import Run
from prml_core.notes.repairs import repair
from prml_core.symbolic import Result, ShapeError, Verdict, check
from prml_core.symbolic.expressions import SCALAR, Equation, Varying, shape
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase, relation
from prml_core.symbolic.reading.lines import read_lines
from prml_core.symbolic.reading.parser import Unread
from prml_core.symbolic.reading.syntax import UPRIGHT, Call, Infix, Name, Tree, branches, grafted, written
from prml_core.symbolic.reading.tokens import source
from prml_core.symbolic.small_print import listed

Judgement = tuple[Status, list[Phrase]]


@dataclass(frozen=True)
class Circumstances:
    bold: Set[str] = frozenset()  # the letters that this passage sets in bold
    is_remembered: bool = False  # whether the section is known only from an earlier passage
    hypothesis: int | None = None  # the line of one that could not be used
    conditions: tuple[tuple[int, Equation], ...] = ()  # the passage's latest equations that are no identities


def findings(
    run: Run, reading: Reading, results: Mapping[str, Result], circumstances: Circumstances, *, in_the_book: bool
) -> list[Finding]:
    found: list[Finding] = []
    for step, (sign, line, _, tag, _) in enumerate(run.relations):
        case = _Step(run, reading, step, results.get(tag), circumstances, in_the_book)
        status, notes = (found and case.after(found[-1])) or case.judgement()
        values = [x.value for x in reading.lines[step : step + 2]]
        read = (values[0], values[1]) if all(isinstance(x, Expr) for x in values) else None
        left, right = (source(side.tokens) for side in reading.sides[step : step + 2])
        found.append(Finding(line, status, notes, sign, (left, right), read))
    return found


def named_side(reading: Reading, place: int) -> bool:
    """Say whether a side is just a name, or a call, that has no meaning yet."""
    tree = reading.sides[place].tree
    return isinstance(tree, Name | Call) and tree in reading.lines[place].guessed


@dataclass(frozen=True)
class _Step:
    run: Run
    reading: Reading
    step: int
    result: Result | None  # the book's, if the step carries its number
    circumstances: Circumstances
    in_the_book: bool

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
            return "undecided", [
                [f"Its left side is the one that fails on line {before.line}. Its right side is right."]
            ]
        if isinstance(self.reading.lines[self.step].value, ShapeError):
            return "undecided", [["Its left side has the shape error above."]]
        return None

    def judgement(self) -> Judgement:
        outcome = self.outcome
        if isinstance(outcome, Unread):
            if not self.reading.sides[self.step].tokens:
                return "given", [["It has no left side."]]
            return "unread", [[f"Not read: {outcome}."]]
        if (
            self.result
            and isinstance(self.result.rhs, Equation)
            and self.sign == "="
            and (compared := self._by_number())
        ):
            return compared
        if self._gives_a_name():
            return "given", [["Taken as a definition."]]
        if isinstance(outcome, Verdict) and outcome:
            return "proved", [*outcome.notes(), *self._how_it_was_read(outcome)]
        if self.sign == ":=":
            return "given", [["Taken as a definition."]]
        if self.run.inline and (self.is_lone or not fails(outcome)):
            return "given", [["Taken as a condition."]]
        guessed = [tree for line in self.reading.lines[self.step : self.step + 2] for tree in line.guessed]
        if fails(outcome) and self.sign == r"\implies":
            return "undecided", [["The equations are not equivalent, and the checker has no rule for ⇒ alone."]]
        if fails(outcome) and any(map(is_a_probability, guessed)):
            return "undecided", [["The checker knows the rules of probability only for the variables of a chain."]]
        if fails(outcome):
            return self._failure()
        return "undecided", outcome.notes() if isinstance(outcome, Verdict) else [[f"Undecided: {outcome}."]]

    def _gives_a_name(self) -> bool:
        trees = [side.tree for side in self.reading.sides[self.step : self.step + 2]]
        return self.sign in ("=", ":=", r"\propto") and any(
            named_side(self.reading, self.step + n) and trees[n] not in list(branches(trees[1 - n])) for n in (0, 1)
        )

    def _by_number(self) -> Judgement | None:
        """Compare an update such as (7.87) with the book's. The word "new" says only which side is the result."""
        assert self.result

        def without_new(tree: Tree) -> Tree | None:
            return replace(tree, label=()) if isinstance(tree, Name) and tree.label == (Name("new", UPRIGHT),) else None

        left, right = (side.tree for side in self.reading.sides[self.step : self.step + 2])
        assert isinstance(left, Tree)
        assert isinstance(right, Tree)
        stated = Infix("=", left, right)
        [line], _ = read_lines([grafted(stated, without_new)], self.reading.context)
        with suppress(ValueError):
            if isinstance(line.value, Expr) and not line.guessed:
                verdict = check(self.result.rhs, line.value)
                if verdict:
                    return "proved", [
                        [f"It has the same solutions as the book's ({self.result.label})."],
                        *verdict.notes(),
                    ]
                if verdict.status == "refuted":
                    books: Phrase = [f"The book's ({self.result.label}) is ", Math(latex(self.result.rhs)), "."]
                    return "wrong", [books, *verdict.notes()]
        return None

    def _failure(self) -> Judgement:
        outcome = self.outcome
        evidence = outcome.notes() if isinstance(outcome, Verdict) else [[f"The shapes do not fit: {outcome}."]]
        doubt = next(missing_context(self.reading, self.step, self.circumstances.bold), None)
        if self.in_the_book and self.circumstances.is_remembered:
            doubt = doubt or ["This passage cites no equation, so its section was guessed. Name it with --section."]
        if line := self.circumstances.hypothesis:
            doubt = doubt or [f"It may hold under the hypothesis on line {line}, which the checker cannot yet use."]
        if self.is_lone and not self.result and isinstance(self.reading.sides[0].tree, Name | Call):
            return "given", [["Taken as a condition, since it does not hold for all values."]]
        repaired = None if doubt else self._repair()
        if isinstance(outcome, Verdict) and not doubt:
            if any(map(is_zero, (x.value for x in self.reading.lines[self.step : self.step + 2]))):
                doubt = ["It may be a condition, since one side is 0. Join such equations by ⇔ to have them checked."]
            elif self.is_lone and not self.result and not repaired:
                doubt = ["It may be a condition, since it stands alone. Join such equations by ⇔ to have them checked."]
            elif not repaired:
                doubt = next(chain(one_sided(outcome), by_a_condition(outcome, self.circumstances.conditions)), None)
        return ("doubtful", [doubt, *evidence]) if doubt else ("wrong", [*evidence, *filter(None, [repaired])])

    def _repair(self) -> Phrase | None:
        with suppress(ValueError):
            if not self.reading.is_loose(self.step, self.step + 1) and (
                found := repair(*self.reading.claim(self.step, self.step + 1))
            ):
                slip, left, right = found
                return [
                    f"It is proved after mending {slip}: ",
                    Math(f"{latex(left)} {relation(left)} {latex(right)}"),
                    ".",
                ]
        return None

    def _how_it_was_read(self, verdict: Verdict) -> list[Phrase]:
        notes: list[Phrase] = []
        names = dict(name for line in self.reading.lines[self.step : self.step + 2] for name in line.names)
        kinds: dict[str, list[Math]] = {}
        for sense in self.reading.guesses:
            if sense.pattern in names:
                kind = (
                    "number"
                    if shape(sense.meaning) == SCALAR
                    else "column"
                    if shape(sense.meaning)[1] == 1
                    else "matrix"
                )
                kind += f" that varies with {sense.meaning.variable}" if isinstance(sense.meaning, Varying) else ""
                kinds.setdefault(kind, []).append(Math(written(sense.pattern)))
        notes += [["Read as any ", f"{kind}: ", *listed(own), "."] for kind, own in kinds.items()]
        notes += [[Math(latex(x.meaning)), f" {x.doubt}."] for x in names.values() if x and x.doubt]
        if self.reading.is_loose(self.step, self.step + 1) and verdict.lhs != self.reading.lines[self.step].value:
            notes.append(["The sides were compared as functions of ", Math(latex(verdict.lhs.variable)), "."])
        return notes
