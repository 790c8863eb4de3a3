"""A function about which nothing is known: a table of unrelated values, filled in as they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np
from flint import arb, fmpq

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import Applied
from prml_core.symbolic.refuter.dual import Number

# The function is constant on each cell of a fine grid, so that ln 2 + ln 3 and ln 6 get one value, though their
# intervals differ. The offset keeps round numbers away from the walls.
CELLS, OFFSET = fmpq(2**128), fmpq(1, 1_000_003)

Key = tuple[tuple[int, ...], ...]  # the shape and the cells of each argument


@dataclass(frozen=True)
class Table:
    draw: Callable[[Random], np.ndarray]
    seed: int
    values: dict[Key, np.ndarray] = field(default_factory=dict)
    asked: dict[Key, tuple[np.ndarray, ...]] = field(default_factory=dict)  # the arguments, since the table was made

    def __call__(self, applied: Applied, *arguments: np.ndarray) -> np.ndarray:
        cells = [(*argument.shape, *map(_cell, argument.flat)) for argument in arguments]
        key = tuple(sorted(cells) if applied.function.order == "exchangeable" else cells)
        self.asked.setdefault(key, arguments)
        return self[key]

    def __getitem__(self, key: Key) -> np.ndarray:
        if key not in self.values:
            self.values[key] = self.draw(Random(f"{self.seed} {key}"))
        return self.values[key]

    def __or__(self, changed: Mapping[Key, np.ndarray]) -> Table:
        return replace(self, values={**self.values, **changed}, asked={})


def _cell(x: Number) -> int:
    cell = (x * CELLS + OFFSET).floor()
    if isinstance(cell, arb) and (cell := cell.unique_fmpz()) is None:
        raise Undefined("the interval is too wide to tell one argument from another")
    return int(cell)
