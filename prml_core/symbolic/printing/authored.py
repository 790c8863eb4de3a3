"""What LaTeX that an author typed will say to a reader: how firmly it holds together, and which letters it shows."""

import re
from functools import lru_cache
from typing import NamedTuple

from prml_core.symbolic.printing.names import GREEK
from prml_core.symbolic.printing.notations import TRANSPOSE, Grip

DECORATION = re.compile(r"\\(?:[Bb]igg?[lr]?|left|right)(?![A-Za-z])|\\[,;! ]")
GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]|\\l[vV]ert(?:(?!\\l[vV]ert).)*?\\r[vV]ert")
LETTER = r"(?:\\[A-Za-z]+|[^\W_])"
HEAD = rf"(?:\\(?!frac)[A-Za-z]+ ?□|{LETTER}|\d+|□|○)"  # □ is a group in braces, and ○ one in brackets
SCRIPT = rf"(?:{LETTER}|□|\*)"
SHAPES = {
    Grip.ATOM: rf"{HEAD}'*(?:_{SCRIPT})?'*|{HEAD}(?:[_^]{SCRIPT}|')*○",
    Grip.CLOSED: rf"(?:{HEAD}(?:[_^]{SCRIPT}|')*○?|\\frac□□)(?:[_^]{SCRIPT}|')*",
    Grip.SUM: r".+(?:[-+=<>,]|\\(?:pm|mp|mid|to)\b).*",
    Grip.SIGNED: r"[-+].*",
    Grip.OPEN: r".*(?:/|\\(?:ln|log|sum|prod|int|max|min|nabla|partial)(?![A-Za-z])).*",
    Grip.PRODUCT: r".*",
}
FONT = re.compile(r"\\(?:mathbf|boldsymbol|bm|mathit)\s*(?:\{([^{}]*)\}|(\\[A-Za-z]+|\w))")
# Upright words, other alphabets and accents make letters of their own.
OTHER_LETTER = re.compile(r"\\(?:math[a-z]+|operatorname|text[a-z]*|(?:wide)?hat|(?:wide)?tilde|bar)\{[^{}]*\}")
MARKS = re.compile(r" ?(?:'|[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\S))+")
POWER = re.compile(r"\^-?\d+|\^(?:T|\\top)$")  # x² and xᵀ still speak of x
GREEK_COMMANDS = str.maketrans({letter: rf"\{name} " for name, letter in GREEK.items()})


class Letter(NamedTuple):
    """A letter as it appears, in any font. `marks` are the primes and scripts that make it another name."""

    stem: str
    marks: str


@lru_cache(maxsize=10_000)
def grip(source: str) -> Grip:
    outline, previous = DECORATION.sub("", source), None
    while outline != previous:
        previous, outline = outline, GROUP.sub(lambda group: "□" if group[0][0] == "{" else "○", outline)
    return next(grip for grip, shape in SHAPES.items() if re.fullmatch(shape, outline.strip(), re.DOTALL))


@lru_cache(maxsize=10_000)
def letters(source: str) -> tuple[Letter, ...]:
    """Return every letter in reading order, those in scripts and in arguments too."""
    source = FONT.sub(lambda font: f" {font[1] or font[2]}", source.translate(GREEK_COMMANDS))
    source = OTHER_LETTER.sub("□", source.replace(TRANSPOSE, ""))
    found = []
    for stem in re.finditer(r"\\[A-Za-z]+|[A-Za-z]", source):
        marks = MARKS.match(source, stem.end())
        found.append(Letter(stem[0], POWER.sub("", re.sub("[{} ]", "", marks[0] if marks else ""))))
    return tuple(found)
