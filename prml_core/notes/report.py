"""The findings on some notes, for a terminal, a program, a browser or a notebook."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any, NamedTuple, get_args

from prml_core.notes.findings import Finding, Status
from prml_core.notes.mathml import typeset
from prml_core.symbolic.printing import latex_to_text, printable, text
from prml_core.symbolic.printing.panel import STYLE, Panel, Row, phrase_text

STATUSES: tuple[Status, ...] = get_args(Status)
ALARMS: tuple[Status, ...] = ("wrong", "doubtful")
MEANINGS: dict[Status, str] = {
    "wrong": "The sides differ, and the meaning of every symbol is known.",
    "doubtful": "These fail as they were read, but a declaration may be missing.",
    "unread": "The reader stopped, so these were not checked.",
    "undecided": "Neither proved nor refuted.",
    "given": "Taken as definitions or conditions, and not checked.",
    "proved": "True at every size, under the conditions shown.",
}
_SIGNS = {r"\iff": "⇔", r"\implies": "⇒", r"\propto": "∝"}
_STATUS_AGAIN = re.compile("^(Undecided|Not read): ")
_DECLARATION = re.compile(r"% (let|const in) [^<]*?(?=; % |\.?</span>)")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Step(NamedTuple):
    """A finding and where it stands. In a notebook, its line is counted within its cell."""

    file: str
    cell: int | None
    finding: Finding

    @property
    def line(self) -> int:
        return self.finding.line

    @property
    def status(self) -> Status:
        return self.finding.status

    @property
    def message(self) -> str:
        return " ".join(map(phrase_text, self.finding.notes))

    @property
    def place(self) -> str:
        return f"cell {self.cell}:{self.line}" if self.cell else str(self.line)


@dataclass(frozen=True, repr=False)
class Report:
    """A verdict on each relation sign, in reading order. It prints as a compiler would, and displays in a notebook."""

    name: str
    steps: Sequence[Step]

    def having(self, status: Status) -> list[Step]:
        """Return the steps that have this status."""
        return [step for step in self.steps if step.status == status]

    def summary(self) -> str:
        """Return the count of each status."""
        if not self.steps:
            return r"No steps found. A step is a sign such as = between $ $, $$ $$ or \[ \], or in an environment."
        counts = Counter(step.status for step in self.steps)
        listed = ", ".join(f"{counts[status]} {status}" for status in STATUSES)
        return f"{len(self.steps)} step{'s' * (len(self.steps) > 1)}: {listed}."

    def text(self) -> str:
        """Return the messages. The worst come last, where a terminal leaves them in view."""
        lines = [line for status in ("given", "undecided", "unread") for line in _grouped(self.having(status))]
        blocks = ["\n".join(lines), *(_in_full(step) for status in ALARMS[::-1] for step in self.having(status))]
        return _CONTROL.sub("?", "\n\n".join(filter(None, [*blocks, self.summary()])))

    def json(self) -> str:
        """Return `{"steps": [{"file", "line", "status", "message"}, ...]}`, with "cell" too for a notebook."""
        steps = [
            {"file": x.file, **({"cell": x.cell} if x.cell else {})}
            | {"line": x.line, "status": x.status, "message": x.message}
            for x in self.steps
        ]
        return json.dumps({"steps": steps}, indent=1)

    def html(self) -> str:
        """Return a whole page, which needs no other file and runs no script."""
        title = escape(_CONTROL.sub("?", self.name))
        return (
            '<!DOCTYPE html>\n<html lang="en" class="prml-report-page"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
            f"<title>{title}: checked</title></head>\n"
            f"<body><main><h1>{title}</h1>\n{typeset(self._fragment())}</main></body></html>\n"
        )

    def findings_html(self, heading: str = "") -> str:
        """Return the findings as part of a page, the worst first."""
        style = STYLE + (files(__package__) / "report.css").read_text(encoding="utf-8")
        groups = "".join(_group_html(status, steps) for status in MEANINGS if (steps := self.having(status)))
        body = _CONTROL.sub("?", heading + groups)
        return f'<style>{style}</style><div class="prml-report">{body}</div>'

    def _fragment(self) -> str:
        return self.findings_html(f"<p>{_as_text(self.summary())}</p>\n")

    def __repr__(self) -> str:
        return printable(self.text())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": self.text(), "text/html": self._fragment()}


def _grouped(steps: Sequence[Step]) -> list[str]:
    """Return one line for all the steps that say the same."""
    places: dict[tuple[str, str, str], dict[str, None]] = {}
    for step in steps:
        message = "taken on trust" if step.status == "given" else _STATUS_AGAIN.sub("", step.message).rstrip(".")
        places.setdefault((step.file, step.status, message), {})[step.place] = None
    return [
        f"{file}:{first}: {status}: {message}" + (f" (also {', '.join(others)})" if others else "")
        for (file, status, message), (first, *others) in places.items()
    ]


def _in_full(step: Step) -> str:
    finding = step.finding
    left, right = map(text, finding.read) if finding.read else finding.typed
    sign = _SIGNS.get(finding.sign) or latex_to_text(finding.sign)
    lines = [f"  {left}", f"{sign} {right}", *map(phrase_text, finding.notes)]
    verdict = "this step does not hold" if step.status == "wrong" else "this step fails as it was read"
    return "\n    ".join([f"{step.file}:{step.place}: {step.status}: {verdict}", *lines])


def _as_text(words: str, tag: str = "span") -> str:
    return f'<{tag} class="tex2jax_ignore mathjax_ignore">{escape(words)}</{tag}>'


def _group_html(status: Status, steps: Sequence[Step]) -> str:
    summary = f"<summary><b>{len(steps)} {status}</b> <span>{MEANINGS[status]}</span></summary>"
    opened = " open" * (status in ALARMS)
    return f'<details class="prml-group"{opened}>{summary}\n{"".join(map(_step_html, steps))}</details>\n'


def _step_html(step: Step) -> str:
    finding = step.finding
    rows = [Row(finding.read[0]), Row(finding.read[1], finding.sign)] if finding.read else []
    panel = Panel(f"step-{step.status}", rows, finding.notes).html().removeprefix(f"<style>{STYLE}</style>")
    panel = _DECLARATION.sub(r"<code>\g<0></code>", panel)
    place = f"Cell {step.cell}, line {step.line}" if step.cell else f"Line {step.line}"
    typed = "" if finding.read else _as_text(f" {finding.sign} ".join(finding.typed), "code")
    line = "" if step.cell else f' data-line="{step.line}"'
    heading = f'<div class="prml-place"{line}>{place}: {step.status}</div>'
    return f'<div class="prml-finding" data-status="{step.status}">{heading}{typed}{panel}</div>\n'
