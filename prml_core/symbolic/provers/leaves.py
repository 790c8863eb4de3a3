"""The letters for what the prover cannot look into: matrices, members of families and values of functions."""

from collections.abc import Callable, Hashable, Set

from sympy import Expr, S

from prml_core.symbolic.expressions import Applied, free_variables, shape
from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.signs import has_positive_entries, is_definite, structure_of
from prml_core.symbolic.provers.words import Polynomial, constant, monomial
from prml_core.symbolic.rules import Rule


def unknown(algebra: Algebra, expr: Expr) -> Polynomial:
    return _structured(algebra, expr, expr, free_variables(expr))


def applied(algebra: Algebra, form: Callable[[Expr], Polynomial], expr: Applied) -> Polynomial:
    """Return a function's value, which is known by the normal forms of its arguments."""
    algebra.used.add(Rule.FUNCTIONS)
    arguments = [(shape(argument), form(argument)) for argument in expr.arguments]
    if expr.function.order == "exchangeable":
        arguments.sort(key=lambda argument: words.polynomial_order(argument[1]))
    key = ("applied", expr.function, tuple((own, frozenset(P.items())) for own, P in arguments))
    sizes = (size.free_symbols for own, _ in arguments for size in own)
    symbols = free_variables(expr.function).union(*sizes, *(algebra.symbols(P) for _, P in arguments))
    return _structured(algebra, expr, key, symbols)


def _structured(algebra: Algebra, expr: Expr, key: Hashable, symbols: Set[Expr]) -> Polynomial:
    (rows, cols), structure = shape(expr), structure_of(expr)
    if rows == cols == 1 and is_definite(expr):
        return constant(algebra.scalars.atom(("positive", key), symbols, positive=True))
    if cols == 1 and has_positive_entries(expr):
        return {(algebra.diagonal(key, rows, symbols), algebra.ones(rows)): S.One}
    if structure == "orthogonal" and rows != 1:
        return monomial(algebra.orthogonal(key, rows, symbols))
    symmetric, definite = structure == "symmetric", structure == "positive definite"
    letter = algebra.letter(key, rows, cols, symbols, symmetric=symmetric, definite=definite)
    algebra.positive.update([letter, letter.T] if has_positive_entries(expr) else [])
    return monomial(letter)
