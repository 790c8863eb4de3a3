"""Each judge alone. In `check` the refuter goes first, and so would hide a prover's faults."""

from sympy import Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.provers import prove
from prml_core.symbolic.refuter import refute
from prml_core.symbolic.well_formed import declared


def _read(lhs, rhs):
    return declared(Tuple(as_expression(lhs), as_expression(rhs)))


def proves(lhs, rhs):
    try:
        prove(*_read(lhs, rhs))
    except Unsupported:
        return False
    return True


def refutes(lhs, rhs):
    try:
        return refute(*_read(lhs, rhs), thorough=True) is not None
    except Unsupported:
        return False
