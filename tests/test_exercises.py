"""Every exercise has a cell for the reader's attempt, and a solution that is held to the same test.

The notebooks are only read here. Running them, as nbval and the build do, makes `solved_by` and `solved_in` judge.
"""

import ast
import re
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from prml_core.cli.attempts import bound
from prml_core.site.outputs import prepare
from tests.book_steps import BOOK

HEADING = re.compile(r"^## (.+)", re.MULTILINE)
STATEMENT = re.compile(r"^\*\*((?:PRML )?[\d.]+)\*\*", re.MULTILINE)
BLANK_ATTEMPT = re.compile(r"(\w+)\.attempt\(\n +# Your .*\n\)$")
PAGES = {path.stem: nbformat.read(path, as_version=4).cells for path in sorted(BOOK.glob("[!.]*/[!.]*.ipynb"))}


def exercises(cells):
    """Return the number of each exercise, with the source of the code cells that follow it."""
    found, section = [], ""
    for cell in cells:
        if cell.cell_type == "markdown":
            section = [section, *HEADING.findall(cell.source)][-1]
            if section == "Exercises":
                found += [(number, []) for number in STATEMENT.findall(cell.source)]
        elif section == "Exercises":
            found[-1][1].append(cell.source)
    return found


def faults(cells):
    for number, sources in exercises(cells):
        names = [blank[1] for source in sources if (blank := BLANK_ATTEMPT.search(source))]
        solution = "".join(source for source in sources if "Solution(" in source)
        if not names:
            yield f"{number} has no attempt cell"
        for name in names:
            if not re.search(rf"\b{name}\.solved_(by|in)\(", solution):
                yield f"{number} has no solution that is held to `{name}`"


def rebound(cells):
    """Yield each name that an exercise's cell takes from another cell, and that may mean something else on a rerun."""
    code = [source for _, sources in exercises(cells) for source in sources]
    for n, source in enumerate(code):
        taken = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)} - bound([source])
        yield from (x for x in sorted(taken) if x in bound(code[n + 1 :]) or sum(x in bound([y]) for y in code) > 1)


@pytest.mark.parametrize("page", [page for page in PAGES if not page.endswith(("puzzles", "your-own-steps"))])
def test_each_exercise_can_be_attempted_and_is_solved(page):
    cells = PAGES[page]
    assert exercises(cells)
    assert list(faults(cells)) == []
    assert list(rebound(cells)) == [], "give each exercise names of its own, such as task_2"

    text = "\n".join(cell.source for cell in cells)
    asked = {number for number, _ in exercises(cells)}
    assert {f"PRML {number}." for number in re.findall(r'solved\(\s*"ex([\d.]+)"', text)} <= asked


@pytest.mark.parametrize("page", PAGES)
def test_a_notebook_that_has_not_been_run_shows_no_solution(page):
    for cell in (cell for cell in PAGES[page] if cell.cell_type == "code"):
        prepare(prepared := deepcopy(cell))
        assert cell == prepared, "run `make outputs`"
        if "Solution(" in cell.source:
            shown = [output.get("data", {}).get("text/markdown", "") for output in cell.outputs]
            assert shown, "run `make outputs`"
            assert all(text.startswith("<details>") for text in shown), "show nothing but the Solution"


@pytest.mark.parametrize("page", PAGES)
def test_a_puzzle_names_its_mistake_and_gives_the_right_line(page):
    trees = [ast.parse(cell.source) for cell in PAGES[page] if cell.cell_type == "code" and "puzzle(" in cell.source]
    for call in (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if ast.unparse(call.func) == "puzzle":
            assert {"mistake", "right"} <= {keyword.arg for keyword in call.keywords}


def test_a_name_that_two_exercises_bind_is_found():
    cells = [new_markdown_cell("## Exercises\n\n**1.** Why?")]
    cells += map(new_code_cell, ["task = Task(x)", "Solution(task, x, y)", "task = y = 1", "other = 2", "other"])
    assert list(rebound(cells)) == ["task", "y"]


def test_a_missing_attempt_and_an_unchecked_solution_are_found():
    cells = [
        new_markdown_cell("## Exercises\n\n**1.** Why?"),
        new_code_cell('Solution("Because.")'),
        new_markdown_cell("**PRML 7.9.** Show it."),
        new_code_cell("task.attempt(\n    # Your lines go here.\n)"),
        new_code_cell("Solution(other_task.solved_by(steps))"),
        new_markdown_cell("## For discussion\n\n**3.** And then?"),
        new_code_cell('Solution("Perhaps.")'),
    ]
    assert list(faults(cells)) == ["1. has no attempt cell", "PRML 7.9. has no solution that is held to `task`"]
