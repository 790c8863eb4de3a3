"""Going through a document: which context each run is read in, and what its symbols come to mean."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from prml_core.notes import sections
from prml_core.notes.claims import Reading, Side, fails, is_proved
from prml_core.notes.declarations import declared, defined
from prml_core.notes.findings import Finding
from prml_core.notes.items import Citation, Declaration, Heading, Item, Run
from prml_core.notes.statuses import Circumstances, findings, named_side
from prml_core.symbolic import Verdict
from prml_core.symbolic.expressions import Equation
from prml_core.symbolic.reading.context import Context, Sense
from prml_core.symbolic.reading.lines import read_lines
from prml_core.symbolic.reading.parser import parse
from prml_core.symbolic.reading.syntax import BOLD, Call, Name, Number, Slot, Tree, branches
from prml_core.symbolic.reading.tokens import Tokens

REMEMBERED_CONDITIONS = 6


def judge(items: Sequence[Item], section: str | None = None) -> Iterator[Finding]:
    """Yield a finding for each relation sign, and for each declaration that cannot be used."""
    notes = _Notes(sections.named(section) if section else [])
    for _, group in groupby(items, lambda item: isinstance(item, Heading)):
        notes.begin(passage := list(group))
        for item in passage:
            if isinstance(item, Declaration):
                yield from notes.declare(item)
            elif isinstance(item, Citation):
                notes.cite(item)
            elif isinstance(item, Run):
                yield from notes.run(item)


class _Notes:
    def __init__(self, asked_for: list[sections.Section]) -> None:
        self.asked_for = asked_for
        self.declared: list[Sense] = []  # the latest first; they hold to the end
        self.in_passing: list[Sense] = []  # definitions in the text, which hold until the next heading
        self.citations: list[Citation] = []
        self.circumstances = Circumstances()
        self.varying: Tree | None = None
        self.last: Tokens = ()

    def begin(self, passage: list[Item]) -> None:
        """A passage that cites no number goes on in the last one's symbols, but they are no longer certain."""
        cited = [item for item in passage if isinstance(item, Citation)]
        self.citations = [x for x in cited if sections.citing(x.label)] if cited else self.citations
        runs = [item for item in passage if isinstance(item, Run)]
        sides = [side for run in runs for side in (run.first, *(relation.right for relation in run.relations))]
        bold = {side[n + 2].text for side in sides for n, token in enumerate(side[:-2]) if token.text == BOLD}
        self.circumstances = replace(
            self.circumstances, bold=bold, is_remembered=not cited and not self.asked_for, conditions=()
        )
        self.in_passing = []

    def cite(self, citation: Citation) -> None:
        """An update that is only cited may still be used."""
        for section in sections.citing(citation.label)[:1]:
            if isinstance(update := section.results[citation.label].rhs, Equation):
                self.remember([(citation.line, update)])

    def remember(self, conditions: Iterable[tuple[int, Equation]]) -> None:
        latest = {equation: line for line, equation in reversed([*conditions, *self.circumstances.conditions])}
        kept = [(line, equation) for equation, line in latest.items()][::-1][:REMEMBERED_CONDITIONS]
        self.circumstances = replace(self.circumstances, conditions=tuple(kept))

    def books(self, line: int) -> list[sections.Section]:
        """Return the sections that the notes may be about here, the nearest citation first."""
        nearest = sorted(self.citations, key=lambda citation: abs(citation.line - line))
        labels = dict.fromkeys(citation.label for citation in nearest)
        cited = dict.fromkeys(section for label in labels for section in sections.citing(label))
        if self.asked_for:
            return [*(x for x in cited if x in self.asked_for), *(x for x in self.asked_for if x not in cited)]
        return list(cited)

    def context(self, outer: Context | None) -> Context:
        return Context([*self.in_passing, *self.declared], outer=outer)

    def declare(self, declaration: Declaration) -> Iterator[Finding]:
        keyword, line, words, tokens = declaration
        context = self.context(next((book.context for book in self.books(line)), None))
        try:
            if keyword == "given":
                self.circumstances = replace(self.circumstances, hypothesis=line)
                raise ValueError("the checker cannot yet use a hypothesis, so what fails after it is only doubtful")
            if keyword != "let":
                self.varying = parse(tokens)
                return
            cut = next((n for n, token in enumerate(tokens) if token.text in (":", ":=", "=")), None)
            if cut is None:
                raise ValueError("write % let name : shape, or % let name := expression")
            name = parse(tokens[:cut])
            if tokens[cut].text == ":":
                senses = list(declared(name, words.partition(":")[2], context))
            else:
                senses = _definition(name, parse(tokens[cut + 1 :]), context, "")
            self.declared[:0] = senses
            self.in_passing = [x for x in self.in_passing if x.pattern not in {sense.pattern for sense in senses}]
        except ValueError as error:
            yield Finding(
                line, "unread", [[f"This declaration is not used: {error}."]], "", (f"% {keyword} {words}", "")
            )

    def run(self, run: Run) -> Iterator[Finding]:
        first = run.first or (() if run.inline else self.last)
        sides = [Side.of(first), *(Side.of(relation.right, relation.fault) for relation in run.relations)]
        self.last = self.last if run.inline else sides[-1].tokens
        book, reading = self.best_reading(run, sides)
        found = findings(run, reading, book.results if book else {}, self.circumstances, in_the_book=book is not None)
        if run.first:
            self.learn(run, reading, found[0])
        self.remember(_conditions(reading, found))
        yield from found

    def best_reading(self, run: Run, sides: list[Side]) -> tuple[sections.Section | None, Reading]:
        """Read the whole run in one context: of those that explain the most symbols, the one that proves the most."""

        def read(outer: Context | None) -> Reading:
            return Reading(sides, [relation.sign for relation in run.relations], self.context(outer), self.varying)

        def proved(reading: Reading) -> int:
            return sum(map(is_proved, reading.outcomes))

        if own := next(filter(None, (sections.own_letters(relation.tag) for relation in run.relations)), None):
            return None, read(own)
        readings = []
        for book in self.books(run.relations[0].line):
            readings.append((book, reading := read(book.context)))
            if not reading.unknowns and not any(map(fails, reading.outcomes)):
                return book, reading
        if not readings:
            return None, read(None)
        fewest = min(reading.unknowns for _, reading in readings)
        return max((x for x in readings if x[1].unknowns == fewest), key=lambda x: proved(x[1]))

    def learn(self, run: Run, reading: Reading, finding: Finding) -> None:
        """Take in a definition. The book's meaning wins unless the sign is :=, but is in doubt once contradicted."""
        name, body, relation = reading.sides[0].tree, reading.sides[1].tree, run.relations[0]
        if not isinstance(name, Name | Call):  # as in "with A + B = C"
            name, body = body, name
        if not isinstance(name, Name | Call) or relation.sign not in ("=", ":=") or not isinstance(body, Tree):
            return
        if finding.status == "proved" or name in branches(body) or reading.sides[1].plus_constant:
            return
        place = int(name is not reading.sides[0].tree)
        if relation.sign == ":=" or (named_side(reading, place) and _is_formula(body)):
            doubt = "" if relation.sign == ":=" else f"was taken to be defined on line {relation.line}"
            with suppress(ValueError):
                self.in_passing[:0] = _definition(name, body, reading.context, doubt)
                return
        if finding.status in ("given", "doubtful") and not (run.inline and isinstance(body, Number)):
            sense = next((sense for tree, sense in reading.lines[place].names if sense and tree == name), None)
            if sense and not any(isinstance(x, Slot) for x in branches(sense.pattern)):
                self.in_passing.insert(0, sense._replace(doubt=f"is given another meaning on line {relation.line}"))


def _conditions(reading: Reading, found: list[Finding]) -> Iterator[tuple[int, Equation]]:
    """Yield the equations of a run that hold only at some points: the end of a ⇔ chain, and what it takes as given."""
    if isinstance(last := reading.lines[-1].value, Equation):
        yield found[-1].line, last
    for outcome, finding in zip(reading.outcomes, found, strict=True):
        if finding.status in ("given", "doubtful") and fails(outcome) and isinstance(outcome, Verdict):
            yield finding.line, Equation(outcome.lhs, outcome.rhs)


def _is_formula(body: Tree) -> bool:
    return any(isinstance(branch, Name) for branch in branches(body)) and not isinstance(body, Name)


def _definition(name: Tree, body: Tree, context: Context, doubt: str) -> list[Sense]:
    """Return the sense of a defined name, and of the undeclared symbols in it, which must keep their shapes."""
    [line], guesses = read_lines([body], context)
    if isinstance(line.value, ValueError):
        raise line.value
    if not isinstance(name, Name | Call) or any(
        isinstance(x, Slot) for sense in guesses for x in branches(sense.pattern)
    ):
        raise ValueError("only a name can be defined, and not yet in terms of an undeclared family")
    if line.guessed or any(sense.doubt for _, sense in line.names if sense):
        doubt = doubt or "is defined by symbols whose meanings were guessed"
    return [defined(name, line.open_value, doubt), *(sense._replace(doubt="was guessed") for sense in guesses)]
