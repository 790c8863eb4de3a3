"""What can go wrong with an expression or a claim."""

from collections.abc import Callable
from functools import cached_property

from sympy import Expr


class ShapeError(ValueError):
    """Two matrices do not fit together."""


class Unsupported(ValueError):
    """The checker has no rule for this, or it is too large. `check` answers "undecided"."""


class Unproved(Unsupported):
    """The rules were applied in full, and this much is left of the difference between the sides."""

    def __init__(self, find_remainder: Callable[[], Expr | None], reason: str = "") -> None:
        super().__init__(reason or "the trusted rules do not bring the two sides to one form")
        self._find_remainder = find_remainder

    @cached_property
    def remainder(self) -> Expr | None:
        """It is found only if it is to be shown: most failures just send a prover on to its next attempt."""
        try:
            return self._find_remainder()
        except RecursionError:
            return None


class Undefined(ArithmeticError, ValueError):
    """An expression has no value at this point: a singular inverse, say, or an index out of range."""


class StepError(AssertionError):
    """A step of a derivation was refuted or left undecided, or it cites a result that does not apply."""
