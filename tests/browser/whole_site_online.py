"""Every box of the real site, in the runtime that the site ships. `make audit` runs this file.

So a module that the runtime lacks, or a line that does not read back as it was printed, cannot go unseen.
"""

import json

import nbformat
import pytest

from tests.browser.served import serving
from tests.browser.site_boxes import PAGES, SITE, boxes_of, solutions, start_checker, statuses
from tests.test_exercises import BLANK_ATTEMPT

NOTEBOOKS = {path: SITE.parents[1] / path.replace(".html", ".ipynb") for path in PAGES}
every_page = pytest.mark.parametrize("path", [x for x in PAGES if NOTEBOOKS[x].exists()] or ["no page was built"])


@pytest.fixture(scope="module")
def check(browser):
    with serving(SITE) as origin, browser.new_page() as page:
        page.set_default_timeout(0)
        yield start_checker(page, origin)


@every_page
def test_each_exercise_has_a_box_that_takes_its_own_solution(check, path):
    exercises = [box for box in boxes_of(path) if box.role == "exercise"]
    cells = nbformat.read(NOTEBOOKS[path], as_version=4).cells
    blank = {cell.id for cell in cells if cell.cell_type == "code" and BLANK_ATTEMPT.search(cell.source)}
    assert blank <= {box.key.partition("#")[2] for box in exercises}

    unsolved = {}
    for box in exercises:
        tried = []
        for text in solutions(box, path):
            if (reply := check(box, text)).get("solved"):
                break
            tried.append((text, reply.get("summary")))
        else:
            unsolved[box.key] = tried
    assert unsolved == {}


@every_page
def test_each_derivation_reads_back_and_is_judged_as_on_its_page(check, path):
    chains, changed = [box for box in boxes_of(path) if box.role == "derivation"], {}
    derived = [x for x in json.loads((SITE / "ledger.json").read_bytes()) if x["page"] == path and "rules" in x]
    assert sum(box.is_proved for box in chains) >= len(derived)
    for box in chains:
        found = statuses(reply := check(box, box.text.replace(" ", "  ")))  # changed, so that it has to be read
        if (
            len(found) != len(box.text.splitlines())
            or "unread" in found
            or (box.is_proved and set(found) != {"proved"})
        ):
            changed[box.key] = reply["summary"], box.text
    assert changed == {}


def test_the_example_notes_have_their_slip(check):
    (box,) = (box for box in boxes_of("book/check-your-notes.html") if box.role == "notes-checker")
    assert "wrong" in statuses(check(box, box.text))
