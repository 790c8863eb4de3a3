"""LaTeX in PRML's notation, in the order that the expression was written.

The printer is trusted: the reader sees nothing else. A bracket is dropped only where the value cannot change.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import sympy
from sympy import Expr

from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Chain,
    Entry,
    Indexed,
    Law,
    Log,
    Member,
    Named,
    Negative,
    Node,
    Notation,
    OverStates,
    Probability,
    Times,
    UnderLaw,
    as_expression,
    factors,
    shape,
)
from prml_core.symbolic.printing import authored
from prml_core.symbolic.printing.names import BRACKETS, BREAK, NAME, TYPED, bracket, literal, name_latex, subscripted
from prml_core.symbolic.printing.notations import SIGNS, Grip, spelling

WIDE_FACTOR = 50  # characters of LaTeX; a line may wrap before a factor that is longer
WIDE_RUN = 100  # or before one half as long, if that brings the factors since the last such place to this
LONG_LIST = 3  # a probability of this many variables and ellipses may wrap before its bar
LONGEST_LINE = 100_000
STANDS_APART = (Probability, Notation, Log, Indexed, OverStates, UnderLaw, Applied)  # a line may wrap before these
FIELD = re.compile(r"<(\w*)((?::[^:>]+)*)>")
SLOT = re.compile(r"#(\d)")
OPENING, CLOSING = re.compile(r"(^|[{(\[,|]|\\mid|\\to)\s*$"), re.compile(r"\s*($|[})\],|]|\\mid|\\to)")


def latex(expr: Expr) -> str:
    return "".join(latex_pieces(expr))


def latex_pieces(expr: Expr) -> list[str]:
    """Return the LaTeX, cut at each place where a long line may wrap."""
    try:
        return _print(as_expression(expr)).split(BREAK)
    except (RecursionError, OverflowError):
        return [r"\text{(too long to show)}"]


@lru_cache(maxsize=10_000)
def _print(expr: Expr) -> str:
    def styled(field: re.Match[str]) -> str:
        value = getattr(expr, field[1]) if field[1] else expr
        for style in field[2].split(":")[1:]:
            value = STYLES[style](value)
        return _written(value)

    printed = FIELD.sub(styled, spelling(expr).template.replace("¦", BREAK))
    if len(printed) > LONGEST_LINE:
        raise OverflowError
    return printed


def _written(value: Expr | str) -> str:
    return value if isinstance(value, str) else _print(value)


def _whole(expr: Expr) -> str:
    return _print(as_expression(expr)).replace(BREAK, "")


def _grip(expr: Expr) -> Grip:
    if isinstance(expr, Member):
        return _grip(expr.family)
    if isinstance(expr, Entry) and _grip(expr.matrix) is Grip.CLOSED and not _print(expr).startswith(BRACKETS):
        return Grip.CLOSED  # it keeps the label of its name
    if isinstance(expr, Notation) or TYPED.fullmatch(getattr(expr, "name", "")):
        return authored.grip(_print(expr))
    if isinstance(name := getattr(expr, "name", None), str):
        if NAME.fullmatch(name):
            return Grip.CLOSED if "^" in _print(expr) else Grip.ATOM
        return Grip.ATOM if re.fullmatch(r"[\w']+", name) else Grip.SUM  # it may look like any arithmetic
    if isinstance(expr, Times) and _grip(next(factors(expr))) is Grip.SIGNED:
        return Grip.SIGNED
    return spelling(expr).grip


def _bracketed(*loose: Grip) -> Callable[[Expr], str]:
    return lambda expr: bracket(_print(expr)) if _grip(expr) in loose else _print(expr)


def _base(expr: Expr) -> str:
    return _whole(expr) if _grip(expr) is Grip.ATOM else bracket(_whole(expr))


def _index(index: Expr) -> str:
    return _whole(index) if index.has(Node) else _whole(index).replace(" + ", "+").replace(" - ", "-")


def _filled(notation: Notation) -> str:
    """Put what is shown in its slots, bracketed unless the slot is an argument or a script of its own."""

    def shown(slot: re.Match[str]) -> str:
        if not 1 <= int(slot[1]) <= len(notation.shown):
            raise ValueError(f"the notation {notation.name} has nothing to show for {slot[0]}")
        expr = notation.shown[int(slot[1]) - 1]
        alone = OPENING.search(notation.name, 0, slot.start()) and CLOSING.match(notation.name, slot.end())
        return _index(expr) if alone or _grip(as_expression(expr)) is Grip.ATOM else bracket(_index(expr))

    return SLOT.sub(shown, notation.name)


def _entry(stem: str, entry: Entry) -> str:
    indices = [index for index, size in zip((entry.row, entry.col), shape(entry.matrix), strict=True) if size != 1]
    return subscripted(stem, [_index(index) for index in indices or [entry.row]])


def _entry_of_member(entry: Entry) -> str:
    return subscripted(name_latex(entry.matrix.family.name), [_index(entry.matrix.index), _index(entry.row)])


def _entry_of_function(entry: Entry) -> str:
    return _entry(name_latex(entry.matrix.function.name), entry) + bracket(_list(entry.matrix.arguments))


def _law_subscript(law: Law) -> str:
    """A law that is named after one of its variables shows it in the same font."""
    shown = next((_whole(x) for x in law.variables if x.name == law.name), name_latex(law.name))
    return f"_{{{shown}}}" if law.name else ""


def _of_chain(chain: Chain, *indices: Expr) -> str:
    return subscripted(name_latex(chain.name.lower(), bold=len(indices) == 1), list(map(_index, indices)))


def _list(exprs: Sequence[Expr]) -> str:
    return ", ".join(map(_whole, exprs))


def _events(blocks: Sequence[Expr]) -> str:
    return f"{_list(blocks)} " + (BREAK if _list(blocks).count(", ") >= LONG_LIST else "")


def _factors(product: Times) -> str:
    printed, written = "", list(factors(product))
    for place, factor in enumerate(written):
        first, last = place == 0, place == len(written) - 1
        if isinstance(factor, Times) or _grip(factor) is Grip.SUM or (_grip(factor) is Grip.SIGNED and not first):
            piece = bracket(_print(factor))
        elif _is_open(factor) and not last:
            piece = bracket(_print(factor), *("[]" if isinstance(factor, Indexed | OverStates) else "()"))
        else:
            piece = _print(factor)
        if not first:
            wide = isinstance(factor, STANDS_APART) or _is_wide(piece, printed)
            is_number = re.match(r"\d|\\frac\{\d+\}\{\d+\}", piece)
            printed += r" \cdot " if is_number else f" {BREAK}" if wide else " "
        printed += piece
    return printed


def _is_wide(piece: str, before: str) -> bool:
    run = before.rpartition(BREAK)[2] + piece
    return len(piece) > (WIDE_FACTOR // 2 if len(run) > WIDE_RUN else WIDE_FACTOR)


def _is_open(expr: Expr) -> bool:
    """Say whether an expression ends in an operator that would swallow the next factor."""
    if isinstance(expr, Named) and _grip(expr) is Grip.SIGNED:
        return True
    return _is_open(expr.args[-1]) if isinstance(expr, Negative | Times) else _grip(expr) is Grip.OPEN


STYLES: dict[str, Callable[[Any], str]] = {
    "term": _bracketed(Grip.SUM, Grip.SIGNED),
    "argument": _bracketed(Grip.SUM, Grip.SIGNED, Grip.PRODUCT),
    "factor": _bracketed(Grip.SUM, Grip.SIGNED, Grip.PRODUCT, Grip.OPEN),
    "base": _base,
    "()": lambda x: bracket(_written(x)),
    "[]": lambda x: bracket(_written(x), "[", "]"),
    "||": lambda x: bracket(_written(x), r"\lvert ", r"\rvert ").strip(),
    "norm": lambda x: bracket(_written(x), r"\lVert ", r"\rVert"),
    "whole": _whole,
    "index": _index,
    "indices": lambda indices: ",".join(map(_index, indices)),
    "list": _list,
    "as typed": str,
    "literal": lambda x: literal(str(x)),
    "number": sympy.latex,
    "name": lambda x: name_latex(x.name, bold=shape(x) != SCALAR),
    "subscript": _law_subscript,
    "pair": lambda x: f"{_print(x.first)}, {BREAK}{_print(x.second)}",
    "sign": lambda x: SIGNS[x.sign][x.shape != SCALAR],
    "member": lambda x: subscripted(_print(x.family), [_index(x.index)]),
    "filled": _filled,
    "factors": _factors,
    "cells": lambda rows: r" \\ ".join(" & ".join(map(_whole, row)) for row in rows),
    "entry": lambda entry: _entry(name_latex(entry.matrix.name), entry),
    "entry of a member": _entry_of_member,
    "entry of a function": _entry_of_function,
    "entry of a bracket": lambda entry: _entry(bracket(_whole(entry.matrix)), entry),
    "letter": lambda distribution: distribution.letter,
    "events": _events,
    "conditions": lambda p: ", ".join(filter(None, [_list(p.given), p.distribution.context])),
    "capital": lambda chain: name_latex(chain.name.upper(), bold=True),
    "first": lambda span: _of_chain(span.chain, span.first),
    "last": lambda span: _of_chain(span.chain, span.last),
    "variable": lambda z: _of_chain(z.chain, z.position),
    "indicator": lambda z: _of_chain(z.chain, z.position, z.state),
}
