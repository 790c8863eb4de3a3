"""What the search looks through: each numbered result, and the sentences under each heading. See `search.js`."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from prml_core.site.ledger import Entry, Ledger, position
from prml_core.site.outline import words
from prml_core.symbolic.printing.panel import tag

SENTENCE = re.compile(r"(?:⟦.*?⟧|.)+?(?:[.?!](?=\s)|$)")
# The prose in HTML: reasons, captions and docstrings. A solution's paragraphs have a class, and so are left out.
PROSE = re.compile(r'<(?:div class="prml-aside"|figcaption|p|li)>(.*?)</(?:div|figcaption|p|li)>', re.DOTALL)


class SearchIndex:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.places: dict[str, list[dict[str, Any]]] = {}

    def add_page(self, app: Sphinx, doctree: nodes.document, page: str) -> None:
        """Take in a page's results, its headings, and the functions and classes that it describes."""
        title, address = words(app.env.titles[page]), app.builder.get_target_uri(page)
        sections = app.env.metadata[page]["sections"]
        results = sorted((entry for entry in self.ledger.entries if entry["page"] == page), key=position)
        places = [result(entry) for entry in results]
        for node in doctree.findall(lambda node: isinstance(node, nodes.section | addnodes.desc)):
            sentences = [sentence.strip() for text in prose(node) for sentence in SENTENCE.findall(text)]
            if node.parent is doctree:
                place = {"kind": "page", "title": title, "anchor": "", "sections": sections}
            elif isinstance(node, nodes.section):
                place = {"kind": "heading", "title": words(node[0]), "anchor": node["ids"][0]}
            else:
                place = {"kind": "heading", "title": node[0]["ids"][0], "anchor": node[0]["ids"][0]}
            places.append(place | {"sentences": sentences})
        self.places[page] = [place | {"page": title, "address": address, "taught": bool(sections)} for place in places]

    def write(self, app: Sphinx, _: Exception | None) -> None:
        """Write the index in the book's order. It is a script, since a page that is opened as a file cannot fetch."""
        places = [place for page in app.env.collect_relations() for place in self.places.get(page, [])]
        script = f"const PLACES = {json.dumps(places, ensure_ascii=False, separators=(',', ':'))};"
        Path(app.outdir, "places.js").write_text(script, encoding="utf-8")


def result(entry: Entry) -> dict[str, Any]:
    label, shown = entry["label"], tag(entry["label"], in_full=True)
    place = {"number": shown.strip("()").removeprefix("Ex. "), "anchor": entry["anchor"]}
    if "question" in entry:
        return place | {"kind": "exercise", "title": f"Exercise {label[2:]}", "sentences": [entry["question"]]}
    title = f"{shown} {entry.get('name', '')}".strip()
    return place | {"kind": "equation", "title": title, "sentences": [], "statement": entry.get("statement", "")}


def prose(parent: nodes.Element) -> Iterator[str]:
    """Yield each paragraph under a heading, but not those under a lower one, nor a notebook's code."""
    for node in parent.children:
        if isinstance(node, nodes.raw):
            for markup in PROSE.findall(node.astext()):
                text = html.unescape(re.sub("<[^>]*>", "", markup))
                yield " ".join(re.sub(r"\\\((.*?)\\\)", r"⟦\1⟧", text).split())
        elif isinstance(node, nodes.literal_block):
            yield from [] if parent.get("nb_element") else node.astext().splitlines()
        elif isinstance(node, nodes.paragraph | addnodes.desc_signature):
            yield from [] if "prml-sections" in node["classes"] else [" ".join(words(node).split())]
        elif isinstance(node, nodes.Element) and not isinstance(node, nodes.section | addnodes.desc):
            yield from prose(node)
