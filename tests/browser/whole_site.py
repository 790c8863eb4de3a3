"""The real site, as `make book` left it. `make audit` runs this file, which `make test` does not collect."""

import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / "_build/html"
PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.glob("book/**/*.html"))
PAPER_WIDTH = 720  # pixels between the margins of an A4 page
WIDER_THAN_THEIR_BOX = (
    """boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 2).map(box => box.textContent)"""
)


def prepare_to_print(page):
    """Do what a browser does before printing, which typesets every formula and opens every solution."""
    page.evaluate("typesetterReady")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("article .math:not(:has(mjx-container))")).to_have_count(0, timeout=30_000)


@pytest.mark.parametrize("path", [*PAGES, "search.html?q=Woodbury"])
def test_page_is_accessible_in_both_themes_and_prints_whole(page, path):
    page.goto(f"{SITE.as_uri()}/{path}")
    prepare_to_print(page)
    assert page.locator("mjx-merror").count() == 0

    page.set_viewport_size({"width": PAPER_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    assert page.locator("article details:not([open], .hide)").count() == 0
    assert (
        page.locator("article :is(.prml-line, .prml-note, .prml-statement, div.math)").evaluate_all(
            WIDER_THAN_THEIR_BOX
        )
        == []
    )
    for player in page.locator("[data-player]").all():
        expect(player.get_by_role("img").first).to_be_visible()
        expect(player.get_by_text("Play", exact=True)).to_be_hidden()

    page.emulate_media(media="screen")
    # The insides of formulae and pictures are most of the elements, and would take axe-core minutes.
    insides = page.locator("mjx-math, mjx-assistive-mml, .prml-panels > svg")
    insides.evaluate_all("all => all.map(x => x.replaceChildren())")
    for theme in ("light", "dark"):
        page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
        violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
        serious = [x for x in violations if x["impact"] in ("serious", "critical")]
        assert [(x["id"], x["nodes"][0]["html"], x["nodes"][0]["failureSummary"]) for x in serious] == []


@pytest.mark.parametrize(
    ("query", "anchor"),
    [
        ("Woodbury", "#eq-C-7"),
        ("7.94", "#eq-7-94"),
        ("Eq. (7.94)", "#eq-7-94"),
        ("forward recursion", "#eq-13-36"),
        ("ex 13.15", "p#eq-ex13-15"),
        ("7.2.2", "#why-it-is-sparse h1"),
    ],
)
def test_search_leads_to_the_derivation(page, query, anchor):
    page.goto(f"{(SITE / 'search.html').as_uri()}?q={query}")
    page.locator("#search-results a").first.click()
    expect(page.locator(anchor)).to_be_in_viewport()


def test_every_result_has_its_address_and_every_equation_its_name():
    ledger = json.loads((SITE / "ledger.json").read_text())
    pages = {path: (SITE / path).read_text(encoding="utf-8") for path in PAGES}
    assert [x["label"] for x in ledger if pages[x["page"]].count(f' id="{x["anchor"]}"') != 1] == []
    assert [x["label"] for x in ledger if "/" not in x["label"] and not {"name", "question"} & set(x)] == []


def test_the_sidebar_opens_only_the_part_that_is_being_read(page):
    page.goto((SITE / "book/hmm/scaling.html").as_uri())
    expect(page.locator(".bd-links details[open] summary")).to_have_text(["Hidden Markov models (13.1, 13.2)"])


def test_index_gives_the_derivation_the_function_and_the_test(page):
    page.goto((SITE / "book/reference/equations.html").as_uri())
    row = page.get_by_role("row").filter(has=page.get_by_role("link", name="7.87", exact=True))
    for text in ("The update for α", "proved", "linear.reestimate_alpha", "tests/"):
        expect(row).to_contain_text(text)
    row.scroll_into_view_if_needed()
    expect(row.locator("mjx-math").first).to_be_visible()
    row.get_by_role("link").first.click()
    expect(page.locator("#eq-7-87")).to_be_in_viewport()
