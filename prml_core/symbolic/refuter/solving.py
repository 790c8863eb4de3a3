"""Moving a point onto an equation's solutions, which a random point never meets."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np
from flint import arb, fmpq
from sympy import QQ, Dummy, Expr, Poly, Symbol

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import (
    Entry,
    Equation,
    Inverse,
    Matrix,
    Minus,
    Quotient,
    Transpose,
    free_variables,
    parts,
)
from prml_core.symbolic.refuter import elimination
from prml_core.symbolic.refuter.domains import admits
from prml_core.symbolic.refuter.dual import as_sympy, vanishes
from prml_core.symbolic.refuter.evaluation import Point

ABSCISSAE = [fmpq(n) for n in (2, 7, 3, 13, 5, 19, 11, 29, 17, 37, 23, 31)]
GRID = sorted(arb(sign * 1.1 * 3.0**n) for sign in (1, -1) for n in range(-6, 7))
RADIUS = arb(2.0**-400)
MAX_ITERATIONS = 60
X = Poly(Dummy(), domain=QQ)

Guess = tuple[Expr, np.ndarray]  # a symbol or a matrix, and a value for it


def solutions(equation: Equation, point: Point, *, search: bool, numerically: bool) -> Iterator[Point]:
    """Yield points at which the equation holds, each with one unknown changed.

    An equation that is solved for a symbol gives its solution away. For any other, `search` tries every unknown for an
    exact one, and `numerically` for one that is only enclosed.
    """
    gap = Minus(equation.left, equation.right)
    methods = [_read_off(a, point.value(b), point) for a, b in (equation.args, equation.args[::-1])]
    for leaf in point.arrays if search else ():
        if isinstance(leaf, Symbol | Matrix) and leaf in free_variables(gap):
            places = _named_places(gap, leaf, point) if point.value(gap).size == 1 else []
            methods += [*(_rational(gap, leaf, place, point) for place in places), _linear(gap, leaf, point)]
            methods += [_crossings(gap, leaf, place, point) for place in places if numerically]
    for method in methods:
        with suppress(Undefined):
            for leaf, value in method:
                with suppress(Undefined):
                    if admits(leaf, value) and vanishes((moved := point.moved(leaf, value)).value(gap)):
                        yield moved


def _read_off(side: Expr, value: np.ndarray, point: Point) -> Iterator[Guess]:
    """Give a side a value, if it is an unknown, or its entry, transpose or inverse."""
    match side:
        case Symbol() | Matrix() if side in point.arrays:
            yield side, value
        case Entry(Matrix() as matrix):
            yield matrix, _with_entry(point.arrays[matrix], point.places(side), value.item())
        case Transpose(operand):
            yield from _read_off(operand, value.T, point)
        case Inverse(operand) | Quotient(1, operand):
            yield from _read_off(operand, elimination.inverse(value, point.one), point)


def _linear(gap: Expr, leaf: Expr, point: Point) -> Iterator[Guess]:
    """Solve for a whole matrix as if the gap were linear in it, which one step in each entry determines."""
    start, here = point.arrays[leaf], point.value(gap).ravel()
    steps = [_with_entry(0 * start, place, point.one) for place in np.ndindex(start.shape)]
    if isinstance(leaf, Matrix) and leaf.symmetric:
        steps = [step + step.T for step in steps if np.triu(step).any()]
    slopes = np.transpose([point.moved(leaf, start + step).value(gap).ravel() - here for step in steps])
    move = sum(step * length for step, length in zip(steps, elimination.solve(slopes, -here), strict=True))
    # An interval may be merely too small to see, as 1 − σ(a) is for a large a. A linear gap goes on to change its sign.
    is_exact = not any(isinstance(x, arb) for x in here)
    if is_exact or vanishes(point.moved(leaf, start + 2 * move).value(gap).ravel() + here):
        yield leaf, start + move


def _rational(gap: Expr, leaf: Expr, place: tuple[int, int], point: Point) -> Iterator[Guess]:
    """Solve for one entry as if the gap were a rational function of it, which a few exact values determine."""

    def samples() -> Iterator[tuple[fmpq, fmpq]]:
        for x in ABSCISSAE:
            with suppress(Undefined):
                y = point.moved(leaf, _with_entry(point.arrays[leaf], place, x)).scalar(gap)
                if not isinstance(y, fmpq):
                    return
                yield x, y

    for root in _numerator(samples()).ground_roots():
        yield leaf, _with_entry(point.arrays[leaf], place, fmpq(int(root.p), int(root.q)))


def _crossings(gap: Expr, leaf: Expr, place: tuple[int, int], point: Point) -> Iterator[Guess]:
    """Enclose each root in one entry where the gap changes sign between two points of a grid."""

    def value(x: arb) -> arb:
        return arb(point.moved(leaf, _with_entry(point.arrays[leaf], place, x)).scalar(gap))

    samples = []
    for x in GRID:
        with suppress(Undefined):
            samples += [(x, value(x))] if admits(leaf, _with_entry(point.arrays[leaf], place, x)) else []
    for (a, at_a), (b, at_b) in pairwise(samples):
        with suppress(Undefined):
            if at_a * at_b < 0:
                root = _false_position(value, a, at_a, b, at_b)
                if value(root - RADIUS) * value(root + RADIUS) < 0:
                    yield leaf, _with_entry(point.arrays[leaf], place, arb(root, RADIUS))


def _false_position(f: Callable[[arb], arb], a: arb, at_a: arb, b: arb, at_b: arb) -> arb:
    """Close in on a change of sign. Halving the value at an end that stays put (the Illinois rule) keeps it quick."""
    for _ in range(MAX_ITERATIONS):
        x = ((a * at_b - b * at_a) / (at_b - at_a)).mid()
        if not abs(x - b) > RADIUS**2:
            break
        at_x = f(x)
        (a, at_a), b, at_b = (b, at_b) if at_x * at_b < 0 else (a, at_a / 2), x, at_x
    return x


def _named_places(gap: Expr, leaf: Expr, point: Point) -> list[tuple[int, int]]:
    """Return the entries that the equation names by its free indices, or else the first."""
    entries = [x for x in parts(gap) if isinstance(x, Entry) and x.matrix == leaf]
    named = [x for x in entries if x.free_symbols <= set(point.integers)]
    with suppress(Undefined):  # a name may also be that of a summed index
        return sorted(set(map(point.places, named))) or [(0, 0)]
    return [(0, 0)]


def _with_entry(array: np.ndarray, place: tuple[int, ...], entry: fmpq | arb) -> np.ndarray:
    changed = array.copy()
    changed[place] = entry
    return changed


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
