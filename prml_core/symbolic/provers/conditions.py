"""What must hold for a claim to make sense, less what holds by construction."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sympy import Add, Expr, Integer, Symbol, default_sort_key

from prml_core.symbolic.expressions import (
    SCALAR,
    At,
    Determinant,
    Expectation,
    HiddenMarkov,
    Inverse,
    Log,
    Power,
    Probability,
    Quotient,
    Times,
    free_indices,
    margins,
    parts,
    shape,
)
from prml_core.symbolic.printing import latex, latex_to_text
from prml_core.symbolic.provers.signs import is_definite, is_invertible, is_whole


@dataclass(frozen=True)
class Condition:
    """A hypothesis of a proof. One that mentions a summed index holds for every value of it."""

    latex: str
    ranged: Symbol | None = None  # the index whose range this is

    def __str__(self) -> str:
        return latex_to_text(self.latex)


Requirement = tuple[Literal["positive", "invertible"], Expr]
WORDING = {"positive": (" > 0", r"\text{ positive definite}"), "invertible": (r" \neq 0", r"\text{ invertible}")}


def conditions(claim: Expr) -> tuple[Condition, ...]:
    """Return the ranges of the free indices, then what must be positive, invertible or not zero."""
    has_model = any(isinstance(part, HiddenMarkov) for part in parts(claim))
    printed = [r"\text{positive probabilities}"] if has_model else []
    for kind, expr in requirements(claim):
        for_scalar, for_matrix = WORDING[kind]
        printed.append(latex(expr) + (for_scalar if shape(expr) == SCALAR else for_matrix))
    return (*ranges(claim), *map(Condition, printed))


def requirements(claim: Expr) -> Iterator[Requirement]:
    needed = dict.fromkeys(requirement for part in parts(claim) for requirement in _requirements(part))
    for kind, expr in needed:
        if kind == "positive":
            holds = is_definite(expr)
        else:
            holds = is_invertible(expr) or ("positive", expr) in needed or ("positive", Determinant(expr)) in needed
        if not holds:
            yield kind, expr


def _requirements(expr: Expr) -> Iterator[Requirement]:
    match expr:
        case Inverse(divisor) | Quotient(_, divisor):
            yield from _invertible(divisor)
        case At(_, variable, value) if variable.is_positive:
            yield "positive", value
        case Log(operand) | Expectation(covariance=operand):
            yield "positive", operand
        case Power(base, exponent) if not is_whole(exponent):
            yield "positive", base
        case Power(base, exponent) if not exponent.is_Atom or not exponent.is_nonnegative:
            yield from _invertible(base)
        case Probability(distribution, _, given) if given:
            yield "positive", distribution(*given)


def _invertible(expr: Expr) -> Iterator[Requirement]:
    match expr:
        case Times(left, right) if SCALAR in (shape(left), shape(right)):
            yield from _invertible(left)
            yield from _invertible(right)
        case Power(base, Integer() as exponent) if exponent > 0:
            yield from _invertible(base)
        case Inverse():
            pass  # its own operand is listed
        case _:
            yield "invertible", expr


def ranges(claim: Expr) -> Iterator[Condition]:
    remaining = set(margins(claim))
    for index in free_indices(claim):
        lows, highs = ({m for m in remaining if m.diff(index) == slope} for slope in (1, -1))
        remaining -= lows | highs
        bounds = [_tightest(lows, index, 1), [latex(index)], _tightest(highs, index, -1)]
        if lows or highs:
            yield Condition(r" \leq ".join(", ".join(bound) for bound in bounds if bound), index)
    for margin in sorted(remaining, key=default_sort_key):
        low = -Add(*(term for term in Add.make_args(margin) if term.could_extract_minus_sign()))
        yield Condition(rf"{latex(low)} \leq {latex(margin + low)}")


def _tightest(own: set[Expr], index: Expr, slope: int) -> list[str]:
    kept = [margin for margin in own if not any((margin - other).is_positive for other in own)]
    return sorted(latex(index - slope * margin) for margin in kept)
