"""Expectations under a distribution of which nothing is known, or only the first two moments."""

from __future__ import annotations

from typing import Any

from sympy import Expr

from prml_core.symbolic.errors import ShapeError
from prml_core.symbolic.expressions.binding import JointBinder, Unknown, free_variables
from prml_core.symbolic.expressions.families import Family
from prml_core.symbolic.expressions.matrices import Identity, Matrix, Zero
from prml_core.symbolic.expressions.node import Node, Shape, common_shape, describe_shape, shape


class Law(JointBinder, Unknown, Node):
    """Any joint distribution of some matrices and families. `E(body)` is an expectation under it.

    Its name is the subscript of 𝔼, and may be empty. Whatever is averaged is taken to have a mean.
    """

    name: str
    variables: tuple[Matrix | Family, ...]

    @property
    def binds(self) -> frozenset[Expr]:
        return frozenset(self.variables)

    def checked_shape(self) -> Shape:
        if not self.variables or len(self.binds) < len(self.variables):
            raise ValueError("a distribution needs one or more variables, each named once")
        return super().checked_shape()

    def __call__(self, body: Any) -> Average:
        return Average(self, body)

    def cov(self, first: Any, second: Any = None) -> Covariance:
        return Covariance(self, first, first if second is None else second)


class LawWithMoments(Law):
    """Any distribution of one column with this mean and covariance. A family's members are independent draws."""

    name: str
    variables: tuple[Matrix | Family, ...]
    mean: Expr
    covariance: Expr

    def checked_shape(self) -> Shape:
        match self.variables:
            case [Matrix(cols=1, structure="general") | Family(cols=1, structure="general") as x]:
                common_shape("take this for the mean", self.mean, Zero(x.rows, 1))
                common_shape("take this for the covariance", self.covariance, Identity(x.rows))
                if x in free_variables(self.mean) | free_variables(self.covariance):
                    raise ValueError(f"the moments of {x.name} cannot depend on {x.name}")
                return super().checked_shape()
        raise ValueError("only one plain column, or one family of them, can be given a mean and a covariance")


class UnderLaw(JointBinder, Node):
    """Something in which a law's variables are averaged out."""

    law: Law

    @property
    def binds(self) -> frozenset[Expr]:
        return self.law.binds


class Average(UnderLaw):
    law: Law
    body: Expr

    def checked_shape(self) -> Shape:
        return shape(self.body)


class Covariance(UnderLaw):
    """cov[a, b] of two columns or scalars."""

    law: Law
    first: Expr
    second: Expr

    def checked_shape(self) -> Shape:
        for operand in (self.first, self.second):
            if shape(operand)[1] != 1:
                raise ShapeError(f"a covariance is that of columns, but {describe_shape(operand)}")
        return shape(self.first)[0], shape(self.second)[0]

    @property
    def definition(self) -> Average:
        E, a, b = self.law, self.first, self.second
        return E((a - E(a)) * (b - E(b)).T)
