"""Products in which a 1-of-K code selects one factor. The code is a chain's variable, or a matrix so declared."""

from functools import reduce

from sympy import Expr

from prml_core.symbolic.expressions import (
    Entry,
    Indicator,
    Power,
    Product,
    Quotient,
    Sum,
    Times,
    factors,
    parts,
    unfold,
)
from prml_core.symbolic.provers.signs import structure_of


def product_as_sum(loop: Product) -> Sum | None:
    """Return ∏ₖ f(k)^zₖ as ∑ₖ zₖ f(k), or None if the product does not run over all the states of such a z."""
    for z in parts(loop.body):
        if _runs_over_code(loop, z) and (base := _base(loop.body, z)) is not None:
            return Sum(loop.index, loop.first, loop.last, Times(z, base))
    return None


def _runs_over_code(loop: Product, z: Expr) -> bool:
    """Say whether something is 1 exactly once, and otherwise 0, as the index runs."""
    match z:
        case Indicator(code, other, state):
            states = z.chain.states
        case Entry(code, state, other) if structure_of(code) == "1-of-K":
            states = code.shape[0]
        case Entry(code, other, state) if structure_of(code) == "1-of-K rows":
            states = code.shape[1]
        case _:
            return False
    is_whole_range = (state, loop.first, loop.last) == (loop.index, 1, states)
    return is_whole_range and loop.index not in other.free_symbols | code.free_symbols


def _base(body: Expr, z: Expr) -> Expr | None:
    """Return the f with which the body reads f^z."""
    match body := unfold(body):
        case Power(base, exponent) if z in (others := list(factors(exponent))):
            others.remove(z)
            return Power(base, reduce(Times, others)) if others else base
        case Times() | Quotient() if None not in (bases := [_base(x, z) for x in body.args]):
            return body.func(*bases)
        case Product(index, _, _, inner) if index not in z.free_symbols and (base := _base(inner, z)) is not None:
            return body.with_scope(base)
    return None
