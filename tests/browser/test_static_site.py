"""A small book, built with the real configuration and read with no kernel."""

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tests.site.small_book import build, result, write_book

PLAYERS = ["alpha-pruning", "em-gamma-xi"]
ANIMATIONS = """
from prml_core import datasets, widgets
label = "<script>$x_1$"
display(widgets.alpha_pruning(*datasets.noisy_sinc(40), widths=(1, 2), xlabel=label))
display(widgets.em_gamma_xi(datasets.old_faithful(), states=(2, 3), starts=(0,), xlabel=label))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pages = {"book/welcome": [result("1", "2")], "book/part/page": [result("2"), new_code_cell(ANIMATIONS)]}
    built = build(write_book(folder, pages))
    assert built.returncode == 0, built.stderr
    return folder / "_build/html"


@pytest.fixture
def visit(page, site):
    """Open a page of the site, and fail on any error or failed request, which an outside one would be."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("requestfailed", lambda request: faults.append(request.url))
    yield lambda path: page.goto((site / path).as_uri())
    assert faults == []


@pytest.fixture(params=PLAYERS)
def player(request, page, visit):
    visit("book/part/page.html")
    return page.locator(f'[data-player="{request.param}"]')


def test_root_leads_to_typeset_mathematics_a_folded_source_and_a_working_citation(page, visit, site):
    visit("index.html")
    expect(page.locator("#eq-1 mjx-mi")).to_be_visible()
    expect(page.locator(".cell_input")).to_be_hidden()
    page.get_by_text("source", exact=True).click()
    expect(page.locator(".cell_input")).to_be_visible()
    page.get_by_role("link", name="(2)").click()
    expect(page).to_have_url((site / "book/part/page.html").as_uri() + "#eq-2")


def test_player_plays_from_the_start_and_pauses(page, player):
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    step, fit = player.get_by_role("slider", name="Step"), player.get_by_role("img").first
    answer = fit.inner_html()
    player.get_by_role("button", name="Play").click()
    page.clock.run_for(700)
    player.get_by_role("button", name="Pause").click()
    page.clock.run_for(700)
    expect(step).to_have_value("2")
    expect(player).to_contain_text("Iteration 2:")
    assert fit.inner_html() != answer
    player.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    expect(player.get_by_role("button", name="Play")).to_be_visible()
    expect(step).to_have_value(step.get_attribute("max"))
    assert fit.inner_html() == answer


def test_player_works_by_keyboard(page, player):
    caption, (other, opening) = player.locator("p"), player.get_by_role("group").get_by_role("button").all()
    answer, axes = caption.inner_text(), player.get_by_role("img").last.locator("> g").first
    background = axes.inner_html()
    other.press("Enter")
    expect(caption).not_to_have_text(answer)
    expect(opening).to_have_attribute("aria-pressed", "false")
    assert axes.inner_html() != background
    for key in "Tab", "Space":
        page.keyboard.press(key)
    expect(caption).to_have_text(answer)
    for key in "Tab", "Tab", "Home", "ArrowRight":
        page.keyboard.press(key)
    expect(caption).to_contain_text("Iteration 1:")


def test_panels_stack_on_a_phone(page, player):
    def columns():
        return len({round(panel.bounding_box()["x"]) for panel in player.get_by_role("img").all()})

    assert columns() == 2
    page.set_viewport_size({"width": 390, "height": 844})
    assert columns() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_readers_label_is_text_and_follows_the_theme(page, player):
    label = player.get_by_text("<script>$x_1$", exact=True).first
    brightness = "text => Math.max(...getComputedStyle(text).fill.match(/\\d+/g))"
    assert label.evaluate(brightness) < 80
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert label.evaluate(brightness) > 180


def test_a_phone_keeps_play_in_reach_and_opens_the_menu(page, visit):
    page.set_viewport_size({"width": 390, "height": 844})
    visit("book/part/page.html")
    player = page.locator("[data-player]").first
    player.evaluate("player => player.scrollIntoView({behavior: 'instant', block: 'end'})")
    expect(player.get_by_role("button", name="Play")).to_be_in_viewport()
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    page.locator(".bd-header-article .primary-toggle").click()
    expect(page.locator(".bd-links").get_by_role("link").first).to_be_in_viewport()
