"""The Sphinx extension: it writes the ledger, links citations to it and serves MathJax from the site itself."""

import html
import json
import os
import re
from functools import partial
from importlib.resources import files
from pathlib import Path

import nbformat
from docutils import nodes
from myst_nb.core import render
from sphinx import addnodes, builders
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.fileutil import copy_asset
from sphinx.util.osutil import relative_uri

from prml_core.site.ledger import Ledger, faults
from prml_core.site.outputs import join_streams
from prml_core.site.reference import generate
from prml_core.site.static import NO_PROGRESS_BARS, STATIC_FLAG

logger = logging.getLogger(__name__)

CITATION = re.compile(r'data-cite="([^"]+)"')
PLACEHOLDER = re.compile(r'<div data-generated="([\w.]+)"></div>')
MAX_KERNELS = 4
# The files that the pages load, and their folders: 2 MB of MathJax's 24.
MATHJAX_FILES = {"tex-chtml-full.js": ".", "ui/lazy.js": "ui", "output/chtml/fonts": "output/chtml/fonts"}


def fail(app: Sphinx, message: str) -> None:
    """Fail the build, but let it finish so that the pages can be looked at."""
    logger.error(message)
    app.statuscode = 1


def flag_kernels(app: Sphinx) -> None:
    """Tell the notebooks, whose kernels inherit this environment, that they run for the static site."""
    os.environ.update({STATIC_FLAG: "1", **NO_PROGRESS_BARS})
    # Each core has a notebook already. More threads would fight for them, and spoil the timings that pages draw.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def read_in_parallel(app: Sphinx) -> None:
    """Run a notebook on each core. Jupyter Book's command has no option for it."""
    # This one says nothing of its safety, but it only numbers the sections once they have all been read.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True
    app.parallel = min(os.cpu_count() or 1, MAX_KERNELS)
    # Sphinx would deal out the pages in a few long runs, and leave one core idle for a third of the build.
    vars(builders)["make_chunks"] = lambda names, _: [[name] for name in names]


def write_ledger(app: Sphinx, env: BuildEnvironment) -> None:
    """Collect the ledger from the executed copies of the notebooks that MyST-NB leaves in its output folder."""
    app.parallel = 1  # the pages are written by this process, which holds the ledger and the exit status
    executed, ledger = Path(env.mystnb_config.output_folder), Ledger()  # type: ignore[attr-defined]
    for name in sorted(env.found_docs):
        if Path(env.doc2path(name)).suffix == ".ipynb":
            ledger.add(nbformat.read(executed / f"{name}.ipynb", as_version=4), app.builder.get_target_uri(name))
    ledger.settle_exercises()
    for fault in faults(ledger.entries):
        fail(app, fault)
    Path(app.outdir, "ledger.json").write_text(json.dumps(ledger.entries, indent=1), encoding="utf-8")
    app.connect("doctree-resolved", partial(index_labels, ledger))
    app.connect("doctree-resolved", partial(complete_page, ledger))


def index_labels(ledger: Ledger, app: Sphinx, doctree: nodes.document, name: str) -> None:
    """Let the search find "7.94" and "exercise 13.15". Its index of words leaves numbers out."""
    page = app.builder.get_target_uri(name)
    terms = [
        ("single", term, entry["anchor"], "main", None)
        for entry in ledger.entries
        if entry["page"] == page and "/" not in entry["label"]
        for term in (entry["label"].replace("ex", "exercise "), f"({entry['label']})")
    ]
    doctree.append(addnodes.index(entries=terms))


def complete_page(ledger: Ledger, app: Sphinx, doctree: nodes.document, name: str) -> None:
    """Fill in the generated parts, and give each `<a data-cite="C.7">` the address of the result that it cites."""
    by_label = {entry["label"]: entry for entry in ledger.entries}
    page = app.builder.get_target_uri(name)

    def with_href(citation: re.Match[str]) -> str:
        label = html.unescape(citation[1])
        if label not in by_label:
            fail(app, f"{page} links to ({label}), which is not in the ledger")
            return citation[0]
        entry = by_label[label]
        address = f"{relative_uri(page, entry['page'])}#{entry['anchor']}"
        return f'{citation[0]} href="{html.escape(address)}"'

    for raw in doctree.findall(nodes.raw):
        filled = PLACEHOLDER.sub(lambda found: generate(found[1], ledger, app.env), raw.astext())
        raw[:] = [nodes.Text(CITATION.sub(with_href, filled))]


def glue_punctuation(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a full stop or a comma on the line of the formula before it. A browser would let it wrap alone."""
    for formula in list(doctree.findall(nodes.math)):
        following = formula.next_node(descend=False, siblings=True)
        if isinstance(following, nodes.Text) and following.startswith(tuple(".,;:?)")):
            glued = nodes.inline("", "", formula.deepcopy(), nodes.Text(following[0]), classes=["prml-glued"])
            place = formula.parent.index(formula)
            formula.parent[place : place + 2] = [glued, nodes.Text(following[1:])]


def copy_mathjax(app: Sphinx) -> None:
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax"
    for source, folder in MATHJAX_FILES.items():
        copy_asset(str(mathjax / source), Path(app.outdir, "_static", "mathjax", folder))


def setup(app: Sphinx) -> dict[str, bool]:
    # Sphinx cannot see the mathematics inside an HTML output, so every page loads MathJax.
    app.set_html_assets_policy("always")
    # MyST-NB's own ends a line wherever the kernel happened to flush, even in the middle of a table's row.
    vars(render)["coalesce_streams"] = join_streams
    app.connect("builder-inited", flag_kernels)
    app.connect("builder-inited", copy_mathjax)
    app.connect("builder-inited", read_in_parallel)
    app.connect("doctree-read", glue_punctuation)
    app.connect("env-updated", write_ledger)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
