import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from prml_core.site.outputs import refresh


def notebook_of(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_only_text_is_stored_and_a_second_refresh_changes_nothing(tmp_path):
    path = notebook_of(
        tmp_path / "page.ipynb",
        "display({'text/plain': 'x', 'text/latex': '$x$', 'text/html': '<i>x</i>'}, raw=True, metadata={'a': 1})",
        "import ipywidgets; ipywidgets.IntSlider()",
        "print(6 * 7)",
    )
    refresh(path)
    stored = path.read_text()
    derivation, widget, printed = (cell.outputs[0] for cell in nbformat.reads(stored, as_version=4).cells)
    assert (derivation.data, derivation.metadata) == ({"text/plain": "x", "text/latex": "$x$"}, {})
    assert list(widget.data) == ["text/plain"]
    assert printed.text == "42\n"
    refresh(path)
    assert path.read_text() == stored


def test_a_cell_that_an_author_adds_in_jupyterlab_gets_a_short_id(tmp_path):
    ids = ["0a1b2c3d-0000-4000-8000-123456789abc", "average-task"]
    nbformat.write(new_notebook(cells=[new_code_cell("", id=id) for id in ids]), path := tmp_path / "page.ipynb")
    refresh(path)
    assert [cell.id for cell in nbformat.read(path, as_version=4).cells] == ["0a1b2c3d", "average-task"]


def test_failing_notebook_is_left_as_it_was(tmp_path):
    path = notebook_of(tmp_path / "page.ipynb", "print(1)", "1 / 0")
    before = path.read_text()
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        refresh(path)
    assert path.read_text() == before
