"""What must hold for a claim to make sense, less what holds by construction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Literal, NamedTuple

from sympy import Add, Basic, Expr, Integer, Symbol, Tuple, default_sort_key

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    At,
    Average,
    Determinant,
    Expectation,
    Factorised,
    ForAll,
    Indexed,
    Inequality,
    Inverse,
    LawWithMoments,
    Log,
    Matrix,
    OverStates,
    OverVector,
    Power,
    Probability,
    Quotient,
    Statement,
    Sum,
    Times,
    UnderLaw,
    Zero,
    free_indices,
    free_variables,
    margins,
    parts,
    primed,
    shape,
    slope_of,
)
from prml_core.symbolic.printing import latex, latex_to_text, printable
from prml_core.symbolic.provers.scopes import at_fixed_indices, bound_by, inside
from prml_core.symbolic.provers.signs import is_definite, is_invertible, is_negative, is_whole
from prml_core.symbolic.provers.structures import zero_like


@dataclass(frozen=True)
class Condition:
    """A hypothesis of a proof. One that mentions a summed index holds for every value of it."""

    latex: str
    ranged: Symbol | None = None  # the index whose range this is
    witnesses: tuple[Expr, ...] = field(default=(), compare=False, repr=False)  # defined only where it holds

    def __str__(self) -> str:
        return printable(latex_to_text(self.latex))


class Requirement(NamedTuple):
    kind: Literal["positive", "invertible"]
    expr: Expr
    loops: tuple[Sum | Average, ...] = ()  # empty copies of the binders whose variables it mentions, innermost first

    def latex(self) -> str:
        for_scalar, for_matrix = WORDING[self.kind]
        surely = r"\text{ with probability one}" if any(isinstance(loop, Average) for loop in self.loops) else ""
        return latex(self.expr) + (for_scalar if shape(self.expr) == SCALAR else for_matrix) + surely

    def witness(self) -> Expr:
        """Return an expression that has a value exactly where the requirement is met."""
        if self.kind == "invertible":
            witness = Inverse(self.expr)
        else:  # only a positive definite matrix is a covariance
            w = primed(Matrix("w", size := shape(self.expr)[0], 1, "general"), self.expr)
            witness = Log(self.expr) if size == 1 else Expectation(w, 0, Zero(size, 1), self.expr)
        for loop in self.loops:
            witness = loop.with_scope(witness) if isinstance(loop, Sum) else loop.law(witness)
        return witness


WORDING = {"positive": (" > 0", r"\text{ positive definite}"), "invertible": (r" \neq 0", r"\text{ invertible}")}


def conditions(claim: Expr, given: Sequence[Statement] = ()) -> tuple[Condition, ...]:
    """Return the ranges of the free indices, then what must be positive, invertible or not zero.

    What the hypotheses need is among them, and what they state is not.
    """
    claim = Tuple(claim, *given)
    varies = {x for part in parts(claim) if isinstance(part, OverVector | OverStates) for x in bound_by(part)}
    facts = at_fixed_indices([fact for fact in given if varies.isdisjoint(free_variables(fact))], claim)
    has_model = any(isinstance(part, Factorised) for part in parts(claim))
    witnesses: dict[str, tuple[Expr, ...]] = {r"\text{positive probabilities}": ()} if has_model else {}
    positive = at_fixed_indices(list(positive_by_condition(claim)), claim)
    for fact in (x for x in positive if isinstance(x, Inequality)):
        if is_negative(fact.left):
            raise Unsupported(f"the claim needs {fact.left} to be positive")
    still_needed = set(requirements(claim, (*facts, *positive)))
    for need in (x for x in requirements(claim, facts) if x.kind == "positive" or x in still_needed):
        witnesses[need.latex()] = (*witnesses.get(need.latex(), ()), need.witness())
    return (*ranges(claim), *(Condition(printed, None, own) for printed, own in witnesses.items()))


def positive_by_condition(claim: Basic) -> Iterator[Statement]:
    """Yield, as hypotheses, what a claim needs to be positive."""
    for kind, expr, loops in requirements(claim):
        if kind == "positive" and all(isinstance(loop, Sum) for loop in loops):
            fact = Inequality(expr, ">", zero_like(expr))
            yield reduce(lambda body, loop: ForAll(loop.index, loop.first, loop.last, body), loops, fact)


def requirements(claim: Basic, given: Sequence[Statement] = ()) -> Iterator[Requirement]:
    needed = _all_requirements(claim)
    for kind, expr, loops in needed:
        facts = tuple(given)
        for loop in reversed(loops):
            facts = inside(loop, facts)
        if kind == "positive":
            holds = is_definite(expr, facts)
        else:
            stronger = [("positive", x, loops) for x in (expr, Determinant(expr))]
            holds = is_invertible(expr, facts) or any(need in needed for need in stronger)
        if not holds:
            yield Requirement(kind, expr, loops)


@lru_cache(maxsize=10_000)
def _all_requirements(expr: Basic) -> dict[Requirement, None]:
    needed = list(_requirements(expr))
    for argument in expr.args:
        is_scope = isinstance(expr, UnderLaw) or (isinstance(expr, Indexed | At) and argument is expr.scope)
        needed += [_outside(expr, need) if is_scope else need for need in _all_requirements(argument)]
    return dict.fromkeys(needed)


def _outside(binder: Indexed | At | UnderLaw, need: Requirement) -> Requirement:
    """Return what a requirement within a binder's scope asks of the variables outside it."""
    if bound_by(binder).isdisjoint(free_variables(need.witness())):
        return need
    if isinstance(binder, UnderLaw):
        return need._replace(loops=(*need.loops, binder.law(0)))
    if isinstance(binder, Indexed):
        return need._replace(loops=(*need.loops, Sum(binder.index, binder.first, binder.last, 0)))
    try:
        return need._replace(expr=binder.with_scope(need.expr).opened(binder.value))
    except (TypeError, Unsupported):  # the variable of a derivative, or of a matrix that varies, must stay one
        return need._replace(expr=binder.with_scope(need.expr))


def _requirements(expr: Expr) -> Iterator[Requirement]:
    match expr:
        case Inverse(divisor) | Quotient(_, divisor):
            yield from _invertible(divisor)
        case At(_, variable, value) if variable.is_positive:
            yield Requirement("positive", value)
        case Log(operand) | Expectation(covariance=operand) | LawWithMoments(covariance=operand):
            yield Requirement("positive", _without_positive_factors(operand))
        case Power(base, exponent) if not is_whole(exponent):
            yield Requirement("positive", _without_positive_factors(base))
        case Power(base, exponent) if not exponent.is_Atom or not exponent.is_nonnegative:
            yield from _invertible(base)
        case Probability(distribution, _, given) if given:
            yield Requirement("positive", distribution(*given))


def _without_positive_factors(expr: Expr) -> Expr:
    if isinstance(expr, Times):
        for factor, rest in (expr.args, reversed(expr.args)):
            if shape(factor) == SCALAR and is_definite(factor):
                return _without_positive_factors(rest)
    return expr


def _invertible(expr: Expr) -> Iterator[Requirement]:
    match expr:
        case Times(left, right) if SCALAR in (shape(left), shape(right)):
            yield from _invertible(left)
            yield from _invertible(right)
        case Power(base, Integer() as exponent) if exponent > 0:
            yield from _invertible(base)
        case Inverse():
            pass  # its own operand is listed
        case _:
            yield Requirement("invertible", expr)


def ranges(claim: Expr) -> Iterator[Condition]:
    indices = free_indices(claim)
    least = {index - 1 if index.is_positive else index for index in indices if index.is_nonnegative}  # as declared
    remaining = {*margins(claim), *least}
    for index in indices:
        lows, highs = ({m for m in remaining if slope_of(m, index) == slope} for slope in (1, -1))
        remaining -= lows | highs
        bounds = [_tightest(lows, index, 1), [latex(index)], _tightest(highs, index, -1)]
        if lows or highs:
            yield Condition(r" \leq ".join(", ".join(bound) for bound in bounds if bound), index)
    for margin in sorted(remaining, key=default_sort_key):
        low = -Add(*(term for term in Add.make_args(margin) if term.could_extract_minus_sign()))
        yield Condition(rf"{latex(low)} \leq {latex(margin + low)}")


def _tightest(own: set[Expr], index: Expr, slope: int) -> list[str]:
    kept = [margin for margin in own if not any((margin - other).is_positive for other in own)]
    return sorted(latex(index - slope * margin) for margin in kept)
