"""The printer's LaTeX as MathML, which a browser typesets with no script and no download."""

import re
import unicodedata
from html import escape, unescape

from prml_core.symbolic.printing.notations import CHARACTERS
from prml_core.symbolic.reading.stream import Stream
from prml_core.symbolic.reading.tokens import Tokens, tokenised

_FORMULA = re.compile(r'(?<=<span class="math">)\\\(([^<]*)\\\)(?=</span>)')
_SIGNS = CHARACTERS | {"iff": "⇔", "implies": "⇒", "propto": "∝", "times": "×", "infty": "∞", "in": "∈", "top": "⊤"}
_SIGNS |= {"phi": "ϕ", "varphi": "φ", "epsilon": "ϵ", "mid": "∣", "sim": "∼", "cdot": "⋅", "|": "‖", "{": "{", "}": "}"}
_SIGNS |= {"Vert": "‖"}
_ALPHABETS = {r"\mathbf": "BOLD", r"\boldsymbol": "BOLD", r"\mathcal": "SCRIPT", r"\mathbb": "DOUBLE-STRUCK"}
_WORDS = (r"\mathrm", r"\mathsf", r"\mathtt", r"\operatorname", r"\text")
_ACCENTS = {r"\hat": "^", r"\widehat": "^", r"\tilde": "~", r"\widetilde": "~", r"\bar": "¯"}
_SIZES = {"big": 1.2, "Big": 1.6, "bigg": 2.1, "Bigg": 2.5}
_THIN = '<mspace width=".17em"></mspace>'


def typeset(html: str) -> str:
    """Return a panel's HTML with MathML for each formula."""
    return _FORMULA.sub(lambda formula: mathml(unescape(formula[1])), html)


def mathml(latex: str) -> str:
    """Return one formula. A command that the printer does not write is shown as typed."""
    style = ' displaystyle="true"' if latex.startswith(r"\displaystyle") else ""
    latex = latex.removeprefix(r"\displaystyle").replace(":=", "≔")
    return f"<math{style}>{_row(tokenised(latex))}</math>"


def _row(tokens: Tokens) -> str:
    stream = Stream(tokens)
    elements: list[str] = []
    while text := stream.peek():
        base, scripts = _element(stream), {}
        if text == "-" and (not elements or elements[-1] in ("<mo>=</mo>", "<mo>,</mo>")):
            base = '<mo lspace="0" rspace="0">−</mo>'
        while stream.peek() in ("_", "^"):
            mark = stream.pop().text
            scripts[mark] = _element(stream)
        if scripts:
            names = ("under", "over") if text in (r"\sum", r"\prod", r"\max") else ("sub", "sup")
            tag = "m" + "".join(name for mark, name in zip("_^", names, strict=True) if mark in scripts)
            base = f"<{tag}>{base}{scripts.get('_', '')}{scripts.get('^', '')}</{tag}>"
        elements.append(f"{_THIN * bool(elements)}{base}{_THIN}" if text in (r"\ln", r"\max", r"\exp") else base)
    return f"<mrow>{''.join(elements)}</mrow>"


def _element(stream: Stream) -> str:
    text = stream.token().text
    if text == "{":
        return _row(stream.until("}")).replace("<mrow></mrow>", "<mi></mi>")
    if text == r"\frac":
        return f"<mfrac>{_element(stream)}{_element(stream)}</mfrac>"
    if text == r"\sqrt":
        return f"<msqrt>{_element(stream)}</msqrt>"
    if text in _ACCENTS:
        return f'<mover accent="true">{_element(stream)}<mo>{_ACCENTS[text]}</mo></mover>'
    if text in _ALPHABETS:
        return f"<mi>{escape(''.join(_styled(x, _ALPHABETS[text]) for x in _letters(stream.argument())))}</mi>"
    if text in _WORDS:
        word = escape(_letters(stream.argument())).replace(" ", "\N{NO-BREAK SPACE}")
        return f'<mi mathvariant="normal">{word}</mi>'
    if text == r"\begin" and stream.name() == "pmatrix":
        return _matrix(stream)
    if size := re.fullmatch(r"\\([bB]igg?)[lr]", text):
        bracket, height = escape(_character(stream.token().text)), _SIZES[size[1]]
        limits = f'minsize="{height}em" maxsize="{height}em" symmetric="true" stretchy="true"'
        return f'<mrow><mo lspace="0" rspace="0" {limits}>{bracket}</mo></mrow>'
    if text in (r"\,", r"\;", r"\quad"):
        return _THIN
    if text in (r"\left", r"\right"):
        return _element(stream)
    return _leaf(text)


def _leaf(text: str) -> str:
    character = escape(_character(text))
    if character.isdigit() or text == ".":
        return f"<mn>{character}</mn>"
    if character.isalpha() or text in (r"\partial", r"\nabla", r"\infty", r"\ldots", "'"):
        upright = ' mathvariant="normal"' * (text[1:2].isupper() or text == r"\nabla")
        return f"<mi{upright}>{character}</mi>"
    tight = ' stretchy="false" lspace="0" rspace="0"' * (character in "()[]{}|‖/")
    return f"<mo{tight}>{character}</mo>"


def _matrix(stream: Stream) -> str:
    rows: list[list[Tokens]] = [[()]]
    for token in stream.until(r"\end"):
        if token.text == "\\\\":
            rows.append([()])
        elif token.text == "&":
            rows[-1].append(())
        else:
            rows[-1][-1] += (token,)
    stream.argument()
    table = "".join(f"<mtr>{''.join(f'<mtd>{_row(cell)}</mtd>' for cell in row)}</mtr>" for row in rows)
    return f"<mrow><mo>(</mo><mtable>{table}</mtable><mo>)</mo></mrow>"


def _character(text: str) -> str:
    return _SIGNS.get(text[1:], text) if len(text) > 1 else {"-": "−", "'": "′", "*": "∗"}.get(text, text)


def _letters(tokens: Tokens) -> str:
    letters = "".join(_character(x.text) for x in tokens)
    return re.sub(r"\\unicode\{(\d+)\}", lambda code: chr(int(code[1])), letters).replace("{", "").replace("}", "")


def _styled(letter: str, alphabet: str) -> str:
    """Return a letter in a mathematical alphabet. Unicode keeps a few of them in another block."""
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter
