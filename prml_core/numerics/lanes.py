"""Eight neighbouring entries of a row, as one value in a kernel.

The matrices of a Kalman filter, or of one row's gaps, are too small for BLAS, and their rows too short to vectorise.
Nothing here checks a bound, so a matrix must be `padded` for the last eight entries to fit.
"""

import math
from collections.abc import Callable
from ctypes import addressof, c_char
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_item_pointer, get_or_insert_function
from numba.extending import intrinsic, models, register_model

from prml_core.numerics.arrays import Floats

LANES = 8
CACHE_LINE = 64  # bytes
_VECTOR, _INDICES = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(32), LANES)


def padded(width: int) -> int:
    """Return the width rounded up to whole sets of lanes."""
    return -(-width // LANES) * LANES


def aligned(*shape: int) -> Floats:
    """Return an array, not yet filled, that begins on a cache line."""
    memory = np.empty(math.prod(shape) + LANES)
    return np.ndarray(shape, float, memory, -addressof(c_char.from_buffer(memory)) % CACHE_LINE)  # type: ignore[arg-type]


def workspace(n_matrices: int, rows: int, width: int) -> Floats:
    """Return matrices of zeros whose rows begin on cache lines, and can be loaded from any column below `width`."""
    matrices = aligned(n_matrices, rows, padded(width) + LANES)
    matrices.fill(0)
    return matrices


class _Lanes(types.Type):
    pass


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_LANES = _Lanes("lanes")


def _operation(function: Callable[..., Any]) -> Callable[..., Any]:
    return intrinsic(function)


def _pointer(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    return get_item_pointer(context, builder, signature.args[0], matrix, arguments[1:3])


def _address(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
    return builder.bitcast(_pointer(context, builder, signature, arguments), _VECTOR.as_pointer())


def _repeated(builder: ir.IRBuilder, value: ir.Value, kind: ir.VectorType) -> ir.Value:
    first = builder.insert_element(kind(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


@_operation
def zeros(_: Any) -> Any:
    """Return eight zeros."""
    return _LANES(), lambda *_: _VECTOR(None)


@_operation
def entry(_: Any, M: Any, i: Any, j: Any) -> Any:
    """Return M[i, j], with no test for a negative index."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        return builder.load(_pointer(context, builder, signature, arguments))

    return types.float64(M, types.intp, types.intp), generate


@_operation
def load(_: Any, M: Any, i: Any, j: Any) -> Any:
    """Return M[i, j : j + 8]."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _LANES(M, types.intp, types.intp), generate


@_operation
def store(_: Any, M: Any, i: Any, j: Any, values: Any) -> Any:
    """Set M[i, j : j + 8] to the values."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=8)

    return types.none(M, types.intp, types.intp, _LANES), generate


@_operation
def plus(_: Any, a: Any, factor: Any, b: Any) -> Any:
    """Return a + factor × b, for one factor or eight."""

    def generate(_: Any, builder: ir.IRBuilder, __: Any, arguments: Any) -> ir.Value:
        a, factor, b = arguments
        factors = factor if factor.type == _VECTOR else _repeated(builder, factor, _VECTOR)
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        multiply_add = get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f64")
        return builder.call(multiply_add, [factors, b, a])

    return _LANES(_LANES, _LANES if factor == _LANES else types.float64, _LANES), generate


@_operation
def total(_: Any, values: Any) -> Any:
    """Return the sum of the eight values."""

    def generate(_: Any, builder: ir.IRBuilder, __: Any, arguments: Any) -> ir.Value:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType(), _VECTOR])
        add_up = get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f64")
        return builder.call(add_up, [ir.DoubleType()(-0.0), arguments[0]], fastmath=("reassoc",))

    return types.float64(_LANES), generate


@_operation
def zero_before(_: Any, values: Any, lane: Any) -> Any:
    """Return the values with zeros in the lanes before this one."""

    def generate(_: Any, builder: ir.IRBuilder, __: Any, arguments: Any) -> ir.Value:
        kept = builder.icmp_signed(">=", _INDICES(list(range(LANES))), _repeated(builder, arguments[1], _INDICES))
        return builder.select(kept, arguments[0], _VECTOR(None))

    return _LANES(_LANES, types.int32), generate
