"""A quick test of many guesses at one point, where they share the values of their common parts."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice

from sympy import Expr, Tuple

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import Equation, margins, shape
from prml_core.symbolic.refuter.dual import vanishes
from prml_core.symbolic.refuter.equivalences import solutions
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.sampling import Sampler
from prml_core.symbolic.refuter.search import precisely

DRAWS = 6


class Sieve:
    """Passes what has the value of `target` at one point, or holds at one solution if that is an equation.

    The guesses may use the symbols of `target` and of `like`. If no point is found, none passes.
    """

    def __init__(self, target: Expr, like: Expr) -> None:
        self.target = target
        self.point: Point | None = None
        with precisely(), suppress(Unsupported):
            self.point = _point(target, like)

    def passes(self, guess: Expr) -> bool:
        point, is_equation = self.point, isinstance(guess, Equation)
        if point is None or (not is_equation and shape(guess) != shape(self.target)):
            return False
        with precisely(), suppress(Undefined, ValueError):
            if any(margin.xreplace(point.integers) < 0 for margin in margins(guess)):
                return False
            left, right = map(point.value, guess.args if is_equation else (guess, self.target))
            return vanishes(left - right, left)
        return False


def _point(target: Expr, like: Expr) -> Point | None:
    """Return a point at which `like` fails, with no size below 2 if one is found."""
    sampler = Sampler(Tuple(target, like))
    starts = chain(islice(sampler.large_trial(None), DRAWS), islice(chain.from_iterable(sampler.small_trials()), DRAWS))
    for start in starts:
        with suppress(Undefined):
            for point in _settled(target, start):
                if not _agrees(target, like, point):
                    return point
    return None


def _settled(target: Expr, start: Point) -> Iterable[Point]:
    """Return the point if the target has a value there. For an equation, return solutions: hard ones only at size 1."""
    if not isinstance(target, Equation):
        start.value(target)
        return [start]
    is_small = all(size == 1 for size in start.integers.values())
    return solutions(target, start, search=is_small, numerically=is_small)


def _agrees(target: Expr, like: Expr, point: Point) -> bool:
    left, right = like.args if isinstance(like, Equation) else (like, target)
    with suppress(Undefined):
        return shape(left) == shape(right) and vanishes(point.value(left) - point.value(right), point.value(left))
    return False
