"""LaTeX as a list of tokens, each of which knows its line."""

from collections.abc import Iterable
from typing import NamedTuple


class Token(NamedTuple):
    text: str  # one character, or a command with its backslash
    line: int


Tokens = tuple[Token, ...]


def source(tokens: Iterable[Token]) -> str:
    """Return tokens as LaTeX."""
    return "".join(f"{x.text} " if x.text[1:].isalpha() else x.text for x in tokens).strip()
