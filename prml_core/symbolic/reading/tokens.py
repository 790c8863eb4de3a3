"""LaTeX as a list of tokens, each of which knows its line."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Token(NamedTuple):
    text: str  # one character, or a command with its backslash
    line: int


Tokens = tuple[Token, ...]

ORDERS = ("<", ">", r"\leq", r"\geq", r"\prec", r"\succ", r"\preceq", r"\succeq")
SIGNS = frozenset([r"=", r":=", r"\propto", r"\approx", r"\iff", r"\implies", r"\neq", *ORDERS])
_PIECE = re.compile(r"\\[a-zA-Z@]+|\\.|%[^\n]*|\s+|.", re.DOTALL)


def tokenised(latex: str, line: int = 1) -> Tokens:
    """Return the tokens of text that begins on `line`.

    A comment is one token. So is a stretch of white space: `\\par` if it holds a blank line, and otherwise a space.
    """
    tokens = []
    for piece in _PIECE.findall(latex):
        breaks = piece.count("\n")
        if piece[-1].isspace() and piece[0] != "%":
            piece = r"\par" if breaks > 1 else " "
        tokens.append(Token(piece, line))
        line += breaks
    return tuple(tokens)


def spelling(tokens: Iterable[Token]) -> str:
    """Return the characters of a name or a number."""
    return "".join(x.text for x in tokens).strip()


def source(tokens: Iterable[Token]) -> str:
    """Return tokens as LaTeX."""
    return "".join(f"{x.text} " if x.text[1:].isalpha() else x.text for x in tokens).strip()
