"""Proofs that hold for every size. Nothing here evaluates an expression."""

from prml_core.symbolic.provers.conditions import Condition
from prml_core.symbolic.provers.proof import Proof, prove

__all__ = ["Condition", "Proof", "prove"]
