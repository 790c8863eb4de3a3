"""The steps of the book's derivations, and its tasks, read from the notebooks without checking them."""

import ast
import contextlib
import io
from functools import cache
from pathlib import Path
from unittest import mock

import nbformat

from prml_core.symbolic import Task, Verdict
from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.page import derivation

BOOK = Path(__file__).parents[1] / "book"
MAIN_DERIVATIONS = ("ex7.12/", "13.17")


def deriving_notebooks():
    return [path for path in sorted(BOOK.glob("**/[!.]*.ipynb")) if "derive(" in path.read_text(encoding="utf-8")]


def steps_of(path):
    """Return (label, before, after) for each step."""
    return _read(path)[0]


def tasks_of(path):
    return _read(path)[1]


def solutions_of(path):
    """Return the start of each task that a derivation on its page passes through, and the line where that ends."""
    steps, tasks = _read(path)
    ends = {label: after for label, _, after in steps}
    return {(task.start, ends[label]) for task in tasks for label, before, _ in steps if before == task.start}


@cache
def _read(path):
    """Figures are not drawn, so code that needs one is passed over."""
    steps, tasks, namespace = [], set(), {}

    def record(label, before, after, reason, *cited):
        steps.append((label, before, as_expression(after)))
        return derivation.Step(Verdict(before, as_expression(after), "proved"), reason, ())

    with mock.patch.object(derivation, "_prove_step", record), contextlib.redirect_stdout(io.StringIO()):
        for cell in nbformat.read(path, as_version=4).cells:
            is_figure = "nbval-ignore-output" in cell.metadata.get("tags", [])
            for statement in ast.parse(cell.source).body if cell.cell_type == "code" else []:
                calls = [x for x in ast.walk(statement) if isinstance(x, ast.Call) and ast.unparse(x.func) == "derive"]
                if calls:  # a solution's prose may quote a figure, so only its derivations are run
                    for part in calls if isinstance(statement, ast.Expr) else [statement]:
                        exec(ast.unparse(part), namespace)
                elif not is_figure or isinstance(statement, ast.Import | ast.ImportFrom):
                    with contextlib.suppress(NameError):
                        exec(ast.unparse(statement), namespace)
            tasks |= {value for value in namespace.values() if isinstance(value, Task)}
    return steps, tasks
