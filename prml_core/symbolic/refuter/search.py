"""The search for a counter-example."""

from contextlib import suppress

import numpy as np
from flint import ctx
from sympy import Expr

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import Equation, Matrix, Minus, Named, Varying, dimensions, parts, substitute
from prml_core.symbolic.refuter.counterexample import Counterexample
from prml_core.symbolic.refuter.dual import is_nonzero
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.sampling import points
from prml_core.symbolic.refuter.solving import candidate_solutions

INTERVAL_BITS = 1024  # rationals are exact; logarithms and exponentials are enclosed to this precision
MAX_SOLVED_DIMENSION = 2  # an equation is solved for one unknown only while its sizes above 1 add up to no more


@ctx.workprec(INTERVAL_BITS)
def refute(lhs: Expr, rhs: Expr) -> Counterexample | None:
    """Return the smallest counter-example that the search meets, or None if the sides agree wherever it looks."""
    claim = _with_polynomials(Equation(lhs, rhs))
    search = _separate_equations if isinstance(lhs, Equation) else _separate_values
    for fractions in (False, True):
        defined = False
        for point in points(claim, fractions=fractions):
            with suppress(Undefined):
                if counterexample := search(claim.left, claim.right, point):
                    return counterexample
                defined = True
        if defined:
            return None
    raise Unsupported("found no point at which both sides are defined")


def _with_polynomials(claim: Equation) -> Equation:
    """Let each matrix that varies with x be a quadratic in x."""

    def quadratic(A: Varying) -> Expr:
        A0, A1, A2 = (Matrix(f"{A.name}_{power}", A.rows, A.cols, "general") for power in range(3))
        return Named(A.name, A0 + A.variable * A1 + A.variable**2 * A2, "")

    return substitute(claim, {part: quadratic(part) for part in parts(claim) if isinstance(part, Varying)})


def _separate_values(lhs: Expr, rhs: Expr, point: Point) -> Counterexample | None:
    left, right = point.value(lhs), point.value(rhs)
    return Counterexample.at(point, Equation(lhs, rhs), left, right) if _differs(left - right) else None


def _separate_equations(lhs: Equation, rhs: Equation, point: Point) -> Counterexample | None:
    """Look for a point that solves one equation and not the other. A random one solves neither, so move it."""
    gaps = [Minus(side.left, side.right) for side in (lhs, rhs)]
    for gap in gaps:
        point.value(gap)
    small = sum(point.integer(size) for size in dimensions(Equation(lhs, rhs)) if size != 1) <= MAX_SOLVED_DIMENSION
    for moved in [point, *(solution for gap in gaps if small for solution in candidate_solutions(gap, point))]:
        with suppress(Undefined):
            left, right = (moved.value(gap) for gap in gaps)
            if (_is_zero(left) and _differs(right)) or (_is_zero(right) and _differs(left)):
                return Counterexample.at(moved, Equation(lhs, rhs), left, right)
    return None


def _is_zero(array: np.ndarray) -> bool:
    return all(entry == 0 for entry in array.flat)


def _differs(gap: np.ndarray) -> bool:
    return any(map(is_nonzero, gap.flat))
