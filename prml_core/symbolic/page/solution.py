"""The solution of an exercise, folded away until the reader asks for it."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

from prml_core.symbolic.printing import printable
from prml_core.symbolic.printing.panel import Panel, Phrase, Shown, Tag


class Solution:
    """Paragraphs of plain text and checked panels, in the order given."""

    def __init__(self, *items: str | Shown, title: str = "Solution") -> None:
        self.items, self.title = items, title
        self._entries = [entry | {"in_solution": True} for x in items if isinstance(x, Shown) for entry in x.record()]

    def _panel(self, item: Shown) -> Panel:
        """Show the solution's own numbered parts in full, so that they cannot be taken for those of the page."""
        own = {entry["label"] for entry in self._entries}

        def in_full(phrase: Phrase) -> Phrase:
            return [replace(x, in_full=True) if isinstance(x, Tag) and x.label in own else x for x in phrase]

        panel = item.panel()
        rows = [replace(row, aside=in_full(row.aside)) for row in panel.rows]
        return replace(panel, rows=rows, notes=[in_full(note) for note in panel.notes])

    def __repr__(self) -> str:
        return printable(self._text())

    def _text(self) -> str:
        return "\n\n".join([self.title, *(x if isinstance(x, str) else self._panel(x).text() for x in self.items)])

    def _folded(self, show: Callable[[Panel], str], gap: str) -> str:
        body = [
            f'<p class="tex2jax_ignore mathjax_ignore">{escape(x)}</p>' if isinstance(x, str) else show(self._panel(x))
            for x in self.items
        ]
        return gap.join([f"<details><summary>{escape(self.title)}</summary>", *body, "</details>"])

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        """A notebook stores no HTML. Until it is run, JupyterLab shows the Markdown, which is folded too."""
        html, markdown = self._folded(Panel.html, ""), self._folded(Panel.latex, "\n\n")
        data = {"text/plain": self._text(), "text/markdown": markdown, "text/html": html}
        return data, {"prml_ledger": self._entries}
