"""nbval can fail: in a copy of a real page, a wrong step, a wrong library and a changed output are each caught."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from tests.programs import installed, run_program
from tests.site.small_book import ROOT

WRONG_STEP = """
from prml_core.symbolic import derive, matrix
P, Q = matrix("P", 2, 2), matrix("Q", 2, 2)
derive("1.1", P * Q, (Q * P, "They commute."))
"""
WRONG_LIBRARY = """
import functools, prml_core.rvm
right = prml_core.rvm.reestimate_alpha
prml_core.rvm.reestimate_alpha = functools.wraps(right)(lambda posterior, right=right: 2 * right(posterior))
"""


def insert(source):
    return lambda cells: cells.insert(0, new_code_cell(source))


def change_an_output(cells):
    compared = [
        cell for cell in cells if cell.get("outputs") and "nbval-ignore-output" not in cell.metadata.get("tags", [])
    ]
    next(output for cell in compared for output in cell.outputs if "data" in output).data["text/plain"] += " + 1"


@pytest.mark.parametrize(
    ("spoil", "symptom"),
    [
        (insert(WRONG_STEP), "StepError"),
        (insert(WRONG_LIBRARY), "Not equal to tolerance"),
        (change_an_output, "mismatch 'text/plain'"),
    ],
    ids=["a wrong step", "a wrong number from the library", "an output that nothing asserts"],
)
def test_nbval_catches(tmp_path, spoil, symptom):
    notebook = nbformat.read(ROOT / "book/rvm/alpha-update.ipynb", as_version=4)
    spoil(notebook.cells)
    nbformat.write(notebook, tmp_path / "page.ipynb")
    shutil.copy(ROOT / "book/conftest.py", tmp_path)

    run = run_program([installed("pytest"), "--nbval", "--nbval-current-env", "--exitfirst", "page.ipynb"], tmp_path)
    assert run.returncode == pytest.ExitCode.TESTS_FAILED
    assert symptom in run.stdout
