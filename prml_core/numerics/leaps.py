"""Extrapolation from two updates of EM: SQUAREM, after Varadhan and Roland (2008)."""

from collections.abc import Iterator

from prml_core.numerics.arrays import Floats

LONGEST_LEAP, RETREAT = 4096, 4

Point = dict[str, Floats]
"""A model's parameters, by name."""


def slope_and_bend(start: Point, once: Point, twice: Point) -> tuple[Point, Point]:
    """Return the first update, and how the second differs from it. A good leap is the ratio of their sizes."""
    slope = {name: once[name] - start[name] for name in start}
    return slope, {name: twice[name] - once[name] - slope[name] for name in start}


def leaps(start: Point, slope: Point, bend: Point, length: float) -> Iterator[Point]:
    """Yield ever nearer points on the parabola that reaches the second update at the length 1."""
    length = min(length, LONGEST_LEAP)
    while length > 1:
        yield {name: start[name] + 2 * length * slope[name] + length**2 * bend[name] for name in start}
        length /= RETREAT
