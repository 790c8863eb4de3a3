"""What is left of a difference that the rules did not bring to zero, in the reader's own symbols."""

from sympy import Basic, Dummy, Expr, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Equation,
    Indexed,
    Minus,
    dimensions,
    free_variables,
    map_arguments,
    parts,
    primed,
    shape,
)
from prml_core.symbolic.printing import latex
from prml_core.symbolic.provers import reading_back
from prml_core.symbolic.provers.matrix_prover import MatrixProver

MAX_LENGTH = 400  # characters of LaTeX: about two lines


def remainder(prover: MatrixProver, lhs: Expr, rhs: Expr) -> Expr | None:
    """Return an expression that equals lhs − rhs, or None if there is no short one that a reader could have written."""
    if isinstance(lhs, Equation):
        return None
    difference = Minus(lhs, rhs)
    try:
        left = reading_back.node(prover.algebra, prover.form(difference), shape(difference))
        left = _with_plain_indices(left, free_variables(difference))
    except Unsupported:
        return None
    is_own = free_variables(left) <= free_variables(difference) and not any(x.is_Dummy for x in parts(left))
    has_fixed_sizes = all(size.free_symbols <= free_variables(difference) for size in dimensions(left))
    return left if is_own and has_fixed_sizes and len(latex(left)) <= MAX_LENGTH else None


def _with_plain_indices(expr: Basic, taken: frozenset[Expr]) -> Basic:
    """Give each private index the name that the reader used for its range, with primes if that is taken."""
    if isinstance(expr, Indexed):
        if isinstance(expr.index, Dummy):
            name = Symbol(expr.index.name.rstrip("'"), integer=True)
            expr = expr.rebound(primed(name, *taken))
        taken |= {expr.index}
    return map_arguments(lambda argument: _with_plain_indices(argument, taken), expr)
