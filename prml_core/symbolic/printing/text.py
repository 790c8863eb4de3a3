"""Plain text for error messages, made from the LaTeX so that the two cannot disagree."""

import re

from sympy import Expr

from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.printing.names import GREEK

COMMANDS = GREEK | {"partial": "∂", "sum": "∑", "prod": "∏", "cdot": "·", "mid": "|", "ln": "ln", "neq": "≠"}
COMMANDS |= {
    "lvert": "|",
    "rvert": "|",
    "lVert": "‖",
    "rVert": "‖",
    "leq": "≤",
    "geq": "≥",
    "approx": "≈",
    "varphi": "ϕ",
    "exp": "exp",
    "max": "max",
    "ldots": "…",
    "nabla": "∇",
    "int": "∫",
    "sim": "~",
    "to": "→",
    "nLeftrightarrow": "⇎",
    "quad": " ",
    "Leftrightarrow": "⇔",
}
SUPERSCRIPTS = {"T": "ᵀ", "-1": "⁻¹", "2": "²"}
FONT = re.compile(r"\\(?:math[a-z]+|boldsymbol|operatorname|text)\{([^{}]*)\}")
ACCENTS = {"hat": "\N{COMBINING CIRCUMFLEX ACCENT}", "tilde": "\N{COMBINING TILDE}"}
ACCENT = re.compile(r"\\(hat|tilde)\{([^{}]*)\}")
SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")
MATRIX = re.compile(r"\\begin\{pmatrix\}(.*?)\\end\{pmatrix\}")
FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")


def text(expr: Expr) -> str:
    return latex_to_text(latex(expr))


def latex_to_text(source: str) -> str:
    source = MATRIX.sub(_matrix, source)
    source = re.sub(r"\\widehat\{(\\?[A-Za-z]+)\}", "\\1\N{COMBINING CIRCUMFLEX ACCENT}", source)
    source = re.sub(r"\\[Bb]igg?[lr]|(?<=\\l[vV]ert) ", lambda size: "\\," if size[0] == " " else "", source)
    source = re.sub(r"\\([A-Za-z]+)", lambda command: COMMANDS.get(command[1], command[0]), source)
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
    if match[1] == "^" and match[2] in SUPERSCRIPTS:
        return SUPERSCRIPTS[match[2]]
    return match[1] + _group(match[2])


def _fraction(match: re.Match[str]) -> str:
    return f"({_group(match[1])}/{_group(match[2])})"
