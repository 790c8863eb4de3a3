"""Conditions inside a sum that may be empty. They then say nothing, though a prover has learnt from them."""

from collections.abc import Iterator

from sympy import Basic, Expr, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Inverse, Sum, margins
from prml_core.symbolic.provers.conditions import requirements
from prml_core.symbolic.provers.matrix_prover import MatrixProver


def needing_a_term(claim: Basic, *, has_hypotheses: bool) -> Iterator[Expr]:
    """Yield a sum that has a value only if a range is not empty, for each range on which a proof may lean.

    In ∑ₙ 1/(a xₙ + a) the prover learns that a is not zero. A hypothesis may turn any divisor into such a one.
    """
    for _, expr, loops in requirements(claim):
        sums = [loop for loop in loops if isinstance(loop, Sum)]
        for place, loop in enumerate(sums):
            witness = Sum(loop.index, loop.first + 1, loop.last, 0)
            for outer in sums[place + 1 :]:
                witness = outer.with_scope(witness)
            if (may_be_empty := margins(witness)) and (has_hypotheses or _reaches_outside(expr, loop.index)):
                if any(margin.is_negative for margin in may_be_empty):
                    raise Unsupported(f"the proof needs a term in each sum over {loop.index}")
                yield witness


def _reaches_outside(divisor: Expr, index: Symbol) -> bool:
    """Say whether a divisor has a factor that is free of the index, and that may be zero or singular."""
    prover = MatrixProver(set())
    algebra, scalars = prover.algebra, prover.scalars
    try:
        prover.form(divisor)
        before = {*scalars.nonzero, *algebra.inverse_of}
        prover.form(Inverse(divisor))
    except Unsupported:
        return True
    learnt = [scalars.symbols(x) for x in scalars.nonzero - before if not x.is_nonzero]
    learnt += [x.symbols for x in algebra.inverse_of.keys() - before if not x.definite]
    return any(index not in symbols for symbols in learnt)
