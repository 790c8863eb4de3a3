"""Moving a point onto an equation's solutions, which a random point never meets."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from flint import fmpq
from sympy import QQ, Dummy, Expr, Poly

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import Matrix, parts
from prml_core.symbolic.refuter.dual import as_sympy
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.sampling import admits

ABSCISSAE = [fmpq(n) for n in (2, 7, 3, 13, 5, 19, 11, 29, 17, 37, 23, 31)]
X = Poly(Dummy(), domain=QQ)


def candidate_solutions(gap: Expr, point: Point) -> Iterator[Point]:
    """Yield points at which the gap may vanish, each with the first entry of one unknown changed.

    In that entry the gap is a rational function, which a few exact values determine.
    """
    for leaf in point.arrays:
        if leaf in parts(gap) and (
            leaf.is_Symbol or (isinstance(leaf, Matrix) and leaf.structure in ("general", "positive"))
        ):
            for root in _numerator(_samples(gap, point, leaf)).ground_roots():
                if admits(leaf, root):
                    yield _move(point, leaf, fmpq(int(root.p), int(root.q)))


def _move(point: Point, leaf: Expr, first_entry: fmpq) -> Point:
    moved = point.arrays[leaf].copy()
    moved[0, 0] = first_entry
    return point.moved(leaf, moved)


def _samples(gap: Expr, point: Point, leaf: Expr) -> Iterator[tuple[fmpq, fmpq]]:
    for x in ABSCISSAE:
        with suppress(Undefined):
            y = _move(point, leaf, x).scalar(gap)
            if not isinstance(y, fmpq):
                return
            yield x, y


def _numerator(samples: Iterable[tuple[fmpq, fmpq]]) -> Poly:
    """Return the numerator of Thiele's continued fraction through the samples, taking no more than it needs."""
    terms: list[tuple[fmpq, fmpq]] = []
    with suppress(ZeroDivisionError):  # the fraction so far already passes through this sample
        for x, y in samples:
            for node, coefficient in terms:
                y = (x - node) / (y - coefficient)
            terms.append((x, y))
    numerator, denominator = X**0, X * 0
    for node, coefficient in reversed(terms):
        numerator, denominator = numerator * as_sympy(coefficient) + (X - as_sympy(node)) * denominator, numerator
    return numerator
