"""What the ledger adds to the pages: the links to results, the generated tables and the search's index."""

import html
import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from prml_core.site import tables
from prml_core.site.execution import executed
from prml_core.site.ledger import Entry, Ledger, faults
from prml_core.site.mentions import link_mentions
from prml_core.site.names import read_names
from prml_core.site.search import SearchIndex

logger = logging.getLogger(__name__)

CITATION = re.compile(r'<a data-cite="([^"]+)">(.*?)</a>')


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
    questions = {
        label: (page, question)
        for page, facts in env.metadata.items()
        for label, question in facts.get("questions", {}).items()
    }
    ledger.describe(read_names(Path(app.srcdir, "book")), questions)
    for fault in faults(ledger.entries):
        fail(app, fault)
    if app.builder.format == "html":
        write_ledger(ledger, app)
        search = SearchIndex(ledger)
        app.connect("doctree-resolved", search.add_page)
        app.connect("build-finished", search.write)
        app.connect("html-page-context", partial(complete_page, ledger))
    return env.found_docs


def write_ledger(ledger: Ledger, app: Sphinx) -> None:
    entries = [entry | {"page": app.builder.get_target_uri(entry["page"])} for entry in ledger.entries]
    entries = [{key: value for key, value in entry.items() if key != "statement"} for entry in entries]
    Path(app.outdir, "ledger.json").write_text(json.dumps(entries, indent=1), encoding="utf-8")


def complete_page(ledger: Ledger, app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: object) -> None:
    """Fill in the generated tables, and link each number. One that is cited, and not just mentioned, must be known."""
    by_label = {entry["label"]: entry for entry in ledger.entries}

    def link(entry: Entry, words: str) -> str:
        address = f"{app.builder.get_relative_uri(page, entry['page'])}#{entry['anchor']}"
        name = f' title="{html.escape(entry["name"])}"' if "name" in entry else ""
        return f'<a class="prml-number"{name} href="{html.escape(address)}">{words}</a>'

    def cite(citation: re.Match[str]) -> str:
        if entry := by_label.get(html.unescape(citation[1])):
            return link(entry, citation[2])
        fail(app, f"{page} links to ({citation[1]}), which is not in the ledger")
        return citation[0]

    if doctree is not None:
        body = tables.PLACEHOLDER.sub(lambda found: generate(found[1], ledger, app, page), context["body"])
        try:
            context["body"] = link_mentions(CITATION.sub(cite, body), page, ledger.entries, link)
        except ValueError as error:
            fail(app, str(error))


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
