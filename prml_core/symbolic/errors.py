"""What can go wrong with an expression or a claim."""


class ShapeError(ValueError):
    """Two matrices do not fit together."""


class Unsupported(ValueError):
    """The checker has no rule for this, or it is too large. `check` answers "undecided"."""


class Undefined(ArithmeticError, ValueError):
    """An expression has no value at this point: a singular inverse, say, or an index out of range."""


class StepError(AssertionError):
    """A step of a derivation was refuted or left undecided, or it cites a result that does not apply."""
