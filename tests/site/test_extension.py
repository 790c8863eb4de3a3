"""Small books are built, edited and built again."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.site.small_book import build, copy_library, result, write_book, write_page

NEW_PART = '''"""A part that nothing lists."""

from prml_core.hmm import HMM
from prml_core.toy.rules import Rule, halve

__all__ = ["HMM", "Rule", "halve"]
'''
NEW_RULES = '''
def halve(x):
    """Return |x| / 2, <b>at once</b>. PRML (B.41), (99.1)."""


class Rule:
    """A rule.

    Parameters
    ----------
    width : float
        How far it reaches.
    """

    def apply(self):
        """PRML (B.41)."""


def helper():
    """PRML (B.41)."""
'''


def sign(name):
    """Return a cell that leaves its name in a file whenever it runs."""
    return new_code_cell(f"with open('runs.txt', 'a') as runs: print({name!r}, file=runs)")


def runs_of_a_build(folder, *options):
    (log := folder / "book/runs.txt").write_text("")
    built = build(folder, *options)
    assert built.returncode == 0, built.stderr
    return sorted(log.read_text().split())


def page(folder, name):
    return (folder / f"_build/html/book/{name}.html").read_text(encoding="utf-8")


def test_an_edit_reruns_one_notebook_and_the_links_of_the_others_follow_it(tmp_path):
    pages = {"book/a": [sign("a"), result("1", "2")], "book/b": [sign("b"), result("2")], "book/c": [sign("c")]}
    assert runs_of_a_build(write_book(tmp_path, pages)) == ["a", "b", "c"]
    assert 'href="b.html#eq-2"' in page(tmp_path, "a")

    write_page(tmp_path, "book/b", [sign("b")])
    write_page(tmp_path, "book/c", [sign("c"), result("2")])
    assert runs_of_a_build(tmp_path) == ["b", "c"]
    assert 'href="c.html#eq-2"' in page(tmp_path, "a")
    assert json.loads((tmp_path / "_build/html/ledger.json").read_text()) == [
        {"label": "1", "kind": "proved", "anchor": "eq-1", "cites": ["2"], "page": "book/a.html"},
        {"label": "2", "kind": "proved", "anchor": "eq-2", "cites": [], "page": "book/c.html"},
    ]

    write_page(tmp_path, "book/b", [sign("b"), new_markdown_cell("New prose.")])
    assert runs_of_a_build(tmp_path, "--all") == []
    assert "New prose." in page(tmp_path, "b")

    assert runs_of_a_build(tmp_path, "--builder", "latex") == []
    assert "New prose." in next(tmp_path.glob("_build/latex/*.tex")).read_text(encoding="utf-8")


def test_an_edit_to_the_library_reruns_the_notebooks(tmp_path):
    answer = copy_library(tmp_path) / "answer.py"
    cell = new_code_cell("from prml_core.answer import ANSWER\nprint('It is', end=' ', flush=True)\nprint(ANSWER)")
    write_book(tmp_path, {"book/a": [sign("a"), cell], "book/b": "No code."})
    for value in 41, 420:
        answer.write_text(f"ANSWER = {value}")
        assert runs_of_a_build(tmp_path) == ["a"]
        assert f"It is {value}" in page(tmp_path, "a")
    assert len(list(tmp_path.glob("_build/.jupyter_cache/*"))) == 1


@pytest.mark.parametrize(
    ("cell", "symptom"),
    [(result("2", "1"), "the argument is circular"), (new_code_cell("1 / 0"), "Executing notebook failed")],
    ids=["a faulty ledger", "an error"],
)
def test_a_fault_fails_every_build(tmp_path, cell, symptom):
    write_book(tmp_path, {"book/a": [result("1", "2")], "book/b": [cell]})
    for built in build(tmp_path), build(tmp_path):
        assert built.returncode != 0
        assert symptom in built.stderr


def test_the_index_and_the_api_page_discover_a_new_package(tmp_path):
    (toy := copy_library(tmp_path) / "toy").mkdir()
    (toy / "__init__.py").write_text(NEW_PART)
    (toy / "rules.py").write_text(NEW_RULES)
    generated = {f"book/{name}": f'<div data-generated="{name}"></div>' for name in ("api", "equations")}
    runs_of_a_build(write_book(tmp_path, {"book/a": [result("B.41")], **generated}))

    index, api = page(tmp_path, "equations"), page(tmp_path, "api")
    assert "Appendix B" in index
    for name in "toy.halve", "toy.Rule.apply":
        assert f'<a href="api.html#prml_core.{name}"><code>{name}</code></a>' in index
    assert "<code>toy.rules.helper</code>" in index

    for name in "toy.halve", "toy.Rule.apply", "rvm.RVMRegressor.predict", "hmm.HMM.smooth", "symbolic.check":
        assert f'id="prml_core.{name}"' in api
    assert 'id="prml_core.rvm.RVMRegressor.get_params"' not in api
    assert '<span id="prml_core.toy.HMM"><a class="reference internal" href="#prml_core.hmm.HMM"' in api
    assert "Return |x| / 2, &lt;b&gt;at once&lt;/b&gt;." in api
    assert 'href="a.html#eq-B.41">(B.41)</a>, (99.1).' in api
    assert "<strong>width</strong>" in api
