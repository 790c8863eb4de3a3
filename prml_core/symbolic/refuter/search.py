"""The search for a counter-example."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import RLock
from typing import Any

from flint import ctx
from sympy import Basic, Expr, Tuple

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import (
    Chain,
    Equation,
    Sign,
    Statement,
    related,
    size_symbols,
)
from prml_core.symbolic.refuter.counterexample import Counterexample
from prml_core.symbolic.refuter.dual import differs, vanishes
from prml_core.symbolic.refuter.equivalences import Equivalence
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.inequalities import Order
from prml_core.symbolic.refuter.sampling import Sampler, Trial

INTERVAL_BITS = 1024  # rationals are exact; logarithms and exponentials are enclosed to this precision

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
    Every hypothesis holds at a counter-example, and a point at which one fails counts for nothing.
    Equations are solved for every unknown at size 1; a `thorough` search goes to larger sizes and irrational roots.
    """
    claim = related(lhs, sign, rhs)
    kind = Order if sign != "=" else Equivalence if isinstance(lhs, Equation) else _Identity
    search, sampler, defined = kind(claim, given, thorough), Sampler(claim, given), False
    for trial in sampler.small_trials():
        with suppress(Undefined):
            if counterexample := _first_defined(search.separate, trial):
                return counterexample
            defined = True
    for size in size_symbols(sampler.claim) or ([] if defined else [None]):
        try:
            trial = sampler.large_trial(size, hopeful=defined or bool(given))
            if counterexample := _first_defined(search.separate, trial):
                return counterexample
        except Undefined:
            paths = " and few enough paths" if sampler.claim.has(Chain) else ""
            where = f" with {size} above 5, no size below 2{paths}," if defined else ""
            what = "the hypotheses hold and " if given else ""
            raise Unsupported(f"found no point{where} at which {what}both sides are defined") from None
    search.conclude()
    return None


@precisely()
def is_defined_somewhere(exprs: Tuple, context: Basic, given: Sequence[Statement] = ()) -> bool:
    """Say whether some point, in the ranges of the context and with no size below 2, gives every expression a value."""
    sampler = Sampler(Tuple(exprs, context), given)
    for size in [None, *size_symbols(sampler.claim)]:
        with suppress(Undefined):
            _first_defined(lambda point: [*map(point.value, exprs)], sampler.large_trial(size))
            return True
    return False


def _first_defined(function: Callable[[Point], Any], trial: Trial) -> Any:
    for point in trial:
        with suppress(Undefined):
            return function(point)
    raise Undefined("at none of these points")


@dataclass(frozen=True)
class _Identity:
    claim: Equation
    given: Sequence[Statement]
    thorough: bool

    def separate(self, point: Point) -> Counterexample | None:
        right = point.value(self.claim.right)  # first, since a new line is the likelier to have no value
        left = point.value(self.claim.left)
        if differs(gap := left - right):
            return Counterexample.at(point, self.claim.args, self.given)
        if not vanishes(gap, left):
            raise Undefined("the intervals are too wide to compare")
        return None

    def conclude(self) -> None:
        """Nothing is left to check once every point has been tried."""
