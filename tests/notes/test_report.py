"""What people and programs are shown, from findings that are made by hand."""

import io
import json
import sys
from xml.etree import ElementTree

import pytest
from sympy import Symbol

from prml_core.notes.findings import Finding
from prml_core.notes.mathml import mathml
from prml_core.notes.report import Report, Step
from prml_core.symbolic import check, matrix
from prml_core.symbolic.printing import latex
from tests.book_steps import deriving_notebooks, steps_of

M = Symbol("M", integer=True, positive=True)
A, Phi = matrix("A", M, M), matrix("Phi", M, M)
MARKUP = "<script>alert(1)</script>\x1b[2J"


def step(line, status, notes, read=None, cell=None):
    return Step("notes.tex", cell, Finding(line, status, notes, "=", (MARKUP, "b"), read))


REPORT = Report(
    MARKUP,
    [
        step(2, "proved", check(A.T.T, A).notes(), (A.T.T, A)),
        step(3, "wrong", check(A @ Phi, Phi @ A).notes(), (A @ Phi, Phi @ A)),
        step(4, "given", [["A definition."]]),
        step(5, "given", [["A condition."]]),
        step(6, "unread", [[f"Stopped at {MARKUP}."]]),
        step(7, "doubtful", [["Declare b."]], cell=2),
    ],
)


def test_the_text_lists_all_but_the_proved_and_ends_with_the_worst_and_the_counts():
    heads = [line for line in REPORT.text().splitlines() if line and not line.startswith(" ")]
    assert [head.split(": ")[:2] for head in heads[:-1]] == [
        ["notes.tex:4", "given"],
        ["notes.tex:6", "unread"],
        ["notes.tex:cell 2:7", "doubtful"],
        ["notes.tex:3", "wrong"],
    ]
    assert heads[0].endswith("(also 5)")
    assert heads[-1] == "6 steps: 1 proved, 1 wrong, 1 doubtful, 0 undecided, 2 given, 1 unread."
    assert "= Φ A\n" in REPORT.text()
    assert "\x1b" not in REPORT.text()


def test_json_has_every_step_in_order():
    steps = json.loads(REPORT.json())["steps"]
    assert [x["line"] for x in steps] == [2, 3, 4, 5, 6, 7]
    assert steps[-1] == {"file": "notes.tex", "cell": 2, "line": 7, "status": "doubtful", "message": "Declare b."}


def test_output_survives_cp1252(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert rb"= \Phi" in repr(REPORT).encode("cp1252")
    assert REPORT.json().isascii()


@pytest.mark.parametrize("page", [REPORT.html(), REPORT._repr_mimebundle_()["text/html"]], ids=["page", "notebook"])
def test_the_writers_text_stays_text(page):
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page


def test_the_page_is_typeset_and_needs_nothing_else():
    assert "<mi>𝐀</mi><mi>𝚽</mi>" in REPORT.html()
    assert not any(mark in REPORT.html() for mark in ("http:", "https:", "src=", "url(", r"\("))


def test_scripts_and_fractions_take_their_places():
    (row,) = ElementTree.fromstring(mathml(r"\sum_{n=1}^{N} \frac{x_{n}^{2}}{\beta} < \mathbb{R}"))
    assert [(x.tag, "".join(x.itertext())) for x in row] == [
        ("munderover", "∑n=1N"),
        ("mfrac", "xn2β"),
        ("mo", "<"),
        ("mi", "ℝ"),
    ]


def test_every_line_of_the_book_is_typeset_with_no_command_left():
    lines = {line for path in deriving_notebooks() for _, *sides in steps_of(path) for line in sides}
    assert len(lines) > 300
    for line in lines:
        assert "\\" not in "".join(ElementTree.fromstring(mathml(latex(line))).itertext()), latex(line)
