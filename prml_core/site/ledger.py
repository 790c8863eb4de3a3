"""The ledger: every labelled result that the notebooks checked, and where it stands."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any

from nbformat import NotebookNode

Entry = dict[str, Any]


@dataclass
class Ledger:
    entries: list[Entry] = field(default_factory=list)
    slips: list[Entry] = field(default_factory=list)  # wrong forms, each with the HTML that refutes it

    def add(self, notebook: NotebookNode, page: str) -> None:
        """Take in what the outputs of an executed notebook record, with the page that shows it."""
        for cell in notebook.cells:
            for output in cell.get("outputs", []):
                for entry in output.get("metadata", {}).get("prml_ledger", []):
                    (self.slips if entry.get("kind") == "slip" else self.entries).append({**entry, "page": page})

    def settle_exercises(self) -> None:
        """Call an exercise proved if every part of it is, apart from definitions, and otherwise argued."""
        by_label = {entry["label"]: entry for entry in self.entries}
        for entry in self.entries:
            if entry.get("kind") == "exercise":
                parts = [by_label.get(label, {"kind": "absent", "steps": 0}) for label in entry["cites"]]
                kinds = {part["kind"] for part in parts} - {"definition"}
                entry["kind"] = "proved" if kinds == {"proved"} else "argued"
                entry["parts"], entry["steps"] = len(parts), sum(part["steps"] for part in parts)

    def describe(self, names: Mapping[str, str], questions: Mapping[str, tuple[str, str]]) -> None:
        """Give each equation its name, and each exercise the page and the words of its question."""
        for entry in self.entries:
            if entry["label"] in names:
                entry["name"] = names[entry["label"]]
            if entry["label"] in questions:
                entry["page"], entry["question"] = questions[entry["label"]]


def position(entry: Entry) -> tuple[bool, int, str, int]:
    """Order as PRML does, but with its appendices first and all the exercises last."""
    chapter, _, rest = entry["label"].removeprefix("ex").partition(".")
    number = rest.partition("/")[0]
    return entry["label"].startswith("ex"), _whole(chapter), chapter, _whole(number)


def _whole(text: str) -> int:
    return int(text) if text.isdigit() else 0


def faults(ledger: list[Entry]) -> Iterator[str]:
    """Yield a sentence for each repeated label, unasked exercise and citation of an absent label, and for a circle."""
    pages: dict[str, str] = {}
    for entry in ledger:
        label, page = entry["label"], entry["page"]
        if label in pages:
            yield f"({label}) appears twice: in {pages[label]} and in {page}"
        if "parts" in entry and "question" not in entry:
            yield f"{page} solves exercise {label[2:]}, but no paragraph opens with **PRML {label[2:]}.**"
        pages[label] = page

    citations = {entry["label"]: entry.get("cites", []) for entry in ledger}
    for label, cited in citations.items():
        for absent in sorted(set(cited) - set(pages)):
            yield f"({label}) in {pages[label]} cites ({absent}), which is not in the ledger"

    try:
        TopologicalSorter(citations).prepare()
    except CycleError as cycle:
        yield "the argument is circular: " + " cites ".join(f"({label})" for label in reversed(cycle.args[1]))
