"""The checker in Chromium: what its first use fetches, how soon it is ready, and how long a verdict takes.

    make book && python -m tests.benchmarks.online [EARLIER_SITE]

The untrimmed load takes the same downloads as they come, with the library's sources. Verdicts are those of all the
book's derivations, beside this Python. With the HTML folder of an earlier build, it also compares the time until the
first screen of a page is typeset. It exits 1 on a miss.
"""

import gzip
import os
import shutil
import sys
import tarfile
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from prml_core.site.packages import LIBRARY
from prml_core.site.runtime_downloads import FOLDER, PYODIDE, WHEELS, downloaded
from tests.benchmarks.timing import report
from tests.browser.conftest import FLAGS
from tests.browser.served import Quiet, serving
from tests.browser.site_boxes import PAGES, SITE, START, boxes_of, start_checker, worker_address

ROUNDS = 3
# This looks only at the formulae, and so does not depend on how a site has them typeset.
UNTIL_TYPESET = """async () => {
    const isBlank = (x) => !x.querySelector("mjx-math") && x.checkVisibility() && x.getBoundingClientRect().top < 900;
    while ([...document.querySelectorAll("article .math")].some(isBlank)) await new Promise(requestAnimationFrame);
    await document.fonts.ready;
    return performance.now() / 1000;
}"""
UNTRIMMED = """
import { loadPyodide } from "./package/pyodide.mjs";
const archives = Promise.all(%s.map(async (name) => (await fetch(name)).arrayBuffer()));
const started = loadPyodide().then(async (pyodide) => {
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip");
  pyodide.runPython("import prml_core.online.markers");
});
onmessage = async () => postMessage({ started: await started });
"""


def write_untrimmed(folder):
    downloads = downloaded(LIBRARY.parent / FOLDER)
    with tarfile.open(downloads[PYODIDE]) as archive:
        archive.extractall(folder, filter="data")
    shutil.copytree(LIBRARY, folder / "library/prml_core", ignore=shutil.ignore_patterns("__pycache__"))
    archives = [shutil.copy(downloads[pin], folder) for pin in WHEELS]
    archives.append(shutil.make_archive(folder / "library", "zip", folder / "library"))
    (folder / "worker.js").write_text(UNTRIMMED % [Path(path).name for path in archives])
    (folder / "empty.txt").write_text("")


def seconds_until_ready(browser, quiet_page, worker):
    with browser.new_page() as page:
        page.goto(quiet_page)
        before = time.perf_counter()
        page.evaluate(START, worker)
        return time.perf_counter() - before


def first_use(browser):
    requested = set()

    class Recording(Quiet):
        def do_GET(self):
            requested.add(Path(self.translate_path(self.path)))
            super().do_GET()

    with TemporaryDirectory() as folder, serving(SITE, Recording) as origin, serving(folder) as plain:
        write_untrimmed(Path(folder))
        with browser.new_page() as page:
            worker = worker_address(page, origin)
        loads = [(f"{origin}_static/online/exercises.json", worker), (f"{plain}empty.txt", f"{plain}worker.js")]
        rounds = [[seconds_until_ready(browser, *load) for load in loads] for _ in range(ROUNDS)]
    ours, untrimmed = map(median, zip(*rounds, strict=True))
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in requested if "online" in path.parts[-3:]) / 1e6
    yield report("first use, gzipped", f"{size:6.1f} MB (want 20)", size <= 20)
    figures = f"{ours:6.2f} s, untrimmed {untrimmed:.2f} s: {ours / untrimmed:.2f} (want 0.7)"
    yield report("until ready", figures, ours <= 0.7 * untrimmed)


def verdicts(browser):
    online, native = [], []
    with serving(SITE) as origin, browser.new_page() as page:
        check = start_checker(page, origin)
        for box in (box for path in PAGES for box in boxes_of(path) if box.role == "derivation"):
            online.append(check(box, box.text)["seconds"])
            before = time.perf_counter()
            box.marker.check(box.text)
            native.append(time.perf_counter() - before)
    ratios, total = [a / b for a, b in zip(online, native, strict=True)], sum(online) / sum(native)
    yield report(f"{len(online)} derivations", f"{median(online):6.2f} s at the median", True)
    figures = f"{total:6.2f} in all, {median(ratios):.2f} at the median, {quantiles(ratios, n=10)[-1]:.2f} at 90%"
    yield report("to their native time", f"{figures} (want 3)", max(total, median(ratios)) <= 3)


def seconds_until_typeset(browser, path):
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.goto(path.as_uri())
        return page.evaluate(UNTIL_TYPESET)


def reading(browser, earlier):
    def ratio(path):
        rounds = [[seconds_until_typeset(browser, site / path) for site in (SITE, earlier)] for _ in range(ROUNDS)]
        now, before = map(min, zip(*rounds, strict=True))
        return now / before

    ratios = [ratio(path) for path in PAGES[::5] if (earlier / path).exists()]
    figures = f"{median(ratios):6.2f} of the earlier time at the median, {max(ratios):.2f} at worst (want 1)"
    yield report(f"loading {len(ratios)} pages", figures, median(ratios) <= 1)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        met = [*first_use(chromium), *verdicts(chromium)]
        met += [x for earlier in sys.argv[1:] for x in reading(chromium, Path(earlier).resolve())]
    print(f"load average {os.getloadavg()[0]:.1f}")
    sys.exit(not all(met))
