"""Integrals and expectations over a vector, which the checker can do when they are Gaussian."""

from sympy import Expr

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions.binding import Binder
from prml_core.symbolic.expressions.matrices import Identity, Matrix
from prml_core.symbolic.expressions.node import Node, Shape, common_shape, shape


class OverVector(Binder, Node):
    """A body in which a column is bound."""

    variable: Expr
    body: Expr

    places = (0, 1)

    def checked_shape(self) -> Shape:
        match self.variable:
            case Matrix(cols=1, structure="general"):
                return shape(self.body)
        raise Unsupported(
            f'can integrate only over a plain vector, not over {self.variable}; a scalar is vector("x", 1)'
        )


class Integral(OverVector):
    """The integral over all of space."""


class Expectation(OverVector):
    """The expectation when the variable is Gaussian."""

    variable: Expr
    body: Expr
    mean: Expr
    covariance: Expr

    def checked_shape(self) -> Shape:
        own = super().checked_shape()
        common_shape("take this for the mean", self.mean, self.variable)
        common_shape("take this for the covariance", self.covariance, Identity(self.variable.rows))
        return own
