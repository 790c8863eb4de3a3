"""Splitting a formula into runs: which rows go on, which begin anew, and what is only a remark."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from prml_core.notes.items import Relation, Run
from prml_core.symbolic.reading.canonical import OPERATORS, without_layout
from prml_core.symbolic.reading.tokens import SIGNS, Token, Tokens, spelling

ARROWS = (r"\iff", r"\implies")
ROW = "\\\\"
_OPENING = ("(", "[", r"\{", r"\langle")
_CLOSING = (")", "]", r"\}", r"\rangle")
_UNFINISHED = SIGNS | OPERATORS
_GAPS = ("&", r"\quad")
_STOPS = (",", ";", ".", r"\therefore", r"\because", r"\forall", r"\text")
_REMARKS = SIGNS | {r"\text", r"\because", r"\forall", r"\in"}
_NUMBER = re.compile(r"\(([0-9A-E]+\.[0-9]+)\)")

Unit = Tokens  # a token, or all that a pair of brackets holds


@dataclass
class _Piece:
    """What stands between two gaps, stops or ends of rows."""

    before: list[str]  # those that part it from the last piece
    row: int
    column: int
    units: list[Unit] = field(default_factory=list)

    def has_sign(self) -> bool:
        return any(_head(unit) in SIGNS for unit in self.units)


def runs(formula: Tokens, inline: bool = False) -> list[Run]:
    """Return the runs of a formula that has its layout. An expression that stands alone is a run with no relation."""
    pieces, tags = _pieces(_unwrapped(_units(formula)))
    if len(pieces) == 2 and (number := _NUMBER.fullmatch(spelling(sum(pieces[1].units, ())))):  # Markdown has no \tag
        tags = {pieces[0].row: number[1]} if sum(_head(unit) in SIGNS for unit in pieces[0].units) == 1 else tags
    statements: list[list[_Piece]] = []
    related = False  # whether the last statement has a sign yet
    for piece in pieces:
        joint = _joint(statements[-1], related, piece) if statements else None
        if joint is not None:
            piece.units[:0] = joint
            statements[-1].append(piece)
            related |= piece.has_sign()
        elif piece.has_sign() or not statements or (ROW in piece.before and not _is_remark(piece)):
            statements.append([piece])
            related = piece.has_sign()
    return [run for statement in statements for run in _chains(*_sides(statement, tags), inline)]


def _head(unit: Unit) -> str:
    return unit[0].text


def _units(tokens: Tokens) -> list[Unit]:
    """Gather each pair of brackets. One that is never closed hides no sign."""
    ends: dict[int, int] = {}
    opened: list[int] = []
    row_begins = False
    for place, (text, _) in enumerate(tokens):
        is_group_end = text == "}" or text.startswith(r"\end{")
        if is_group_end or (row_begins and text in SIGNS):
            while opened and tokens[opened[-1]].text in _OPENING:
                opened.pop()
        if text in _OPENING or text == "{" or text.startswith(r"\begin{"):
            opened.append(place)
        elif opened and (is_group_end or (text in _CLOSING and tokens[opened[-1]].text in _OPENING)):
            ends[opened.pop()] = place
        row_begins = text == ROW or (row_begins and text in _GAPS)
    units, start = [], 0
    while start < len(tokens):
        last = start + (tokens[start].text in ("^", "_"))
        last += last < len(tokens) and tokens[last].text in (r"\text", r"\mathrm")
        end = ends.get(last, last) + 1
        units.append(tokens[start:end])
        start = end
    return units


def _unwrapped(units: list[Unit]) -> list[Unit]:
    """Open up a system of equations that is set as an array, or behind a brace."""
    if units and spelling(units[0]) == r"\{":
        units = units[1:]
    rest = [unit for unit in units[1:] if _head(unit) not in _STOPS and not _head(unit).startswith(r"\tag{")]
    if units and not rest and _head(units[0]) in (r"\begin{pmatrix}", r"\begin{cases}"):
        return _units(units[0][1:-1]) + units[1:]
    return units


def _pieces(units: Sequence[Unit]) -> tuple[list[_Piece], dict[int, str]]:
    """Return the pieces, and the tag of each row that has one."""
    tags: dict[int, str] = {}
    pieces: list[_Piece] = []
    before: list[str] = []
    row = column = 0
    for place, unit in enumerate(units):
        head, last = _head(unit), _head(pieces[-1].units[-1]) if pieces else ""
        following = next((_head(x) for x in units[place + 1 : place + 4] if _head(x) != "&"), "")
        begins_row = not pieces or ROW in before
        # Words can be a term, as in "+ terms without w", or a whole side, as in "left side = ...".
        is_operand = head == r"\text" and (following in SIGNS if begins_row else last in _UNFINISHED)
        is_decimal_point = head == "." and following.isdigit()
        is_reason = head == "(" and len(unit) > 1 and unit[1].text in (r"\because", r"\text")
        if head.startswith(r"\tag{"):
            tags[row] = head[5:-1]
        elif is_reason and last not in (*_UNFINISHED, "p", "P"):
            before.append(r"\text")
        elif head == ROW or head in _GAPS or (head in _STOPS and not is_operand and not is_decimal_point):
            before.append(head)
            row, column = (row + 1, 0) if head == ROW else (row, column + (head == "&"))
        else:
            beside_sign = (head in SIGNS or last in SIGNS) and all(x in _GAPS for x in before)
            if not pieces or (before and not beside_sign):
                pieces.append(_Piece(before, row, column))
            pieces[-1].units.append(unit)
            before = []
    return pieces, tags


def _is_remark(piece: _Piece) -> bool:
    """Return whether a piece is a reason, a range or a number, such as (by symmetry), (n > 1) or (7.85)."""
    first, *rest = piece.units
    if not rest and _head(first) in (*_OPENING, r"\mathrm"):
        words = _head(first) == r"\mathrm" or re.fullmatch(r".(\\mathrm\{\w+\}|[A-E]?[0-9.]+).", spelling(first))
        return bool(words) or any(_head(unit) in _REMARKS for unit in _units(first[1:-1]))
    return any(_head(unit) in (r"\in", r"\to", r"\sim") for unit in piece.units)


def _joint(statement: Sequence[_Piece], related: bool, piece: _Piece) -> list[Unit] | None:
    """Return what joins a piece to the statement before it, or None if it is no part of that."""
    head, last = _head(piece.units[0]), _head(statement[-1].units[-1])
    new_row, indented = ROW in piece.before, piece.column > statement[0].column
    stops = [x for x in piece.before if x in _STOPS]
    if new_row and head == last and head in _UNFINISHED:  # repeated at the break
        statement[-1].units.pop()
        return []
    if head in SIGNS or last in _UNFINISHED or head in ("+", r"\cdot"):
        return []
    if _is_remark(piece):
        return None
    if stops and not (new_row and set(stops) == {r"\text"} and head == "-"):
        is_list = related and piece.before == [","] and not piece.has_sign()
        return [(Token(",", piece.units[0][0].line),)] if is_list else None
    if not piece.has_sign():
        return [] if head == "-" or not new_row or indented or not related else None
    if new_row:
        return [] if indented and (head == "-" or not related) else None
    return None if related or r"\quad" in piece.before else []


def _sides(statement: Sequence[_Piece], tags: dict[int, str]) -> tuple[Tokens, list[Relation]]:
    sides: list[list[Token]] = [[]]
    signs: list[Token] = []
    owners: dict[int, int] = {}  # A row's tag belongs to the last relation that reaches the row.
    for piece in statement:
        for unit in piece.units:
            if _head(unit) in SIGNS:
                signs.append(unit[0])
                sides.append([])
            else:
                sides[-1] += unit
                owners[piece.row] = len(signs)
    tagged = {owner: tags[row] for row, owner in owners.items() if row in tags}
    first, *rights = map(without_layout, sides)
    relations = [Relation(*sign, rights[i], tagged.get(i + 1, "")) for i, sign in enumerate(signs)]
    return first, [relation for relation in relations if relation.right or relation.sign in ARROWS]


def _equation(left: Tokens, relation: Relation) -> Tokens:
    return (*left, Token(relation.sign, relation.line), *relation.right)


def _conclusion(run: Run) -> Tokens:
    """Return what an arrow after a run starts from: a = c for a = b = c, but b = 0 for a = b = 0."""
    if not run.relations:
        return run.first
    *steps, last = run.relations
    whole = run.first and spelling(last.right) not in ("0", r"\mathbf{0}") and all(x.sign == "=" for x in steps)
    return _equation(run.first if whole or not steps else steps[-1].right, last)


def _chains(first: Tokens, relations: Sequence[Relation], inline: bool) -> Iterator[Run]:
    """Yield a statement's runs. An arrow joins two equations; where one has further signs, those are steps too."""
    arrows = [place for place, relation in enumerate(relations) if relation.sign in ARROWS]
    opening = Run(first, tuple(relations[: arrows[0]] if arrows else relations), inline)
    if not arrows or len(opening.relations) > 1 or (opening.relations and not first):
        yield opening
    start: Tokens = _conclusion(opening) if first or len(opening.relations) > 1 else ()
    links: list[Relation] = []
    for place, end in zip(arrows, [*arrows[1:], len(relations)], strict=False):
        arrow, *steps = relations[place:end]
        if steps:
            links.append(arrow._replace(right=_equation(arrow.right, steps[0]), tag=steps[0].tag))
        elif arrow.right:
            links.append(arrow)
        if len(steps) > 1:
            yield Run(start, tuple(links), inline)
            yield Run(steps[0].right, tuple(steps[1:]), inline)
            start, links = _conclusion(Run(arrow.right, tuple(steps))), []
    if links:
        yield Run(start, tuple(links), inline)
