"""Plain text for error messages, made from the LaTeX so that the two cannot disagree."""

import re
import sys

from sympy import Expr

from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.printing.notations import ACCENTS, CHARACTERS, SUPERSCRIPTS

FONT = re.compile(r"\\(?:math[a-z]+|boldsymbol|operatorname|text)\{([^{}]*)\}")
ACCENT = re.compile(rf"\\({'|'.join(ACCENTS)})\{{([^{{}}]*)\}}")
SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")
MATRIX = re.compile(r"\\begin\{pmatrix\}((?:(?!\\begin).)*?)\\end\{pmatrix\}")
FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
SPELT_OUT = {character: f"\\{command} " for command, character in CHARACTERS.items()}
SPELT_OUT |= {"ᵀ": "^T", "⁻": "^-", "¹": "1", "²": "^2", "−": "-", "†": "^+", "✓": "OK:", "✗": "X:"}


def text(expr: Expr) -> str:
    return latex_to_text(latex(expr))


def printable(words: str) -> str:
    """Spell out each character that standard output cannot take, as under Windows' cp1252."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    spelt = "".join(c if c.encode(encoding, "ignore") else SPELT_OUT.get(c, c) for c in words)
    return spelt.encode(encoding, "backslashreplace").decode(encoding)


def latex_to_text(source: str) -> str:
    while MATRIX.search(source):  # the innermost first
        source = MATRIX.sub(_matrix, source)
    for script, plain in SUPERSCRIPTS.items():
        source = source.replace(script, plain)
    source = re.sub(r"\\[Bb]igg?[lr]|(?<=\\l[vV]ert) ", lambda size: "\\," if size[0] == " " else "", source)
    source = re.sub(r"\\([A-Za-z]+)", lambda command: CHARACTERS.get(command[1], command[0]), source)
    source = re.sub(r"\\unicode\{(\d+)\}", r"〈\1〉", source).replace("\\,", "").replace("∂ ", "∂")
    previous = None
    while source != previous:  # each pass resolves the innermost braces
        previous = source
        source = FRACTION.sub(_fraction, SCRIPT.sub(_script, ACCENT.sub(_accent, FONT.sub(r"\1", source))))
    return re.sub(r"〈(\d+)〉", lambda code: chr(int(code[1])), re.sub(r" +", " ", source)).strip()


def _group(content: str) -> str:
    return f"({content})" if re.search(r"[ +\-=,/]", content) else content


def _matrix(match: re.Match[str]) -> str:
    rows = [row.split(" & ") for row in match[1].split(r" \\ ")]
    separator = ", " if any(" " in cell for row in rows for cell in row) else " "
    return f"[{'; '.join(map(separator.join, rows))}]"


def _accent(match: re.Match[str]) -> str:
    return match[2] + ACCENTS[match[1]]


def _script(match: re.Match[str]) -> str:
    return match[1] + _group(match[2])


def _fraction(match: re.Match[str]) -> str:
    return f"({_group(match[1])}/{_group(match[2])})"
