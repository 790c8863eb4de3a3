"""An exercise whose answer is a number or an array. A verdict never shows the answer, or which way it lies."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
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

    def attempt(self, yours: Attempt | None = None) -> Mark:
        """Mark a number, an array, or a function that returns one."""
        tolerance = np.format_float_positional(float(self.within), trim="-")
        if yours is None:
            prompt = f"Your turn: give {self.wanted}, to within {tolerance}."
            return Mark("unattempted", f"{prompt} In JupyterLab, add your answer to this cell.")
        if self._given and not callable(yours):
            return Mark("wrong", f"✗ Give {self.wanted}: the function itself, and not its value.")
        result = yours(*deepcopy(self._given)) if callable(yours) else yours
        try:
            value = np.asarray(result, dtype=complex)  # An eigenvector may be complex only in its type.
        except (TypeError, ValueError):
            return Mark("wrong", f"✗ That is not a number. Give {self.wanted}.")
        if value.shape != self._answer.shape:
            return Mark("wrong", f"✗ That is {_kind(value)}, but the answer is {_kind(self._answer)}.")
        if misses := np.sum(~(abs(value - self._answer) <= self.within)):
            which = f"{misses} of the {value.size} entries" if value.ndim else "that"
            verb = "is" if misses == 1 else "are"
            return Mark("wrong", f"✗ Not solved yet: {which} {verb} not within {tolerance} of the answer.")
        return Mark("right", "✓ Solved.")

    def solved_by(self, solution: Attempt) -> None:
        """Make sure that the book's own solution passes. It should reach the answer by another route."""
        if not (mark := self.attempt(solution)):
            raise StepError(f"this solution does not answer the question:\n{mark}")


def _kind(value: np.ndarray) -> str:
    return f"an array of shape {value.shape}" if value.ndim else "one number"
