"""Expanding macros: the writer's own, and those of `prelude.tex`, which turn synonyms into one spelling."""

import re
from collections import ChainMap
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from prml_core.symbolic.reading.canonical import canonical, without_layout
from prml_core.symbolic.reading.stream import Stream
from prml_core.symbolic.reading.tokens import Token, Tokens, spelling, tokenised

MAX_TOKENS = 50_000  # that one formula holds, with all that its macros produce on the way
MAX_WORK = 3_000_000  # tokens that macros produce in one document


class TooMuchWork(ValueError):
    """The macros of a whole document have overrun their limit."""


class _Primitive(Token):
    """A token that keeps its built-in meaning, even if a macro takes its name later."""

    __slots__ = ()


class Macro(NamedTuple):
    body: Tokens
    delimiters: tuple[tuple[str, ...], ...] = ()  # what ends each argument; nothing, for an ordinary one
    default: Tokens | None = None  # of the first argument, if that is optional
    prefix: tuple[str, ...] = ()  # what must come before the first argument


class Macros:
    """The definitions in force. Nothing but text is ever substituted, so no file is opened and no program run."""

    def __init__(self, known: dict[str, Macro] | None = None) -> None:
        self.own: dict[str, Macro] = {}
        self._all = ChainMap(self.own, _prelude() if known is None else known)
        self._boxes: dict[str, Tokens] = {}
        self._work = 0

    def formula(self, tokens: Sequence[Token]) -> Tokens:
        """Return a formula in the canonical language, with its layout."""
        stream, expansion, limit = Stream(tokens), [], self._work + MAX_TOKENS - len(tokens)
        while stream:
            if self._work > limit:
                raise ValueError(f"the formula passes {MAX_TOKENS:,} tokens; does a macro call itself?")
            if not self.obey(token := stream.pop(), stream):
                expansion.append(Token(*token))
        return canonical(expansion)

    def obey(self, token: Token, stream: Stream) -> bool:
        """Carry out a macro, a definition or a condition, and return whether `token` was one."""
        if not isinstance(token, _Primitive) and (macro := self._all.get(token.text)):
            replacement = _substituted(macro, token, stream)
        elif command := _COMMANDS.get(token.text):
            replacement = command(self, token, stream) or ()
        else:
            return False
        self._work += 1 + len(replacement)
        if self._work > MAX_WORK:
            raise TooMuchWork(f"macros produce more than {MAX_WORK:,} tokens; does {token.text} call itself?")
        stream.push(replacement)
        return True

    def _newcommand(self, token: Token, stream: Stream) -> None:
        stream.take("*")
        name, (count, default) = stream.name(), _signature(stream)
        macro = Macro(stream.argument(), ((),) * count, default)
        if token.text != r"\providecommand" or name not in self.own:
            self.own[name] = macro

    def _newenvironment(self, token: Token, stream: Stream) -> None:
        stream.take("*")
        name, (count, default) = stream.name(), _signature(stream)
        self.own[rf"\begin{{{name}}}"] = Macro(stream.argument(), ((),) * count, default)
        self.own[rf"\end{{{name}}}"] = Macro(stream.argument())

    def _environment(self, token: Token, stream: Stream) -> Tokens:
        return (Token(f"{token.text}{{{stream.name().rstrip('*')}}}", token.line),)

    def _def(self, token: Token, stream: Stream) -> None:
        name = stream.token().text
        pattern = Stream([x for x in stream.until("{") if x.text != " "])
        parts: list[list[str]] = [[]]
        while pattern:
            if pattern.take("#"):
                pattern.pop()
                parts.append([])
            else:
                parts[-1].append(pattern.pop().text)
        prefix, *delimiters = map(tuple, parts)
        self.own[name] = Macro(stream.until("}"), tuple(delimiters), prefix=prefix)

    def _let(self, token: Token, stream: Stream) -> None:
        name = stream.token().text
        stream.take("=")
        old = stream.token()
        self.own[name] = self._all.get(old.text, Macro((_Primitive(*old),)))

    def _ifnextchar(self, token: Token, stream: Stream) -> Tokens:
        wanted, yes, no = stream.name().replace(r"\bgroup", "{"), stream.argument(), stream.argument()
        return yes if stream.peek() == wanted else no

    def _ifx(self, token: Token, stream: Stream) -> None:
        first, second = stream.token().text, stream.token().text
        if self.own.get(first, first) != self.own.get(second, second):
            _skip_branch(stream)

    def _setbox(self, token: Token, stream: Stream) -> None:
        register = stream.token().text
        stream.take("=")
        content = stream.argument() if stream.token().text == r"\hbox" else ()
        self._boxes[register] = tuple(x for x in content if x.text != "$")

    def _box(self, token: Token, stream: Stream) -> Tokens:
        return self._boxes.get(stream.token().text, ())


def _skip_branch(stream: Stream) -> None:
    depth = 0
    while (text := stream.pop().text) not in (r"\else", r"\fi") or depth:
        depth += bool(re.match(r"\\if(?!f$|thenelse)", text)) - (text == r"\fi")


_COMMANDS: dict[str, Callable[[Macros, Token, Stream], Tokens | None]] = {
    r"\newcommand": Macros._newcommand,
    r"\providecommand": Macros._newcommand,
    r"\newenvironment": Macros._newenvironment,
    r"\begin": Macros._environment,
    r"\end": Macros._environment,
    r"\def": Macros._def,
    r"\let": Macros._let,
    r"\@ifnextchar": Macros._ifnextchar,
    r"\ifx": Macros._ifx,
    r"\iffalse": lambda macros, token, stream: _skip_branch(stream),
    r"\else": lambda macros, token, stream: _skip_branch(stream),
    r"\setbox": Macros._setbox,
    r"\box": Macros._box,
}


def _signature(stream: Stream) -> tuple[int, Tokens | None]:
    count = spelling(stream.optional() or ()) or "0"
    if not re.fullmatch("[0-9]", count):
        raise ValueError(f"a macro takes up to 9 arguments, not {count[:20]}")
    return int(count), stream.optional()


def _substituted(macro: Macro, call: Token, stream: Stream) -> Tokens:
    """Return a macro's body, on the line of its call, with the arguments that follow in their places."""
    if not all(stream.take(text) for text in macro.prefix):
        raise ValueError(f"{call.text} must be followed by {''.join(macro.prefix)}")
    arguments = []
    if macro.default is not None:
        given = stream.optional()
        arguments.append(_moved(macro.default, call.line) if given is None else given)
    for closing in macro.delimiters[len(arguments) :]:
        arguments.append(stream.delimited(*closing) if closing else stream.argument())
    places = {str(number): argument for number, argument in enumerate(arguments, 1)}
    body = iter(_moved(macro.body, call.line))
    result: list[Token] = []
    for token in body:
        if token.text == "#":
            token = next(body, token)
            result += places.get(token.text, (token,))
        else:
            result.append(token)
        if len(result) > MAX_TOKENS:
            raise ValueError(f"{call.text} produces more than {MAX_TOKENS:,} tokens")
    return tuple(result)


def _moved(tokens: Tokens, line: int) -> Tokens:
    return tuple(type(x)(x.text, line) for x in tokens)


def uncommented(latex: str, line: int = 1) -> Tokens:
    return tuple(x for x in tokenised(latex, line) if x.text[0] != "%")


@cache
def _prelude() -> dict[str, Macro]:
    macros = Macros({})
    macros.formula(uncommented((files(__package__) / "prelude.tex").read_text(encoding="utf-8")))
    # So that \renewcommand{\epsilon}{\varepsilon} is no circle.
    return {
        name: macro._replace(body=tuple(x if x.text in macros.own else _Primitive(*x) for x in macro.body))
        for name, macro in macros.own.items()
    }


def expanded(latex: str) -> Tokens:
    """Return one formula in the canonical language."""
    return without_layout(Macros().formula(uncommented(latex)))
