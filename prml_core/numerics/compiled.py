"""How the loops are compiled, and a few operations in a form that the compiler can vectorise.

A kernel cannot allocate: it writes into arrays that its caller makes, and returns only numbers.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import float64, types
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic
from numpy.typing import NDArray

from prml_core.numerics.code_cache import CodeCache

# A call from one kernel to another is inlined, and counts no references to its arrays. That doubles the speed in log
# space. No kernel is called from C, so that wrapper need not be compiled.
_LEAN: dict[str, Any] = {"forceinline": True, "_nrt": False, "no_cfunc_wrapper": True}

# Sums may be reordered, but infinities and NaN keep their meaning: ln 0 is −∞ and NaN is a missing value.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "fastmath": _FAST_MATH}

Function = TypeVar("Function", bound=Callable[..., Any])


class _Kernel(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Compile once for all constant arguments, where Numba would for each. Inlining folds them in any case."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


def kernel(function: Function) -> Function:
    """Compile a function on first use, and keep its code on disk if any folder can be written to."""
    dispatcher: Any = _Kernel(function, targetoptions=_OPTIONS | _LEAN)
    with suppress(RuntimeError):
        dispatcher._cache = CodeCache(function)
    return dispatcher


LN_2 = math.log(2)
TAYLOR_SERIES = tuple(1 / math.factorial(power) for power in reversed(range(13)))


@intrinsic
def _maxnum(_: Any, a: Any, b: Any) -> Any:
    def generate(_: Any, builder: ir.IRBuilder, __: Any, arguments: Any) -> ir.Value:
        double = ir.DoubleType()
        function = builder.module.declare_intrinsic("llvm.maxnum", [double], ir.FunctionType(double, [double] * 2))
        return builder.call(function, arguments, fastmath=("nnan", "nsz"))

    return float64(float64, float64), generate


# max(a, b) where neither is NaN. A running maximum over the built-in `max` is not vectorised.
larger = cast(Callable[[float, float], float], _maxnum)


@intrinsic
def _divide(_: Any, a: Any, b: Any) -> Any:
    return float64(float64, float64), lambda _, builder, __, arguments: builder.fdiv(*arguments, flags=("nsz",))


# a / b, correctly rounded. The operator may multiply by 1 / b instead, which overflows if b is tiny.
quotient = cast(Callable[[float, float], float], _divide)


@kernel
def exp_in_place(x: NDArray[np.float64]) -> None:
    """Replace each x ≤ 0 of a vector by exp(x) = 2^m exp(r), where x = m ln 2 + r. Below 1e-308 it gives 0."""
    for i in range(len(x)):
        clipped = larger(x[i], -1023 * LN_2)
        m = np.rint(clipped / LN_2)
        r = clipped - m * LN_2
        exp_r = 0.0
        for coefficient in TAYLOR_SERIES:
            exp_r = exp_r * r + coefficient
        two_to_m = np.int64((np.int32(m) + 1023) << 52).view(np.float64)  # m, written into a double's exponent
        x[i] = two_to_m * exp_r


@kernel
def add_multiple(destination: NDArray[np.float64], factor: float, source: NDArray[np.float64]) -> None:
    """Add factor × source to the first entries of destination."""
    for i in range(len(source)):
        destination[i] += factor * source[i]
