"""What can be taken as given besides an equation: an inequality, or a statement for every value of an index."""

from typing import Literal, get_args

from sympy import Expr

from prml_core.symbolic.expressions.calculus import Indexed
from prml_core.symbolic.expressions.node import Minus, Node, Shape, common_shape, square_shape
from prml_core.symbolic.expressions.statements import Equation

Sign = Literal["=", "<=", "<", ">=", ">"]


class Inequality(Node):
    """An order between scalars. Between matrices, A > B says that A − B is symmetric and positive definite."""

    left: Expr
    sign: Sign
    right: Expr

    def checked_shape(self) -> Shape:
        if self.sign not in get_args(Sign)[1:]:
            raise ValueError(f"the sign of an inequality is one of {get_args(Sign)[1:]}, not {self.sign!r}")
        square_shape("a side of an inequality", self.left)
        return common_shape("compare", self.left, self.right)

    @property
    def strict(self) -> bool:
        return "=" not in self.sign

    @property
    def surplus(self) -> Node:
        """What is said to be positive, or not negative."""
        return Minus(self.left, self.right) if ">" in self.sign else Minus(self.right, self.left)


class ForAll(Indexed):
    def checked_shape(self) -> Shape:
        if not isinstance(self.body, Statement):
            raise TypeError(f"only an equation or an inequality can hold for all {self.index}, unlike {self.body}")
        return super().checked_shape()


Statement = Equation | Inequality | ForAll


def related(left: Expr, sign: Sign, right: Expr) -> Equation | Inequality:
    return Equation(left, right) if sign == "=" else Inequality(left, sign, right)
