"""What marks the text of a box. This runs in the browser: worker.js calls `respond`."""

import json
import pickle
import re
from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sympy import Expr

from prml_core.online.numbers import read_numbers
from prml_core.symbolic import Form, Question
from prml_core.symbolic.expressions import Sign, Statement
from prml_core.symbolic.page.lines import Line, read_working
from prml_core.symbolic.page.working import Working, mark_working
from prml_core.symbolic.printing.panel import STYLE, Panel, Phrase, Row, relation

MAX_LINES = 100
_LAYOUT = re.compile(r"\\(begin|end)\{(align|aligned|equation|eqnarray|gather)\*?\}|\\\\\s*$|^\s*(\$\$|\\\[|\\\])\s*$")
_STATUSES = {"proved": "proved", "refuted": "wrong", "undecided": "undecided"}


class Reply(NamedTuple):
    html: str
    summary: str = ""  # one sentence, which a screen reader announces
    solved: bool = False
    text: str | None = None  # what the box is to hold from now on


def respond(marker: bytes, action: str, arguments: dict[str, Any]) -> str:
    """Call a method of a marker that the build pickled, and return its reply as JSON."""
    return json.dumps(getattr(pickle.loads(marker), action)(**arguments)._asdict())


@dataclass(frozen=True)
class Lines:
    """Lines of LaTeX that follow a start: an attempt at a task, or a derivation that the reader has changed."""

    start: Expr
    form: Form | None
    given: tuple[Statement, ...]
    sign: Sign = "="
    names: tuple[Expr, ...] = ()
    printed: Mapping[str, Line] = field(default_factory=dict)  # a line that is left as it was keeps its very meaning

    @property
    def vocabulary(self) -> list[Expr]:
        return [*self.names, *(self.form.pieces if self.form else ()), *self.given]

    def preview(self, text: str) -> Reply:
        """Show how the last line of the text is read."""
        if not (typed := _typed_lines(text)[:MAX_LINES]):
            return Reply("")
        written, misfit = read_working(self._lines(typed), self.vocabulary)
        if misfit:
            return Reply(_marked("", "result", misfit.rows(), [[misfit.words]]))
        sign, line = written[-1]
        return Reply(_marked("", "result", [Row(line, relation(line, sign=sign), [f"Line {len(typed)}, as read"])]))

    def check(self, text: str) -> Reply:
        if not 0 < len(typed := _typed_lines(text)) <= MAX_LINES:
            return Reply("", f"Write one step a line, and at most {MAX_LINES}." if typed else "Write a line first.")
        working = mark_working(self._lines(typed), self.form, self.given, self.sign, self.names)
        solved = bool(self.form and working)
        rows = [] if self.form else [_marked("", "result", [Row(self.start)])]
        rows += [_marked(_STATUSES[x.status], x.status, [x.row()]) for x in working.verdicts]
        if misfit := working.misfit:
            status = "unread" if misfit.line is None else "wrong"
            rows.append(_marked(status, "refuted", misfit.rows(), misfit.notes()))
        elif working.objection or (self.form and working.is_sound):  # otherwise the summary says it all
            rows.append(_marked("solved" * solved, "right" if solved else "undecided", [], working.conclusion()))
        return Reply("".join(rows), _summary(working), solved)

    def _lines(self, typed: list[str]) -> list[Any]:
        return [self.start, *(self.printed.get(line, line) for line in typed)]


@dataclass(frozen=True)
class Numbers:
    question: Question

    def check(self, text: str) -> Reply:
        if not text.strip():
            return Reply("", "Write your answer first.")
        try:
            mark = self.question.attempt(read_numbers(text, self.question.shape))
        except ValueError as error:
            return Reply(_marked("unread", "wrong", [], [[f"✗ {error}"]]), "Not read.")
        html = _marked("solved" if mark else "wrong", mark.status, [], [[mark.remark]])
        return Reply(html, "Solved." if mark else "Not solved yet.", bool(mark))


@dataclass(frozen=True, repr=False)
class Notes:
    """A box for a reader's own notes, which starts with an example. In a notebook, it lists the example."""

    example: str

    def check(self, text: str, section: str = "", suffix: str = "") -> Reply:
        return self.open(text.encode(errors="replace"), section, suffix)._replace(text=None)

    def open(self, content: bytes, section: str, suffix: str) -> Reply:
        """Check a file, and return its text too, unless it is a notebook."""
        from prml_core.notes import check_notes, files  # an exercise need not wait for these

        with TemporaryDirectory() as folder, chdir(folder):
            (path := Path(f"notes{suffix}")).write_bytes(content)
            text = None
            try:
                text = next((x.content for x in files.read(path) if not x.cell), None)
                report = check_notes(path, section.strip() or None)
            except ValueError as error:
                return Reply(_marked("unread", "wrong", [], [[f"✗ {error}"]]), "Not read.", text=text)
        return Reply(report.findings_html(), report.summary(), text=text)

    def __repr__(self) -> str:
        return "\n".join(f"{number:2}  {line}" for number, line in enumerate(self.example.splitlines(), 1))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return {"text/plain": repr(self), "text/html": f"<pre>{escape(repr(self))}</pre>"}, {}


def _typed_lines(text: str) -> list[str]:
    """Return the lines that hold a formula, without what lays out an `align` round them."""
    return [line for row in text.splitlines() if (line := _LAYOUT.sub("", row).strip())]


def _summary(working: Working) -> str:
    failed = [(number, verdict) for number, verdict in enumerate(working.verdicts, 1) if not verdict]
    if failed:
        number, verdict = min(failed, key=lambda step: step[1].status != "refuted")
        return f"The step to line {number} is {_STATUSES[verdict.status]}."
    if working.misfit:
        return f"Line {len(working.lines)} could not be checked."
    if working.objection:
        return "The steps do not make one argument."
    return "Every step is proved." if not working.form else "Solved." if working else "Right so far."


def _marked(status: str, kind: str, rows: Sequence[Row], notes: Sequence[Phrase] = ()) -> str:
    """Return a panel in an element that tells its status. The page holds the panels' style already."""
    attribute = f' data-status="{status}"' if status else ""
    return f"<div{attribute}>{Panel(kind, rows, notes).html().removeprefix(f'<style>{STYLE}</style>')}</div>"
