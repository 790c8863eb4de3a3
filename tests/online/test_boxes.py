"""What a box carries, and what its marker replies, without a browser."""

import json
import re
from base64 import b64decode

import numpy as np
import pytest
from bs4 import BeautifulSoup
from sympy import symbols

from prml_core.online.boxes import with_boxes
from prml_core.online.markers import MAX_LINES, Notes, respond
from prml_core.symbolic import Question, Solution, Task, check, d, derive, equation, matrix, notation, puzzle, without

N = symbols("N", integer=True, positive=True)
x, y = symbols("x y", real=True)
A, B = matrix("A", N, N), matrix("B", N, N)


def shown(value):
    return BeautifulSoup(with_boxes(value, value._repr_mimebundle_()[0]["text/html"]), "html.parser")


def reply(page, text=None, action="check", **options):
    """Return the reply of the first box, with its statuses. The text is the box's own unless it is given."""
    box = page.find(class_="prml-box")
    options = options or {"text": "".join(box.textarea.contents) if text is None else text}
    found = json.loads(respond(b64decode(box["data-marker"].partition(",")[2]), action, options))
    return found | {"statuses": re.findall(r'data-status="(\w+)"', found["html"])}


def test_a_derivation_keeps_its_hypotheses_and_its_signs():
    page = shown(derive("1.1", A * B + B * A, (2 * A * B, "They commute"), given=equation(A * B, B * A)))
    assert reply(page)["statuses"] == ["proved"]
    assert reply(page, "3 A B")["statuses"] == ["wrong"]

    page = shown(derive("1.2", 2 * x, ("<=", 2 * x + y**2, "Add a square"), (y**2 + x + x, "Reorder")))
    assert reply(page)["statuses"] == ["proved", "proved"]
    assert reply(page, r"\geq 2 x + y^2")["statuses"] == ["wrong"]


def test_lines_lose_their_bold_only_if_that_changes_nothing():
    assert shown(derive("1.1", (A * B).T, (B.T * A.T, "Reverse"))).textarea.contents == ["\n= B^T A^T"]
    scalar = symbols("A", real=True)
    assert r"\mathbf{A}" in shown(derive("1.2", A * scalar, (scalar * A, "Reorder"))).textarea.contents[0]


def test_a_line_left_as_it_was_keeps_its_meaning_though_it_prints_as_a_name_does():
    name = notation(r"\frac{\mathrm{d}x}{\mathrm{d}y}", d(x, y) + 1)
    assert reply(shown(derive("1.1", name, (name.body, "Write it out"))))["statuses"] == ["proved"]


def test_only_a_chain_has_a_box_and_each_in_a_solution_has_its_own():
    assert not shown(check(A, A)).find(class_="prml-box")
    page = shown(Solution(check(A, A), "So:", derive("1.1", A + A, (2 * A, "Add")), puzzle((A * B).T, A.T * B.T)))
    assert [box["data-invitation"] for box in page.select("template")] == ["Change a line", "Mend it"]
    assert [box.find_next_sibling("div").get("id") for box in page.select("template")] == ["eq-1-1", None]


def test_an_exercise_lists_its_symbols_and_says_how_far_an_attempt_came():
    page = shown(Task(d(x * A * B, x), without("derivative")).attempt())
    assert {r"\mathbf{A}", r"\mathbf{B}", "x"} <= {key["value"] for key in page.select("[name=insert]")}
    assert "JupyterLab" not in page.text
    for text, statuses, summary in [
        (" \n", [], "Write a line first."),
        ("A B\n" * (MAX_LINES + 1), [], f"Write one step a line, and at most {MAX_LINES}."),
        ("A B\nB A", ["proved", "wrong"], "The step to line 2 is wrong."),
        ("A B\nA C\nA B", ["proved", "unread"], "Line 2 could not be checked."),
        ("\\begin{align*}\r\n&= A B \\\\\r\n\\end{align*}", ["proved", "solved"], "Solved."),
    ]:
        found = reply(page, text)
        assert (found["statuses"], found["summary"], found["solved"]) == (statuses, summary, "solved" in statuses)


def test_a_preview_shows_the_last_line_as_read_and_gives_no_verdict():
    page = shown(Task(d(x * A * B, x), without("derivative")).attempt())
    found = reply(page, "A B\nB^T", "preview")
    assert r"\mathbf{B}^{\mathsf{T}}" in found["html"]
    assert found["statuses"] == []
    assert "C is none of the symbols" in reply(page, "C", "preview")["html"]


def test_a_function_is_asked_for_by_its_value_which_the_page_does_not_show():
    page = shown(Question("a function", [[8.4629, 1]], within=0.01, given=(np.array([1.5, 2.5]), 3)).attempt())
    assert page.pre.text == "[1.5, 2.5]\n3"
    assert "8.46" not in str(page)
    assert reply(page, "8.46 1")["solved"]
    assert not reply(page, "8.4 1")["solved"]


@pytest.mark.parametrize(
    ("content", "suffix", "section", "words", "text"),
    [
        (b"\xef\xbb\xbf$x + x = 2x$\r\n", ".md", "", "1 proved", "$x + x = 2x$\n"),
        (b'{"cells": [{"cell_type": "markdown", "source": "$x + x = 2x$"}]}', ".ipynb", "", "1 proved", None),
        ("$x$".encode("utf-16"), ".tex", "", "save it as UTF-8", None),
        (b"$x = x$", "", "99", "no symbols for section 99", "$x = x$"),
        (b"my-notes.tex", "", "", "No steps found", "my-notes.tex"),
    ],
)
def test_notes_are_read_as_the_command_reads_a_file(content, suffix, section, words, text):
    found = reply(shown(Notes("")), action="open", content=content, suffix=suffix, section=section)
    assert words in found["summary"] + found["html"]
    assert found["text"] == text
