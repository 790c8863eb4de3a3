"""Moving a point onto an equation's solutions, which a random point never meets."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from gmpy2 import mpq
from sympy import QQ, Dummy, Expr, Poly

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import Matrix, parts
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.sampling import admits

ABSCISSAE = [mpq(n) for n in (2, 7, 3, 13, 5, 19, 11, 29, 17, 37, 23, 31)]
X = Poly(Dummy(), domain=QQ)


def candidate_solutions(gap: Expr, point: Point) -> Iterator[Point]:
    """Yield points at which the gap may vanish, each with the first entry of one unknown changed.

    In that entry the gap is a rational function, which a few exact values determine.
    """
    for leaf in point.arrays:
        if leaf in parts(gap) and (leaf.is_Symbol or (isinstance(leaf, Matrix) and not leaf.symmetric)):
            for root in _numerator(_samples(gap, point, leaf)).ground_roots():
                if admits(leaf, root):
                    yield _move(point, leaf, mpq(root.p, root.q))


def _move(point: Point, leaf: Expr, first_entry: mpq) -> Point:
    moved = point.arrays[leaf].copy()
    moved[0, 0] = first_entry
    return replace(point, arrays={**point.arrays, leaf: moved}, memo={})


def _samples(gap: Expr, point: Point, leaf: Expr) -> Iterator[tuple[mpq, mpq]]:
    for x in ABSCISSAE:
        with suppress(Undefined):
            y = _move(point, leaf, x).scalar(gap)
            if isinstance(y, Expr) and not y.is_Rational:
                return
            yield x, mpq(y.numerator, y.denominator)


def _numerator(samples: Iterable[tuple[mpq, mpq]]) -> Poly:
    """Return the numerator of Thiele's continued fraction through the samples, taking no more than it needs."""
    terms: list[tuple[mpq, mpq]] = []
    with suppress(ZeroDivisionError):  # the fraction so far already passes through this sample
        for x, y in samples:
            for node, coefficient in terms:
                y = (x - node) / (y - coefficient)
            terms.append((x, y))
    numerator, denominator = X**0, X * 0
    for node, coefficient in reversed(terms):
        numerator, denominator = numerator * coefficient + (X - node) * denominator, numerator
    return numerator
