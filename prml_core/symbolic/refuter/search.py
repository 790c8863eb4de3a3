"""The search for a counter-example."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import RLock
from typing import Any

import numpy as np
from flint import ctx
from sympy import Basic, Expr, Tuple

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import (
    Equation,
    Matrix,
    Minus,
    Named,
    Sign,
    Statement,
    Varying,
    parts,
    primed,
    size_symbols,
    substitute,
)
from prml_core.symbolic.refuter.counterexample import Counterexample
from prml_core.symbolic.refuter.dual import is_nonzero, vanishes
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.sampling import Sampler, Trial
from prml_core.symbolic.refuter.solving import solutions

INTERVAL_BITS = 1024  # rationals are exact; logarithms and exponentials are enclosed to this precision
THOROUGH_SIZE = 3

_PRECISION = RLock()  # FLINT has one precision for all threads


@contextmanager
def precisely() -> Iterator[None]:
    with _PRECISION, ctx.workprec(INTERVAL_BITS):
        yield


@precisely()
def refute(
    lhs: Expr, rhs: Expr, *, sign: Sign = "=", given: Sequence[Statement] = (), thorough: bool = False
) -> Counterexample | None:
    """Return the smallest counter-example that the search meets, or None if the sides agree wherever it looks.

    None means that each size was tried above 5 with no other below 2. If one could not be, this raises Unsupported.
    Equations are solved for every unknown at size 1; a `thorough` search goes to larger sizes and irrational roots.
    """
    if given or sign != "=":
        raise Unsupported("no rule covers a hypothesis or an inequality")
    claim = _with_polynomials(Equation(lhs, rhs))
    equations = _Equations(claim, thorough)
    separate = equations.separate if isinstance(lhs, Equation) else lambda point: _separate_values(claim, point)
    sampler, defined = Sampler(claim), False
    for trial in sampler.small_trials():
        with suppress(Undefined):
            if counterexample := _first_defined(separate, trial):
                return counterexample
            defined = True
    for size in size_symbols(claim) or ([] if defined else [None]):
        try:
            if counterexample := _first_defined(separate, sampler.large_trial(size)):
                return counterexample
        except Undefined:
            where = f" with {size} above 5, no size below 2 and few enough paths" if defined else ""
            raise Unsupported(f"found no point{where} at which both sides are defined") from None
    if equations.excluded and not equations.shared:
        raise Unsupported("one equation is undefined at every solution of the other that was found")
    return None


@precisely()
def is_defined_somewhere(exprs: Tuple, context: Basic, given: Sequence[Statement] = ()) -> bool:
    """Say whether some point, in the ranges of the context and with no size below 2, gives every expression a value."""
    claim = _with_polynomials(Tuple(exprs, context))
    sampler = Sampler(claim)
    for size in [None, *size_symbols(claim)]:
        with suppress(Undefined):
            _first_defined(lambda point: [*map(point.value, claim[0])], sampler.large_trial(size))
            return True
    return False


def _first_defined(function: Callable[[Point], Any], trial: Trial) -> Any:
    for point in trial:
        with suppress(Undefined):
            return function(point)
    raise Undefined("at none of these points")


def _with_polynomials(claim: Basic) -> Basic:
    """Let each matrix that varies with x be a quadratic in x."""

    def quadratic(A: Varying) -> Expr:
        A0, A1, A2 = (primed(Matrix(f"{A.name}_{n}", A.rows, A.cols, "general"), claim) for n in range(3))
        return Named(A.name, A0 + A.variable * A1 + A.variable**2 * A2, "")

    return substitute(claim, {part: quadratic(part) for part in parts(claim) if isinstance(part, Varying)})


def _separate_values(claim: Equation, point: Point) -> Counterexample | None:
    left, right = point.value(claim.left), point.value(claim.right)
    if _differs(left - right):
        return Counterexample.at(point, claim, left, right)
    if not vanishes(left - right, left):
        raise Undefined("the intervals are too wide to compare")
    return None


class _Equations:
    """Looks for a point that solves one equation and not the other. A random one solves neither, so it is moved."""

    def __init__(self, claim: Equation, thorough: bool) -> None:
        self.claim, self.thorough = claim, thorough
        self.shared = self.excluded = False  # whether a solution of one has solved the other, or left it undefined

    def separate(self, point: Point) -> Counterexample | None:
        gaps = [Minus(side.left, side.right) for side in self.claim.args]
        values = [point.value(gap) for gap in gaps]
        if not all(map(_is_certain, values)):
            return None
        size = max((point.integers[size] for size in size_symbols(self.claim)), default=1)
        search, numerically = size <= (THOROUGH_SIZE if self.thorough else 1), self.thorough and size == 1
        if found := self._compare(gaps, point):
            return found
        for side in self.claim.args:
            for solution in solutions(side, point, search=search, numerically=numerically):
                try:
                    if found := self._compare(gaps, solution):
                        return found
                except Undefined:
                    self.excluded = True
        return None

    def _compare(self, gaps: list[Minus], point: Point) -> Counterexample | None:
        left, right = map(point.value, gaps)
        self.shared |= vanishes(left) and vanishes(right)
        if (vanishes(left) and _differs(right)) or (vanishes(right) and _differs(left)):
            return Counterexample.at(point, self.claim, left, right)
        return None


def _is_certain(gap: np.ndarray) -> bool:
    """Say whether each entry is known to be zero or not to be. No interval can tell 1 − σ(1000) from zero."""
    return all(x == 0 or is_nonzero(x) for x in gap.flat)


def _differs(gap: np.ndarray) -> bool:
    return any(map(is_nonzero, gap.flat))
