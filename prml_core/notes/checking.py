"""`check_notes`: from files to a report."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from os import PathLike

from tqdm import tqdm

from prml_core.notes import documents, files
from prml_core.notes.findings import Finding
from prml_core.notes.items import Declaration, Item, Run
from prml_core.notes.judging import judge
from prml_core.notes.report import Report, Step
from prml_core.symbolic.reading.macros import Macros

PROGRESS_DELAY_SECONDS = 2

_MENTION = re.compile(r"(?<=on line )[0-9]+")

Notes = str | PathLike[str]


def check_notes(
    notes: Notes, section: str | None = None, *, using: Notes | Iterable[Notes] = (), progress: bool = False
) -> Report:
    """Check each step of some notes in LaTeX, Markdown or a notebook.

    `notes` is a path, or the text itself if it holds a `$`, a `=` or a line break. `section`, such as "7.2", gives
    letters the meanings that they have there in PRML. `using` is one or more files of macros and declarations.
    Raises OSError or ValueError if the notes cannot be read.
    """
    own = _texts(notes)
    preamble = [text for x in ([using] if isinstance(using, str | PathLike) else using) for text in _texts(x)]
    # The lines of all texts are numbered as one, those of the notes first.
    texts = own + preamble
    starts = list(accumulate((text.content.count("\n") + 1 for text in texts), initial=1))
    macros = Macros()
    items: list[Item] = [x for x in _items(preamble, starts[len(own) :], macros) if isinstance(x, Declaration)]
    items += _items(own, starts, macros)
    findings = tqdm(
        judge(items, section),
        "Checking",
        total=sum(len(item.relations) for item in items if isinstance(item, Run)),
        unit="step",
        leave=False,
        delay=PROGRESS_DELAY_SECONDS,
        disable=not progress,
    )
    return Report(own[0].name if own else _name(notes), tuple(_placed(x, texts, starts) for x in findings))


def _placed(finding: Finding, texts: Sequence[files.Text], starts: Sequence[int]) -> Step:
    """Count a finding's line, and each that its notes mention, within the file or cell that holds it."""

    def located(line: int) -> tuple[files.Text, int]:
        place = bisect_right(starts, line, 1, len(texts)) - 1
        return texts[place], line - starts[place] + 1

    def mention(number: re.Match[str]) -> str:
        text, line = located(int(number[0]))
        return str(line) + (f" of cell {text.cell}" if text.cell else "" if text is own else f" of {text.name}")

    own, line = located(finding.line)
    notes = [[_MENTION.sub(mention, x) if isinstance(x, str) else x for x in note] for note in finding.notes]
    return Step(own.name, own.cell, replace(finding, line=line, notes=notes))


def _is_text(notes: Notes) -> bool:
    return isinstance(notes, str) and any(mark in notes for mark in "$=\n")


def _name(notes: Notes) -> str:
    return "notes" if _is_text(notes) else str(notes)


def _texts(notes: Notes) -> list[files.Text]:
    return files.texts(str(notes), _name(notes)) if _is_text(notes) else files.read(str(notes))


def _items(texts: Sequence[files.Text], starts: Sequence[int], macros: Macros) -> list[Item]:
    items: list[Item] = []
    for text, start in zip(texts, starts, strict=False):
        try:
            items += documents.items(text.content, text.markdown, macros, start)
        except documents.Unreadable as error:
            cell = f"cell {text.cell}:" if text.cell else ""
            raise ValueError(f"{text.name}:{cell}{error.line - start + 1}: {error}") from None
    return items
