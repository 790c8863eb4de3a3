"""What the ledger adds to the pages: the addresses of citations, the generated tables and the search's entries."""

import html
import json
import re
from functools import partial
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from prml_core.site import tables
from prml_core.site.execution import executed
from prml_core.site.ledger import Ledger, faults

logger = logging.getLogger(__name__)

# A citation must be in the ledger. A docstring may also mention an equation that the book does not cover.
LINK = re.compile(r'data-(cite|mention)="([^"]+)"')
PLACEHOLDER = re.compile(r'<div data-generated="([\w.]+)"></div>')


def fail(app: Sphinx, message: str) -> None:
    """Fail the build, but let it finish so that the pages can be looked at."""
    logger.error(message)
    app.statuscode = 1


def collect_ledger(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Gather and check the ledger. Return every page, for Sphinx to write again: what it cites may have moved."""
    ledger = Ledger()
    for name, notebook in executed(env).items():
        ledger.add(notebook, name)
    ledger.settle_exercises()
    for fault in faults(ledger.entries):
        fail(app, fault)
    if app.builder.format == "html":
        write_ledger(ledger, app)
        app.connect("doctree-resolved", partial(index_labels, ledger))
        app.connect("doctree-resolved", partial(complete_page, ledger))
    return env.found_docs


def write_ledger(ledger: Ledger, app: Sphinx) -> None:
    entries = [entry | {"page": app.builder.get_target_uri(entry["page"])} for entry in ledger.entries]
    Path(app.outdir, "ledger.json").write_text(json.dumps(entries, indent=1), encoding="utf-8")


def index_labels(ledger: Ledger, app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Let the search find "7.94" and "exercise 13.15". Its index of words leaves numbers out."""
    terms = [
        ("single", term, entry["anchor"], "main", None)
        for entry in ledger.entries
        if entry["page"] == page and "/" not in entry["label"]
        for term in (entry["label"].replace("ex", "exercise "), f"({entry['label']})")
    ]
    doctree.append(addnodes.index(entries=terms))


def complete_page(ledger: Ledger, app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Fill in the generated tables, and give each `<a data-cite="C.7">` the address of the result that it cites."""
    by_label = {entry["label"]: entry for entry in ledger.entries}

    def with_href(link: re.Match[str]) -> str:
        kind, label = link[1], html.unescape(link[2])
        if entry := by_label.get(label):
            address = f"{app.builder.get_relative_uri(page, entry['page'])}#{entry['anchor']}"
            return f'{link[0]} href="{html.escape(address)}"'
        if kind == "cite":
            fail(app, f"{page} links to ({label}), which is not in the ledger")
        return link[0]

    for raw in doctree.findall(nodes.raw):
        filled = PLACEHOLDER.sub(lambda found: generate(found[1], ledger, app, page), raw.astext())
        raw[:] = [nodes.Text(LINK.sub(with_href, filled))]


def generate(name: str, ledger: Ledger, app: Sphinx, page: str) -> str:
    """Return what stands for `<div data-generated="NAME"></div>` on a page."""
    match name:
        case "equations":
            titles = {page: title.astext() for page, title in app.env.titles.items()}
            documented = {
                name: f"{app.builder.get_relative_uri(page, place)}#{anchor}"
                for name, _, _, place, anchor, _ in app.env.get_domain("py").get_objects()
            }
            return tables.equation_index(ledger.entries, titles, documented, Path(app.srcdir, "tests"))
        case "rules":
            return tables.rules(ledger.entries)
        case "kinds":
            return tables.kinds(ledger.entries)
        case "slips":
            return tables.slips(ledger.slips)
    fail(app, f'{page} asks for "{name}", which is not a generated table')
    return ""
