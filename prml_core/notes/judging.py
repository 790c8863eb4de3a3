"""Going through a document: which context each run is read in, and what its symbols come to mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from prml_core.notes import sections
from prml_core.notes.claims import Reading, Side, fails, is_proved
from prml_core.notes.conditions import Condition, conditions_of
from prml_core.notes.findings import Finding
from prml_core.notes.items import Citation, Declaration, Heading, Item, Run
from prml_core.notes.scope import Scope
from prml_core.notes.statuses import Circumstances, findings
from prml_core.symbolic.expressions import Equation
from prml_core.symbolic.reading.context import Context
from prml_core.symbolic.reading.parser import parse
from prml_core.symbolic.reading.syntax import BOLD, Tree
from prml_core.symbolic.reading.tokens import Tokens, spelling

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
        self.scope = Scope()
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
        self.scope.begin_passage()

    def cite(self, citation: Citation) -> None:
        """An update that is only cited may still be used."""
        for section in sections.citing(citation.label)[:1]:
            if isinstance(update := section.results[citation.label].rhs, Equation):
                self.remember([Condition(citation.line, update)])

    def remember(self, conditions: Iterable[Condition]) -> None:
        latest = {x.equation: x for x in reversed([*conditions, *self.circumstances.conditions])}
        self.circumstances = replace(
            self.circumstances, conditions=(*reversed(latest.values()),)[:REMEMBERED_CONDITIONS]
        )

    def books(self, line: int) -> list[sections.Section]:
        """Return the sections that the notes may be about here, the nearest citation first."""
        nearest = sorted(self.citations, key=lambda citation: abs(citation.line - line))
        labels = dict.fromkeys(citation.label for citation in nearest)
        cited = dict.fromkeys(section for label in labels for section in sections.citing(label))
        if self.asked_for:
            return [*(x for x in cited if x in self.asked_for), *(x for x in self.asked_for if x not in cited)]
        return list(cited)

    def declare(self, declaration: Declaration) -> Iterator[Finding]:
        keyword, line, words, tokens = declaration
        outer = next((book.context for book in self.books(line)), None)
        try:
            if keyword == "let":
                self.scope.let(tokens, outer)
            elif keyword == "given":
                self.scope.give(tokens, outer)
                unusable = self.circumstances.hypothesis if spelling(tokens) != "nothing" else None
                self.circumstances = replace(self.circumstances, hypothesis=unusable)
            else:
                self.varying = parse(tokens)
        except (ValueError, TypeError) as error:
            if keyword == "given":
                self.circumstances = replace(self.circumstances, hypothesis=line)
            yield Finding(
                line, "unread", [[f"This declaration is not used: {error}."]], "", (f"% {keyword} {words}", "")
            )

    def run(self, run: Run) -> Iterator[Finding]:
        first = run.first or (() if run.inline else self.last)
        sides = [Side.of(first), *(Side.of(relation.right, relation.fault) for relation in run.relations)]
        self.last = self.last if run.inline else sides[-1].tokens
        book, reading = self.best_reading(run, sides)
        found = findings(run, reading, book.results if book else {}, self.circumstances, in_the_book=book is not None)
        self.scope.learn(run, reading, found)
        self.remember(conditions_of(run, reading, found))
        yield from found

    def best_reading(self, run: Run, sides: list[Side]) -> tuple[sections.Section | None, Reading]:
        """Read the whole run in one context: of those that explain the most symbols, the one that proves the most."""

        def read(outer: Context | None) -> Reading:
            signs = [relation.sign for relation in run.relations]
            return Reading(sides, signs, self.scope.context(outer), self.varying, tuple(self.scope.given))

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
        best = max((x for x in readings if x[1].unknowns == fewest), key=lambda x: proved(x[1]))
        if self.circumstances.is_remembered and proved(alone := read(None)) > proved(best[1]):
            return None, alone  # the notes have gone on to other things
        return best
