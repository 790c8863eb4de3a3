"""The solution of an exercise, folded away until the reader asks for it."""

from html import escape
from typing import Any

from prml_core.symbolic.printing.panel import Shown


class Solution:
    """Paragraphs of plain text and checked panels, in the order given."""

    def __init__(self, *items: str | Shown, title: str = "Solution") -> None:
        self.items, self.title = items, title

    def __repr__(self) -> str:
        return "\n\n".join([self.title, *map(str, self.items)])

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        body = "".join(
            f'<p class="tex2jax_ignore mathjax_ignore">{escape(x)}</p>' if isinstance(x, str) else x.panel().html()
            for x in self.items
        )
        entries = [entry for x in self.items if isinstance(x, Shown) for entry in x.ledger()]
        html = f"<details><summary>{escape(self.title)}</summary>{body}</details>"
        return {"text/plain": repr(self), "text/html": html}, {"prml_ledger": entries}
