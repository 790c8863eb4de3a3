r"""One spelling for each thing, once macros are expanded, so that the parser need not know how it was typeset.

Arguments gain their braces, fonts reach each letter, and bars take their side. What is left of the layout is what
parts one equation from the next: `&`, `\\`, `\quad` for any wide space, `\text{..}` for prose, and `\tag{..}`,
which is one token.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from prml_core.symbolic.reading.characters import GREEK, spelled_out
from prml_core.symbolic.reading.stream import Stream
from prml_core.symbolic.reading.tokens import SIGNS, Token, Tokens, spelling

MAX_DEPTH = 50  # of braces and arguments

Atoms = list[Tokens]  # each is a token, a group, a script, or a command with its arguments

OPERATORS = frozenset(("+", "-", r"\cdot", "/"))
_ARITY = {r"\frac": 2, r"\binom": 2, r"\hat": 1, r"\tilde": 1, r"\bar": 1, r"\sqrt": 1}
_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal"}
_FONTS = (*_SWITCHES.values(), r"\mathbb")
_FUNCTIONS = {name: "\\" + name for name in ["ln", "exp", "det", "max", "min", "tanh", "sinh", "cosh"]} | {
    "log": r"\ln"
}
_BIG_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}  # as in \Sigma_{n=1}^N
_OPENING = {"|": r"\lvert", r"\|": r"\lVert", "<": r"\langle"}
_CLOSING = {"|": r"\rvert", r"\|": r"\rVert", ">": r"\rangle"}
_SIDES = {r"\left": _OPENING, r"\mathopen": _OPENING, r"\right": _CLOSING, r"\mathclose": _CLOSING}
_DIGRAPHS = {(":", "="): ":=", ("=", ":"): "=", ("<", "="): r"\leq", (">", "="): r"\geq", (r"\not", "="): r"\neq"}
_ROWS = re.compile(r"\\(begin|end)\{(aligned|alignedat|split|[lr]?gathered|multlined|align|gather|equation|eqnarray)\}")
_MATRIX = re.compile(r"\\(begin|end)\{(?:([pbBvV]?)(?:small)?matrix|(array))\}")
_LENGTH = re.compile(r"(-?[0-9]*\.?[0-9]+)(em|ex|pt|mm|cm|in|mu|px|zw)")
_ROW_SPACE = re.compile(rf"\[ ?({_LENGTH.pattern}|[-.0-9]*\\[a-z]*skip) ?\]")
_EMS = {"em": 1, "zw": 1, "ex": 0.43, "pt": 0.1, "px": 0.1, "mm": 0.28, "cm": 2.8, "in": 7.2, "mu": 1 / 18}
# Single words that join equations. Any other single word is a name, such as Tr or const.
_CONNECTIVES = re.compile(
    "and|or|for|if|iff|where|when|with|since|because|so|then|thus|hence|therefore|as|by|let|given|gives|otherwise"
    "|und|oder|mit|wobei|also|et|ou|avec|donc|pour|con|donde|para"
)


def canonical(tokens: Iterable[Token]) -> Tokens:
    return _flat(_Reader(Stream(list(spelled_out(tokens))), 0).atoms())


def without_layout(tokens: Iterable[Token]) -> Tokens:
    """Return an expression without its layout. A matrix, like any other environment, keeps its rows and columns."""
    kept: list[Token] = []
    depth = 0
    for token in tokens:
        text = token.text
        depth += text.startswith(r"\begin{") - text.startswith(r"\end{")
        if text.startswith(r"\end{") and kept and kept[-1].text == "\\\\":
            kept.pop()
        if text == r"\text":
            kept.append(Token(r"\mathrm", token.line))
        elif not (text == r"\quad" or text.startswith(r"\tag{") or (text in ("&", "\\\\") and depth <= 0)):
            kept.append(token)
    return tuple(kept)


class _Reader:
    """Reads what one pair of braces holds."""

    def __init__(self, stream: Stream, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise ValueError(f"braces are nested more than {MAX_DEPTH} deep")
        self.stream, self.depth = stream, depth
        self.done: Atoms = []
        self.lefts: list[int | None] = []  # where each open \left put its bracket, if it has one

    def atoms(self) -> Atoms:
        while self.stream.peek():
            token = self.stream.pop()
            if token.text in (r"\over", r"\choose"):
                command = Token(r"\frac" if token.text == r"\over" else r"\binom", token.line)
                return [(command, *_braced(self.done, token), *_braced(self._rest(), token))]
            atoms = self._next(token)
            if self.done and atoms and (sign := _DIGRAPHS.get((self.done[-1][0].text, atoms[0][0].text))):
                atoms[0] = (Token(sign, self.done.pop()[0].line),)
            self.done += atoms
        return self.done

    def _inside(self, tokens: Sequence[Token]) -> Atoms:
        return _Reader(Stream(tokens), self.depth + 1).atoms()

    def _rest(self) -> Atoms:
        return _Reader(self.stream, self.depth + 1).atoms()

    def _argument(self) -> Atoms:
        if self.stream.peek() == "{":
            return self._inside(self.stream.argument())
        return _Reader(self.stream, self.depth + 1)._next(self.stream.pop())

    def _next(self, token: Token) -> Atoms:
        stream, (text, line) = self.stream, token
        if text == "{":
            return self._group(self._inside(stream.until("}")), token)
        if text == "}":
            raise ValueError("a brace closes that was not opened")
        if text in ("^", "_"):
            return _script(token, self._argument())
        if text == "." and stream.touches("."):
            while stream.touches("."):
                stream.pop()
            return [(Token(r"\ldots", line),)]
        if text in _BIG_LETTERS and re.match(r"_\{[a-z] ?=", stream.glimpse(5)):
            return [(Token(_BIG_LETTERS[text], line),)]
        if text[0] != "\\":
            return [(token,)]
        if text == r"\sqrt" and (degree := stream.optional()):
            root = (Token("1", line), Token("/", line), *_braced(self._inside(degree), token))
            return [_braced(self._argument(), token), (Token("^", line), *_braced([root], token))]
        if text in _ARITY:
            return [(token, *_flat(_braced(self._argument(), token) for _ in range(_ARITY[text])))]
        if text in _FONTS:
            return _in_font(token, self._argument())
        if text in _SWITCHES:  # People write \bf{x} for {\bf x}.
            return _in_font(Token(_SWITCHES[text], line), self._argument() if stream.peek() == "{" else self._rest())
        if text in _SIDES:
            return self._bracket(token)
        if text == r"\middle":
            return [(Token(r"\mid", line),) if spelling(atom) == "|" else atom for atom in self._argument()]
        if text == r"\text":
            return self._text(token)
        if text == r"\underbrace":
            content = self._argument()
            if stream.take("_", "^"):
                self._argument()
            return [_braced(content, token)]
        if text == r"\overset":
            note, base = self._argument(), self._argument()
            if spelling(_flat(base)) in _FUNCTIONS.values():
                return [*base, *_script(Token("_", line), note)]
            defines = spelling(_flat(base)) == "=" and re.search(r"def|\\triangle|\\Delta", spelling(_flat(note)))
            return [(Token(":=", line),)] if defines else base
        return self._layout(token)

    def _layout(self, token: Token) -> Atoms:
        stream, (text, line) = self.stream, token
        if text == r"\tag":
            stream.take("*")
            return [(Token(rf"\tag{{{stream.name().strip('()$')}}}", line),)]
        if text == r"\hspace":
            stream.take("*")
            return _space(stream.name(), line)
        if text == r"\kern":
            length = ""
            while len(length) < 20 and not (_LENGTH.fullmatch(length) or "\\" in length):
                length += stream.token().text
            return _space(length, line)
        if text == "\\\\" and _ROW_SPACE.match(stream.glimpse(12)):
            stream.optional()
        if rows := _ROWS.fullmatch(text):
            if rows[1] == "begin" and stream.touches("["):
                stream.optional()
            if rows.groups() == ("begin", "alignedat"):
                stream.argument()
            return []
        if matrix := _MATRIX.fullmatch(text):
            edge, bar = Token(rf"\{matrix[1]}{{pmatrix}}", line), {"v": "|", "V": r"\|"}.get(matrix[2])
            if matrix[1] == "begin" and matrix[3]:
                stream.optional()
                stream.argument()
            if bar:
                bars = (
                    (Token(_OPENING[bar], line), edge) if matrix[1] == "begin" else (edge, Token(_CLOSING[bar], line))
                )
                return [bars]
            return [(edge,)]
        return [(token,)]

    def _group(self, atoms: Atoms, brace: Token) -> Atoms:
        """Braces do not show, so they stay only round what could be an operand."""
        texts = [atom[0].text for atom in atoms]
        before = self.done[-1][0].text if self.done else ""
        is_argument = before in _FUNCTIONS.values() or before in OPERATORS
        scripted = self.stream.peek() in ("^", "_")
        if (
            len(atoms) <= 1
            or not (SIGNS | {"&", "\\\\"}).isdisjoint(texts)
            or texts.count("(") != texts.count(")")
            or texts[0] in ("^", "_")
            or texts[-1] in OPERATORS
            or (texts[0] in OPERATORS and not is_argument and not scripted)
        ):
            return atoms
        return [_braced(atoms, brace)]

    def _bracket(self, command: Token) -> Atoms:
        bracket = self._argument()
        text = spelling(_flat(bracket))
        if command.text == r"\left":
            self.lefts.append(None if text == "." else len(self.done))
        elif command.text == r"\right" and self.lefts:
            # A bar with no partner is that of a condition, unless it says where to evaluate.
            left = self.lefts.pop()
            if left is None and text == "|" and self.stream.peek() != "_":
                return bracket
            if left is not None and text == "." and spelling(_flat(self.done[left : left + 1])) == r"\lvert":
                self.done[left] = (Token("|", self.done[left][0].line),)
        side = _SIDES[command.text].get(text)
        return [] if text == "." else [(Token(side, command.line),)] if side else bracket

    def _text(self, command: Token) -> Atoms:
        content = self.stream.argument()
        words = spelling(content).rstrip(".")
        if words in (",", ";", ""):
            return [(Token(words or r"\quad", command.line),)]
        if re.fullmatch(r"[A-Za-z0-9]+", words) and not _CONNECTIVES.fullmatch(words.lower()):
            return _upright([x for x in content if x.text.isalnum()])
        if re.fullmatch(r"\$[^$]*\$|\\(mathbf|bf) ?\S*", words):
            return self._inside([x for x in content if x.text != "$"])
        return [(command, *_braced([(x,) for x in content if x.text.isalnum()], command))]


def _flat(atoms: Iterable[Tokens]) -> Tokens:
    return tuple(chain.from_iterable(atoms))


def _braced(atoms: Iterable[Tokens], near: Token) -> Tokens:
    return (Token("{", near.line), *_flat(atoms), Token("}", near.line))


def _space(length: str, line: int) -> Atoms:
    match = _LENGTH.fullmatch(length.replace(" ", ""))
    return [(Token(r"\quad", line),)] if match and float(match[1]) * _EMS[match[2]] >= 0.8 else []


def _script(mark: Token, atoms: Atoms) -> Atoms:
    primes = 0
    while mark.text == "^" and primes < len(atoms) and atoms[primes][0].text == "'":
        primes += 1
    script = _flat(atoms[primes:])
    if mark.text == "^" and spelling(script) == r"\mathbf{T}":
        script = (Token(r"\top", mark.line),)
    if len(script) > 1:  # The rows of \substack are a list.
        script = _braced([tuple(Token(",", x.line) if x.text == "\\\\" else x for x in script)], mark)
    return atoms[:primes] + ([(mark, *script)] if script else [])


def _upright(word: Sequence[Token]) -> Atoms:
    if function := _FUNCTIONS.get(spelling(word)):
        return [(Token(function, word[0].line),)]
    return [(Token(r"\mathrm", word[0].line), *_braced([tuple(word)], word[0]))]


def _in_font(font: Token, atoms: Atoms) -> Atoms:
    r"""Give a font to each letter, but not to scripts: `\mathbf{Ax_n}` is `\mathbf{A}\mathbf{x}_n`."""
    result: Atoms = []
    if font.text == r"\mathrm":
        for is_word, group in groupby(atoms, lambda atom: atom[0].text.isalpha()):
            run = list(group)
            result += _upright(_flat(run)) if is_word else run
        return result
    for atom in atoms:
        head, bold = atom[0].text, font.text == r"\mathbf"
        if head.isupper() or (bold and (head.isalpha() or head in GREEK)) or (head.isalnum() and len(atoms) == 1):
            result.append((font, *_braced([atom], font)))
        elif bold and head == r"\mathrm" and len(atom) == 4:
            result.append((font, *atom[1:]))
        elif bold and head in (r"\hat", r"\tilde", r"\bar") and len(atom) == 4:
            result.append((atom[0], *_braced([(font, *atom[1:])], font)))
        else:
            result.append(atom)
    return result
