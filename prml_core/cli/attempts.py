"""The code of an exercise's cell: some statements that set the exercise, and then `task.attempt(...)`.

An attempt may be unfinished and not yet Python, so it is carried as text.
"""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from symtable import symtable

ATTEMPT = re.compile(r"\w+\.attempt\(")
BLANK = re.compile(r"\s*(# Your [^\n]* here[^\n]*\.\s*)?\)\s*")


def is_blank(code: str) -> bool:
    """Return whether a cell sets an exercise that is not yet attempted."""
    return (call := ATTEMPT.search(code)) is not None and BLANK.fullmatch(code, call.end()) is not None


def is_attempted(code: str) -> bool:
    return ATTEMPT.search(code) is not None and not is_blank(code)


def carry(old: str, new: str, page: list[str]) -> str:
    """Return the new cell with the old one's attempt, and with the statements that the reader added before it.

    `page` is the code of the cells above the new one.
    """
    old_setting, old_call, attempt = split(old)
    setting, call, _ = split(new)
    said, named = {ast.dump(node) for node, _ in statements(setting)}, bound([setting]) | words(old_call)

    def is_readers(node: ast.stmt, text: str) -> bool:
        names = bound([ast.unparse(node)])
        if isinstance(node, ast.Import | ast.ImportFrom):
            return bool(names & words(old.replace(text, "")) - named - bound(page))
        return ast.dump(node) not in said and not names & named

    if found := statements(old_setting):
        added = "".join(text for node, text in found if is_readers(node, text))
        added += old_setting[sum(len(text) for _, text in found) :]  # the comments above the call
    else:  # not Python without the call, as with `mark = task.attempt(`
        added = "".join(line for line in old_setting.splitlines(keepends=True) if line not in setting.splitlines(True))
    theirs = (added if added.strip() and not setting.endswith(added) else "") + old_call + attempt
    old_name, name = (x.partition(".")[0] for x in (old_call, call))
    return setting + re.sub(rf"(?<![\w.]){old_name}(?=\.\w)", name, theirs)  # The task may have a new name.


def missing_names(carried: list[str], old_page: list[str], new_page: list[str]) -> list[str]:
    """Return the names that the reader's lines use, and that only the old page defined."""
    written = set("\n".join(carried).splitlines()) - set("\n".join(new_page).splitlines())
    return sorted(words("\n".join(written)) & bound(old_page) - bound(new_page + carried))


def split(code: str) -> tuple[str, str, str]:
    """Return what comes before the first `task.attempt(`, that itself, and what comes after."""
    call = next(ATTEMPT.finditer(code))
    return code[: call.start()], call[0], code[call.end() :]


def statements(code: str) -> list[tuple[ast.stmt, str]]:
    """Return each statement with its text and the comments above it, or none if the code is not Python."""
    try:
        nodes = ast.parse(code).body
    except SyntaxError:
        return []
    lines, ends = code.splitlines(keepends=True), [0, *(node.end_lineno for node in nodes)]
    return [(node, "".join(lines[start:end])) for node, (start, end) in zip(nodes, pairwise(ends), strict=True)]


def bound(cells: Iterable[str]) -> set[str]:
    """Return the names that these cells define."""
    names = set()
    for code in cells:
        with suppress(SyntaxError):
            names |= {symbol.get_name() for symbol in symtable(code, "cell", "exec").get_symbols() if symbol.is_local()}
    return names


def words(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])\w+", re.sub("#.*", "", code)))
