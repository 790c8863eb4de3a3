"""A point at which a claim fails, in exact numbers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr

from prml_core.symbolic.expressions import Distribution, Equation, HiddenMarkov, SumOver, parts
from prml_core.symbolic.printing import latex, latex_to_text, printable
from prml_core.symbolic.refuter.dual import as_sympy
from prml_core.symbolic.refuter.evaluation import Point

MAX_EXACT = 10**22  # a fraction is shown rounded if its numerator times its denominator is larger


@dataclass(frozen=True, repr=False)
class Counterexample:
    """Values for the symbols, and what each side then comes to: for an equation, its left less its right.

    A distribution's value lists its paths' probabilities in dictionary order, and a chain's lists its states.
    A factor of a hidden Markov model has a row for each state that it is conditioned on.
    """

    values: dict[Expr, Expr]
    left: Expr
    right: Expr
    of_equations: bool

    @classmethod
    def at(cls, point: Point, claim: Equation, left: np.ndarray, right: np.ndarray) -> Counterexample:
        values = {symbol: sympy.Integer(n) for symbol, n in point.integers.items()}
        for leaf, array in point.arrays.items():
            values[leaf] = _exact(array.reshape(1, -1) if isinstance(leaf, Distribution) else array)
        kinds = set(map(type, parts(claim)))
        if HiddenMarkov in kinds or SumOver not in kinds:
            values |= {chain: _exact(np.array([path]) + 1) for chain, path in point.paths.items()}
        return cls(values, _exact(left), _exact(right), isinstance(claim.left, Equation))

    def assignments(self) -> Iterator[str]:
        """Yield each symbol with its value, as LaTeX."""
        return (f"{latex(leaf)} {_relation(value)}" for leaf, value in self.values.items())

    def outcomes(self) -> Iterator[str]:
        """Yield each side with its value, as LaTeX."""
        names = ("error of the first", "error of the second") if self.of_equations else ("left", "right")
        sides = zip(names, (self.left, self.right), strict=True)
        return (rf"\text{{{name}}} {_relation(value)}" for name, value in sides)

    def __repr__(self) -> str:
        assignments, outcomes = (", ".join(map(latex_to_text, x)) for x in (self.assignments(), self.outcomes()))
        return printable(f"at {assignments}: {outcomes}" if assignments else outcomes)


def _exact(array: np.ndarray) -> Expr:
    entries = sympy.ImmutableMatrix([list(map(as_sympy, row)) for row in array])
    return entries[0] if array.size == 1 else entries


def _relation(value: Expr) -> str:
    rows = value.tolist() if value.is_Matrix else [[value]]
    exact = all(entry.is_Rational and abs(entry.p * entry.q) <= MAX_EXACT for row in rows for entry in row)
    cells = r" \\ ".join(" & ".join(str(entry if exact else entry.n(6)) for entry in row) for row in rows)
    return ("= " if exact else r"\approx ") + (
        rf"\begin{{pmatrix}}{cells}\end{{pmatrix}}" if value.is_Matrix else cells
    )
