"""`check_notes`: from files to a report."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from os import PathLike

from tqdm import tqdm

from prml_core.notes import documents, files
from prml_core.notes.items import Declaration, Item, Run
from prml_core.notes.judging import judge
from prml_core.notes.report import Report, Step
from prml_core.symbolic.reading.macros import Macros

PROGRESS_DELAY_SECONDS = 2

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
    steps = []
    for finding in findings:
        place = bisect_right(starts, finding.line) - 1
        line = finding.line - starts[place] + 1
        steps.append(Step(texts[place].name, texts[place].cell, replace(finding, line=line)))
    return Report(own[0].name if own else _name(notes), tuple(steps))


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
