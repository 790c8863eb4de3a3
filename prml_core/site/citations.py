"""Which functions and tests speak of which equations, read from docstrings that say `PRML (7.87), (7.88)`."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

NUMBER = re.compile(r"\(((?:\d+|[A-E])\.\d+)\)")
CITATION = re.compile(rf"PRML\s+(?:{NUMBER.pattern}(?:,?\s+(?:and\s+)?|[-–])?)+")
RANGE = re.compile(r"\((\d+|[A-E])\.(\d+)\)[-–]\(\1\.(\d+)\)")


def cited_labels(docstring: str) -> Iterator[str]:
    for citation in CITATION.finditer(docstring):
        yield from NUMBER.findall(citation[0])
        for chapter, first, last in RANGE.findall(citation[0]):
            yield from (f"{chapter}.{n}" for n in range(int(first) + 1, int(last)))


def citing(files: Iterable[Path]) -> dict[str, list[tuple[Path, str]]]:
    """Return, for each label, the file and the name of every function, class and method that cites it."""
    found = defaultdict(list)
    for path in sorted(files):
        for name, docstring in _docstrings(ast.parse(path.read_text(encoding="utf-8"))):
            for label in dict.fromkeys(cited_labels(docstring)):
                found[label].append((path, name))
    return found


def _docstrings(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, str]]:
    for node in scope.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield prefix + node.name, ast.get_docstring(node) or ""
        if isinstance(node, ast.ClassDef):
            yield from _docstrings(node, f"{node.name}.")
