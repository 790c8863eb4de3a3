"""Three vectors of K numbers, for the recursions to work in.

A small workspace is a tuple, whose length is part of its type. Numba then compiles the recursions for that K alone,
with the loops unrolled and the vectors in registers. They run up to twice as fast, without which Viterbi on two
states would miss its target of twice hmmlearn's speed.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from prml_core.numerics.arrays import Floats

FEW_STATES = 7
MANY_STEPS = 10_000
"""Shorter data are spared the compilation for each K."""

Workspace: TypeAlias = Floats | tuple[tuple[float, ...], ...]


def workspace(K: int, N: int) -> Workspace:
    """Return the workspace that suits K states and N steps."""
    return ((0.0,) * K,) * 3 if K <= FEW_STATES and N >= MANY_STEPS else np.empty((3, K))


@intrinsic
def _vector(_: Any, work: Any, i: Any) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        if isinstance(work, types.UniTuple):
            with builder.goto_entry_block():
                return builder.alloca(ir.DoubleType(), len(work[0]))
        array = context.make_array(work)(context, builder, arguments[0])
        return builder.gep(array.data, [builder.mul(arguments[1], builder.extract_value(array.shape, 1))])

    return types.CPointer(types.float64)(work, types.intp), generate


# work[i] inside a kernel, as bare memory that can only be indexed. For a tuple, it is fresh memory on the stack.
vector = cast(Callable[[Workspace, int], Floats], _vector)
