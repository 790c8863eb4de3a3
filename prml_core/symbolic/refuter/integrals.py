"""Gaussian integrals and expectations, of a body that has been evaluated as a polynomial.

The mass of a Gaussian is the one formula that the refuter has in common with a prover. The tests hold it to quadrature.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import sympy

from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.refuter import dual, elimination
from prml_core.symbolic.refuter.domains import is_definite
from prml_core.symbolic.refuter.dual import Number
from prml_core.symbolic.refuter.polynomials import Monomial, NotPolynomial, Ring

Moments = Callable[[Monomial], Number]


def integral(ring: Ring, body: np.ndarray, size: int) -> np.ndarray:
    return _by_exponential(ring, body, lambda exponent: _integrals(ring, exponent, size))


def expectation(ring: Ring, body: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Return the mean of a body whose variable has mean zero."""
    size, one = len(covariance), ring.one

    def moments(exponent: Number) -> Moments:
        if exponent == 0:
            return _gaussian_moments(np.zeros(size, dtype=int), covariance, one)
        w = ring.variable((size, 1))
        density = (w.T @ elimination.inverse(covariance, one) @ w).item() * (-one / 2)
        weighted, mass = _integrals(ring, exponent + density, size), _integrals(ring, density, size)(())
        return lambda monomial: weighted(monomial) * dual.reciprocal(mass)

    return _by_exponential(ring, body, moments)


def require_covariance(covariance: np.ndarray) -> np.ndarray:
    if not is_definite(covariance):
        raise Undefined("a covariance must be symmetric and positive definite")
    return covariance


def _by_exponential(ring: Ring, body: np.ndarray, moments: Callable[[Number], Moments]) -> np.ndarray:
    under = cache(lambda exponentials: moments(ring.exponent(exponentials)))
    return ring.averaged(body, lambda m: under(tuple(n for n in m if n < 0))(tuple(n for n in m if n >= 0)))


def _integrals(ring: Ring, exponent: Number, size: int) -> Moments:
    """Return the integral of each monomial times the exponential of a quadratic."""
    one, terms = ring.one, ring.terms(exponent)
    if any(len(monomial) > 2 or min(monomial, default=0) < 0 for monomial in terms):
        raise NotPolynomial
    linear = np.array([terms.get((i,), 0 * one) for i in range(size)])
    upper = np.array([[terms.get((i, j), 0 * one) for j in range(size)] for i in range(size)])
    if not is_definite(precision := -upper - upper.T):
        raise Undefined("the integral does not converge")
    covariance = elimination.inverse(precision, one)
    mean = covariance @ linear
    volume = size * dual.log(2 * dual.constant(sympy.pi, one)) - dual.log(elimination.determinant(precision, one))
    mass = dual.exp(terms.get((), 0 * one) + (linear @ mean + volume) * (one / 2))
    moments = _gaussian_moments(mean, covariance, one)
    return lambda monomial: mass * moments(monomial)


def _gaussian_moments(mean: np.ndarray, covariance: np.ndarray, one: Number) -> Moments:
    """Integrate by parts: E[wᵢ f] = mᵢ E[f] + ∑ⱼ Sᵢⱼ E[∂f/∂wⱼ]."""

    @cache
    def moment(monomial: Monomial) -> Number:
        if not monomial:
            return one
        i, rest = monomial[0], monomial[1:]
        pairs = (covariance.item(i, j) * moment(rest[:n] + rest[n + 1 :]) for n, j in enumerate(rest))
        return sum(pairs, mean.item(i) * moment(rest))

    return moment
