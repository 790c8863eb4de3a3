"""What is positive by construction, or by an inequality that is given. A False here means only that we cannot tell."""

import itertools
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from sympy import Expr

from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Average,
    Covariance,
    Determinant,
    Diagonal,
    Entry,
    Entrywise,
    Factorised,
    Identity,
    Indicator,
    Inequality,
    Inverse,
    Matrix,
    Member,
    Minus,
    Negative,
    Node,
    Ones,
    OverStates,
    OverVector,
    Plus,
    Power,
    Probability,
    Product,
    Quotient,
    Sigmoid,
    SquaredNorm,
    Statement,
    Sum,
    Times,
    Trace,
    Transpose,
    Zero,
    shape,
    unfold,
    without_names,
)
from prml_core.symbolic.provers.scopes import inside

Facts = tuple[Statement, ...]


class Grade(IntEnum):
    """How much is known of a sign. A scalar is definite if it is positive, and a matrix must be symmetric as well."""

    UNKNOWN, SEMIDEFINITE, DEFINITE = range(3)


def is_definite(expr: Expr, facts: Facts = ()) -> bool:
    return grade(expr, facts) == Grade.DEFINITE


def is_semidefinite(expr: Expr, facts: Facts = ()) -> bool:
    return grade(expr, facts) >= Grade.SEMIDEFINITE


def is_negative(expr: Expr) -> bool:
    match unfold(expr):
        case Negative(operand):
            return is_definite(operand)
        case Times(left, right) | Quotient(left, right) if SCALAR in (shape(left), shape(right)):
            return (is_negative(left) and is_definite(right)) or (is_definite(left) and is_negative(right))
        case Plus(left, right):
            return is_negative(left) and is_negative(right)
        case Minus(left, right):
            return is_negative(left) and is_semidefinite(right)
        case Inverse(operand) | Transpose(operand):
            return is_negative(operand)
        case Node():
            return False
        case number:
            return bool(number.is_negative)


def has_positive_entries(expr: Expr) -> bool:
    return _of_entries(expr) == Grade.DEFINITE


def is_invertible(expr: Expr, facts: Facts = ()) -> bool:
    """Say whether a matrix is invertible. For a scalar, that is not to be zero."""
    match expr := unfold(expr):
        case Negative(operand) | Transpose(operand):
            return is_invertible(operand, facts)
    is_nonzero = not isinstance(expr, Node) and bool(expr.is_nonzero)
    return is_nonzero or structure_of(expr) == "orthogonal" or is_definite(expr, facts)


def is_whole(exponent: Expr) -> bool:
    match exponent := unfold(exponent):
        case Plus() | Minus() | Negative() | Times():
            return all(map(is_whole, exponent.args))
    return exponent.is_Atom and bool(exponent.is_integer)


def structure_of(expr: Expr) -> str | None:
    """Return what a matrix, a member of a family or the value of a function was declared to be."""
    match expr:
        case Matrix(structure=structure) | Member(structure=structure):
            return structure
        case Applied(function):
            return function.structure
    return None


@lru_cache(maxsize=20_000)
def grade(expr: Expr, facts: Facts = ()) -> Grade:
    """Return what is known of an expression's sign, wherever it has a value."""
    expr = unfold(expr)
    if shape(expr)[0] != shape(expr)[1]:
        return Grade.UNKNOWN
    stated = [_stated(expr, fact) for fact in facts if isinstance(fact, Inequality)]
    return max([_constructed(expr, facts), *stated])


def _stated(expr: Expr, fact: Inequality) -> Grade:
    own, (greater, lesser) = Grade.DEFINITE if fact.strict else Grade.SEMIDEFINITE, fact.surplus.args
    if without_names(expr) == without_names(fact.surplus):
        return own
    return grade_of_sum(own, grade(lesser)) if without_names(expr) == without_names(greater) else Grade.UNKNOWN


def grade_of_sum(*terms: Grade) -> Grade:
    return max(terms, default=Grade.SEMIDEFINITE) if all(terms) else Grade.UNKNOWN


def _constructed(expr: Expr, facts: Facts) -> Grade:
    match expr:
        case Identity():
            return Grade.DEFINITE
        case Matrix() | Member() | Applied() if structure_of(expr) == "positive definite":
            return Grade.DEFINITE
        case Matrix() | Member() | Applied() | Sigmoid() | Ones() if expr.shape == SCALAR:
            return _of_entries(expr)
        case Probability(Factorised()):
            return Grade.DEFINITE
        case Zero() | Ones() | SquaredNorm() | Probability() | Indicator():
            return Grade.SEMIDEFINITE
        case Covariance(_, first, second) if first == second:
            return Grade.SEMIDEFINITE
        case Minus(left, right) if _is_identity(left):
            return _of_complement(right)
        case Diagonal(column):
            return _of_entries(column)
        case Entry(matrix, row, col):
            return max(_of_entries(matrix), grade(matrix, facts) if row == col else Grade.UNKNOWN)
        case Power(_, exponent) if not is_whole(exponent):
            return Grade.DEFINITE  # that its base is positive is a condition of any claim that holds it
        case Power(base, exponent) if exponent.is_Atom and exponent.is_even and shape(base) == SCALAR:
            return Grade.DEFINITE if is_invertible(base, facts) else Grade.SEMIDEFINITE
        case Inverse(x):
            return Grade.DEFINITE if grade(x, facts) else Grade.UNKNOWN
        case Transpose(x) | Trace(x) | Determinant(x) | Power(x):
            return grade(x, facts)
        case Sum(_, first, last, body) if not (last - first).is_nonnegative:
            return min(grade(body, inside(expr, facts)), Grade.SEMIDEFINITE)
        case Sum() | Product() | OverVector() | OverStates() | Average():
            return grade(expr.body, inside(expr, facts))
        case Plus(left, right):
            return grade_of_sum(grade(left, facts), grade(right, facts))
        case Entrywise(left, right):
            return min(grade(left, facts), grade(right, facts))
        case Quotient(numerator, denominator):
            return min(grade(numerator, facts), grade(Inverse(denominator), facts))
        case Times(left, right):
            commute = SCALAR in (shape(left), shape(right)) or (_is_diagonal(left) and _is_diagonal(right))
            by_halves = min(grade(left, facts), grade(right, facts)) if commute else Grade.UNKNOWN
            return by_halves or _of_product(list(flat_factors(expr)), facts)
    return Grade.UNKNOWN if isinstance(expr, Node) else grade_of_number(expr)


def grade_of_number(value: Expr) -> Grade:
    """Return what SymPy knows of the sign of one of its own expressions."""
    return Grade.DEFINITE if value.is_positive else Grade.SEMIDEFINITE if value.is_nonnegative else Grade.UNKNOWN


def _of_entries(expr: Expr) -> Grade:
    """Return what is known of the sign of every entry."""
    match expr := unfold(expr):
        case Sigmoid() | Ones():
            return Grade.DEFINITE
        case Transpose(operand):
            return _of_entries(operand)
        case Entrywise(left, right):
            return min(_of_entries(left), _of_entries(right))
    match structure_of(expr):
        case "positive" | "simplex" | "simplex rows":
            return Grade.DEFINITE
        case "1-of-K" | "1-of-K rows":
            return Grade.SEMIDEFINITE
    return Grade.UNKNOWN


def _of_product(product: list[Expr], facts: Facts) -> Grade:
    scalars = Counter(x for x in product if shape(x) == SCALAR)
    matrices = [x for x in product if shape(x) != SCALAR]
    if any(shape(left)[1] != shape(right)[0] for left, right in itertools.pairwise(matrices)):
        return Grade.UNKNOWN  # a row times a column stands as a multiple
    return min([_of_sandwich(matrices, facts), *(grade(Power(x, count), facts) for x, count in scalars.items())])


def _of_sandwich(product: list[Expr], facts: Facts) -> Grade:
    """Read a product as Xᵀ S X, which is as definite as S is if X is invertible."""
    if len(product) < 2 or all(map(_is_diagonal, product)):
        return min((grade(x, facts) for x in product), default=Grade.DEFINITE)
    first, *filling, last = product
    if first != _transposed(last):
        return Grade.UNKNOWN
    keeps_rank = structure_of(last) == "orthonormal columns" or is_invertible(last, facts)
    return min(_of_sandwich(filling, facts), Grade.DEFINITE if keeps_rank else Grade.SEMIDEFINITE)


def flat_factors(expr: Expr) -> Iterator[Expr]:
    match expr := unfold(expr):
        case Times(left, right):
            yield from (*flat_factors(left), *flat_factors(right))
        case Quotient(numerator, denominator):
            yield from (*flat_factors(numerator), Inverse(denominator))
        case Transpose(operand):
            yield from map(_transposed, reversed(list(flat_factors(operand))))
        case _:
            yield expr


def _transposed(factor: Expr) -> Expr:
    if shape(factor) == SCALAR or structure_of(factor) == "symmetric" or _is_diagonal(factor) or grade(factor):
        return factor
    return factor.operand if isinstance(factor, Transpose) else Transpose(factor)


def _is_identity(expr: Expr) -> bool:
    return isinstance(unfold(expr), Identity) or expr == 1


def _of_complement(expr: Expr) -> Grade:
    """Return what is known of the sign of one less a scalar, or of the identity less a diagonal matrix."""
    expr = unfold(expr)
    whole = unfold(expr.args[0]) if isinstance(expr, Diagonal | Entry) else expr
    if isinstance(whole, Sigmoid):
        return Grade.DEFINITE
    is_share = whole is not expr and structure_of(whole) in ("simplex", "simplex rows", "1-of-K", "1-of-K rows")
    return Grade.SEMIDEFINITE if is_share else Grade.UNKNOWN


def _is_diagonal(expr: Expr) -> bool:
    match unfold(expr):
        case Plus(left, right) | Minus(left, right):
            return _is_diagonal(left) and _is_diagonal(right)
    return isinstance(unfold(expr), Diagonal | Identity)
