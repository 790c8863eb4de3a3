"""What the book states without a derivation. Each statement says what kind it is, on the page and in the ledger."""

from collections.abc import Sequence
from typing import Any

from prml_core.symbolic.errors import StepError
from prml_core.symbolic.expressions import Named
from prml_core.symbolic.page.derivation import require_true
from prml_core.symbolic.page.ledger import ledger_entry
from prml_core.symbolic.page.results import Result, as_result
from prml_core.symbolic.printing.panel import Fixed, Link, Panel, Row, Shown, Tag, anchor
from prml_core.symbolic.small_print import listed
from prml_core.symbolic.verdict import check


def definitions(*names: Named) -> Shown:
    """Show what each name means. The line is generated from the body that the checker uses."""
    return _stated("definition", [Result(name.label, name, name.body) for name in names])


def assumed(result: Result | Named, why: str) -> Shown:
    """Show a result that is taken on trust, with the reason. It must still survive the checker."""
    require_true(result := as_result(result))
    return _stated("assumed", [result], f"Assumed: {why}")


def argued(result: Result, why: str) -> Shown:
    """Show a result that the page reasons for in prose and tests on numbers, since the checker cannot prove it."""
    return _stated("argued", [result], f"Argued, not proved: {why}")


def approximation(result: Result, why: str) -> Shown:
    """Show a result whose sides are only close. Say what it drops, and measure the error on the same page."""
    rows = [Row(result.lhs, aside=[Tag(result.label)]), Row(result.rhs, r"\approx")]
    panel = Panel("approximation", rows, [[f"An approximation: {why}"]], anchor(result.label))
    return Fixed(panel, [ledger_entry(result.own_label(), "approximation")])


def solved(label: str, *parts: str | Result) -> Shown:
    """Show which results, on any page, solve one of PRML's exercises. The build calls it proved if they all are."""
    labels = [part.own_label() if isinstance(part, Result) else part for part in parts]
    note = [f"PRML's exercise {label.removeprefix('ex')} is solved by ", *listed([*map(Link, labels)]), "."]
    return Fixed(Panel("result", [], [note]), [ledger_entry(label, "exercise", cites=labels)])


def slip(label: str, lhs: Any, wrong: Any, right: Any, what: str, given: Any = ()) -> Shown:
    """Show a wrong form of a labelled result refuted, beside the right one. The page of slips lists them all."""
    refuted, proved = check(lhs, wrong, given=given), check(lhs, right, given=given)
    if refuted.status != "refuted" or not proved:
        raise StepError(f"a slip must be refuted and its correction proved:\n\n{refuted}\n\n{proved}")
    rows = [Row(refuted.lhs, aside=["See ", Link(label)]), refuted.row(), proved.row()]
    panel = Panel("slip", rows, [[what]])
    return Fixed(panel, [{"label": label, "kind": "slip", "html": panel.html()}])


def _stated(kind: str, results: Sequence[Result], note: str = "") -> Shown:
    labels = [result.own_label() for result in results if result.label]
    place = anchor(labels[0]) if labels and len(results) == 1 else ""
    rows = [
        row
        for result in results
        for row in result.rows([Tag(result.label)] if result.label else [], result.given_notes())
    ]
    entries = [ledger_entry(label, kind) for label in labels]
    return Fixed(Panel(kind, rows, [[note]] if note else [], place), entries)
