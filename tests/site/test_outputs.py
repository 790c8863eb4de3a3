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


def test_failing_notebook_is_left_as_it_was(tmp_path):
    path = notebook_of(tmp_path / "page.ipynb", "print(1)", "1 / 0")
    before = path.read_text()
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        refresh(path)
    assert path.read_text() == before
