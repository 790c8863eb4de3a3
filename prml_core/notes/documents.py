"""What a document holds: its formulas, declarations, citations and headings, in reading order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prml_core.notes.items import Citation, Declaration, Heading, Item, Relation, Run
from prml_core.notes.markup import DECLARATION, DISPLAYS, from_latex, from_markdown
from prml_core.notes.runs import ARROWS, ROW, runs
from prml_core.symbolic.reading.canonical import without_layout
from prml_core.symbolic.reading.macros import Macros, TooMuchWork, uncommented
from prml_core.symbolic.reading.stream import Stream
from prml_core.symbolic.reading.tokens import Token, Tokens, spelling

_CLOSING = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_CLOSING |= {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in DISPLAYS.split("|")}
_HEADINGS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_DEFINITION = re.compile(
    r"\\((re)?new(command|environment)|providecommand|Declare(RobustCommand|MathOperator|PairedDelimiter)|[gex]?def|let)"
)
# In prose, only these commands are obeyed, and the writer's macros that hold them or a formula.
_STRUCTURE = (r"\begin", r"\end", r"\iffalse", r"\@ifstar", r"\@ifnextchar", r"\@starless", r"\@first", r"\@operator")
_NUMBER = r"(?:[1-9][0-9]?|[A-E])\.[1-9][0-9]{0,2}"
_CITATION = re.compile(
    rf"""(?:(?:(?<![a-z0-9])|(?<=quad))[(（] | \\(?:tag\*?|label|ref|eqref)\{{[^{{}}0-9]{{0,20}}?(?<![a-z])(?<!ex\.)
        | (?:\b[Ee]q(?:uation|n)?s?\.?|PRML|式)[ ~]?\(?)({_NUMBER})(?![0-9]|\.[0-9])""",
    re.VERBOSE,
)


class Unreadable(ValueError):
    """A fault that spoils the rest of a document."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class _Formula(NamedTuple):
    tokens: Tokens
    inline: bool
    adjoins: bool  # whether only white space parts it from the formula before


def items(text: str, markdown: bool = False, macros: Macros | None = None, line: int = 1) -> list[Item]:
    """Return the items of a text that begins on `line`. Its definitions are added to `macros`."""
    macros = macros or Macros()
    text = re.sub(r"\r\n?", "\n", text)
    latex = from_markdown(text) if markdown else from_latex(text)
    lines = dict(enumerate(latex.split("\n"), line))
    declared = [(number, match) for number, row in reversed(lines.items()) if (match := DECLARATION.match(row))]
    found: list[Item] = [
        Citation(label, number)
        for number, row in lines.items()
        for label in _CITATION.findall(re.split(r"(?<!\\)%", row)[0])
    ]

    def declare(before: float) -> None:
        while declared and declared[-1][0] < before:
            number, match = declared.pop()
            found.append(_declaration(match[1], number, match[2].strip(), macros))

    blocks: list[tuple[list[Token], bool] | Run] = []  # Displays that adjoin are the rows of one.
    for part in _parts(Stream(uncommented(latex, line)), macros, lines):
        if isinstance(part, Heading):
            found.append(part)
            continue
        declare(part.tokens[0].line)
        try:
            tokens = _expanded(part.tokens, macros)
        except Unreadable:
            raise
        except ValueError as error:
            blocks.append(_faulty(part, str(error)))
            continue
        if part.adjoins and not part.inline and blocks and not isinstance(blocks[-1], Run) and not blocks[-1][1]:
            blocks[-1][0].extend((Token(ROW, part.tokens[0].line), *tokens))
        else:
            blocks.append((list(tokens), part.inline))
    declare(float("inf"))
    split = (run for x in blocks for run in ([x] if isinstance(x, Run) else runs(tuple(x[0]), x[1])))
    return _in_order(found, list(_connected(split)))


def _expanded(tokens: Tokens, macros: Macros) -> Tokens:
    try:
        return macros.formula(tokens)
    except TooMuchWork as error:
        raise Unreadable(str(error), tokens[0].line) from None


def _declaration(keyword: str, line: int, words: str, macros: Macros) -> Declaration:
    try:
        return Declaration(keyword, line, words, without_layout(_expanded(uncommented(words, line), macros)))
    except Unreadable:
        raise
    except ValueError:
        return Declaration(keyword, line, words, ())


def _faulty(formula: _Formula, fault: str) -> Run:
    line = next((x for x in formula.tokens if x.text == "="), formula.tokens[0]).line
    return Run((Token(r"\ldots", line),), (Relation("=", line, (), fault=fault),), formula.inline)


def _parts(stream: Stream, macros: Macros, lines: dict[int, str]) -> Iterator[_Formula | Heading]:
    """Walk through the prose, taking in its definitions."""
    adjoins = False
    while stream:
        token = stream.pop()
        text = "$$" if token.text == "$" and stream.touches("$") and stream.pop() else token.text
        try:
            if text in _CLOSING:
                if tokens := _formula(text, stream, macros):
                    yield _Formula(tokens, text in ("$", r"\(") and not _stands_alone(tokens, lines), adjoins)
                adjoins = True
            elif text in _HEADINGS:
                yield Heading(token.line)
                adjoins = False
            elif text in _STRUCTURE or _DEFINITION.fullmatch(text) or _is_structure(text, macros):
                macros.obey(token, stream)
            elif text not in (" ", r"\par", ROW):
                adjoins = False
        except ValueError as error:
            raise Unreadable(f"after {text}, {error}", token.line) from None


def _is_structure(name: str, macros: Macros) -> bool:
    """Return whether a macro of the writer's begins or ends a formula, or throws its argument away."""
    if (macro := macros.own.get(name)) is None:
        return False
    return not macro.body or any(x.text in (r"\begin", r"\end", r"\[", r"\]", "$") for x in macro.body)


def _formula(opening: str, stream: Stream, macros: Macros) -> Tokens:
    """Return the tokens up to the end of a formula."""
    tokens: list[Token] = []
    closing, depth = _CLOSING[opening], 0
    if opening in (r"\begin{alignat}", r"\begin{IEEEeqnarray}"):
        stream.argument()
    while stream:
        token = stream.pop()
        text, macro = token.text, macros.own.get(token.text)
        depth += (text == "{") - (text == "}")
        ends = macro and not macro.delimiters and re.match(r"\\end|\\]|\$\$", spelling(macro.body[:2]))
        if text == r"\end" or ends:
            macros.obey(token, stream)
        elif text == closing and (text != "$" or depth <= 0 or not _in_text(tokens)):
            break
        elif closing == "$$" and text == "$" and stream.touches("$"):
            stream.pop()
            break
        elif text == r"\par" and not opening.startswith(r"\begin"):
            return ()  # TeX too ends the formula here.
        elif text != ROW or opening != r"\begin{multline}":
            tokens.append(token)
    else:
        if opening not in ("$", r"\("):
            raise ValueError(f"the formula is never closed by {closing}")
        return ()
    return tuple(tokens)


def _in_text(tokens: list[Token]) -> bool:
    return any(x.text.startswith((r"\text", r"\mbox", r"\hbox", r"\tag")) for x in tokens[-200:])


def _stands_alone(tokens: Tokens, lines: dict[int, str]) -> bool:
    """Return whether a formula between single dollars is meant as a display."""
    first = next((x.text for x in tokens if x.text != " "), "")
    if first == r"\begin" and re.match(rf"\\begin\{{({DISPLAYS})", spelling(tokens[:20])):
        return True
    before, after = lines.get(tokens[0].line - 1, ""), lines.get(tokens[-1].line + 1, "")
    alone = re.compile(r"\s*(\$[^$]*\$[\s.,\\]*)?").fullmatch
    return bool(alone(lines[tokens[0].line]) and alone(before) and alone(after))


def _connected(split: Iterator[Run]) -> Iterator[Run]:
    """Yield the runs that have relations. One that begins with a sign goes on from the last display."""
    display: Run | None = None
    latest: Run | None = None
    for run in split:
        if not run.first and run.relations:
            if run.inline or display is None:
                continue
            if display is not latest:
                run = run._replace(first=_end(display, run.relations[0].sign in ARROWS))
        if not run.inline and (run.first or run.relations):
            display = run
        if run.relations:
            yield (latest := run)


def _end(run: Run, as_equation: bool) -> Tokens:
    if not run.relations:
        return run.first
    last = run.relations[-1]
    if as_equation and last.sign not in ARROWS and run.first:
        return (*run.first, Token(last.sign, last.line), *last.right)
    return last.right


def _in_order(others: list[Item], found: list[Run]) -> list[Item]:
    """Put before each run whatever stands on or above its last line."""
    waiting = sorted((x for x in others if not isinstance(x, Run)), key=lambda x: x.line)[::-1]
    ordered: list[Item] = []
    for run in found:
        last = run.relations[-1]
        while waiting and waiting[-1].line <= (last.right[-1].line if last.right else last.line):
            ordered.append(waiting.pop())
        ordered.append(run)
    return ordered + waiting[::-1]
