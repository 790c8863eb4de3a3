"""From a file to its texts: one, or one for each cell of a notebook."""

import json
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

MAX_CHARACTERS = 2_000_000  # of the notes themselves
MAX_BYTES = 100_000_000  # of a file, since a notebook holds pictures too

_LATEX_SUFFIXES = (".tex", ".ltx", ".sty", ".cls")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")
_LOOKS_LIKE_LATEX = re.compile(r"^\s*\\(documentclass|chapter|(sub)*section|begin\{document\})", re.MULTILINE)
_LOOKS_LIKE_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat)"')


class Text(NamedTuple):
    name: str
    content: str
    markdown: bool
    cell: int | None = None  # counted from 1, among all the cells of a notebook


def read(path: str | Path) -> list[Text]:
    """Return the texts of a file, or of standard input for `-`."""
    name = "<stdin>" if path == "-" else str(path)
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{name} is larger than {MAX_BYTES // 10**6} MB")
    if data.startswith(b"%PDF"):
        raise ValueError(f"{name} is a PDF; give the LaTeX that it was made from")
    if b"\0" in data:
        raise ValueError(f"{name} is UTF-16, or is not text; save it as UTF-8")
    try:
        return texts(data.decode("utf-8"), name)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{name}:{line}: this is not UTF-8; save the file as UTF-8") from None


def texts(content: str, name: str) -> list[Text]:
    """Tell the format by the name's suffix, or else by the content. Plain text is read as Markdown."""
    content, suffix = content.removeprefix("\ufeff"), Path(name).suffix.lower()
    if suffix == ".ipynb" or _LOOKS_LIKE_NOTEBOOK.match(content):
        found = _cells(content, name)
    else:
        latex = suffix in _LATEX_SUFFIXES or (suffix not in _MARKDOWN_SUFFIXES and _LOOKS_LIKE_LATEX.search(content))
        found = [Text(name, content, not latex)]
    if sum(len(text.content) for text in found) > MAX_CHARACTERS:
        raise ValueError(f"{name} holds more than {MAX_CHARACTERS:,} characters; check it a chapter at a time")
    return [text._replace(content=re.sub(r"\r\n?", "\n", text.content)) for text in found]


def _cells(content: str, name: str) -> list[Text]:
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{name} is not a notebook of format 4") from None
    return [
        Text(name, source, True, number)
        for number, (kind, source) in enumerate(cells, 1)
        if kind == "markdown" or source.startswith(("%%latex", "%%markdown"))
    ]
