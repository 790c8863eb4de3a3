"""Time each page of the built site in Chromium, from its request until its first screen is typeset.

    make book && python -m tests.benchmarks.pages

Each load starts with an empty cache, at 1280 × 900, and a page's time is the median of three. It exits 1 on a miss.
"""

import shutil
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.conftest import FLAGS

SITE = Path(__file__).parents[2] / "_build/html"
LIMIT_SECONDS = 1.5
UNTIL_TYPESET = """async () => {
    const onScreen = (formula) => formula.checkVisibility() && formula.getBoundingClientRect().top < innerHeight;
    const nextFrame = () => new Promise(requestAnimationFrame);
    await typesetterReady;
    while ([...document.querySelectorAll(".math:empty")].some(onScreen)) await nextFrame();
    await document.fonts.ready;
    await nextFrame();
    return performance.now() / 1000;
}"""


def seconds(browser, path):
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.goto(path.as_uri())
        return page.evaluate(UNTIL_TYPESET)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        times = {path.stem: median(seconds(browser, path) for _ in range(3)) for path in SITE.glob("book/**/*.html")}
    for name in sorted(times, key=times.get, reverse=True)[:5]:
        print(f"{name:24}{times[name]:5.2f} s")
    print(f"median of {len(times)} pages {median(times.values()):9.2f} s")
    sys.exit(max(times.values()) > LIMIT_SECONDS)
