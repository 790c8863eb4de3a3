"""Carrying a reader's attempts and their own cells from their page into the same page of this release."""

import json
import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any
from uuid import uuid4

from prml_core.cli.attempts import carry, is_attempted, is_blank, missing_names

# JupyterLab gives each new cell such an id, and no cell of the book has one.
READERS_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
ALIKE = 0.8  # how much of an exercise's cell must stay the same for it to be known under another id


@dataclass(frozen=True, eq=False)
class Cell:
    fields: dict[str, Any]

    @property
    def id(self) -> str:
        return str(self.fields.get("id", ""))

    @property
    def source(self) -> str:
        return "".join(self.fields["source"]).replace("\r\n", "\n")

    @property
    def code(self) -> str:
        return self.source if self.fields["cell_type"] == "code" else ""

    def holding(self, code: str) -> "Cell":
        return Cell(self.fields | {"source": code.splitlines(keepends=True), "outputs": [], "execution_count": None})


def merge(theirs: bytes, release: bytes) -> tuple[bytes, list[str]]:
    """Return the release's notebook with the reader's work in it, and remarks for them. If theirs is that, keep it."""
    old, new = read_cells(theirs), read_cells(release)
    successors = match(old, new)
    filled: dict[Cell, Cell] = {}
    following: dict[Cell | None, list[Cell]] = {cell: [] for cell in [None, *new]}
    remarks, place = [], None
    for cell in old:
        successor = successors.get(cell)
        place, code = successor or place, successor.code if successor else ""
        if READERS_ID.fullmatch(cell.id) and not successor:
            following[place].append(cell)
        elif successor and is_attempted(cell.code) and is_blank(code):
            above = [x.code for x in new[: new.index(successor)]]
            filled[successor] = successor.holding(carry(cell.code, code, above))
        elif is_attempted(cell.code) and not is_attempted(code):  # if both are, it is a worked example
            following[place].append(quoted(cell))
            remarks.append("the exercise of one attempt has gone, so the attempt is kept as text")
        elif not successor and cell.source.strip():
            remarks.append(f"this cell is now only in the backup: {cell.source.strip().splitlines()[0][:60]}")

    cells = following[None] + [x for cell in new for x in (filled.get(cell, cell), *following[cell])]
    if [(x.id, x.source) for x in cells] == [(x.id, x.source) for x in old]:
        return theirs, []
    carried = [cell for cell in cells if cell not in new]
    if not carried:
        return release, remarks
    remarks.insert(0, f"carried over {len(carried)} of your cells")
    if names := missing_names(*([cell.code for cell in group] for group in (carried, old, new))):
        remarks.append(f"your cells use {', '.join(names)}, which the page no longer defines")
    notebook = json.loads(release) | {"cells": [cell.fields for cell in cells]}
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(), remarks


def read_cells(notebook: bytes) -> list[Cell]:
    def read(cell: Any) -> Cell:
        match cell:
            case {"cell_type": str(), "source": str() | list() as lines} if all(isinstance(x, str) for x in lines):
                return Cell(cell)
        raise ValueError("one of its cells has no type or no text")

    match json.loads(notebook):
        case {"cells": list(cells)}:
            return [read(cell) for cell in cells]
    raise ValueError("it has no list of cells")


def match(old: list[Cell], new: list[Cell]) -> dict[Cell, Cell]:
    """Return the new cell that succeeds each old one, if any does: that with its id, or else the most like it."""
    free = {cell.id: cell for cell in new}
    successors = {cell: free.pop(cell.id) for cell in old if cell.id in free}
    for cell in old:
        if cell not in successors:
            # What follows `.attempt(` is the reader's, and would hide the likeness.
            texts = {x.source.partition(".attempt(")[0]: x for x in reversed(free.values())}
            for text in get_close_matches(cell.source.partition(".attempt(")[0], texts, n=1, cutoff=ALIKE):
                if is_attempted(cell.code) or cell.source == texts[text].source or not READERS_ID.fullmatch(cell.id):
                    successors[cell] = free.pop(texts[text].id)
    return successors


def quoted(cell: Cell) -> Cell:
    """Return an attempt as text, which cannot stop the page from running."""
    text = f"Your attempt at an exercise that this page no longer has:\n\n````python\n{cell.source}\n````"
    return Cell({"cell_type": "markdown", "id": str(uuid4()), "metadata": {}, "source": text})
