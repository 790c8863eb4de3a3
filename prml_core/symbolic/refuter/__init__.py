"""Evaluation at a point, and the search for a counter-example. Nothing here uses a rule of the provers."""

from prml_core.symbolic.refuter.counterexample import Counterexample
from prml_core.symbolic.refuter.search import is_defined_somewhere, refute

__all__ = ["Counterexample", "is_defined_somewhere", "refute"]
