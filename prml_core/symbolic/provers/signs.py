"""What is positive by construction. A False here means only that we cannot tell."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

from sympy import Expr

from prml_core.symbolic.expressions import (
    SCALAR,
    Determinant,
    Diagonal,
    Entry,
    HiddenMarkov,
    Identity,
    Integral,
    Inverse,
    Matrix,
    Minus,
    Negative,
    Node,
    OverStates,
    Plus,
    Power,
    Probability,
    Product,
    Quotient,
    Sigmoid,
    SquaredNorm,
    Sum,
    Times,
    Trace,
    Transpose,
    shape,
    unfold,
)


@lru_cache(maxsize=10_000)
def is_definite(expr: Expr) -> bool:
    """Say whether a matrix is symmetric and positive definite. For a scalar, that is to be positive."""
    match expr := unfold(expr):
        case Identity() | Matrix(structure="positive definite"):
            return True
        case Matrix() | Sigmoid():
            return expr.shape == SCALAR and has_positive_entries(expr)
        case Minus(left, right):
            return _is_identity(left) and _is_below_one(right)
        case Diagonal(column):
            return has_positive_entries(column)
        case Entry(matrix, row, col):
            return has_positive_entries(matrix) or (row == col and is_definite(matrix))
        case Power(_, exponent) if not is_whole(exponent):
            return True  # that its base is positive is a condition of any claim that holds it
        case Inverse(x) | Transpose(x) | Trace(x) | Determinant(x) | Power(x) | Product(body=x) | Integral(body=x):
            return is_definite(x)
        case Probability(distribution):
            return isinstance(distribution, HiddenMarkov)
        case OverStates(_, body):
            return is_definite(body)
        case Sum(_, first, last, body):
            return bool((last - first).is_nonnegative) and is_definite(body)
        case Plus(left, right):
            return any(map(is_definite, (left, right))) and all(map(_is_semidefinite, (left, right)))
        case Times(left, right) | Quotient(left, right):
            commute = SCALAR in (shape(left), shape(right)) or (_is_diagonal(left) and _is_diagonal(right))
            return commute and is_definite(left) and is_definite(right)
    return not isinstance(expr, Node) and bool(expr.is_positive)


def is_invertible(expr: Expr) -> bool:
    """Say whether a matrix is invertible. For a scalar, that is not to be zero."""
    match expr := unfold(expr):
        case Negative(operand):
            return is_invertible(operand)
        case Matrix(structure="orthogonal"):
            return True
    return is_definite(expr) or (not isinstance(expr, Node) and bool(expr.is_nonzero))


def is_whole(exponent: Expr) -> bool:
    match exponent := unfold(exponent):
        case Plus() | Minus() | Negative() | Times():
            return all(map(is_whole, exponent.args))
    return exponent.is_Atom and bool(exponent.is_integer)


def has_positive_entries(expr: Expr) -> bool:
    match unfold(expr):
        case Matrix(structure="positive") | Sigmoid():
            return True
    return False


def _is_identity(expr: Expr) -> bool:
    return isinstance(unfold(expr), Identity) or expr == 1


def _is_below_one(expr: Expr) -> bool:
    match unfold(expr):
        case Diagonal(column) | Entry(column):
            return isinstance(unfold(column), Sigmoid)
    return isinstance(unfold(expr), Sigmoid)


def _is_diagonal(expr: Expr) -> bool:
    match unfold(expr):
        case Plus(left, right) | Minus(left, right):
            return _is_diagonal(left) and _is_diagonal(right)
    return isinstance(unfold(expr), Diagonal | Identity)


@lru_cache(maxsize=10_000)
def _is_semidefinite(expr: Expr) -> bool:
    match expr := unfold(expr):
        case SquaredNorm():
            return True
        case Plus(left, right):
            return _is_semidefinite(left) and _is_semidefinite(right)
        case Quotient(numerator, denominator):
            return _is_semidefinite(numerator) and is_definite(denominator)
        case Times():
            return _is_sandwich([x for x in _flat_factors(expr) if not (shape(x) == SCALAR and is_definite(x))])
    return is_definite(expr)


def _is_sandwich(product: list[Expr]) -> bool:
    """Say whether a product reads Xᵀ S X, for a semi-definite S."""
    if len(product) < 2 or all(map(_is_diagonal, product)):
        return all(map(_is_semidefinite, product))
    first, *filling, last = product
    mirrored = first == Transpose(last) or last == Transpose(first)
    return mirrored and _is_sandwich(filling) and _chains(product)


def _chains(product: list[Expr]) -> bool:
    return all(shape(left)[1] == shape(right)[0] for left, right in itertools.pairwise(product))


def _flat_factors(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Times):
        yield from _flat_factors(expr.left)
        yield from _flat_factors(expr.right)
    else:
        yield expr
