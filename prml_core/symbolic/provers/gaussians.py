"""The two Gaussian lemmas: the integral of the exponential of a quadratic, and the expectation of a quadratic."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy
from sympy import Expr

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Derivative,
    Expectation,
    Integral,
    Log,
    Matrix,
    OverVector,
    Zero,
    parts,
    substitute,
)
from prml_core.symbolic.provers import rank_one, words
from prml_core.symbolic.provers.conditions import requirements
from prml_core.symbolic.provers.determinants import determinant
from prml_core.symbolic.provers.differentiation import carry_out_derivatives
from prml_core.symbolic.provers.words import Polynomial
from prml_core.symbolic.rules import Rule

if TYPE_CHECKING:
    from prml_core.symbolic.provers.matrix_prover import MatrixProver


def log_integral(prover: MatrixProver, integral: Integral) -> Expr:
    """Return ln ∫ exp f = f + ½ (gᵀH⁻¹g + M ln 2π − ln|H|), where g = ∇f and H = −∇∇f, all at zero."""
    algebra, w, f = prover.algebra, integral.variable, Log(integral.body)
    H = words.add({}, _constant_hessian(prover, f, w), sympy.S.NegativeOne)
    if not algebra.is_definite(H):
        raise Unsupported(f"cannot tell that the integral over {w} converges")
    algebra.used.add(Rule.GAUSSIAN_INTEGRAL)
    gradient = carry_out_derivatives(Derivative(f, w), algebra.used)
    value, g = (prover.form(substitute(x, {w: Zero(*w.shape)})) for x in (f, gradient))
    gain = algebra.multiply(words.transpose(g), rank_one.invert(algebra, H, w.rows), g)
    volume = w.rows * algebra.scalars.log(2 * sympy.pi) - algebra.scalars.log(determinant(algebra, H, w.rows))
    return value.get((), 0) + (gain.get((), 0) + volume) / 2


def expectation(prover: MatrixProver, expr: Expectation) -> Expr:
    """Return E f = f(mean) + ½ Tr(∇∇f · covariance)."""
    algebra, w = prover.algebra, expr.variable
    spread = algebra.multiply(_constant_hessian(prover, expr.body, w), prover.form(expr.covariance))
    algebra.used.add(Rule.GAUSSIAN_EXPECTATION)
    return prover.scalar(substitute(expr.body, {w: expr.mean})) + algebra.trace(spread, w.rows) / 2


def _constant_hessian(prover: MatrixProver, f: Expr, w: Matrix) -> Polynomial:
    if any(isinstance(part, OverVector) for part in parts(f)):
        raise Unsupported("the prover takes one integral or expectation at a time")
    hessian = prover.form(carry_out_derivatives(Derivative(Derivative(f, w), w), prover.algebra.used))
    if w in prover.algebra.symbols(hessian) or _is_singular_somewhere(f, w):
        raise Unsupported(f"{f} is not quadratic in {w}")
    return hessian


def _is_singular_somewhere(f: Expr, w: Matrix) -> bool:
    """Say whether f has a condition on w, and so may not be defined over all of space."""
    return any(w in parts(expr) for _, expr in requirements(f))
