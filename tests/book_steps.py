"""The steps of the book's derivations, and its tasks, read from the notebooks without checking them."""

import ast
import contextlib
import io
import re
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
    return [
        path for path in sorted(BOOK.glob("**/[!.]*.ipynb")) if re.search(r"derive\(|Task\(", path.read_text("utf-8"))
    ]


def steps_of(path):
    """Return (label, before, after) for each step."""
    return [(label, claim.lhs, claim.rhs) for label, claim in claims_of(path)]


def claims_of(path):
    """Return each step's label, and its claim with the sign and the hypotheses."""
    return _read(path)[0]


def tasks_of(path):
    return _read(path)[1]


def solutions_of(path):
    """Return each task with the line at which the book's solution reaches its form."""
    return _read(path)[2]


@cache
def _read(path):
    """Figures are not drawn, so code that needs one is passed over."""
    steps, tasks, solutions, namespace = [], set(), [], {}

    def record(label, before, step, given):
        sign, after, reason, *_ = step if isinstance(step[0], str) else ("=", *step)
        steps.append((label, claim := Verdict(before, as_expression(after), "proved", sign=sign, given=given)))
        return derivation.Step(claim, reason, ())

    def solved_by(task, solution):
        solutions.append((task, next(line for line in solution.lines if task.form.is_reached(line, task.start))))
        return solution

    def solved_in(task, *lines):
        solutions.append((task, as_expression(lines[-1])))

    with (
        mock.patch.object(derivation, "_prove_step", record),
        mock.patch.multiple(Task, solved_by=solved_by, solved_in=solved_in),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for cell in nbformat.read(path, as_version=4).cells:
            is_figure = "nbval-ignore-output" in cell.metadata.get("tags", [])
            for statement in ast.parse(cell.source).body if cell.cell_type == "code" else []:
                calls = list(_proofs(statement))
                if calls:  # a solution's prose may quote a figure, so only its derivations are run
                    for part in calls if isinstance(statement, ast.Expr) else [statement]:
                        with contextlib.suppress(*[NameError] * ("derive(" not in ast.unparse(part))):
                            exec(ast.unparse(part), namespace)
                elif not is_figure or isinstance(statement, ast.Import | ast.ImportFrom):
                    with contextlib.suppress(NameError):
                        exec(ast.unparse(statement), namespace)
            tasks |= {value for value in namespace.values() if isinstance(value, Task)}
    return steps, tasks, solutions


def _proofs(node):
    """Yield the outermost calls that derive something or solve a task."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("derive", ".solved_by", ".solved_in")):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _proofs(child)
