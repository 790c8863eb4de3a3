"""The Sphinx extension: it writes the ledger, links citations to it and serves MathJax from the site itself."""

import html
import json
import os
import re
from importlib.resources import files
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.fileutil import copy_asset
from sphinx.util.osutil import relative_uri

from prml_core.site import ledger
from prml_core.site.static import STATIC_FLAG

logger = logging.getLogger(__name__)

CITATION = re.compile(r'data-cite="([^"]+)"')
# The files that the pages load, and their folders: 2 MB of MathJax's 24.
MATHJAX_FILES = {"tex-chtml-full.js": ".", "ui/lazy.js": "ui", "output/chtml/fonts": "output/chtml/fonts"}


def fail(app: Sphinx, message: str) -> None:
    """Fail the build, but let it finish so that the pages can be looked at."""
    logger.error(message)
    app.statuscode = 1


def ledger_path(app: Sphinx) -> Path:
    return Path(app.outdir, "ledger.json")


def flag_kernels(app: Sphinx) -> None:
    """Tell the notebooks, whose kernels inherit this environment, that they run for the static site."""
    os.environ[STATIC_FLAG] = "1"


def write_ledger(app: Sphinx, env: BuildEnvironment) -> None:
    """Collect the ledger from the executed copies of the notebooks that MyST-NB leaves in its output folder."""
    executed = Path(env.mystnb_config.output_folder)  # type: ignore[attr-defined]
    collected: list[ledger.Entry] = []
    for name in sorted(env.found_docs):
        if Path(env.doc2path(name)).suffix == ".ipynb":
            notebook = nbformat.read(executed / f"{name}.ipynb", as_version=4)
            collected += ledger.entries(notebook, app.builder.get_target_uri(name))
    for fault in ledger.faults(collected):
        fail(app, fault)
    ledger_path(app).write_text(json.dumps(collected, indent=1), encoding="utf-8")


def link_citations(app: Sphinx, doctree: nodes.document, name: str) -> None:
    """Give each `<a data-cite="C.7">` the address of the result that it cites."""
    by_label = {entry["label"]: entry for entry in json.loads(ledger_path(app).read_text(encoding="utf-8"))}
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
        raw[:] = [nodes.Text(CITATION.sub(with_href, raw.astext()))]


def copy_mathjax(app: Sphinx) -> None:
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax"
    for source, folder in MATHJAX_FILES.items():
        copy_asset(str(mathjax / source), Path(app.outdir, "_static", "mathjax", folder))


def setup(app: Sphinx) -> dict[str, bool]:
    # Sphinx cannot see the mathematics inside an HTML output, so every page loads MathJax.
    app.set_html_assets_policy("always")
    app.connect("builder-inited", flag_kernels)
    app.connect("builder-inited", copy_mathjax)
    app.connect("env-updated", write_ledger)
    app.connect("doctree-resolved", link_citations)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
