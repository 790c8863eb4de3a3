"""The one shared warning that needs scikit-learn. `errors` offers it."""

from sklearn.exceptions import ConvergenceWarning


class NotConvergedWarning(ConvergenceWarning):
    """An iterative method used up its iterations."""
