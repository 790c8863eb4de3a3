"""What a page says of its place in PRML: the sections that it covers, and the exercises that it sets."""

import re
from html import escape

from docutils import nodes
from sphinx.application import Sphinx

from prml_core.symbolic.printing.panel import anchor, math_html

SECTION = r"(?:§|Appendix )((?:\d+|[A-E])(?:\.\d+)*)"
SECTIONS = re.compile(rf"PRML {SECTION}(?:, {SECTION})*")
EXERCISE = re.compile(r"PRML (\d+\.\d+)\. ")
FORMULA = re.compile("⟦(.*?)⟧", re.DOTALL)


def words(node: nodes.Node) -> str:
    """Return the text of a node, with the LaTeX of each formula between ⟦ and ⟧."""
    if isinstance(node, nodes.math):
        return f"⟦{node.astext()}⟧"
    return node.astext() if isinstance(node, nodes.Text) else "".join(map(words, node.children))


def as_html(text: str) -> str:
    """Return what `words` gave as HTML."""
    return "".join(math_html(piece) if n % 2 else escape(piece) for n, piece in enumerate(FORMULA.split(text)))


def read_outline(app: Sphinx, doctree: nodes.document) -> None:
    """Note a page's `*PRML §7.2.1*` and each `**PRML 7.9.**`, which becomes the address of its exercise."""
    page = app.env.docname
    facts = app.env.metadata[page]
    facts["sections"], facts["questions"] = [], {}
    for paragraph in doctree.findall(nodes.paragraph):
        text = words(paragraph)
        if SECTIONS.fullmatch(text):
            facts["sections"] = re.findall(SECTION, text)
            paragraph["classes"].append("prml-sections")
        elif number := EXERCISE.match(text):
            facts["questions"][f"ex{number[1]}"] = text[number.end() :]
            paragraph["ids"].append(anchor(f"ex{number[1]}"))
    if facts["sections"]:
        sidebar_link = app.env.tocs[page].next_node(nodes.reference)
        sidebar_link.insert(0, nodes.inline("", f"{facts['sections'][0]} ", classes=["prml-section"]))
