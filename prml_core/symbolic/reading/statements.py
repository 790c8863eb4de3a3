"""Equations and inequalities that are taken as given."""

from sympy import Expr

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, ForAll, Sign, free_indices, margins, shape
from prml_core.symbolic.printing.notations import SIGNS

ORDERS: dict[str, Sign] = {typed: sign for sign, spellings in SIGNS.items() for typed in spellings}  # type: ignore[misc]


def order(typed: str, side: Expr) -> Sign:
    """Return the sign of an inequality. Between matrices, a plain > may speak of entries or of eigenvalues."""
    plain, curved = SIGNS[ORDERS[typed]]
    if shape(side) != SCALAR and typed == plain:
        raise Unsupported(f"{plain} compares numbers; write it of entries, or write {curved} for a definite matrix")
    return ORDERS[typed]


def quantified(statement: Expr) -> Expr:
    """Return a statement for every value that each of its free indices can take."""
    for index in reversed(free_indices(statement)):
        firsts = [index - x for x in margins(statement) if (index - x).is_Integer]
        lasts = sorted((index + x for x in margins(statement) if x.coeff(index) == -1), key=str)
        if index.name.islower() and firsts and lasts:
            last = min((x for x in lasts if (x - lasts[0]).is_Integer), key=lambda x: x - lasts[0])
            statement = ForAll(index, max(firsts), last, statement)
    return statement
