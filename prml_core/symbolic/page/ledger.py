"""The entries that displayed results leave in the book's ledger."""

from typing import Any

from prml_core.symbolic.printing.panel import anchor


def ledger_entry(label: str, kind: str, steps: int = 0, **details: Any) -> dict[str, Any]:
    return {"label": label, "kind": kind, "steps": steps, "anchor": anchor(label), "cites": [], **details}
