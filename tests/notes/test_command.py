"""`prml-check` and `check_notes`, from a file to what is printed."""

import io
import json
import os
import subprocess
import sys

import pytest

from prml_core.notes import check_notes, files
from prml_core.notes.command import main

NOTES = r"""% let \mathbf{A} : N x N
% let \mathbf{B} : N x N
Déjà vu:
\begin{align}
(\mathbf{A}\mathbf{B})^T + \mathbf{A}^T
&= \mathbf{B}^T\mathbf{A}^T + \mathbf{A}^T \\
&= \mathbf{A}^T\mathbf{B}^T + \mathbf{A}^T
\end{align}
"""
VERDICTS = [(6, "proved"), (7, "wrong")]


def verdicts(report):
    return [(step.line, step.status) for step in report.steps]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["prml-check", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", ["notes.tex", "résumé ノート.md", "notes.txt", "a=b.TEX"])
@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_variants_of_a_file(tmp_path, name, mark, end):
    (tmp_path / name).write_bytes((mark + NOTES.replace("\n", end)).encode())
    assert verdicts(check_notes(tmp_path / name)) == VERDICTS


def test_text_is_taken_as_it_is():
    assert verdicts(check_notes(NOTES)) == VERDICTS


def test_a_notebook_gives_the_cell_and_the_line_in_it(tmp_path, run):
    declarations, derivation = NOTES.split("Déjà vu:\n")
    sources = [("markdown", declarations), ("code", "'$1 = 2$'"), ("markdown", derivation.splitlines(keepends=True))]
    cells = [{"cell_type": kind, "source": source} for kind, source in sources]
    (tmp_path / "notes.ipynb").write_text(json.dumps({"cells": cells}))
    assert "notes.ipynb:cell 3:4: wrong" in run("notes.ipynb")[1]
    assert [(x["cell"], x["line"]) for x in json.loads(run("notes.ipynb", "--json")[1])["steps"]] == [(3, 3), (3, 4)]


def test_another_file_gives_macros_and_declarations_but_no_steps(tmp_path, run):
    declarations, derivation = NOTES.split("Déjà vu:\n")
    (tmp_path / "mine.sty").write_text(declarations + "\\newcommand\\V{\\mathbf} $1 = 2$\n% let ) :\n")
    (tmp_path / "notes.tex").write_text(derivation.replace(r"\mathbf", r"\V"))
    steps = json.loads(run("notes.tex", "--with", "mine.sty", "--json")[1])["steps"]
    expected = [("mine.sty", 4, "unread"), ("notes.tex", 3, "proved"), ("notes.tex", 4, "wrong")]
    assert [(x["file"], x["line"], x["status"]) for x in steps] == expected


def test_standard_input_and_the_exit_status(run, monkeypatch):
    for text, status in [(NOTES, 1), (NOTES.replace(r"A}^T\mathbf{B}^T", r"B}^T\mathbf{A}^T"), 0), ("", 0)]:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        assert run("-")[0] == status


def test_the_page_is_written_but_never_over_the_notes(tmp_path, run):
    (tmp_path / "notes.tex").write_text(NOTES, encoding="utf-8")
    assert run("notes.tex", "--html", "./notes.tex")[0] == 2
    assert run("notes.tex", "--html", "report.html")[0] == 1
    assert "Line 7: wrong" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("notes.tex", None, "notes.tex: No such file"),
        ("notes.tex", NOTES.encode("cp1252"), "notes.tex:3: this is not UTF-8"),
        ("notes.tex", NOTES.encode("utf-16"), "UTF-16"),
        ("notes.pdf", b"%PDF-1.7", "is a PDF"),
        ("notes.ipynb", b'{"cells": 1}', "not a notebook"),
        ("notes.tex", b"x" * (files.MAX_CHARACTERS + 1), "more than 2,000,000 characters"),
        ("notes.tex", b"\n\\begin{align} a = b", r"notes.tex:2: after \begin{align}, the formula is never closed"),
    ],
    ids=["absent", "cp1252", "UTF-16", "PDF", "notebook", "huge", "unclosed"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, run, name, data, cause):
    if data:
        (tmp_path / name).write_bytes(data)
    status, printed, complaint = run(name)
    assert (status, printed) == (2, "")
    assert cause in complaint


def test_it_runs_under_cp1252_without_the_numerics():
    program = "from prml_core.notes.command import main; main()"
    blocked = "import sys; sys.modules.update(dict.fromkeys(['numba', 'sklearn', 'scipy', 'matplotlib', 'IPython']))"
    command = [sys.executable, "-c", f"{blocked}; {program}", "-"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(command, input=NOTES.encode(), capture_output=True, env=environment)
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"<stdin>:7: wrong" in result.stdout


def test_a_line_that_a_message_mentions_is_counted_in_its_cell():
    onward = NOTES.replace("\n\\end", r" = (\mathbf{A}\mathbf{B} + \mathbf{A})^T \end")
    cells = [{"cell_type": "markdown", "source": source} for source in ("\n\n\n", onward)]
    assert "on line 7 of cell 2" in check_notes(json.dumps({"cells": cells})).steps[-1].message
