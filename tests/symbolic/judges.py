"""Each judge alone. In `check` the refuter goes first, and so would hide a prover's faults."""

from sympy import Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.provers import prove
from prml_core.symbolic.refuter import refute
from prml_core.symbolic.well_formed import as_hypotheses, declared


def _read(lhs, rhs, given):
    return declared(Tuple(as_expression(lhs), as_expression(rhs), Tuple(*as_hypotheses(given))))


def proves(lhs, rhs, sign="=", given=()):
    try:
        lhs, rhs, given = _read(lhs, rhs, given)
        prove(lhs, rhs, sign=sign, given=given)
    except Unsupported:
        return False
    return True


def refutes(lhs, rhs, sign="=", given=()):
    try:
        lhs, rhs, given = _read(lhs, rhs, given)
        return refute(lhs, rhs, sign=sign, given=given, thorough=True) is not None
    except Unsupported:
        return False
