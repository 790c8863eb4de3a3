"""What LaTeX that an author typed will say to a reader: how firmly it holds together, and which letters it shows."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from prml_core.symbolic.printing.names import GREEK, INDICES
from prml_core.symbolic.printing.notations import TRANSPOSE, Grip

DECORATION = re.compile(r"\\(?:[Bb]igg?[lr]?|left|right)(?![A-Za-z])|\\[,;! ]")
GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]|\\l[vV]ert(?:(?!\\l[vV]ert).)*?\\r[vV]ert")
TAKES_A_GROUP = re.compile(r"(?:\\[A-Za-z]+|[_^}□]) ?$")  # any other braces are invisible
OPERATOR = r"\\(?:ln|log|sum|prod|int|max|min|nabla|partial)(?![A-Za-z])"
FUNCTION = r"\\(?:(?:exp|det|(?:sin|cos|tan)h?)(?![A-Za-z])|operatorname□)(?! ?○)"  # with no brackets after it
LETTER = rf"(?!{OPERATOR}|{FUNCTION})(?:\\[A-Za-z]+|[^\W_])"
STEM = rf"(?:(?!\\[dt]?frac|\d){LETTER}(?:(?<=[A-Za-z]{{2}}) ?□)?)"  # □ is a group in braces, and ○ one in brackets
HEAD = rf"(?:{STEM}|\d+|○)"
SCRIPT = rf"(?:{LETTER}|□|\*)"
SHAPES = {
    Grip.ATOM: rf"{HEAD}'*(?:_{SCRIPT})?'*|{STEM}(?:[_^]{SCRIPT}|')*○",
    Grip.CLOSED: rf"(?:{HEAD}|{STEM}(?:[_^]{SCRIPT}|')*○|\\[dt]?frac□□)(?:[_^]{SCRIPT}|')*",
    Grip.SUM: r".+(?:[-−+=<>,]|\\(?:pm|mp|mid|to|over)\b).*",
    Grip.SIGNED: r"(?:[-−+]|\\(?:pm|mp)\b).*",
    Grip.OPEN: rf".*(?:/|{OPERATOR}|{FUNCTION}).*",
    Grip.PRODUCT: r".*",
}
FONT = re.compile(r"\\(?:mathbf|boldsymbol|bm|mathit)\s*(?:\{([^{}]*)\}|(\\[A-Za-z]+|\w))")
# Upright words, other alphabets and accents make letters of their own.
OTHER_LETTER = re.compile(r"\\(?:math[a-z]+|operatorname|text[a-z]*|(?:wide)?hat|(?:wide)?tilde|bar)\{[^{}_]*\}")
WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,}")
SCRIPT_WORD = re.compile(r"(?<=[_^]\{)(?:\\rm )?([A-Za-z]{3,})(?=\})")
MARKS = re.compile(r" ?(?:'|[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\S))+")
POWER = re.compile(r"\^(?![□*(]|\\(?:star|ast|prime))[^_']*")  # xʸ and xᵀ still speak of x, unlike x* and x⁽ʳ⁾
MOMENT = re.compile(
    r"(?:\\mathbb\{E\}|\{(?:var|cov)\})\[([^\[\]]*)\]|(?:\\mu|\\[sS]igma|\b[mS])\}?_(\{(?:[^{}]|\{[^{}]*\})*\}|\w)"
)
ANY_MEMBER = r"_\cdot"  # the marks of a family, whatever its index
GREEK_COMMANDS = str.maketrans({letter: rf"\{name} " for name, letter in GREEK.items()})


class Letter(NamedTuple):
    """A letter as it appears, in any font. `marks` are the primes and scripts that make it another name."""

    stem: str
    marks: str


@lru_cache(maxsize=10_000)
def grip(source: str) -> Grip:
    def reduced(group: re.Match[str]) -> str:
        if group[0][0] != "{":
            return "○"
        return "□" if TAKES_A_GROUP.search(group.string[: group.start()][-20:]) else group[0][1:-1]

    outline, previous = DECORATION.sub("", source), None
    while outline != previous:
        previous, outline = outline, GROUP.sub(reduced, outline)
    return next(grip for grip, shape in SHAPES.items() if re.fullmatch(shape, outline.strip(), re.DOTALL))


@lru_cache(maxsize=10_000)
def letters(source: str) -> tuple[Letter, ...]:
    """Return every letter in reading order, those in scripts and in arguments too."""
    source = WORD.sub(lambda word: rf"\{word[0]} " if word[0] in GREEK else word[0], source)
    source = SCRIPT_WORD.sub(lambda word: word[0] if INDICES.fullmatch(word[1]) else "□", source)
    source = FONT.sub(lambda font: f" {font[1] or font[2]}", source.translate(GREEK_COMMANDS))
    source = OTHER_LETTER.sub("□", source.replace(TRANSPOSE, ""))
    found = []
    for stem in re.finditer(r"\\[A-Za-z]+|[A-Za-z]", source):
        marks = MARKS.match(source, stem.end())
        found.append(Letter(stem[0], POWER.sub("", re.sub("[{} ]", "", marks[0] if marks else ""))))
    return tuple(found)


def as_latex(name: str) -> str:
    """Return the mathematics in a name that is shown as plain text, such as xᵢ or "noise at n", without its words."""
    name = "".join(map(_with_script_sign, name))
    return WORD.sub(lambda word: word[0] if word[0] in GREEK or INDICES.fullmatch(word[0]) else "□", name)


def without_moments(source: str, of: Letter) -> str:
    """Leave out E[x], μₓ and the like, which show x but do not depend on it."""

    def is_of(subject: str) -> bool:
        shown = letters(subject)
        return set(shown) == {of} or (of.marks == ANY_MEMBER and any(x.stem == of.stem for x in shown))

    return MOMENT.sub(lambda moment: "□" if is_of(moment[1] or moment[2] or "") else moment[0], source)


def appearance(source: str) -> str:
    """Return LaTeX without what leaves no mark on the page."""
    return re.sub(r"[{}\s]|\\mathtt", "", source.translate(GREEK_COMMANDS))


def _with_script_sign(character: str) -> str:
    sign = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(character).partition(" ")[0])
    return sign + unicodedata.normalize("NFKC", character) if sign else character
