"""A book of a few pages, with the real configuration."""

import json
import shutil
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from prml_core.site.outputs import METADATA
from tests.programs import installed, run_program

ROOT = Path(__file__).parents[2]


def result(label, *cites):
    """Return a cell that shows a result as the checker does."""
    links = "".join(f'<a data-cite="{cited}">({cited})</a>' for cited in cites)
    bundle = {"text/html": rf'<div id="eq-{label}"><span class="math">\(\mathbf{{C}}\)</span>{links}</div>'}
    bundle["text/plain"] = f"({label})"
    entry = {"label": label, "kind": "proved", "anchor": f"eq-{label}", "cites": list(cites)}
    source = f"display({bundle}, raw=True, metadata={ {'prml_ledger': [entry]} })"
    return new_code_cell(source, metadata={"tags": ["hide-input"]})


def write_page(folder, name, page):
    """Write a notebook from a list of cells, or a Markdown page from a string."""
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    if isinstance(page, str):
        (folder / f"{name}.md").write_text(f"# Page\n\n{page}\n", encoding="utf-8")
    else:
        notebook = new_notebook(cells=[new_markdown_cell("# Page"), *page], metadata=METADATA)
        nbformat.write(notebook, folder / f"{name}.ipynb")


def write_book(folder, pages):
    for name in "book/_static", "book/_templates":
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "_config.yml", folder)
    for name, page in pages.items():
        write_page(folder, name, page)
    root, *chapters = pages
    toc = {"format": "jb-book", "root": root, "chapters": [{"file": name} for name in chapters]}
    (folder / "_toc.yml").write_text(json.dumps(toc))
    return folder


def copy_library(folder):
    """Give a folder a library of its own, which `build` prefers, and return it. What is compiled comes too."""
    half_written = shutil.ignore_patterns("*.pyc.*", "*.tmp*")
    return shutil.copytree(ROOT / "prml_core", folder / "prml_core", ignore=half_written)


def build(folder, *options):
    return run_program([installed("jupyter-book"), "build", folder, "-W", "-n", "--keep-going", *options], folder)
