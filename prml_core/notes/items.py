"""What a document holds, in reading order, once its macros are expanded."""

from typing import NamedTuple

from prml_core.symbolic.reading.tokens import Tokens


class Relation(NamedTuple):
    """A sign, and the expression or, after ⇔ and ⇒, the equation that follows it."""

    sign: str  # =, :=, \propto, \approx, \iff, \implies, <, >, \leq, \geq or \neq
    line: int
    right: Tokens
    tag: str = ""  # the number that its row carries, such as 7.85
    fault: str = ""  # why `right` could not be expanded


class Run(NamedTuple):
    """An expression and the relations that follow from it. `first` is empty if it goes on from the run before."""

    first: Tokens
    relations: tuple[Relation, ...]
    inline: bool = False  # whether it stands inside a sentence


class Declaration(NamedTuple):
    """A comment that begins with `let`, `const in` or `given`."""

    keyword: str
    line: int
    words: str  # the rest of the comment, as typed
    tokens: Tokens  # the same, with its macros expanded


class Citation(NamedTuple):
    """A number that may be one of PRML's equations, such as 7.85, in a tag, a label, a reference or the prose."""

    label: str
    line: int


class Heading(NamedTuple):
    """The start of a section, where letters may take new meanings."""

    line: int


Item = Run | Declaration | Citation | Heading
