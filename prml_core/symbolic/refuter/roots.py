"""The roots of a function of one number, of which only values are known."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from flint import arb, fmpq, fmpq_poly

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.refuter.dual import Number, is_nonzero

ABSCISSAE = [fmpq(n) for n in (2, 7, 3, 13, 5, 19, 11, 29, 17, 37, 23, 31)]
GRID = sorted(arb(sign * 1.1 * 3.0**n) for sign in (1, -1) for n in range(-6, 7))
RADIUS = arb(2.0**-400)
MAX_ITERATIONS = 60

Function = Callable[[Number], Number]


def rational(f: Function) -> list[fmpq]:
    """Return the rational roots, supposing that f is a rational function, which a few exact values determine."""
    return [root for root, _ in _numerator(f).roots()]


def algebraic(f: Function) -> list[arb]:
    """Enclose the other real roots, on the same supposition."""
    factors = (factor for factor, _ in _numerator(f).factor()[1] if factor.degree() > 1)
    found: list[Any] = [pair for factor in factors for pair in factor.complex_roots()]
    return [root.real for root, _ in found if root.imag == 0]


def crossings(f: Function) -> Iterator[arb]:
    """Enclose each root at which f changes sign between two points of a grid."""
    samples = []
    for x in GRID:
        with suppress(Undefined):
            samples.append((x, arb(f(x))))
    for (a, at_a), (b, at_b) in pairwise(samples):
        with suppress(Undefined):
            if at_a * at_b < 0:
                root = _false_position(f, a, at_a, b, at_b)
                if f(root - RADIUS) * f(root + RADIUS) < 0:
                    yield arb(root, RADIUS)


def _false_position(f: Function, a: arb, at_a: arb, b: arb, at_b: arb) -> arb:
    """Close in on a change of sign. Halving the value at an end that stays put (the Illinois rule) keeps it quick."""
    for _ in range(MAX_ITERATIONS):
        x = ((a * at_b - b * at_a) / (at_b - at_a)).mid()
        if not abs(x - b) > RADIUS**1.25 or not is_nonzero(at_x := f(x)):
            break
        (a, at_a), b, at_b = (b, at_b) if at_x * at_b < 0 else (a, at_a / 2), x, at_x
    return x


def _numerator(f: Function) -> fmpq_poly:
    """Return the numerator of Thiele's continued fraction through some values, taking no more than it needs."""
    terms: list[tuple[fmpq, fmpq]] = []
    with suppress(ZeroDivisionError):  # the fraction so far already passes through this value
        for x in ABSCISSAE:
            with suppress(Undefined):
                if not isinstance(y := f(x), fmpq):
                    return fmpq_poly([1])
                for node, coefficient in terms:
                    y = (x - node) / (y - coefficient)
                terms.append((x, y))
    numerator, denominator = fmpq_poly([1]), fmpq_poly([])
    for node, coefficient in reversed(terms):
        numerator, denominator = numerator * coefficient + fmpq_poly([-node, 1]) * denominator, numerator
    return numerator
