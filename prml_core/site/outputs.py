"""Refresh the outputs that notebooks store for nbval: `python -m prml_core.site.outputs NOTEBOOK...`.

Only text is stored. HTML, images and widgets are remade whenever a notebook runs, and nbval does not compare them.
"""

import argparse
import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from prml_core.cli.attempts import is_blank
from prml_core.cli.notebooks import READERS_ID
from prml_core.site.kernels import fork_kernels
from prml_core.site.static import NO_PROGRESS_BARS

UNSTORED = ("text/html", "image/svg+xml", "image/png", "image/jpeg", "application/vnd.jupyter.widget-view+json")
# Nothing here names a version or a machine, so a refresh changes a notebook only where its results changed.
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}

# JupyterLab shows the first line of a folded cell, and a NameError shows the first lines of the cell that raised it.
SOLUTION_LINE = "# Solution"
ATTEMPT_LINE = "# First run the cells above this one: Run ▸ Run All Above Selected Cell."


def prepare(cell: NotebookNode) -> None:
    """Fold a solution's source, under a line that gives nothing away, and say in an attempt what it needs."""
    if "Solution(" in cell.source:
        cell.metadata.jupyter, first_line = {"source_hidden": True}, SOLUTION_LINE
    elif is_blank(cell.source):
        first_line = ATTEMPT_LINE
    else:
        return
    cell.source = f"{first_line}\n" + cell.source.removeprefix(f"{first_line}\n")


def strip(notebook: NotebookNode) -> None:
    """Remove from an executed notebook all that is not stored, and prepare its exercises for JupyterLab."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if READERS_ID.fullmatch(cell.get("id", "")):
            cell.id = cell.id[:8]
        if cell.cell_type == "code":
            prepare(cell)
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {mime: value for mime, value in output.data.items() if mime not in UNSTORED}
                output.metadata = {}


def refresh(path: Path) -> None:
    """Run a notebook in its own folder and store its outputs. If a cell raises, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, kernel_name="python3", coalesce_streams=True).execute(cwd=path.parent)
    strip(notebook)
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Run notebooks and store their text outputs.")
    parser.add_argument("notebooks", nargs="+", type=Path)
    os.environ.update(NO_PROGRESS_BARS)
    fork_kernels()
    for path in parser.parse_args().notebooks:
        print(path, flush=True)
        refresh(path)


if __name__ == "__main__":
    main()
