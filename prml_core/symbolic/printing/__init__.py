"""Expressions as LaTeX and as plain text."""

from prml_core.symbolic.expressions.node import PRINTERS
from prml_core.symbolic.printing.latex import latex, latex_pieces
from prml_core.symbolic.printing.text import latex_to_text, printable, text

__all__ = ["latex", "latex_pieces", "latex_to_text", "printable", "text"]

PRINTERS.update(latex=latex, text=lambda expr: printable(text(expr)))
