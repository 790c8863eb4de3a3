"""Finding one's way in a small book with long pages. No test takes a screenshot, which would make a page draw."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.site.small_book import build, write_book

SYMBOLS = """
from sympy import Symbol
from prml_core.symbolic import *
x = Symbol("x", positive=True)
def chain(label, reason="Cancel"):
    return derive(label, (x**2 + x) / x, (x**2 / x + x / x, "Split the fraction"), (x + 1, reason))
"""
TALL = r"$$\sum_{n=1}^N \frac{\frac{a}{b}}{\frac{c}{d}}$$"
WIDE = "print('a wide row of a printed table ' * 4)"
PLAYER = "from prml_core.widgets.hmm.scaling import scaling\nscaling()"
SOLUTION = 'Solution("It is like (9.1).", chain("ex9.5/1"), solved("ex9.5", "ex9.5/1"))'
TOP = "element => element.getBoundingClientRect().top"
BLANKS = """() => [...document.querySelectorAll(".math")]
    .filter(x => x.checkVisibility() && !x.querySelector("mjx-math"))
    .filter(x => x.getBoundingClientRect().top > 0 && x.getBoundingClientRect().top < innerHeight).length"""


def chains(numbers):
    """Cells whose height grows by thousands of pixels as they are typeset."""
    prose = "\n\n".join([TALL, "This is unlike (9.1) and (9.30), and $x_n$ is a whatsit."] * 2)
    return [
        cell for n in numbers for cell in (new_markdown_cell(prose), new_code_cell(f'chain("9.{n}", "As in (9.1)")'))
    ]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    long = [new_markdown_cell("*PRML §9.2.1*"), new_code_cell(SYMBOLS), *chains(range(1, 21)), new_code_cell(PLAYER)]
    long += [new_markdown_cell("**PRML 9.5.** Why is $x$ cancelled?"), new_code_cell(SOLUTION), *chains([21, 22])]
    pages = {
        "book/welcome": "See (9.15) and exercise 9.5. Tiny fractions are covered.",
        "book/part/long": long,
        "book/part/other": [new_code_cell(SYMBOLS), new_code_cell(WIDE), *chains([29, 30])],
    }
    folder = write_book(tmp_path_factory.mktemp("reading"), pages)
    (folder / "book/part/names.yml").write_text("9.1: The first\n9.10: The tiny fraction identity\n")
    built = build(folder)
    assert built.returncode == 0, built.stderr
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder / "_build/html")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(page, site):
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    yield lambda path: (page.goto(site + path), settle(page))
    assert faults == []


def settle(page):
    page.wait_for_function("typeof typesetterReady === 'object'")
    page.evaluate("typesetterReady.then(() => document.fonts.ready).then(() => new Promise(requestAnimationFrame))")
    page.wait_for_function(f"({BLANKS})() === 0")


def read_down_to(page, element):
    while element.evaluate(TOP) > 500:
        page.evaluate("scrollBy(0, 400)")
        settle(page)
    return element.evaluate(TOP)


def comes_to(page, element, top):
    page.wait_for_function(f"x => Math.abs(({TOP})(x) - {top}) < 5", arg=element.element_handle())
    settle(page)
    assert element.evaluate(TOP) == pytest.approx(top, abs=5)


def test_an_opened_solution_is_typeset_though_the_browser_is_never_idle(page, visit):
    page.add_init_script("window.requestIdleCallback = () => {}")
    visit("book/part/long.html#eq-ex9-5")
    solution = page.locator("details", has_text="It is like")
    assert solution.locator(".prml-panel mjx-math").count() == 0
    solution.locator("summary").first.evaluate("summary => summary.click()")
    page.wait_for_function("x => x.querySelector('.prml-panel mjx-math')", arg=solution.element_handle(), polling=100)
    assert page.evaluate(BLANKS) == 0


@pytest.mark.parametrize("start", ["", "#eq-9-3"])
def test_a_reload_keeps_the_place(page, visit, start):
    visit(f"book/part/long.html{start}")
    top = read_down_to(page, place := page.locator("#eq-9-8"))
    page.reload()
    comes_to(page, place, top)


def test_a_reload_keeps_a_solution_open(page, visit):
    visit("book/part/long.html#eq-ex9-5")
    page.locator("summary", has_text="Solution").click()
    top = read_down_to(page, place := page.locator("#eq-ex9-5-1"))
    page.reload()
    comes_to(page, place, top)
    expect(place).to_be_visible()


@pytest.mark.parametrize("number", ["9.1", "9.30"], ids=["on the same page", "on another page"])
def test_back_returns_from_a_citation_and_forward_to_it(page, visit, number):
    visit("book/part/long.html#eq-9-12")
    top = read_down_to(page, place := page.locator("#eq-9-15"))
    link = place.locator(f"xpath=preceding::p/a[text()='({number})']").last
    link.evaluate("link => link.click()")
    cited = page.locator(f"#eq-{number.replace('.', '-')}")
    expect(cited).to_be_in_viewport()
    settle(page)
    page.go_back()
    comes_to(page, place, top)
    page.go_forward()
    expect(cited).to_be_in_viewport()


def test_a_link_that_is_followed_twice_lands_twice_and_the_place_is_still_kept(page, visit):
    visit("book/part/long.html#eq-9-1")
    read_down_to(page, page.locator("#eq-9-3"))
    page.locator("#eq-9-3 .prml-aside a").click()
    comes_to(page, page.locator("#eq-9-1"), 96)
    top = read_down_to(page, place := page.locator("#eq-9-4"))
    page.reload()
    comes_to(page, place, top)


@pytest.mark.parametrize(("words", "target"), [("(9.15)", "#eq-9-15"), ("9.5", "p#eq-ex9-5")])
def test_a_number_in_prose_lands_on_its_target_which_lights_up(page, visit, words, target):
    visit("book/welcome.html")
    page.get_by_role("link", name=words, exact=True).click()
    comes_to(page, page.locator(target), 96)
    expect(page.locator(target)).to_have_css("outline-style", "solid")


def test_a_link_into_a_solution_opens_it_and_its_numbers_are_links_too(page, visit):
    visit("book/part/long.html#eq-ex9-5-1")
    expect(page.locator("#eq-ex9-5-1")).to_be_in_viewport()
    for holder in "details p", "#eq-9-2 .prml-aside":
        expect(page.locator(holder).get_by_role("link", name="(9.1)")).to_have_attribute("title", "The first")


def test_reading_upwards_moves_the_page_only_as_far_as_it_is_scrolled(page, visit):
    visit("book/part/long.html#eq-9-15")
    page.add_style_tag(content="* { overflow-anchor: none }")  # as in a browser that has no scroll anchoring
    for step in range(1, 8):
        page.evaluate("scrollBy(0, -200)")
        comes_to(page, page.locator("#eq-9-15"), 96 + 200 * step)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("tiny fractions", "(9.10) The tiny fraction identity"),
        ("Eq. (9.10)", "(9.10) The tiny fraction identity"),
        ("equation 9.5", "(9.5)"),
        ("ex 9.5", "Exercise 9.5"),
        ("ex9.5", "Exercise 9.5"),
        ("9.2.1", "Page"),
        ("section 9.2", "Page"),
    ],
)
def test_the_search_puts_first_what_was_asked_for(page, visit, query, first):
    visit(f"search.html?q={query}")
    expect(page.locator("#search-results li a").first).to_have_text(first)


def test_an_excerpt_is_typeset_and_a_query_stays_text(page, visit):
    visit("search.html?q=whatsit")
    excerpt = page.locator("#search-results .prml-statement").first
    expect(excerpt.locator("mark")).to_have_text("whatsit")
    expect(excerpt.locator("mjx-math")).to_have_count(1)
    visit("search.html?q=<img src=x onerror=zzz>")
    expect(page.get_by_role("status")).to_contain_text("Nothing was found")


def test_the_sidebar_gives_a_pages_section(page, visit):
    visit("book/welcome.html")
    expect(page.locator(".bd-sidenav a[href$='long.html']")).to_have_text("9.2.1 Page")


def test_play_is_three_keys_away_and_no_formula_is_a_stop(page, visit):
    visit("book/part/long.html")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    play = page.get_by_role("button", name="Play")
    expect(play).to_be_focused()
    expect(play).to_be_in_viewport()
    expect(play).to_have_css("outline-style", "solid")
    assert page.locator("mjx-container").count() > 0
    assert page.locator("mjx-container[tabindex='0']").count() == 0


def test_what_is_cut_off_on_a_phone_says_so_and_takes_the_focus(page, visit):
    visit("book/part/other.html")
    printed = page.locator(".output.stream pre")
    expect(printed).not_to_have_class("prml-more")
    page.set_viewport_size({"width": 390, "height": 844})
    expect(printed).to_have_class("prml-more")
    expect(printed).to_have_attribute("tabindex", "0")


def test_the_dark_theme_prints_dark_on_white(page, visit):
    page.emulate_media(color_scheme="dark")
    visit("book/part/long.html")
    label = page.locator("[data-player] svg text").first
    brightness = "text => Math.max(...getComputedStyle(text).fill.match(/\\d+/g))"
    for event, is_dark in ("beforeprint", True), ("afterprint", False):
        page.evaluate(f"dispatchEvent(new Event('{event}'))")
        assert (label.evaluate(brightness) < 128) == is_dark
