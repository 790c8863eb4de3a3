"""Names, subscripts and brackets as LaTeX.

Whatever in a name is not a plain letter, a Greek name or a subscript stays text.
"""

import re
import unicodedata

BREAK = "\0"  # marks a place where a long line may wrap

_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_CAPITAL_NAMES = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
GREEK = {
    name: unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.replace('mb', 'm')}")
    for name in f"{_GREEK_NAMES} {_CAPITAL_NAMES}".split()
}
SHORT_BRACKET = 60  # characters of LaTeX
NAME = re.compile(r"([A-Za-z]+)(?:_([A-Za-z]+|\d+)|(\d+))?('*)", re.ASCII)
# A name between dollar signs is LaTeX, so long as it uses only these commands.
_COMMANDS = "|".join(
    [*GREEK, "varphi mathbf mathrm mathcal mathbb hat tilde bar frac cdot ldots mid top max".replace(" ", "|")]
)
TYPED = re.compile(rf"\$((?:[\w {{}}()\[\]^+\-*=,.'/]|\\(?:{_COMMANDS})(?![A-Za-z]))+)\$('*)")
INDICES = re.compile("[a-z]{2}|[ijkn]{3}")  # a subscript such as nk or ijk lists indices, and any other is a word


def name_latex(name: str, *, bold: bool = False) -> str:
    if typed := TYPED.fullmatch(name):
        return typed[1] + typed[2]
    if not (match := NAME.fullmatch(name)):
        return literal(name)
    stem, subscript = _word(match[1], bold), match[2] or match[3]
    if subscript and (subscript in GREEK or not INDICES.fullmatch(subscript)):
        subscript = _word(subscript, False)
    return (stem if subscript is None else f"{stem}_{{{subscript}}}") + match[4]


def subscripted(stem: str, indices: list[str]) -> str:
    """Return a stem with its indices, which have commas between them unless each is plainly one character."""
    separator = "" if all(len(index) == 1 for index in indices) and not "".join(indices).isdigit() else ","
    return f"{bracket(stem) if '_' in stem else stem}_{{{separator.join(indices)}}}"


def bracket(content: str, opening: str = "(", closing: str = ")") -> str:
    r"""Enclose in brackets of a fixed size: unlike `\left(`, they survive a line break. Short ones need none."""
    content = content if len(content) > SHORT_BRACKET else content.replace(BREAK, "")
    for marks, size in ((r"\\sum|\\prod", "Bigg"), (r"\\frac|\\int|\\max", "bigg"), (r"[(^]", "big")):
        if re.search(marks, content):
            return f"\\{size}l{opening}{content}\\{size}r{closing}"
    return f"{opening}{content}{closing}"


def _word(word: str, bold: bool) -> str:
    if word in GREEK:
        return rf"\boldsymbol{{\{word}}}" if bold else f"\\{word}"
    if bold:
        return rf"\mathbf{{{word}}}" if len(word) == 1 else rf"\mathsf{{{word}}}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def literal(name: str) -> str:
    """Spell out by its code every character that could mean something to LaTeX or to HTML."""
    spelt = "".join(c if c.isalnum() else rf"\unicode{{{ord(c)}}}" for c in name)
    return rf"\mathtt{{{spelt}}}"
