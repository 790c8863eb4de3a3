"""What a proof has relied on so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sympy import Expr

from prml_core.symbolic.expressions import Inverse, Statement
from prml_core.symbolic.rules import Rule


@dataclass
class Record:
    rules: set[Rule] = field(default_factory=lambda: {Rule.ALGEBRA})
    defined: list[Expr] = field(default_factory=list)  # each must have a value
    derived: list[Statement] = field(default_factory=list)  # from the hypotheses

    def note(self, rules: set[Rule], nonzero: Iterable[Expr]) -> None:
        """Add what a prover used, and what it took not to be zero."""
        self.rules |= rules
        self.defined += map(Inverse, nonzero)
