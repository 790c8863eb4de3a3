"""The steps of the book's derivations, and its tasks, read from the notebooks without checking them."""

import ast
import contextlib
import io
import json
import re
from functools import cache
from pathlib import Path
from unittest import mock

from prml_core.symbolic import Task, Verdict
from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.page import derivation

BOOK = Path(__file__).parents[1] / "book"
MAIN_DERIVATIONS = ("ex7.12/", "13.17")
SETS_TASK = re.compile(r"(Task|_task)\(")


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
        for code in _needed(list(_statements(path))):
            with contextlib.suppress(*[NameError] * ("derive(" not in code)):
                exec(code, namespace)
            tasks |= {value for value in namespace.values() if isinstance(value, Task)}
    return steps, tasks, solutions


def _statements(path):
    """Figures are not drawn. A solution's prose may quote one, so of a solution only the derivations are yielded."""
    for cell in json.loads(path.read_text("utf-8"))["cells"]:
        is_figure = "nbval-ignore-output" in cell["metadata"].get("tags", [])
        for statement in ast.parse("".join(cell["source"])).body if cell["cell_type"] == "code" else []:
            if calls := list(_proofs(statement)):
                yield from calls if isinstance(statement, ast.Expr) else [statement]
            elif not is_figure or isinstance(statement, ast.Import | ast.ImportFrom):
                yield statement


def _needed(statements):
    """Return the code that derives something, or sets or solves a task, and whatever that depends on."""
    codes, needed, kept = list(map(ast.unparse, statements)), set(), []
    tasks = {name for x, code in zip(statements, codes, strict=True) if SETS_TASK.search(code) for name in _changed(x)}
    for statement, code in zip(reversed(statements), reversed(codes), strict=True):
        used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        is_solution = any(_proofs(statement)) and used & tasks
        if "derive(" in code or SETS_TASK.search(code) or is_solution or _changed(statement) & needed:
            needed |= used
            kept.append(code)
    return reversed(kept)


def _changed(statement):
    """Return the names that a statement binds, and those of the lists and dictionaries that it changes."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) if node is statement:
                return {name}
            case ast.alias(name, asname):
                names.add(asname or name.partition(".")[0])
            case (
                ast.Name(name, ast.Store())
                | ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), "append" | "extend" | "update")
            ):
                names.add(name)
    return names


def _proofs(node):
    """Yield the outermost calls that derive something or solve a task."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("derive", ".solved_by", ".solved_in")):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _proofs(child)
