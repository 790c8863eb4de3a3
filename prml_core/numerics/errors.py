"""The errors that every model shares. Each is also the type that users of NumPy or scikit-learn would catch."""

from sklearn.exceptions import ConvergenceWarning


class TooLargeError(MemoryError, ValueError):
    """A problem would pass a limit on memory. It is raised before that memory is asked for."""


class NotNumbersError(ValueError, TypeError):
    """An argument cannot be read as an array of real numbers."""


class NotConvergedWarning(ConvergenceWarning):
    """An iterative method used up its iterations."""


class SpikeWarning(UserWarning):
    """A density has met values that repeat exactly, or too few points, where its likelihood has no maximum."""
