"""The HTML of the boxes. Each holds its marker as a `data:` address, which the site's build moves to a file."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch
from html import escape
from typing import Any

import numpy as np
from sympy import Expr, Tuple

from prml_core.online.markers import Lines, Notes, Numbers
from prml_core.online.pickling import dumps
from prml_core.symbolic import Derivation, Solution, Verdict
from prml_core.symbolic.expressions import Probability, parts
from prml_core.symbolic.page.lines import Line, read_working
from prml_core.symbolic.page.puzzle import Puzzle
from prml_core.symbolic.page.question import Mark
from prml_core.symbolic.page.working import Working
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import STYLE, Panel, Row, Shown, relation
from prml_core.symbolic.reading.context import Context

MAX_ARGUMENTS_SHOWN = 600  # characters; longer ones are only offered as a file
PROBABILITIES_SHOWN = 3  # as examples, since any other may be written too
PANEL = re.compile(r'(?=<div [^>]*class="prml-panel)')
_BREVITIES = {r"\\[bB]igg?[lr](?=[()\[\]])": "", r"\^\{\\mathsf\{T\}\}": r"^{\\top}", r"([_^])\{(\w)\}(?!\w)": r"\1\2"}
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol)\{(\w|\\\w+)\}")
_FIELD = 'spellcheck="false" autocapitalize="off" autocomplete="off"'


@singledispatch
def with_boxes(shown: object, html: str) -> str:
    """Return what the site shows for an output whose HTML in a notebook is this."""
    return html


@with_boxes.register
def _working(working: Working, html: str) -> str:
    if working.verdicts:
        return _chain("Change a line", working.verdicts) + html
    if not working.form or working.misfit:
        return html
    marker = Lines(working.start, working.form, working.given, working.sign)
    task = Panel("result", [Row(working.start)], [working.prompt(working.form)]).html()
    field = _area("Your lines in LaTeX, one step a line", rows=2)
    return _box("data-exercise", marker, task + field, below=_symbols(marker))


@with_boxes.register
def _derivation(derivation: Derivation, html: str) -> str:
    verdicts = [step.verdict for step in derivation.steps]
    return html if derivation.instance else _chain("Change a line", verdicts) + html


@with_boxes.register
def _puzzle(puzzle: Puzzle, html: str) -> str:
    return _chain("Mend it", puzzle.working.verdicts) + html


@with_boxes.register
def _solution(solution: Solution, html: str) -> str:
    opening, *panels = PANEL.split(html)
    items = [item for item in solution.items if isinstance(item, Shown)]
    return opening + "".join(with_boxes(item, panel) for item, panel in zip(items, panels, strict=True))


@with_boxes.register
def _question(mark: Mark, html: str) -> str:
    question, arguments = mark.question, ""
    if mark.status != "unattempted":
        return html
    if question.arguments:
        arguments = _arguments(question.arguments)
        question = question.by_value(f"the value, at the arguments below, of {question.wanted}")
    if not question.shape:
        field = f'<label>Your number <input type="text" class="prml-text" {_FIELD}></label>'
    elif len(question.shape) == 2:
        field = _area("Your table: {} rows of {} numbers".format(*question.shape), rows=3)
    else:
        field = _area(f"Your {np.prod(question.shape)} numbers, with commas between them", rows=1)
    task = Panel("unattempted", [], [[question.prompt()]]).html()
    return _box("data-exercise", Numbers(question), task + arguments + field)


@with_boxes.register
def _notes(notes: Notes, html: str) -> str:
    field = _area("Your notes, in LaTeX or Markdown", notes.example, rows=10)
    options = (
        '<div class="prml-options"><label>Or open a file <input type="file"></label>'
        f'<label>PRML section, if the notes cite no equation <input name="section" size="6" {_FIELD}></label></div>'
    )
    return _box("data-notes-checker", notes, f"<style>{STYLE}</style>{field}{options}", reset="Restore the example")


def typed(line: Expr) -> str:
    """Return a line's LaTeX, as briefly as a person would type it."""
    source = latex(line)
    for wordy, brief in _BREVITIES.items():
        source = re.sub(wordy, brief, source)
    return source


def _chain(invitation: str, verdicts: Sequence[Verdict]) -> str:
    """Return a box that waits, unseen and at no cost, until a reader opens the panel that follows it."""
    marker = Lines(verdicts[0].lhs, None, verdicts[0].given, names=tuple(verdict.rhs for verdict in verdicts))
    rows = _plainest([f"{relation(x.rhs, sign=x.sign)} {typed(x.rhs)}".strip() for x in verdicts], marker)
    marker = replace(marker, printed={row: Line(x.sign, x.rhs) for row, x in zip(rows, verdicts, strict=True)})
    text = "\n".join(rows)
    field = _area("The lines after the first, in LaTeX. Change any of them.", text, rows=len(verdicts))
    box = _box("data-derivation", marker, field, reset="Restore the lines", below=_symbols(marker))
    return f'<template data-invitation="{invitation}">{box}</template>'


def _plainest(lines: list[str], marker: Lines) -> list[str]:
    """Return the lines without their bold, which crowds a box, if they are then read just the same."""
    plain = [_BOLD.sub(r"\1", line).replace(r"^{\top}", "^T") for line in lines]
    as_printed, as_plain = (read_working([marker.start, *x], marker.vocabulary) for x in (lines, plain))
    return plain if as_plain == as_printed else lines


def _box(role: str, marker: object, above: str, *, reset: str = "", below: str = "") -> str:
    restore = f'<button type="button" name="reset">{reset}</button>' if reset else ""
    preview = '<div class="prml-preview"></div>' if hasattr(marker, "preview") else ""
    return (
        f'<div class="prml-box" {role} data-key="" data-marker="{_address("pickle", dumps(marker))}">{above}'
        f'<div class="prml-bar"><button type="button" name="check">Check</button>{restore}'
        '<button type="button" name="stop" hidden>Cancel</button>'
        '<progress aria-label="Loading the checker" hidden></progress><span role="status"></span></div>'
        f'{below}{preview}<div class="prml-verdicts"></div></div>'
    )


def _area(label: str, text: str = "", *, rows: int) -> str:
    return f'<label>{label}<textarea class="prml-text" rows="{rows}" {_FIELD}>\n{escape(text)}</textarea></label>'


def _symbols(marker: Lines) -> str:
    """Return a key for each symbol that a line may use, and one that copies the first line."""
    known = [marker.start, *marker.vocabulary]
    probabilities = [part for part in parts(Tuple(*known)) if isinstance(part, Probability)]
    names = [*(sense.meaning for sense in Context.of(known).senses), *probabilities[:PROBABILITIES_SHOWN]]
    keys = "".join(_key(*pair) for pair in {typed(name): latex(name) for name in names}.items())
    keys += f'<button type="button" name="insert" value="{escape(typed(marker.start))}">the first line</button>'
    return f'<details class="prml-symbols"><summary>Symbols</summary><div>{keys}</div></details>'


def _key(source: str, shown: str) -> str:
    code = f" <code>{escape(source)}</code>" if "\\" in source else ""
    attributes = f'type="button" name="insert" value="{escape(source)}" aria-label="Insert {escape(source)}"'
    return rf'<button {attributes}><span class="math">\({escape(shown)}\)</span>{code}</button>'


def _arguments(arguments: tuple[Any, ...]) -> str:
    """Show what a reader's function would be called with, since no function can be run here."""
    listed = [json.dumps(np.asarray(argument).tolist()) for argument in arguments]
    address = _address("json", f"[{', '.join(listed)}]\n".encode())
    shown = "\n".join(listed) if len("".join(listed)) <= MAX_ARGUMENTS_SHOWN else ""
    return (
        f'<p class="prml-arguments">Run your function on <a href="{address}" download="arguments.json">these '
        'arguments</a>, with <code>f(*map(np.array, json.load(open("arguments.json"))))</code>, and paste the result.'
        f"</p>{f'<pre>{escape(shown)}</pre>' if shown else ''}"
    )


def _address(suffix: str, content: bytes) -> str:
    return f"data:application/x-prml-{suffix};base64,{b64encode(content).decode()}"
