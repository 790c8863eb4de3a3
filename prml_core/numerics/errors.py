"""The errors that every model shares. Each is also the type that users of NumPy or scikit-learn would catch."""

from typing import Any


class TooLargeError(MemoryError, ValueError):
    """A problem would pass a limit on memory. It is raised before that memory is asked for."""


class NotNumbersError(ValueError, TypeError):
    """An argument cannot be read as an array of real numbers."""


class SpikeWarning(UserWarning):
    """A density has met values that repeat exactly, or too few points, where its likelihood has no maximum."""


def __getattr__(name: str) -> Any:
    """Supply `NotConvergedWarning` on first use. Its base is scikit-learn's, which doubles the time of an import."""
    if name != "NotConvergedWarning":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from prml_core.numerics.not_converged import NotConvergedWarning

    return NotConvergedWarning
