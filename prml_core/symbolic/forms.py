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
    Probability,
    Product,
    Quotient,
    Rest,
    Span,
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
    "list of variables": Span | Rest,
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
    implied = {rf"\ln {latex(x)}" for x in pieces}  # "no p" already says "no ln p"
    names = [
        x if isinstance(x, str) else Math(latex(x)) for x in banned if isinstance(x, str) or latex(x) not in implied
    ]
    description = ["with no ", *(" or " if x == " and " else x for x in listed(names))]
    return Form(description, lambda line: not any(x in pieces or isinstance(x, kinds) for x in _shown(line)))


def using(*pieces: Expr) -> Form:
    """Ask for a line that shows all of these."""
    wanted = [as_expression(x) for x in pieces]
    description = ["with ", *listed([Math(latex(x)) for x in wanted]), " in it"]
    return Form(description, lambda line: {*wanted} <= {*_shown(line)})


def one_probability() -> Form:
    """Ask for a single probability, joint or conditional."""
    return Form(["that is a single probability"], lambda line: isinstance(line, Probability))


def solved_for(unknown: Expr) -> Form:
    """Ask for an equation with the unknown alone on its left, and not written on its right. It may be a reciprocal."""
    unknown = as_expression(unknown)
    left = _one_spelling(unknown)
    base = left.operand if isinstance(left, Inverse) else left
    return Form(
        ["with ", Math(latex(unknown)), " alone on the left and absent from the right"],
        lambda line: isinstance(line, Equation) and _one_spelling(line.left) == left and base not in _shown(line.right),
    )


def _one_spelling(expr: Expr) -> Expr:
    """Write 1/x as x⁻¹."""
    return Inverse(expr.args[1]) if isinstance(expr, Quotient) and expr.args[0] == 1 else expr


def _shown(expr: Expr) -> Iterator[Expr]:
    """Yield what a line shows. PRML's numbered definitions stay folded, but a reader's own name hides nothing."""
    yield expr
    if isinstance(expr, Named) and (expr.label or isinstance(expr, Notation)):
        inside = expr.shown if isinstance(expr, Notation) else ()
    else:
        inside = expr.args
    for argument in inside:
        yield from _shown(argument)
