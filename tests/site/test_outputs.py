import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook, new_output

from prml_core.site.outputs import join_streams, refresh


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


def test_a_flush_in_the_middle_of_a_row_does_not_end_it():
    start, end, later = (new_output("stream", text=text) for text in ("50  0.24 ", " 0.57\n", "done\n"))
    picture = new_output("display_data", {"text/plain": "x"})
    row = new_output("stream", text="50  0.24  0.57\n")
    assert join_streams([start, end, picture, later]) == [row, picture, later]
