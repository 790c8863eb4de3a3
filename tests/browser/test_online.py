"""Marking in the browser: a small book, built with the real configuration and the real runtime."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from prml_core.site.runtime_downloads import FOLDER, download
from tests.browser.served import serving
from tests.site.small_book import ROOT, build, write_book, write_page

SYMBOLS = """
import numpy as np
from sympy import symbols
from prml_core.online.markers import Notes
from prml_core.symbolic import *
N, M = symbols("N M", integer=True, positive=True)
A, P, w, t = matrix("A", M, M), matrix("P", N, M), vector("w", M), vector("t", N)
"""
CELLS = {
    "symbols": SYMBOLS,
    "steps": 'derive("1.1", (P * A * w).T, (w.T * (P * A).T, "Reverse"), (w.T * A.T * P.T, "And again"))',
    "gradient": 'slope = Task(gradient(w.T * A * w, w), without("derivative"))\nslope.attempt()',
    "solution": "Solution('So.', slope.solved_in((A + A.T) * w))",
    "own-form": "Task(equation(A * w, P.T * t), solved_for(w) & Form(['short'], lambda x: x.left == w)).attempt()",
    "number": 'Question("a third", 1 / 3, within=0.001).attempt()',
    "function": 'Question("a doubling function", [2.5, 7.0], within=0.01, given=(np.array([1.25, 3.5]),)).attempt()',
    "notes": r"Notes('% let x : positive\n\n$$ (x + 1)^2 = x^2 + 2x + 1 = x^2 + 1 $$')",
}
PAGE = "book/part/page"
RIGHT, WRONG = r"(A + A^\top) w", "2 A w"
MARKUP = r"""<img src=x onerror="window.ran=1"> </textarea><script>window.ran=1</script> \href{javascript:ran=1}{x}"""


def cells(sources):
    return [new_code_cell(source, id=name, metadata={"tags": ["hide-input"]}) for name, source in sources.items()]


def built(folder):
    outcome = build(folder)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return folder / "_build/html"


def small_book(folder):
    welcome = [x for x in nbformat.read(ROOT / "book/welcome.ipynb", as_version=4).cells if x.id == "wrong-line"]
    write_book(folder, {"book/welcome": welcome, PAGE: cells(CELLS), "book/desk": "<div data-answers></div>"})
    parts = [{"caption": "A part", "chapters": [{"file": PAGE}, {"file": "book/desk"}]}]
    (folder / "_toc.yml").write_text(json.dumps({"format": "jb-book", "root": "book/welcome", "parts": parts}))
    return folder


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    download(ROOT / FOLDER)
    folder = small_book(tmp_path_factory.mktemp("online"))
    (folder / FOLDER).parent.mkdir()
    (folder / FOLDER).symlink_to(ROOT / FOLDER)
    return built(folder)


@pytest.fixture(scope="module")
def origin(site):
    with serving(site) as address:
        yield address


@pytest.fixture
def page(page, origin):
    """The page of exercises, which must raise no error. Pyodide leaves a download that a test breaks uncaught."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.goto(f"{origin}{PAGE}.html")
    yield page
    assert set(errors) <= {"Failed to fetch"}


def box_of(page, cell):
    return page.locator(f'.prml-box[data-key$="#{cell}"]')


def submit(box, text):
    box.get_by_role("textbox").first.fill(text)
    box.get_by_role("button", name="Check").click()


def expect_statuses(box, *statuses):
    expect(box.get_by_role("button", name="Cancel")).to_be_hidden()
    expect(box.locator("[data-status]")).to_have_count(len(statuses))
    assert box.locator("[data-status]").evaluate_all("all => all.map(x => x.dataset.status)") == list(statuses)


def test_nothing_is_fetched_until_a_box_is_touched_and_then_progress_is_shown(page, origin):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.reload(wait_until="networkidle")
    assert sorted(re.findall(r"_static/online/([\w./-]+)", " ".join(requests))) == ["online.css", "online.js"]

    box = box_of(page, "gradient")
    box.get_by_role("textbox").click()
    expect(box.get_by_role("progressbar")).to_be_visible()
    expect(box.get_by_role("progressbar")).to_be_hidden()
    assert any(url.endswith("packages.zst") for url in requests)
    assert all(url.removeprefix("blob:").startswith(origin) for url in requests)


def test_lines_are_previewed_and_marked(page):
    box = box_of(page, "gradient")
    box.get_by_role("textbox").fill("A ")
    box.get_by_role("button", name=r"\mathbf{w}").click()
    expect(box.get_by_role("textbox")).to_have_value(r"A \mathbf{w} ")
    expect(box.locator(".prml-preview mjx-container").first).to_be_visible()

    submit(box, WRONG)
    expect_statuses(box, "wrong")
    expect(box.locator("[data-status=wrong]")).to_contain_text("Refuted at")
    submit(box, r"\nabla_w (w^T A^T w)")
    expect_statuses(box, "proved")
    expect(box).to_contain_text("Right so far. Go on, to a line with no derivative.")
    submit(box, f"{RIGHT}\nw^T (A + A^T)")
    expect_statuses(box, "proved", "wrong")
    expect(box).to_contain_text("Write its transpose.")
    submit(box, f"&= A w + A^T w \\\\\n\n&= {RIGHT}")
    expect_statuses(box, "proved", "proved", "solved")

    own = box_of(page, "own-form")
    submit(own, "A^{-1} P^T t")
    expect(own).to_contain_text("Write both sides, as left = right.")
    submit(own, "w = A^{-1} P^T t")
    expect_statuses(own, "proved", "solved")


def test_numbers_are_marked_and_the_page_does_not_hold_them(page, site):
    number, function = box_of(page, "number"), box_of(page, "function")
    assert not re.search(r"0\.333|2\.5|7\.0", number.inner_text() + function.inner_text())
    for text, status in [("0.3", "wrong"), ("a third", "unread"), ("1/3", "solved")]:
        submit(number, text)
        expect_statuses(number, status)

    with page.expect_download() as arguments:
        function.get_by_role("link").click()
    assert json.loads(Path(arguments.value.path()).read_text()) == [[1.25, 3.5]]
    submit(function, "array([2.5, 7. ])")
    expect_statuses(function, "solved")


def test_notes_are_checked_as_text_and_as_a_file(page, tmp_path):
    box = page.locator("[data-notes-checker]")
    box.get_by_role("button", name="Check").click()
    expect_statuses(box, "wrong", "proved")
    expect(box.locator("[data-status=wrong] mjx-container").first).to_be_visible()
    box.get_by_role("button", name="Line 3: wrong").click()
    selected = box.locator("textarea").evaluate("x => x.value.slice(x.selectionStart, x.selectionEnd)")
    assert selected.startswith("$$ (x + 1)^2")

    (tmp_path / "mine.tex").write_bytes(b"% let y : positive\r\n\\[ y + y = 2 y \\]\r\n")
    box.locator("[type=file]").set_input_files(tmp_path / "mine.tex")
    expect(box.locator("textarea")).to_have_value("% let y : positive\n\\[ y + y = 2 y \\]\n")
    expect_statuses(box, "proved")

    (tmp_path / "mine.pdf").write_bytes(b"%PDF-1.7")
    box.locator("[type=file]").set_input_files(tmp_path / "mine.pdf")
    expect(box).to_contain_text("is a PDF; give the LaTeX")
    expect(box.locator("textarea")).to_have_value(re.compile("y \\+ y"))


def test_a_derivation_opens_and_fails_where_it_is_changed(page):
    page.get_by_role("button", name="Change a line").click()
    box = box_of(page, "steps")
    box.get_by_role("button", name="Check").click()
    expect_statuses(box, "proved", "proved")
    lines = box.get_by_role("textbox").input_value()
    submit(box, lines.replace("A^T", "A"))
    expect_statuses(box, "proved", "wrong")
    box.get_by_role("button", name="Restore the lines").click()
    expect(box.get_by_role("textbox")).to_have_value(lines)

    page.locator("summary", has_text="Solution").click()
    expect(page.get_by_role("button", name="Change a line")).to_have_count(2)


def test_the_wrong_line_of_the_welcome_page_is_mended_in_place(page, origin):
    page.goto(f"{origin}book/welcome.html")
    box = box_of(page, "wrong-line")
    box.get_by_role("button", name="Check").click()
    expect_statuses(box, "proved", "proved", "wrong")
    submit(box, box.get_by_role("textbox").input_value().replace("t^T t - w^T", "t^T t - 2 w^T"))
    expect_statuses(box, "proved", "proved", "proved")
    expect(box.locator(".prml-symbols mjx-container").first).to_be_visible()


def test_answers_survive_a_reload_are_counted_and_can_be_taken_away(page, origin):
    submit(box_of(page, "gradient"), RIGHT)
    expect_statuses(box_of(page, "gradient"), "proved", "solved")
    box_of(page, "number").get_by_role("textbox").fill("0.3")
    page.reload()
    expect(box_of(page, "gradient").get_by_role("textbox")).to_have_value(RIGHT)
    expect(box_of(page, "number").get_by_role("textbox")).to_have_value("0.3")
    expect_statuses(box_of(page, "gradient"), "solved")
    expect(page.locator(".bd-links .prml-count")).to_have_text(["1/4 solved"] * 2)

    page.goto(f"{origin}book/desk.html")
    with page.expect_download() as file:
        page.get_by_role("button", name="Download my").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my").click()
    expect(page.locator("[data-answers]")).to_contain_text("A part: 0 of 4 solved")
    page.get_by_label("Load answers").set_input_files(file.value.path())
    expect(page.locator("[data-answers]")).to_contain_text("A part: 1 of 4 solved")
    expect(page.locator("[data-answers]")).to_contain_text("Answers added: 2.")


def test_version_1_of_the_answers_is_read_and_nothing_is_overwritten(page, origin):
    def load(content):
        file = {"name": "answers.json", "mimeType": "application/json", "buffer": json.dumps(content).encode()}
        page.get_by_label("Load answers").set_input_files(file)

    page.evaluate(f"""localStorage.setItem("prml-answers/1/{PAGE}#number", '{{"text": "0.2"}}')""")
    page.goto(f"{origin}book/desk.html")
    kept = {f"{PAGE}#number": {"text": "1/3", "solution": "1/3"}, f"{PAGE}#gradient": {"text": MARKUP}}
    for content, message in [
        ({"format": "prml-answers", "version": 2, "answers": kept}, "later edition"),
        ({"format": "prml-answers", "version": 1, "answers": {"x": 3}}, "not a file of answers"),
        ({"format": "prml-answers", "version": 1, "answers": kept}, "Answers added: 2."),
    ]:
        load(content)
        expect(page.locator("[data-answers]")).to_contain_text(message)
    page.goto(f"{origin}{PAGE}.html")
    expect(box_of(page, "number").get_by_role("textbox")).to_have_value("0.2")
    expect(box_of(page, "number")).to_contain_text("You have solved this before")
    expect(box_of(page, "gradient").get_by_role("textbox")).to_have_value(MARKUP)


def test_a_long_check_leaves_the_page_alive_and_can_be_cancelled(page):
    box = page.locator("[data-notes-checker]")
    box.get_by_role("button", name="Check").click()
    expect_statuses(box, "wrong", "proved")
    notes = "".join(f"$$ (x + {n})^3 = (x + {n}) (x + {n})^2 $$\n" for n in range(5000))
    box.locator("textarea").evaluate("(field, notes) => field.value = notes", notes)
    box.get_by_role("button", name="Check").click()
    box.get_by_role("button", name="Cancel").click()
    expect(box.get_by_role("status")).to_contain_text("Cancelled")
    expect(box.locator("textarea")).to_have_value(notes)
    submit(box, "$$ x + x = 2 x $$")
    expect_statuses(box, "proved")


@pytest.mark.parametrize("lost", ["worker.js", "packages.zst", "pyodide.asm.wasm", ".pickle"])
def test_a_failure_to_load_keeps_the_text_and_can_be_retried(page, lost):
    page.context.route(re.compile(re.escape(lost)), lambda route: route.abort())
    box = box_of(page, "gradient")
    submit(box, RIGHT)
    expect(box.get_by_role("status")).to_contain_text("could not be loaded")
    expect(box.get_by_role("textbox")).to_have_value(RIGHT)
    page.context.unroute_all()
    box.get_by_role("button", name="Check").click()
    expect_statuses(box, "proved", "solved")


def test_from_a_file_the_box_says_what_to_do_and_keeps_the_text(page, site):
    page.goto((site / f"{PAGE}.html").as_uri())
    submit(box_of(page, "gradient"), RIGHT)
    expect(box_of(page, "gradient").get_by_role("status")).to_contain_text("make serve")
    page.reload()
    expect(box_of(page, "gradient").get_by_role("textbox")).to_have_value(RIGHT)


def test_a_book_without_the_runtime_says_so_and_keeps_answers_through_edits(page, tmp_path):
    with serving(built(small_book(tmp_path))) as origin:
        page.goto(f"{origin}{PAGE}.html")
        submit(box_of(page, "number"), "0.25")
        expect(box_of(page, "number").get_by_role("status")).to_contain_text("built without the checker")

        new = {"symbols": SYMBOLS, "first": 'Question("one", 1, within=0.1).attempt()'}
        write_page(tmp_path, PAGE, cells(new | {"number": CELLS["number"].replace("a third", "one in three")}))
        built(tmp_path)
        page.reload()
        expect(page.locator("[data-exercise] .prml-text").first).to_have_value("")
        expect(page.locator("[data-exercise] .prml-text").last).to_have_value("0.25")


def test_typed_markup_stays_text(page):
    notes = page.locator("[data-notes-checker]")
    for box, text in [
        (box_of(page, "gradient"), MARKUP),
        (box_of(page, "gradient"), rf"\text{{{MARKUP}}} + " + "(" * 2000),
        (box_of(page, "number"), MARKUP.replace(" ", "/")),
        (notes, f"$$ x = {MARKUP} $$ $$ \\mathrm{{<b>}} = \\text{{{MARKUP}}} $$"),
    ]:
        submit(box, text)
        expect(box.get_by_role("button", name="Cancel")).to_be_hidden()
        expect(box.locator("[data-status]").first).to_be_attached()
        assert box.locator("img, script, a, .prml-finding b").count() == 0
    expect(notes.locator(".prml-verdicts")).to_contain_text("onerror")
    assert page.evaluate("window.ran") is None


def test_a_box_works_by_keyboard_on_a_phone_and_is_accessible(page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_role("button", name="Change a line").press("Enter")
    page.keyboard.press("Control+Enter")
    expect_statuses(box_of(page, "steps"), "proved", "proved")
    box_of(page, "gradient").get_by_role("textbox").focus()
    page.keyboard.type(WRONG)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_statuses(box_of(page, "gradient"), "wrong")
    box_of(page, "number").get_by_role("textbox").focus()
    page.keyboard.type("1/3\n")
    expect_statuses(box_of(page, "number"), "solved")
    page.locator("[data-notes-checker] textarea").press("Control+Enter")
    expect_statuses(page.locator("[data-notes-checker]"), "wrong", "proved")

    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".prml-box").evaluate_all("all => all.every(x => x.scrollWidth <= x.clientWidth + 2)")
    for theme in ("light", "dark"):
        page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
        violations = Axe().run(page, context=".prml-box, .prml-invitation").response["violations"]
        serious = [x for x in violations if x["impact"] in ("serious", "critical")]
        assert [(x["id"], x["nodes"][0]["html"], x["nodes"][0]["failureSummary"]) for x in serious] == []
