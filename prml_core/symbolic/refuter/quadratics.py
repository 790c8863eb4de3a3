"""Gaussian integrals and expectations, from a quadratic that is read off a few values.

The closed forms are the one thing that the refuter has in common with a prover. The tests hold them to quadrature.
"""

from collections.abc import Callable
from random import Random

import numpy as np

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.refuter import dual, elimination
from prml_core.symbolic.refuter.domains import is_definite
from prml_core.symbolic.refuter.dual import Number

Function = Callable[[np.ndarray], Number]
FAR = 2**20  # |w + 10| is linear near zero, so exact arithmetic also probes far out on either side
GRAIN = 2**40  # a probe lies on a grid so fine that no polynomial in a claim has its roots there


def integral(body: Function, size: int, one: Number, pi: Number) -> Number:
    value, gradient, hessian = _fit(lambda w: dual.log(body(w)), size, one)
    if not is_definite(-hessian, one):
        raise Undefined("the integral does not converge")
    volume = size * dual.log(2 * pi) - dual.log(elimination.determinant(-hessian, one))
    peak = value - (gradient.T @ elimination.inverse(hessian, one) @ gradient)[0, 0] * (one / 2)
    return dual.exp(peak + volume * (one / 2))


def expectation(body: Function, mean: np.ndarray, covariance: np.ndarray, one: Number) -> Number:
    if not is_definite(covariance, one):
        raise Undefined("a covariance must be symmetric and positive definite")
    centre = mean if isinstance(one, float) else 0  # differences of floats are lost far from the mean
    _, _, hessian = _fit(lambda w: body(centre + w), len(mean), one)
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
    random = Random(0)
    near = np.array([[random.randrange(-2 * GRAIN, 2 * GRAIN) * (one / GRAIN)] for _ in range(size)])
    for probe in (near, -near) if isinstance(one, float) else (near, FAR * near, -FAR * near):
        fitted = probe.T @ (gradient + hessian @ probe * (one / 2)) + value
        if not dual.vanishes(fitted - f(probe), np.array([value, fitted.item()])):
            raise Unsupported("the checker can integrate only a Gaussian, and average only a quadratic")
    return value, gradient, hessian
