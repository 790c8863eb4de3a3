"""The boxes of the built site, and a way to put text into them without the clicks."""

import pickle
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup
from sympy import Tuple

from prml_core.online.boxes import typed
from prml_core.online.markers import Lines
from prml_core.symbolic.expressions import Named, map_arguments, parts

SITE = Path(__file__).parents[2] / "_build/html"
PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.glob("book/**/*.html"))
START = """async (address) => {
    const worker = new Worker(address, { type: "module" });
    window.ask = (request) => new Promise((resolve) => {
        worker.onmessage = ({ data }) => "loaded" in data || resolve(data);
        worker.postMessage(request);
    });
    await ask({});
}"""
CHECK = """async ([marker, text]) => {
    const before = performance.now();
    const { reply } = await ask({ marker, action: "check", parameters: { text } });
    return { ...reply, seconds: (performance.now() - before) / 1000 };
}"""


class Box(NamedTuple):
    key: str
    role: str  # "exercise", "derivation" or "notes-checker"
    file: Path
    text: str
    is_proved: bool  # whether the panel that it opens is

    @property
    def marker(self):
        return _unpickled(self.file)


@cache
def _unpickled(file):
    return pickle.loads(file.read_bytes())


@cache
def boxes_of(path):
    found = []
    for root in BeautifulSoup((SITE / path).read_bytes(), "html.parser").find_all(attrs={"data-marker": True}):
        role = next(x for x in ("exercise", "derivation", "notes-checker") if root.has_attr(f"data-{x}"))
        file = ((SITE / path).parent / root["data-marker"]).resolve()
        panel = root.parent.find_next_sibling(class_="prml-panel") if role == "derivation" else None
        is_proved = bool(panel and {"prml-proved", "prml-assumed"} & set(panel["class"]))
        text = "".join(root.textarea.contents) if root.textarea else ""
        found.append(Box(root["data-key"], role, file, text.strip(), is_proved))
    return found


def solutions(exercise, path):
    """Yield texts that may solve an exercise: its number, or each chain that ends in its form.

    A chain is taken from the exercise's start, if it runs through that. Otherwise it must be on the same page, and is
    taken from each of its lines in turn.
    """
    marker = exercise.marker
    if not isinstance(marker, Lines):
        yield str(marker.question._answer.tolist())
        return
    chains = [(page, box) for page in dict.fromkeys([path, *PAGES]) for box in boxes_of(page) if box.is_proved]
    for must_start in (True, False):
        for page, chain in chains:
            lines = [chain.marker.start, *chain.marker.names]
            is_near = marker.start in lines if must_start else page == path
            if is_near and marker.form.is_reached(lines[-1], marker.start):
                signs = ["=", *(row.split()[0] for row in chain.text.splitlines())]
                rows = [f"{sign} {typed(written_out(x, marker))}" for sign, x in zip(signs, lines, strict=True)]
                firsts = [lines.index(marker.start) + 1] if must_start else range(len(rows))
                yield from ("\n".join(rows[first:]) for first in firsts)


def written_out(expr, marker):
    """A solution may use a name that its exercise does not give. A reader writes what that stands for."""
    given = {x.name for x in parts(Tuple(marker.start, *marker.vocabulary)) if isinstance(x, Named)}
    if isinstance(expr, Named):
        return expr if expr.name in given else written_out(expr.body, marker)
    return map_arguments(lambda argument: written_out(argument, marker), expr)


def statuses(reply):
    return re.findall(r'data-status="(\w+)"', reply["html"])


def worker_address(page, origin):
    page.goto(f"{origin}book/check-your-notes.html")
    with page.expect_worker() as started:
        page.locator("[data-notes-checker] textarea").focus()
    address = started.value.url
    page.goto(f"{origin}_static/online/exercises.json")  # a quiet page, which ends that worker
    return address


def start_checker(page, origin):
    """Return a function that checks a text in a box, in the runtime that the site ships."""
    page.evaluate(START, worker_address(page, origin))
    return lambda box, text: page.evaluate(CHECK, [origin + box.file.relative_to(SITE.resolve()).as_posix(), text])
