"""Each judge alone. In `check` the refuter goes first, and so would hide a prover's faults."""

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.provers import prove
from prml_core.symbolic.refuter import refute


def proves(lhs, rhs):
    try:
        prove(as_expression(lhs), as_expression(rhs))
    except Unsupported:
        return False
    return True


def refutes(lhs, rhs):
    try:
        return refute(as_expression(lhs), as_expression(rhs)) is not None
    except Unsupported:
        return False
