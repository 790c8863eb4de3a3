"""What the sidebar, the index and the links need of every page. The notebooks are only read here."""

import re

import nbformat
import pytest

from prml_core.site.names import read_names
from prml_core.site.outline import SECTIONS
from tests.book_steps import BOOK

NUMBER = r"(?:\d+|[A-E])\.\d+"
LESSONS = [path for path in sorted(BOOK.glob("[!.]*/[!.]*.ipynb")) if path.parent.name != "reference"]
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells_of(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


@each_lesson
def test_a_page_gives_its_section_under_its_title(path):
    _, line, *_ = cells_of(path, "markdown")[0].source.split("\n\n")
    assert SECTIONS.fullmatch(line.strip("*")), "write, say, *PRML §7.2.1*"


@each_lesson
def test_each_numbered_equation_has_a_name(path):
    outputs = [output for cell in cells_of(path, "code") for output in cell.outputs]
    stored = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    shown = set(re.findall(rf"    \(({NUMBER})\)$", stored, re.MULTILINE))
    assert sorted(shown - set(read_names(BOOK))) == [], f"name them in book/{path.parent.name}/names.yml"


def test_no_equation_is_named_twice():
    lines = [line for path in BOOK.glob("*/names.yml") for line in path.read_text("utf-8").splitlines()]
    labels = [line.partition(":")[0] for line in lines if re.match(NUMBER, line)]
    assert sorted(labels) == sorted(read_names(BOOK))


@each_lesson
def test_numbers_are_left_for_the_build_to_link(path):
    prose = "\n".join(cell.source for cell in cells_of(path, "markdown"))
    assert re.findall(rf"\[[^]\n]*\({NUMBER}[a-z]?\)[^]\n]*\]\(", prose) == []


def test_a_generated_table_leaves_a_pointer_for_jupyterlab():
    text = "".join(path.read_text("utf-8") for path in BOOK.glob("*/*.md"))
    pointers = dict(re.findall(r'<div data-generated="(\w+)">(.*?)</div>', text))
    assert {"equations", "slips", "api", "rules"} <= set(pointers)
    assert [name for name, pointer in pointers.items() if "jupyter-book build" not in pointer] == []
