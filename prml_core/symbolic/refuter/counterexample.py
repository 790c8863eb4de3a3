"""A point at which a claim fails, in exact numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Distribution,
    Factorised,
    Family,
    Function,
    Law,
    LawWithMoments,
    Statement,
    SumOver,
    Varying,
    free_variables,
    parts,
)
from prml_core.symbolic.printing import latex, latex_to_text, printable
from prml_core.symbolic.printing.names import name_latex
from prml_core.symbolic.refuter.dual import as_sympy
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.laws import WEIGHTS, deviations
from prml_core.symbolic.refuter.requirements import all_of

MAX_EXACT = 10**22  # a fraction is shown rounded if its numerator times its denominator is larger


@dataclass(frozen=True, repr=False)
class Counterexample:
    """Values for the symbols, and what each side then comes to: for an equation, its left less its right.

    A distribution's value lists its paths' probabilities in dictionary order, and a chain's lists its states.
    A factor of a model has a row for each setting of what it is conditioned on.
    A family appears as its members. A function's value maps the arguments that were used to its values, and a law's
    lists each outcome as a probability and the values of the variables.
    A matrix that varies has the coefficients of a quadratic.
    """

    values: dict[Expr, Any]
    left: Expr
    right: Expr
    of_equations: bool

    @classmethod
    def at(
        cls, point: Point, sides: Sequence[Expr], given: Sequence[Statement], of_equations: bool = False
    ) -> Counterexample:
        tables = {leaf: value | {} for leaf, value in point.arrays.items() if isinstance(leaf, Function)}
        point = point.but(arrays={**point.arrays, **tables}, budget=Budget(math.inf), memo={}, moves=())
        left, right = _evaluated(point, sides, given)  # afresh, so that each function lists only what is used
        claim = sympy.Tuple(*sides, *given)
        values: dict[Expr, Any] = {symbol: sympy.Integer(n) for symbol, n in point.integers.items()}
        for leaf, array in point.arrays.items():
            values |= _shown(leaf, array)
        values |= _higher_moments(point, sides, given)
        if claim.has(Factorised) or not claim.has(SumOver):
            values |= {chain: _exact(np.array([path]) + 1) for chain, path in point.paths.items()}
        return cls(values, _exact(left), _exact(right), of_equations)

    def assignments(self) -> Iterator[str]:
        """Yield each symbol with its value, as LaTeX."""
        for leaf, value in self.values.items():
            if isinstance(leaf, Function):
                for arguments, result in value.items():
                    yield f"{latex(leaf)}({', '.join(map(_number, arguments))}) {_relation(result, *arguments)}"
            elif isinstance(leaf, Varying):
                x, (constant, linear, quadratic) = latex(leaf.variable), map(_number, value)
                yield f"{latex(leaf)} = {constant} + {linear} {x} + {quadratic} {x}^{{2}}".replace("+ -", "- ")
            elif isinstance(leaf, Law):
                for probability, outcome in value:
                    event = ", ".join(f"{latex(x)} {_relation(taken)}" for x, taken in outcome.items())
                    subscript = f"_{{{name_latex(leaf.name)}}}" if leaf.name else ""
                    yield f"p{subscript}({event}) {_relation(probability)}"
            else:
                yield f"{latex(leaf)} {_relation(value)}"

    def outcomes(self) -> Iterator[str]:
        """Yield each side with its value, as LaTeX."""
        names = ("error of the first", "error of the second") if self.of_equations else ("left", "right")
        sides = zip(names, (self.left, self.right), strict=True)
        return (rf"\text{{{name}}} {_relation(value)}" for name, value in sides)

    def __repr__(self) -> str:
        assignments, outcomes = (", ".join(map(latex_to_text, x)) for x in (self.assignments(), self.outcomes()))
        return printable(f"at {assignments}: {outcomes}" if assignments else outcomes)


def _evaluated(point: Point, sides: Sequence[Expr], given: Sequence[Statement]) -> list[np.ndarray]:
    for hypothesis in all_of(given, point):
        hypothesis.gap(point)
    return [point.value(side) for side in sides]


def _shown(leaf: Expr, value: Any) -> dict[Expr, Any]:
    match leaf:
        case Family():
            return {leaf[n]: _exact(member) for n, member in enumerate(value, 1)}
        case Varying():
            return {leaf: tuple(map(_exact, value))}
        case Function():
            return {leaf: {tuple(map(_exact, arguments)): _exact(value[key]) for key, arguments in value.asked.items()}}
        case Law():
            outcomes = [(as_sympy(p), dict[Expr, Expr]()) for p in value[WEIGHTS]]
            for x in leaf.variables:
                for (_, outcome), draw in zip(outcomes, value[x], strict=True):
                    outcome |= _shown(x, draw)
            return {leaf: outcomes}
    return {leaf: _exact(value.reshape(1, -1) if isinstance(leaf, Distribution) else value)}


def _higher_moments(point: Point, sides: Sequence[Expr], given: Sequence[Statement]) -> dict[Expr, Any]:
    """Return the outcomes of each law of which two moments are given, unless those two settle the claim."""
    laws = [part for part in parts(sympy.Tuple(*sides, *given)) if isinstance(part, LawWithMoments)]
    with suppress(Unsupported):
        _evaluated(point.but(skew=None, memo={}) if laws else point, sides, given)
        return {}
    values = {}
    for law in laws:
        if free_variables(law) <= {*point.arrays, *point.integers, *laws}:
            [x], mean = law.variables, point.value(law.mean)
            drawn = x[1] if isinstance(x, Family) else x
            values[law] = [(as_sympy(p), {drawn: _exact(mean + offset)}) for p, offset in deviations(point, law)]
    return values


def _exact(array: np.ndarray) -> Expr:
    entries = sympy.ImmutableMatrix([list(map(as_sympy, row)) for row in array])
    return entries[0] if array.size == 1 else entries


def _relation(value: Expr, *arguments: Expr) -> str:
    return ("= " if all(map(_is_short, (value, *arguments))) else r"\approx ") + _number(value)


def _is_short(value: Expr) -> bool:
    return all(x.is_Rational and abs(x.p * x.q) <= MAX_EXACT for x in (value if value.is_Matrix else [value]))


def _number(value: Expr) -> str:
    rows, exact = value.tolist() if value.is_Matrix else [[value]], _is_short(value)
    cells = r" \\ ".join(" & ".join(str(entry) if exact else _rounded(entry) for entry in row) for row in rows)
    return rf"\begin{{pmatrix}}{cells}\end{{pmatrix}}" if value.is_Matrix else cells


def _rounded(number: Expr) -> str:
    return re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", str(number.n(6)))
