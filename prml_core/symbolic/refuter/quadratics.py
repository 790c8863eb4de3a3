"""Gaussian integrals and expectations, from a quadratic that is read off a few values.

The closed forms are the one thing that the refuter has in common with a prover. The tests hold them to quadrature.
"""

from collections.abc import Callable

import numpy as np

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.refuter import dual, elimination
from prml_core.symbolic.refuter.dual import Number

Function = Callable[[np.ndarray], Number]
FLOAT_TOLERANCE = 1e-7


def integral(body: Function, size: int, one: Number, pi: Number) -> Number:
    value, gradient, hessian = _fit(lambda w: dual.log(body(w)), size, one)
    minors = [elimination.determinant(-hessian[:n, :n], one) for n in range(1, size + 1)]
    if not all(dual.is_positive(minor) for minor in minors):
        raise Undefined("the integral does not converge")
    peak = value - (gradient.T @ elimination.inverse(hessian, one) @ gradient)[0, 0] * (one / 2)
    return dual.exp(peak + (size * dual.log(2 * pi) - dual.log(minors[-1])) * (one / 2))


def expectation(body: Function, mean: np.ndarray, covariance: np.ndarray, one: Number) -> Number:
    _, _, hessian = _fit(body, len(mean), one)
    return body(mean) + (hessian @ covariance).trace() * (one / 2)


def _fit(f: Function, size: int, one: Number) -> tuple[Number, np.ndarray, np.ndarray]:
    """Return a quadratic's value, gradient and Hessian at zero. For a quadratic, differences are exact."""
    units = [np.eye(size, dtype=int)[:, [i]] * one for i in range(size)]
    value, ahead = f(0 * units[0]), [f(e) for e in units]
    hessian = np.array(
        [
            [f(e + u) - a - b + value for u, b in zip(units, ahead, strict=True)]
            for e, a in zip(units, ahead, strict=True)
        ]
    )
    gradient = np.array([[a - value - hessian[i, i] * (one / 2)] for i, a in enumerate(ahead)])
    probe = -np.arange(1, size + 1)[:, None] * (one / 2)
    miss = dual.standard_part(f(probe) - value - (probe.T @ (gradient + hessian @ probe * (one / 2)))[0, 0])
    if (
        abs(miss) > FLOAT_TOLERANCE * (1 + abs(dual.standard_part(value)))
        if isinstance(miss, float)
        else dual.is_nonzero(miss)
    ):
        raise Unsupported("the checker can integrate only a Gaussian, and average only a quadratic")
    return value, gradient, hessian
