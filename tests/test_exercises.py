"""Every exercise has a cell for the reader's attempt, and a solution that is held to the same test.

The notebooks are only read here. Running them, as nbval and the build do, makes `solved_by` and `solved_in` judge.
"""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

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


@pytest.mark.parametrize("page", [page for page in PAGES if not page.endswith(("puzzles", "your-own-steps"))])
def test_each_exercise_can_be_attempted_and_is_solved(page):
    cells = PAGES[page]
    assert exercises(cells)
    assert list(faults(cells)) == []
    solutions = [cell for cell in cells if cell.cell_type == "code" and "Solution(" in cell.source]
    assert all(cell.metadata.get("jupyter") == {"source_hidden": True} for cell in solutions), "unfolded in JupyterLab"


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
