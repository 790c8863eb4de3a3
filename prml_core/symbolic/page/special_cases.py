"""Whether values may stand for the symbols of a result."""

from collections.abc import Callable, Iterable, Sequence

from sympy import Dummy, Expr, Tuple

from prml_core.symbolic.expressions import (
    SCALAR,
    Derivative,
    Family,
    Function,
    Identity,
    Matrix,
    Member,
    Negative,
    Node,
    Statement,
    Transpose,
    Varying,
    parts,
    shape,
)
from prml_core.symbolic.printing.ambiguity import require_clear_names
from prml_core.symbolic.provers.conditions import conditions
from prml_core.symbolic.provers.signs import has_positive_entries, is_definite, is_invertible, is_whole
from prml_core.symbolic.verdict import check, require_possible
from prml_core.symbolic.well_formed import declared

# How a fact is established of a scalar that is not plain SymPy. A value is real whatever it is.
JUDGES: dict[str, Callable[[Expr], bool]] = {
    "positive": is_definite,
    "negative": lambda x: isinstance(x, Negative) and is_definite(x.operand),
    "nonzero": is_invertible,
    "integer": is_whole,
}


def require_special_case(
    instance: Iterable[tuple[Expr, Expr]], lines: Sequence[Expr], given: Sequence[Statement]
) -> None:
    """Raise ValueError unless each value is what its symbol was declared to be, and the lines still make sense."""
    for leaf, value in instance:
        if not isinstance(leaf, Varying) and (lacking := _lacking(leaf, value)):
            raise ValueError(f"it needs {leaf} to be {lacking}, and {value} is not known to be")
        if _is_symmetrised(leaf, value, lines) and not check(lines[0], lines[-1], given=given):
            raise ValueError(f"a gradient by {value} is symmetric, unlike one by {leaf}")
    require_clear_names(Tuple(*lines, *given))
    lines, given = declared(Tuple(Tuple(*lines), Tuple(*given)))
    require_possible(lines, conditions(lines), given)


def _is_symmetrised(leaf: Expr, value: Expr, lines: Sequence[Expr]) -> bool:
    is_variable = any(isinstance(part, Derivative) and part.variable == value for part in parts(Tuple(*lines)))
    are_matrices = isinstance(leaf, Matrix) and isinstance(value, Matrix | Member)
    return is_variable and are_matrices and value.symmetric != leaf.symmetric


def _lacking(leaf: Expr, value: Expr) -> str | None:
    """Return what was declared of a symbol or a matrix, but is not known of its value."""
    if isinstance(leaf, Family | Function):  # only another of its kind can stand for one
        is_alike = type(value) is type(leaf) and leaf.structure in ("general", value.structure)
        keeps_order = isinstance(leaf, Family) or (is_alike and leaf.order in ("ordered", value.order))
        return None if is_alike and keeps_order else f"a {type(leaf).__name__.lower()} like it"
    if isinstance(leaf, Matrix):
        return None if _has_structure(value, leaf.structure) else leaf.structure
    if isinstance(value, Node):
        value = Dummy(real=True, **{fact: True for fact, judge in JUDGES.items() if judge(value)})
    elif value.is_Symbol and value.is_real is None:
        value = Dummy(**value.assumptions0 | {"real": True})
    facts = leaf.assumptions0
    wrong = [fact for fact in facts if getattr(value, f"is_{fact}") != facts[fact]]
    return min((fact if facts[fact] else f"not {fact}" for fact in wrong), key=len, default=None)


def _has_structure(value: Expr, structure: str) -> bool:
    match structure:
        case "positive":
            return is_definite(value) if shape(value) == SCALAR else has_positive_entries(value)
        case "positive definite":
            return is_definite(value)
        case "symmetric":
            return bool(check(Transpose(value), value))
        case "orthogonal" | "orthonormal columns":
            return bool(check(Transpose(value) * value, Identity(shape(value)[1])))
    return structure in ("general", getattr(value, "structure", None))
