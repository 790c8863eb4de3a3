"""Pasted Unicode letters, as the LaTeX that prints them."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from prml_core.symbolic.reading.tokens import Token, tokenised

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho
sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
GREEK = frozenset("\\" + name for name in _GREEK_NAMES.split())
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_FONTS = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT CAPITAL": r"\mathcal"}
_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}


def spelled_out(tokens: Iterable[Token]) -> Iterator[Token]:
    """Yield tokens with β as `\\beta`, 𝐱 as `\\mathbf{x}`, ⁻¹ as `^{-1}`, and so on."""
    for script, group in groupby(tokens, _script):
        run = list(group)
        inner = [y for x in run for y in ((x,) if x.text.isascii() else tokenised(_latex(x.text), x.line))]
        yield from (*tokenised(script + "{", run[0].line), *inner, Token("}", run[-1].line)) if script else inner


def _script(token: Token) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(token.text[0]).partition(" ")[0], "")


def _latex(character: str) -> str:
    if len(character) > 1:
        return character
    if unicodedata.category(character) == "Cf":  # invisible
        return ""
    plain = unicodedata.normalize("NFKD", character).replace("−", "-")
    if plain[1:] in _ACCENTS:
        return f"{_ACCENTS[plain[1:]]}{{{_latex(plain[0])}}}"
    if len(plain) > 1 or plain in "{}%\\":
        return character
    name = unicodedata.name(plain, "").replace("LAMDA", "LAMBDA")
    letter = name.rpartition(" ")[2]
    command = "\\" + (letter.title() if plain.isupper() else letter.lower())
    if name.startswith("GREEK") and command in GREEK:
        plain = command
    font = next((font for word, font in _FONTS.items() if word in unicodedata.name(character, "")), "")
    return f"{font}{{{plain}}}" if font else plain
