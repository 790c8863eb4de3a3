"""A matrix plus a column times a row: its inverse and its determinant follow from those of the matrix."""

from typing import NamedTuple

from sympy import Expr

from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.words import Polynomial, monomial
from prml_core.symbolic.rules import Rule


class Update(NamedTuple):
    """The parts of X + uvᵀ."""

    X: Polynomial
    X_inverse: Polynomial
    u: Polynomial
    v_T: Polynomial
    scale: Expr  # 1 + vᵀX⁻¹u, by which the determinant grows


def as_update(algebra: Algebra, P: Polynomial, size: Expr) -> Update | None:
    """Read P as X + uvᵀ, for an X that is known to be invertible."""
    for word, c in P.items():
        cut = next((place for place, letter in enumerate(word) if letter.rows == 1), 0)
        if cut and (X := words.add(P, {word: -c})) and algebra.has_inverse(X):
            algebra.used.add(Rule.RANK_ONE)
            X_inverse, u, v_T = invert(algebra, X, size), {word[:cut]: c}, monomial(*word[cut:])
            return Update(X, X_inverse, u, v_T, 1 + algebra.multiply(v_T, X_inverse, u).get((), 0))
    return None


def invert(algebra: Algebra, P: Polynomial, size: Expr) -> Polynomial:
    """Return the inverse of a matrix that is known to have one, by the rank-one rule if that applies."""
    if (update := as_update(algebra, P, size)) is None:
        return algebra.invert(P, size)
    correction = algebra.multiply(update.X_inverse, update.u, update.v_T, update.X_inverse)
    return words.add(update.X_inverse, correction, -algebra.scalars.reciprocal(update.scale))
