"""Going through a document: which context each run is read in, and what its symbols come to mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from prml_core.notes import sections
from prml_core.notes.claims import Reading, Side, fails, is_proved
from prml_core.notes.conditions import Condition, conditions_of
from prml_core.notes.findings import Finding
from prml_core.notes.items import Citation, Declaration, Heading, Item, Run
from prml_core.notes.respellings import respellings
from prml_core.notes.scope import Scope
from prml_core.notes.statuses import Circumstances, findings
from prml_core.symbolic.expressions import Equation, Named
from prml_core.symbolic.printing import text
from prml_core.symbolic.reading.context import Context
from prml_core.symbolic.reading.parser import parse
from prml_core.symbolic.reading.syntax import BOLD, Tree, branches
from prml_core.symbolic.reading.tokens import Tokens, spelling

REMEMBERED_CONDITIONS = 6
Candidate = tuple[sections.Section | None, Reading]


def judge(items: Sequence[Item], section: str | None = None) -> Iterator[Finding]:
    """Yield a finding for each relation sign, and for each declaration that cannot be used."""
    notes = _Notes(sections.named(section) if section else [], items)
    for _, group in groupby(items, lambda item: isinstance(item, Heading)):
        notes.begin(passage := list(group))
        for item in passage:
            if isinstance(item, Declaration):
                yield from notes.declare(item)
            elif isinstance(item, Citation):
                notes.cite(item)
            elif isinstance(item, Run):
                yield from notes.run(item)


def _sides(items: Sequence[Item]) -> list[Tokens]:
    runs = (item for item in items if isinstance(item, Run))
    return [side for run in runs for side in (run.first, *(relation.right for relation in run.relations))]


def _resembling(items: Sequence[Item]) -> list[sections.Section]:
    return sections.resembling(Side.of(side).tree for side in _sides(items))


def _set_apart(chosen: Reading, others: Sequence[Reading]) -> Reading:
    """Say what a name was taken for, if a step holds with that meaning and fails with another of the book's."""
    meanings = dict.fromkeys(
        sense.meaning
        for other in others
        if other.sides is chosen.sides and not other.unknowns
        for step, outcome in enumerate(chosen.outcomes)
        if is_proved(outcome) and fails(other.outcomes[step])
        for name, sense in chosen.names(step).items()
        if sense and isinstance(sense.meaning, Named)
        if (other.names(step).get(name) or sense).meaning != sense.meaning
    )
    said = (f"It takes {text(x)} for {text(x.body)}, and fails with the book's other meaning." for x in meanings)
    return replace(chosen, remarks=(*chosen.remarks, *said))


class _Notes:
    def __init__(self, asked_for: list[sections.Section], document: Sequence[Item]) -> None:
        self.asked_for, self.document = asked_for, document
        self.scope = Scope()
        self.citations: list[Citation] = []
        self.resembling: list[sections.Section] = []  # the passage's likely sections, if nothing names one
        self.circumstances = Circumstances()
        self.varying: Tree | None = None
        self.last: Tokens = ()

    def begin(self, passage: list[Item]) -> None:
        """A passage that cites no number goes on in the last one's symbols, but they are no longer certain."""
        cited = [item for item in passage if isinstance(item, Citation)]
        self.citations = [x for x in cited if sections.citing(x.label)] if cited else self.citations
        sides = _sides(passage)
        bold = {side[n + 2].text for side in sides for n, token in enumerate(side[:-2]) if token.text == BOLD}
        is_named = bool(self.citations or self.asked_for)
        self.resembling = [] if is_named else _resembling(passage) or self.resembling_the_whole
        self.circumstances = replace(
            self.circumstances, bold=bold, is_remembered=not (self.asked_for or (cited and is_named)), conditions=()
        )
        self.scope.begin_passage()

    @cached_property
    def resembling_the_whole(self) -> list[sections.Section]:
        return _resembling(self.document)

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
            own = [x for x in cited if x in self.asked_for]
            return [*own, *(x for x in self.asked_for if x not in own and not any(map(x.is_rival_of, own)))]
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
        possible = tuple(x for section in self.books(run.relations[0].line) for x in section.constraints)
        circumstances, is_as_typed = replace(self.circumstances, constraints=possible), reading.sides is sides
        if not is_as_typed:  # what is respelt neither builds on other equations nor is built on
            unusable = tuple(x._replace(stated=None) for x in circumstances.conditions)
            circumstances = replace(circumstances, conditions=unusable)
        found = findings(run, reading, book, circumstances)
        if is_as_typed:
            self.scope.learn(run, reading, found)
            self.remember(conditions_of(run, reading, found))
        yield from found

    def best_reading(self, run: Run, sides: list[Side]) -> Candidate:
        """Read the whole run in one context: of those that explain the most symbols, the one that proves the most."""
        if own := next(filter(None, (sections.own_letters(relation.tag) for relation in run.relations)), None):
            return None, self.read(run, sides, own)
        alone, books = self.read(run, sides, None), self.books(run.relations[0].line)
        if not books and (run.inline or all(map(is_proved, alone.outcomes))):
            return None, alone
        readings: list[Candidate] = []
        for book, reading in self.readings(run, sides, books):
            if not reading.unknowns and all(map(is_proved, reading.outcomes)):
                return book, _set_apart(reading, [x for _, x in readings])
            readings.append((book, reading))
        if not readings:
            return None, alone
        fewest = min(reading.unknowns for _, reading in readings)
        best = max((x for x in readings if x[1].unknowns == fewest), key=lambda x: x[1].merit)
        if self.circumstances.is_remembered and alone.merit[0] + (not books) > best[1].merit[0]:
            return None, alone  # the notes have gone on to other things, or were never about these
        return best[0], _set_apart(best[1], [x for _, x in readings])

    def readings(self, run: Run, sides: list[Side], books: list[sections.Section]) -> Iterator[Candidate]:
        """With no section to go by, try those of like notation. What none proves as typed is then respelt."""
        tried: list[tuple[sections.Section, Reading]] = []
        for book in books or self.resembling:
            guess = f"It was read in the symbols of section {'.'.join(map(str, book.number))}, which yours resemble."
            reading = self.read(run, sides, book.context)
            # What a likelier model of the same symbols does not grant, such as that x is a bit, is not assumed.
            shared = [x for x in book.constraints if all(x in y.constraints for _, y in tried if not y.unknowns)]
            reading = replace(reading, remarks=() if books else (guess,), constraints=shared)
            tried.append((book, reading))
            yield book, reading
        if ":=" not in (x.sign for x in run.relations):
            for book, typed in (x for x in tried if not x[1].has_own_names):
                guessed = {name for line in typed.lines for name in line.guessed}
                for respelt, remark in respellings(sides, book.context):
                    if any(x in guessed for side in respelt for x in branches(side.tree)):
                        continue  # it would be guessed again
                    reading = replace(typed, sides=respelt, remarks=(*typed.remarks, remark))
                    if not reading.unknowns and not reading.has_own_names:
                        yield book, reading

    def read(self, run: Run, sides: list[Side], outer: Context | None) -> Reading:
        signs = [relation.sign for relation in run.relations]
        return Reading(sides, signs, self.scope.context(outer), self.varying, tuple(self.scope.given))
