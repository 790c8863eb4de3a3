"""nbval can fail: in a copy of a real page, a wrong step, a wrong library and a changed output are each caught."""

import shutil
from xml.etree import ElementTree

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


FAULTS = {
    "wrong_step": (insert(WRONG_STEP), "StepError"),
    "wrong_number_from_the_library": (insert(WRONG_LIBRARY), "Not equal to tolerance"),
    "output_that_nothing_asserts": (change_an_output, "mismatch 'text/plain'"),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Run nbval on a copy of the page for each fault."""
    folder = tmp_path_factory.mktemp("pages")
    for fault, (spoil, _) in FAULTS.items():
        notebook = nbformat.read(ROOT / "book/rvm/alpha-update.ipynb", as_version=4)
        spoil(notebook.cells)
        nbformat.write(notebook, folder / f"{fault}.ipynb")
    shutil.copy(ROOT / "book/conftest.py", folder)

    run = run_program([installed("pytest"), "--nbval", "--nbval-current-env", "--junitxml=report.xml"], folder)
    assert run.returncode == pytest.ExitCode.TESTS_FAILED
    return ElementTree.parse(folder / "report.xml")


@pytest.mark.parametrize("fault", FAULTS)
def test_nbval_catches(report, fault):
    first_failure = report.find(f".//testcase[@classname='{fault}.ipynb']/failure")
    assert FAULTS[fault][1] in first_failure.text
