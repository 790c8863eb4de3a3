"""The search for a point at which an inequality fails, as it tends to at zero, at equal values, or at other scales."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random

import numpy as np
from flint import fmpq
from sympy import Expr, S, expand_log

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import SCALAR, Equation, Inequality, Statement, size_symbols
from prml_core.symbolic.refuter.counterexample import Counterexample
from prml_core.symbolic.refuter.domains import has_sign
from prml_core.symbolic.refuter.dual import as_sympy, differs, vanishes
from prml_core.symbolic.refuter.equivalences import solutions
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.hypotheses import settled
from prml_core.symbolic.refuter.slots import Slot, slots_of, with_entry
from prml_core.symbolic.refuter.structures import WIDE, structured

SCALES = [fmpq(10) ** n for n in (-3, -1, 1, 3)]
SMALL_SIZE, THOROUGH_SIZE = 2, 3
VARIATIONS, STEPS_DOWNHILL = 4, 40  # from each point


class Order:
    def __init__(self, claim: Inequality, given: Sequence[Statement], thorough: bool) -> None:
        self.claim, self.surplus, self.given, self.thorough = claim, claim.surplus, given, thorough
        self.random = Random(0)

    def separate(self, point: Point) -> Counterexample | None:
        if self._fails(point):
            return self._shown(point)
        for nearby in self._nearby(point):
            with suppress(Undefined):
                if self._fails(nearby):
                    return self._shown(nearby)
        return None

    def conclude(self) -> None:
        """Nothing is left to check once every point has been tried."""

    def _shown(self, point: Point) -> Counterexample:
        return Counterexample.at(point, [self.claim.left, self.claim.right], self.given)

    def _fails(self, point: Point) -> bool:
        surplus = point.value(self.surplus)
        if not all(differs(x) or vanishes(x, point.value(self.claim.left)) for x in surplus.reshape(-1, 1)):
            raise Undefined("the intervals are too wide to compare")
        holds = has_sign(surplus, strict=self.claim.strict)
        if holds is None and self.claim.strict and self.thorough and self._size(point) <= SMALL_SIZE:
            return _is_exactly_zero(self.surplus, point)
        return holds is False

    def _size(self, point: Point) -> int:
        return max((point.integers[size] for size in size_symbols(self.claim)), default=1)

    def _nearby(self, point: Point) -> Iterator[Point]:
        if (size := self._size(point)) > (THOROUGH_SIZE if self.thorough else SMALL_SIZE):
            return
        slots = slots_of(point, [self.claim])
        changes = [(slot, array) for slot, array in _landmarks(point, slots) if slot.admits(array)]
        chosen = changes if self.thorough else self.random.sample(changes, min(len(changes), VARIATIONS))
        yield from self._settled([slot.put(point, array) for slot, array in chosen])
        yield from self._settled([point] * bool(self.given), tight=True)
        if self.thorough and slots and size <= SMALL_SIZE:
            yield from self._downhill(point, slots)
            yield from solutions(
                Equation(self.claim.left, self.claim.right), point, self.given, search=True, numerically=False
            )

    def _settled(self, points: Sequence[Point], tight: bool = False) -> Iterator[Point]:
        for point in points:
            with suppress(Undefined):
                yield settled(point, self.given, self.random, generic=False, tight=tight)

    def _downhill(self, point: Point, slots: Sequence[Slot]) -> Iterator[Point]:
        """Take random steps, and keep those that lessen a scalar surplus."""
        for _ in range(STEPS_DOWNHILL):
            slot = self.random.choice(slots)
            if slot.admits(array := self._step(slot, slot.get(point))):
                for moved in self._settled([slot.put(point, array)]):
                    yield moved
                    with suppress(Undefined):
                        if self.claim.shape != SCALAR or moved.scalar(self.surplus) < point.scalar(self.surplus):
                            point = moved

    def _step(self, slot: Slot, array: np.ndarray) -> np.ndarray:
        """Go some way towards another value, which keeps a convex structure, or else change one entry or the scale."""
        other, way = structured(slot.structure, array.shape, self.random, WIDE), fmpq(1, 4 ** self.random.randint(0, 3))
        place = tuple(map(self.random.randrange, array.shape))
        factor = (1 + way) ** self.random.choice([-1, 1])
        return self.random.choice(
            [array + (other - array) * way, array * factor, with_entry(array, place, array[place] * factor)]
        )


def _is_exactly_zero(expr: Expr, point: Point) -> bool:
    """Settle with SymPy's numbers what intervals cannot, such as whether ln p − ln q is zero when p is q."""
    if not all(isinstance(x, np.ndarray) and set(map(type, x.flat)) == {fmpq} for x in point.arrays.values()):
        return False
    arrays = {leaf: np.vectorize(as_sympy, otypes=[object])(array) for leaf, array in point.arrays.items()}
    value = point.but(arrays=arrays, one=S.One, memo={}, moves=()).value(expr)
    return all(expand_log(x, factor=True) == 0 for x in value.flat)


def _landmarks(point: Point, slots: Sequence[Slot]) -> Iterator[tuple[Slot, np.ndarray]]:
    for slot in slots:
        array = slot.get(point)
        level = [
            np.broadcast_to(array.sum(axis, keepdims=True) / n, array.shape)
            for axis, n in enumerate(array.shape)
            if n > 1
        ]
        constants = [0 * array, 0 * array + 1, 0 * array + np.eye(array.shape[-2], array.shape[-1], dtype=int)]
        yield from ((slot, value) for value in (*constants, -array, *level, *(array * scale for scale in SCALES)))
    for first, second in combinations(slots, 2):
        if first.get(point).shape == second.get(point).shape:
            yield from ((first, second.get(point)), (second, first.get(point)), (first, -second.get(point)))
