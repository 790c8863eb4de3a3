"""The two Gaussian lemmas: the integral of the exponential of a quadratic, and the expectation of a quadratic."""

from collections.abc import Callable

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
    free_variables,
    parts,
    substitute,
)
from prml_core.symbolic.provers import rank_one, words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.conditions import requirements
from prml_core.symbolic.provers.determinants import determinant
from prml_core.symbolic.provers.differentiation import carry_out_derivatives
from prml_core.symbolic.provers.words import Polynomial
from prml_core.symbolic.rules import Rule

NormalForm = Callable[[Expr], Polynomial]


def log_integral(algebra: Algebra, form: NormalForm, integral: Integral) -> Expr:
    """Return ln ∫ exp f = f + ½ (gᵀH⁻¹g + M ln 2π − ln|H|), where g = ∇f and H = −∇∇f, all at zero."""
    w, f = integral.variable, Log(integral.body)
    H = words.add({}, _constant_hessian(algebra, form, f, w), sympy.S.NegativeOne)
    if not algebra.is_definite(H):
        raise Unsupported(f"cannot tell that the integral over {w} converges")
    algebra.used.add(Rule.GAUSSIAN_INTEGRAL)
    gradient = carry_out_derivatives(Derivative(f, w), algebra.used)
    value, g = (form(substitute(x, {w: Zero(*w.shape)})) for x in (f, gradient))
    gain = algebra.multiply(words.transpose(g), rank_one.invert(algebra, H, w.rows), g)
    volume = w.rows * algebra.scalars.log(2 * sympy.pi) - algebra.scalars.log(determinant(algebra, H, w.rows))
    return value.get((), 0) + (gain.get((), 0) + volume) / 2


def expectation(algebra: Algebra, form: NormalForm, expr: Expectation) -> Expr:
    """Return E f = f(mean) + ½ Tr(∇∇f · covariance)."""
    w = expr.variable
    spread = algebra.multiply(_constant_hessian(algebra, form, expr.body, w), form(expr.covariance))
    algebra.used.add(Rule.GAUSSIAN_EXPECTATION)
    return form(expr.opened(expr.mean)).get((), 0) + algebra.trace(spread, w.rows) / 2


def _constant_hessian(algebra: Algebra, form: NormalForm, f: Expr, w: Matrix) -> Polynomial:
    if any(isinstance(part, OverVector) for part in parts(f)):
        raise Unsupported("the prover takes one integral or expectation at a time")
    hessian = form(carry_out_derivatives(Derivative(Derivative(f, w), w), algebra.used))
    is_singular_somewhere = any(w in free_variables(need.expr) for need in requirements(f))
    if w in algebra.symbols(hessian) or is_singular_somewhere:
        raise Unsupported(f"{f} is not quadratic in {w}")
    return hessian
