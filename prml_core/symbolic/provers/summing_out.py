"""Where the provers meet: the sum prover carries out what it can of a chain's sums, and the matrix prover goes on.

What is left of the chain are probabilities, indicators and sums over paths, each in one form. To the matrix prover
those are scalars like any other.
"""

from contextlib import suppress

from sympy import Dummy, Expr, S

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Chain,
    Entry,
    Named,
    Probability,
    Product,
    Sum,
    SumOver,
    Unit,
    free_variables,
    map_arguments,
    shape,
)
from prml_core.symbolic.provers.multilinear import added
from prml_core.symbolic.provers.sum_prover import SumProver, latent_chain
from prml_core.symbolic.rules import Rule


def summed_out(claim: Expr, used: set[Rule]) -> Expr:
    """Return the claim with each outermost sum, product or probability that holds the chain in its normal form."""
    try:
        chain = latent_chain(claim)
    except Unsupported:
        return claim
    prover = SumProver(used, chain)

    def rewritten(expr: Expr) -> Expr:
        if chain is None or chain not in free_variables(expr):
            return expr
        if isinstance(expr, Named):
            return rewritten(expr.body)
        if isinstance(expr, Sum | Product | SumOver | Probability):
            with suppress(Unsupported):
                return _entry_by_entry(prover, chain, expr)
        return map_arguments(rewritten, expr)

    return rewritten(claim)


def _entry_by_entry(prover: SumProver, chain: Chain, expr: Expr) -> Expr:
    sizes = shape(expr)
    row, col = indices = [S.One if size == 1 else Dummy("i", integer=True) for size in sizes]
    summands = prover.summands(Entry(expr, row, col))
    result = added([S.Zero, *(prover.names.expression(x, chain) for x in summands)])
    if sizes != (1, 1):
        result = result * (Unit(row, sizes[0]) * Unit(col, sizes[1]).T)
    for index, size in zip(indices, sizes, strict=True):
        result = result if size == 1 else Sum(index, 1, size, result)
    return result
