"""An expression at given values: numbers from NumPy arrays, or an explicit SymPy matrix at given sizes."""

from prml_core.symbolic.concrete.numbers import evaluate
from prml_core.symbolic.concrete.symbols import explicit

__all__ = ["evaluate", "explicit"]
