"""Expectations and covariances: how they are spelt, and under which law they are taken."""

from collections.abc import Iterator, Sequence
from typing import Literal

from sympy import Basic, Expr, Symbol, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Family, Law, Matrix, UnderLaw, free_variables, parts, substitute
from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.printing.text import text
from prml_core.symbolic.reading.context import pattern, same
from prml_core.symbolic.reading.guesses import name_of
from prml_core.symbolic.reading.syntax import UPRIGHT, Call, Name, Tree

UNNAMED = Matrix("?", 1, 1, "general")  # the variable of a law that is still to be guessed
DECLARE = r"declare it, as in: % let \mathbf{x} : D, random"


def moment(call: Call) -> Literal["mean", "covariance"] | None:
    """Return what a call such as 𝔼[x], E_q[x], Var(x) or cov[x, y] takes."""
    if not isinstance(head := call.head, Name):
        return None
    if head.stem in ("E", "V") and (
        head.font in (r"\mathbb", UPRIGHT) or (head.stem, call.arguments.opening) == ("E", "[")
    ):
        return "mean" if head.stem == "E" else "covariance"
    return "covariance" if head.font == UPRIGHT and head.stem.lower() in ("var", "cov") else None


def law_among(laws: Sequence[Law], subscripts: tuple[Tree, ...], inside: Basic) -> Law | None:
    """Return the law that a subscript names or, if there is none, the one whose variables are inside."""
    variables = free_variables(inside)
    if subscripts:
        return next((law for law in laws if _is_named(law, subscripts, variables)), None)
    ranked = sorted(laws, key=lambda law: (bool(law.name), law.binds.isdisjoint(variables)))
    law = next((law for law in ranked if law.binds & variables), next(iter(ranked), None))
    if law and (others := sorted({x for other in laws for x in other.binds & variables} - law.binds, key=str)):
        raise Unsupported(f"nothing says how {text(law.variables[0])} and {text(others[0])} vary together")
    return law


def _is_named(law: Law, subscripts: tuple[Tree, ...], variables: frozenset[Expr]) -> bool:
    """A law goes by its own subscript, or by those of its variables that it averages here."""
    own = pattern(latex(law))
    averaged = [pattern(latex(x)) for x in law.variables if x in variables]
    return (isinstance(own, Name) and same(own.subscripts, subscripts)) or same(tuple(averaged), subscripts)


def unknown_law(subscripts: tuple[Tree, ...]) -> Law:
    match subscripts:
        case []:
            return Law("", (UNNAMED,))
        case [Name() as name]:
            return Law(name_of(name), (UNNAMED,))
    raise Unsupported(f"nothing says what this expectation is over; {DECLARE}")


def with_guessed_laws(lines: Tuple) -> Tuple:
    """Take for random what a law's subscript names, or else whatever stands only inside expectations."""
    unknown = [part for part in parts(lines) if isinstance(part, Law) and UNNAMED in part.binds]
    if not unknown:
        return lines
    named = {x.name: x for x in sorted(free_variables(lines), key=str) if _may_be_random(x)}
    outside = set(_outside_expectations(lines))
    hidden = [x for x in named.values() if x not in outside]
    if sum(law.name not in named for law in unknown) > 1:
        raise Unsupported(f"nothing says what each expectation is over; {DECLARE}")
    random = {law: [named[law.name]] if law.name in named else hidden for law in unknown}
    for part in parts(lines):
        if isinstance(part, UnderLaw) and part.law in random and free_variables(part).isdisjoint(random[part.law]):
            raise Unsupported(f"nothing says what is random in {text(part)}; {DECLARE}")
    numbers = {
        x: Matrix(x.name, 1, 1, "positive" if x.is_positive else "general") for x in named.values() if x.is_Symbol
    }
    changed = {x: numbers[x] for variables in random.values() for x in variables if x in numbers}
    laws = {law: Law(law.name, tuple(changed.get(x, x) for x in variables)) for law, variables in random.items()}
    return substitute(lines, changed).xreplace(laws)


def _may_be_random(variable: Expr) -> bool:
    return isinstance(variable, Matrix | Family) or (isinstance(variable, Symbol) and not variable.is_integer)


def _outside_expectations(expr: Basic) -> Iterator[Basic]:
    if not any(isinstance(part, UnderLaw) for part in parts(expr)):
        yield from free_variables(expr)
    elif not isinstance(expr, UnderLaw):
        for argument in expr.args:
            yield from _outside_expectations(argument)
