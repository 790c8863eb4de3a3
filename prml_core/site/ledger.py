"""The ledger: every labelled result that the notebooks checked, and where it stands."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from nbformat import NotebookNode

Entry = dict[str, Any]


def entries(notebook: NotebookNode, page: str) -> Iterator[Entry]:
    """Yield the entries in the output metadata of an executed notebook, each with the page that shows it."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            for entry in output.get("metadata", {}).get("prml_ledger", []):
                yield {**entry, "page": page}


def faults(ledger: list[Entry]) -> Iterator[str]:
    """Yield a sentence for each repeated label, each citation of an absent label, and a circular argument."""
    pages: dict[str, str] = {}
    for entry in ledger:
        label, page = entry["label"], entry["page"]
        if label in pages:
            yield f"({label}) appears twice: in {pages[label]} and in {page}"
        pages[label] = page

    citations = {entry["label"]: entry.get("cites", []) for entry in ledger}
    for label, cited in citations.items():
        for absent in sorted(set(cited) - set(pages)):
            yield f"({label}) in {pages[label]} cites ({absent}), which is not in the ledger"

    try:
        TopologicalSorter(citations).prepare()
    except CycleError as cycle:
        yield "the argument is circular: " + " cites ".join(f"({label})" for label in reversed(cycle.args[1]))
