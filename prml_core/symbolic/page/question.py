"""An exercise whose answer is a number or an array. A verdict never shows the answer, or which way it lies."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from prml_core.symbolic.errors import StepError
from prml_core.symbolic.printing.panel import Panel, Shown

Attempt = ArrayLike | Callable[..., ArrayLike]


@dataclass(frozen=True, repr=False)
class Mark(Shown):
    status: Literal["unattempted", "right", "wrong"]
    remark: str
    question: "Question" = field(compare=False)

    def __bool__(self) -> bool:
        return self.status == "right"

    def panel(self) -> Panel:
        return Panel(self.status, [], [[self.remark]])


class Question:
    """A numerical exercise. Say what is `wanted`, and compute its `answer`. Every entry must be `within` so much of it.

    If arguments are `given`, the reader writes a function, which is called with them.
    """

    def __init__(self, wanted: str, answer: ArrayLike, *, within: float, given: tuple[Any, ...] = ()) -> None:
        self.wanted, self.within = wanted, within
        self._answer, self._given = np.array(answer, dtype=float), deepcopy(given)
        if not (np.isfinite(self._answer).all() and 0 < within < np.inf):
            raise ValueError("a question needs a finite answer, and a finite, positive tolerance")

    @property
    def tolerance(self) -> str:
        return np.format_float_positional(float(self.within), trim="-")

    @property
    def shape(self) -> tuple[int, ...]:
        return self._answer.shape

    @property
    def arguments(self) -> tuple[Any, ...]:
        return deepcopy(self._given)

    def by_value(self, wanted: str) -> "Question":
        """Return the question that asks for the function's value instead, as it must where no code can be run."""
        return Question(wanted, self._answer, within=self.within)

    def prompt(self) -> str:
        return f"Your turn: give {self.wanted}, to within {self.tolerance}."

    def attempt(self, yours: Attempt | None = None) -> Mark:
        """Mark a number, an array, or a function that returns one."""
        if yours is None:
            return Mark("unattempted", f"{self.prompt()} In JupyterLab, add your answer to this cell.", self)
        fault = self._fault(yours)
        return Mark("wrong", f"✗ {fault}", self) if fault else Mark("right", "✓ Solved.", self)

    def _fault(self, yours: Attempt) -> str:
        if self._given and not callable(yours):
            return f"Give {self.wanted}: the function itself, and not its value."
        result = yours(*self.arguments) if callable(yours) else yours
        try:
            value = np.asarray(result, dtype=complex)  # An eigenvector may be complex only in its type.
        except (TypeError, ValueError):
            return f"That is not a number. Give {self.wanted}."
        if value.shape != self.shape:
            remedy = " Write its transpose." * (value.shape == self.shape[::-1])
            return f"That is {_kind(value)}, but the answer is {_kind(self._answer)}.{remedy}"
        if misses := np.sum(~(abs(value - self._answer) <= self.within)):
            which = f"{misses} of the {value.size} entries" if value.ndim else "that"
            verb = "is" if misses == 1 else "are"
            return f"Not solved yet: {which} {verb} not within {self.tolerance} of the answer."
        return ""

    def solved_by(self, solution: Attempt) -> None:
        """Make sure that the book's own solution passes. It should reach the answer by another route."""
        if not (mark := self.attempt(solution)):
            raise StepError(f"this solution does not answer the question:\n{mark}")


def _kind(value: np.ndarray) -> str:
    return f"an array of shape {value.shape}" if value.ndim else "one number"
