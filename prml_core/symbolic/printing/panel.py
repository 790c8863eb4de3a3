"""A panel of checked lines, as HTML for the page, LaTeX for a stored notebook, and plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

from sympy import Expr

from prml_core.symbolic.expressions import SCALAR, Equation, Sign, shape
from prml_core.symbolic.printing.latex import latex, latex_pieces
from prml_core.symbolic.printing.notations import SIGNS
from prml_core.symbolic.printing.text import latex_to_text, printable, text

STYLE = re.sub(r"/\*.*?\*/|\n\s*", "", (Path(__file__).parent / "panel.css").read_text(encoding="utf-8"))
GLUE = re.compile(r'(<span class="math">[^<]*</span>)(<span class="tex2jax[^>]*>)([.,:])')
LIMIT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
LAST_OPERATOR = re.compile(rf"\\(sum|prod|max)_{LIMIT}(\^{LIMIT})? $")
MIN_PIECE = 10  # characters; a line does not wrap to leave less than this


@dataclass(frozen=True)
class Math:
    latex: str
    line: Expr | None = field(default=None, compare=False)  # what it was printed from, if it may wrap as a line does

    @classmethod
    def of(cls, line: Expr) -> "Math":
        return cls(latex(line), line)


@dataclass(frozen=True)
class Tag:
    """A label, as it stands beside its result."""

    label: str
    in_full: bool = False


class Link(Tag):
    """A reference to a labelled result. The site's build points it at the page that establishes it."""


Phrase = Sequence[str | Math | Tag]  # a `str` is text, and is never read as markup


@dataclass(frozen=True)
class Row:
    expr: Expr
    relation: str = ""  # the LaTeX that joins it to the row above
    aside: Phrase = ()
    notes: Sequence[Phrase] = ()
    folded: str = ""  # if given, the notes hide behind these words

    @property
    def label(self) -> str:
        """The label of the result that begins on this row, if one does."""
        return next((x.label for x in self.aside if type(x) is Tag), "")


@dataclass(frozen=True)
class Panel:
    kind: str
    rows: Sequence[Row]
    notes: Sequence[Phrase] = ()
    anchor: str = ""

    def html(self) -> str:
        rows = "".join(_row_html(row, self.anchor) for row in self.rows)
        notes = _notes_html(self.notes)
        anchor = f' id="{self.anchor}"' if self.anchor else ""
        return f'<style>{STYLE}</style><div class="prml-panel prml-{self.kind}"{anchor}>{rows}{notes}</div>'

    def statement(self, label: str) -> str:
        """Return, as running HTML, the rows of one of this panel's results, and their notes."""
        rows = list(dropwhile(lambda row: row.label != label, self.rows))
        rows = [*rows[:1], *takewhile(lambda row: row.relation, rows[1:])]
        lines = " ".join(f"{math_html(x.relation) if x.relation else ''} {_line_html(x.expr)}" for x in rows)
        return lines.strip() + "".join(f" <small>{_phrase_html(note)}</small>" for row in rows for note in row.notes)

    def latex(self) -> str:
        lines = [
            f"{x.relation} {{}} & {latex(x.expr)} && {_phrase_latex(x.aside)}"
            if isinstance(x, Row)
            else rf"& \rlap{{{_phrase_latex(x)}}}"
            for x in self._in_order()
        ]
        return "$$\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}$$"

    def text(self) -> str:
        return "\n".join(
            f"{latex_to_text(x.relation):2}{text(x.expr)}    {phrase_text(x.aside)}".rstrip()
            if isinstance(x, Row)
            else phrase_text(x)
            for x in self._in_order()
        )

    def _in_order(self) -> list[Row | Phrase]:
        """Return the rows and the notes, less those that are folded away."""
        items: list[Row | Phrase] = []
        for row in self.rows:
            items += [row] if row.folded else [row, *row.notes]
        return [*items, *self.notes]


class Shown:
    """Anything that a notebook displays as a panel."""

    def panel(self) -> Panel:
        raise NotImplementedError

    def ledger(self) -> list[dict[str, Any]]:
        """Return the entries that displaying this adds to the book's ledger."""
        return []

    def statement(self, label: str) -> str:
        return self.panel().statement(label)

    def record(self) -> list[dict[str, Any]]:
        """Return those entries, each with what it says, which the index and the search show."""
        return [entry | {"statement": self.statement(entry["label"])} for entry in self.ledger()]

    def __repr__(self) -> str:
        return printable(self.panel().text())

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        panel = self.panel()
        data = {"text/plain": panel.text(), "text/latex": panel.latex(), "text/html": panel.html()}
        return data, {"prml_ledger": self.record()}


@dataclass(frozen=True, repr=False)
class Fixed(Shown):
    """A panel that is ready to show, with its entries for the ledger."""

    content: Panel
    entries: Sequence[dict[str, Any]] = ()

    def panel(self) -> Panel:
        return self.content

    def ledger(self) -> list[dict[str, Any]]:
        return list(self.entries)


def relation(line: Expr, status: str = "proved", sign: Sign = "=") -> str:
    """Return the sign that joins a line to the one before it."""
    holds, fails = (r"\Leftrightarrow", r"\nLeftrightarrow") if isinstance(line, Equation) else ("=", r"\neq")
    if sign != "=":
        holds = SIGNS[sign][shape(line) != SCALAR]
        fails = rf"\not{holds}"
    return {"proved": holds, "refuted": fails, "undecided": "?"}[status]


def tag(label: str, in_full: bool = False) -> str:
    """Return how a label is shown: (7.87), (C.21a) for "C.21/a", and (6), or in full (Ex. 7.12.6), for "ex7.12/6"."""
    whole, _, part = re.sub(r"^ex(?=\d)", "Ex. ", label).partition("/")
    if part.isdigit():
        return f"({whole}.{part})" if in_full else f"({part})"
    return f"({whole}{part})"


def anchor(label: str) -> str:
    return "eq-" + re.sub(r"[^A-Za-z0-9]", "-", label)


def phrase_text(phrase: Phrase) -> str:
    return "".join(
        latex_to_text(x.latex) if isinstance(x, Math) else tag(x.label, x.in_full) if isinstance(x, Tag) else x
        for x in phrase
    )


def _phrase_latex(phrase: Phrase) -> str:
    def as_text(words: str) -> str:
        return r"\text{" + re.sub(r"[\\{}$%#&^_~]", lambda c: rf"}}\unicode{{{ord(c[0])}}}\text{{", words) + "}"

    return "".join(x.latex if isinstance(x, Math) else as_text(phrase_text([x])) for x in phrase)


def _phrase_html(phrase: Phrase) -> str:
    def one(item: str | Math | Tag) -> str:
        if isinstance(item, Math):
            wraps = item.line is not None and len(latex_pieces(item.line)) > 1
            return _line_html(item.line) if wraps else math_html(item.latex)
        words = escape(phrase_text([item])).replace(" = ", "&nbsp;=&nbsp;")
        if isinstance(item, Link):
            return f'<a data-cite="{escape(item.label)}">{words}</a>'
        if isinstance(item, Tag):
            return f'<span class="prml-tag">{words}</span>'
        return f'<span class="tex2jax_ignore mathjax_ignore">{words}</span>'

    # A browser may break a line after any formula, so the punctuation that follows one is glued to it.
    return GLUE.sub(r'<span class="prml-glued">\1\3</span>\2', "".join(map(one, phrase)))


def _notes_html(notes: Sequence[Phrase]) -> str:
    return "".join(f'<div class="prml-note">{_phrase_html(note)}</div>' for note in notes)


def math_html(source: str) -> str:
    return rf'<span class="math">\({escape(source, quote=False)}\)</span>'


def _line_html(expr: Expr) -> str:
    """Typeset a line in pieces. The browser wraps it between terms, and inside one only if that is too wide."""
    terms = [[""]]
    for piece in latex_pieces(expr):
        if len(latex_to_text(terms[-1][-1])) < MIN_PIECE and (len(terms[-1]) == 1 or piece[0] not in "+-="):
            terms[-1][-1] += piece
        elif piece[0] in "+-=":
            terms.append(["{}" + piece])
        else:
            terms[-1].append(r"\," + piece)
    return "<wbr>".join(map(_term_html, terms))


def _term_html(pieces: list[str]) -> str:
    """Box each ∑, ∏ or max with the piece after it, so that it ends a line only if the two cannot share one."""
    boxes: list[str] = []
    for piece in reversed(pieces):
        box = math_html(rf"\displaystyle {piece}")
        if boxes and LAST_OPERATOR.search(piece):
            box = f'<span class="prml-term">{box}{boxes.pop()}</span>'
        boxes.append(box)
    return f'<span class="prml-term">{"".join(reversed(boxes))}</span>'


def _row_html(row: Row, panel_anchor: str) -> str:
    """A labelled row is its own address, unless the whole panel is."""
    address = f' id="{anchor(row.label)}"' if row.label and not panel_anchor else ""
    line = _line_html(row.expr)
    sign = math_html(row.relation) if row.relation else ""
    aside = f'<div class="prml-aside">{_phrase_html(row.aside)}</div>' if row.aside else ""
    notes = _notes_html(row.notes)
    if row.folded:
        notes = f'<details class="prml-fold"><summary>{escape(row.folded)}</summary>{notes}</details>'
    return (
        f'<div class="prml-row"{address}><div class="prml-step"><div class="prml-sign">{sign}</div>'
        f'<div class="prml-line">{line}</div></div>{aside}{notes}</div>'
    )
