"""The verdict on one relation sign."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sympy import Expr

from prml_core.symbolic.printing.panel import Phrase

Status = Literal["proved", "wrong", "doubtful", "undecided", "given", "unread"]


@dataclass(frozen=True)
class Finding:
    line: int
    status: Status
    notes: Sequence[Phrase]  # what was established; for a failure, the counter-example, and a repair or a declaration
    sign: str
    typed: tuple[str, str]  # both sides as LaTeX, which is the student's and so is only ever shown as text
    read: tuple[Expr, Expr] | None = None  # both sides as they were read, if they could be
