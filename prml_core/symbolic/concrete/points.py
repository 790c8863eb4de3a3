"""What evaluating and writing out have in common: sizes, and the point that is made from them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sympy import Expr, Symbol

from prml_core.symbolic.expressions import (
    Chain,
    dimensions,
    parts,
    shape,
    steps_ahead,
)
from prml_core.symbolic.refuter.evaluation import Point


def point_at(expr: Expr, integers: dict[Symbol, int], arrays: dict[Expr, np.ndarray], one: Any) -> Point:
    """Return the point. A variable that no sum runs over is in its first state."""
    chains = [part for part in parts(expr) if isinstance(part, Chain)]
    paths = {chain: (0,) * (int(chain.length.subs(integers)) + steps_ahead(expr)) for chain in chains}
    return Point(integers, arrays, paths, one)


def require_sizes(expr: Expr, integers: dict[Symbol, int], most_entries: int) -> None:
    for size in dimensions(expr):
        if (value := size.subs(integers)).is_nonpositive:
            raise ValueError(f"a size must be at least 1, but {size} is {value}")
    for rows, cols in set(map(shape, parts(expr))):
        if (most_entries - (rows * cols).subs(integers)).is_negative:
            raise ValueError(f"a matrix of shape {rows}×{cols} would have more than {most_entries:,} entries")


def look_up(leaf: Expr, values: Mapping[Expr, Any]) -> Any:
    if leaf not in values:
        raise ValueError(f"no value was given for {leaf}")
    return values[leaf]


def whole(symbol: Symbol, value: Any) -> int:
    if value % 1 != 0:
        raise ValueError(f"{symbol} is a size or an index, so it must be a whole number, not {value}")
    return int(value)
