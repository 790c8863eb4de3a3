"""Names, subscripts and brackets as LaTeX.

A name is a letter, a Greek name or a word. An ending as in SymPy (tbar, what, xtilde, Dcal, wstar, Phidagger), a
subscript (x_a, mu_ML, C_{N+1}, mu_{a|b}), a label (mu^old, w^(r)) and primes may follow. Anything else stays text.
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
BRACKETS = ("(", r"\big", r"\Big")  # how what `bracket` returns begins
SHORT_BRACKET = 60  # characters of LaTeX
ACCENTED = {"bar": r"\bar", "hat": r"\hat", "tilde": r"\tilde"}
RAISED = {"star": "*", "dagger": r"\dagger"}
NAME = re.compile(
    rf"""(?: (?P<letter>{"|".join(GREEK)}|[A-Za-z]) (?P<ending>{"|".join([*ACCENTED, *RAISED])}|(?<=[A-Z])cal)
           | (?P<word>[A-Za-z]+) )
        (?: _?(?P<number>\d+) | _(?P<lower>[A-Za-z]+) | _\{{(?P<braced>[A-Za-z\d]+(?:[-+|,][A-Za-z\d]+)*)\}} )?
        (?: (?<!star)(?<!dagger) \^(?P<label>old|new|\([A-Za-z\d]+(?:[-+]\d+)?\)) )?
        (?P<primes>'*)""",
    re.ASCII | re.VERBOSE,
)
# A name between dollar signs is LaTeX, so long as it uses only these commands.
_COMMANDS = "|".join(
    [*GREEK, "varphi mathbf mathrm mathcal mathbb hat tilde bar frac cdot ldots mid top max dagger".replace(" ", "|")]
)
TYPED = re.compile(rf"\$((?:[\w {{}}()\[\]^+\-*=,.'/]|\\(?:{_COMMANDS})(?![A-Za-z]))+)\$('*)")
INDICES = re.compile("[a-z]{2}|[ijkn]{3}")  # a subscript such as nk or ijk lists indices, and any other is a word


def name_latex(name: str, *, bold: bool = False) -> str:
    if typed := TYPED.fullmatch(name):
        return typed[1] + typed[2]
    if not (match := NAME.fullmatch(name)):
        return literal(name)
    ending, subscript = match["ending"], match["number"] or match["lower"] or match["braced"]
    stem = rf"\mathcal{{{match['letter']}}}" if ending == "cal" else _word(match["letter"] or match["word"], bold)
    stem = f"{ACCENTED[ending]}{{{stem}}}" if ending in ACCENTED else stem
    label = " ".join(filter(None, [RAISED.get(ending), _script(match["label"] or "")]))
    return stem + (f"_{{{_script(subscript)}}}" if subscript else "") + match["primes"] + (label and f"^{{{label}}}")


def _script(script: str) -> str:
    def spelt(word: re.Match[str]) -> str:
        return word[0] if INDICES.fullmatch(word[0]) and word[0] not in GREEK else _word(word[0], False)

    return re.sub("[A-Za-z]+", spelt, script)


def subscripted(stem: str, indices: list[str]) -> str:
    """Return a stem with its indices, which have commas between them unless each is plainly one character."""
    separator = "" if all(len(index) == 1 for index in indices) and not "".join(indices).isdigit() else ","
    return f"{bracket(stem) if '_' in stem and not stem.startswith(BRACKETS) else stem}_{{{separator.join(indices)}}}"


def bracket(content: str, opening: str = "(", closing: str = ")") -> str:
    r"""Enclose in brackets of a fixed size: unlike `\left(`, they survive a line break. Short ones need none."""
    content = content if len(content) > SHORT_BRACKET else content.replace(BREAK, "")
    for marks, size in ((r"\\sum|\\prod|\\begin", "Bigg"), (r"\\frac|\\int|\\max", "bigg"), (r"[(^]", "big")):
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
