import json
from uuid import uuid4

import pytest

from prml_core.cli.attempts import is_attempted, is_blank
from prml_core.cli.files import find_book
from prml_core.cli.notebooks import READERS_ID, merge, read_cells

BLANK = "task.attempt(\n    # Your lines go here.\n)"
SETTING = "task = Task(d(power(beta, -N), beta), without('derivative'))\n"
PAGES = sorted(find_book().glob("book/*/*.ipynb"))


def notebook(cells):
    fields = [{"cell_type": "code", "id": id, "metadata": {}, "source": source} for id, source in cells.items()]
    return json.dumps({"cells": fields}).encode()


def merged(old, new):
    content, remarks = merge(notebook(old), notebook(new))
    return [cell.source for cell in read_cells(content)], " ".join(remarks)


@pytest.mark.parametrize(
    "attempt",
    [
        "task.attempt(x, y)",
        "task.attempt(\n    # Your lines go here.\n    x + (,\n",
        "task.attempt(\n    # No idea.\n)",
        "task.attempt(x)\ntask.attempt(y)",
        "mark = task.attempt(x)\nprint(mark)",
        "# task.attempt(x)\ntask.attempt(y)",
        "%time z = 1\ntask.attempt(z)",
        "from sympy import pi\n# Twice.\ndef twice(x):\n    return pi * x\n# Now:\ntask.attempt(twice)",
    ],
)
def test_an_attempt_is_carried_as_it_was_typed(attempt):
    new = {"a": SETTING + BLANK}
    assert merged({"a": SETTING + attempt, "gone": ""}, new)[0] == [SETTING + attempt]


def test_the_exercise_is_set_as_the_new_page_sets_it():
    old = "from old import Form, unused\nfrom old import up\ntask = Task(old)\nmine = up(Form)\ntask.attempt(mine)"
    new = "from new import Form\ntask = Task(new)\n"
    sources, _ = merged({"a": old}, {"top": "from new import up", "a": new + BLANK})
    assert sources == ["from new import up", new + "mine = up(Form)\ntask.attempt(mine)"]


def test_an_attempt_finds_its_exercise_under_another_id_and_name():
    other, renamed = "task = Task(trace(A * B), using(B * A))\n" + BLANK, (SETTING + BLANK).replace("task", "job")
    sources, _ = merged({"a": SETTING + "task.attempt(x)"}, {"b": other, "c": renamed})
    assert sources == [other, SETTING.replace("task", "job") + "job.attempt(x)"]


def test_an_attempt_follows_its_task_to_a_new_name_under_a_new_comment():
    setting = "# Run the cells above.\n" + SETTING.replace("task", "task_2")
    old = SETTING + "mine = task.start + my.task.x\ntask.attempt(mine, task.start)"
    sources, remarks = merged({"a": old}, {"a": setting + BLANK.replace("task", "task_2")})
    assert sources == [setting + "mine = task_2.start + my.task.x\ntask_2.attempt(mine, task_2.start)"]
    assert "no longer defines" not in remarks


def test_an_attempt_whose_exercise_has_gone_stays_as_text():
    (first, kept, last), remarks = merged({"a": "1", "b": SETTING + "task.attempt(x)"}, {"a": "1", "c": "2"})
    assert (first, last) == ("1", "2")
    assert f"python\n{SETTING}task.attempt(x)\n```" in kept
    assert "has gone" in remarks


def test_the_readers_cells_keep_their_places_and_the_books_old_ones_go():
    old = {str(uuid4()): "first", "a": "old", "b": "retired", str(uuid4()): "mine", "c": "kept"}
    sources, remarks = merged(old, {"a": "new", "d": "added", "c": "kept"})
    assert sources == ["first", "new", "mine", "added", "kept"]
    assert "only in the backup: retired" in remarks


def test_a_name_that_the_page_has_lost_is_pointed_out():
    setting = "task = Task(notation('p(X)', N))\n"
    old = {"a": "from old import rvm, N, X", "b": setting + "task.attempt(rvm.A * N)"}
    _, remarks = merged(old, {"a": "from new import regression, N", "b": setting + BLANK})
    assert "use rvm, which" in remarks


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_the_books_cells_cannot_be_taken_for_a_readers(path):
    cells = read_cells(path.read_bytes())
    assert [cell.id for cell in cells if READERS_ID.fullmatch(cell.id)] == []
    assert [cell.code for cell in cells if "# Your " in cell.code and not is_blank(cell.code)] == []
    assert path.parent.name == "reference" or not any(is_attempted(cell.code) for cell in cells)
