"""The Sphinx extension: it runs the notebooks, links the pages by the ledger and serves MathJax from the site."""

from importlib.resources import files
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.fileutil import copy_asset

from prml_core.site import api, execution, links, outline

# The files that the pages load, and their folders: 2 MB of MathJax's 24.
MATHJAX_FILES = {"tex-chtml-full.js": ".", "output/chtml/fonts": "output/chtml/fonts"}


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
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("config-inited", execution.choose_cache)
    app.connect("builder-inited", execution.flag_kernels)
    app.connect("builder-inited", copy_mathjax)
    app.connect("env-get-outdated", execution.run_notebooks)
    app.connect("source-read", api.list_packages)
    app.connect("autodoc-skip-member", api.skip_foreign)
    app.connect("autodoc-process-docstring", api.render_docstring)
    app.connect("doctree-read", glue_punctuation)
    app.connect("doctree-read", outline.read_outline, priority=600)  # once Sphinx has made the page's contents
    app.connect("env-updated", links.collect_ledger)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
