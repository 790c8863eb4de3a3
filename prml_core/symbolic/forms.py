"""The form that an answer must take, so that restating the question does not pass for one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sympy import Expr

from prml_core.symbolic.expressions import (
    Derivative,
    Determinant,
    Equation,
    Expectation,
    Integral,
    Inverse,
    Log,
    Named,
    Notation,
    Product,
    Sum,
    SumOver,
    Trace,
    as_expression,
)
from prml_core.symbolic.notes import listed
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase

KINDS = {
    "derivative": Derivative,
    "determinant": Determinant,
    "expectation": Expectation,
    "integral": Integral,
    "inverse": Inverse,
    "logarithm": Log,
    "product": Product,
    "sum": Sum | SumOver,
    "trace": Trace,
}


@dataclass(frozen=True)
class Form:
    description: Phrase  # follows "a line"
    fits: Callable[[Expr], bool]

    def __and__(self, other: "Form") -> "Form":
        return Form([*self.description, ", and ", *other.description], lambda x: self.fits(x) and other.fits(x))


def without(*banned: str | Expr) -> Form:
    """Ask for a line that shows none of these: expressions, or kinds such as "derivative", "integral" and "sum"."""
    if unknown := {x for x in banned if isinstance(x, str)} - set(KINDS):
        raise ValueError(f"the kinds that can be banned are {', '.join(KINDS)}, not {', '.join(sorted(unknown))}")
    kinds = tuple(KINDS[x] for x in banned if isinstance(x, str))
    pieces = {as_expression(x) for x in banned if not isinstance(x, str)}
    names = [x if isinstance(x, str) else Math(latex(x)) for x in banned]
    description = ["with no ", *(" or " if x == " and " else x for x in listed(names))]
    return Form(description, lambda line: not any(x in pieces or isinstance(x, kinds) for x in _shown(line)))


def solved_for(unknown: Expr) -> Form:
    """Ask for an equation with the unknown alone on its left, and not written on its right."""
    unknown = as_expression(unknown)
    return Form(
        ["that is solved for ", Math(latex(unknown))],
        lambda line: isinstance(line, Equation) and line.left == unknown and unknown not in _shown(line.right),
    )


def _shown(expr: Expr) -> Iterator[Expr]:
    """Yield what a line shows. PRML's numbered definitions stay folded, but a reader's own name hides nothing."""
    yield expr
    if isinstance(expr, Named) and (expr.label or isinstance(expr, Notation)):
        inside = expr.shown if isinstance(expr, Notation) else ()
    else:
        inside = expr.args
    for argument in inside:
        yield from _shown(argument)
