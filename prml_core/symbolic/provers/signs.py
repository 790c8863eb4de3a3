"""What is positive by construction. A False here means only that we cannot tell."""

import itertools
from collections.abc import Iterator

from sympy import Expr

from prml_core.symbolic.expressions import (
    SCALAR,
    Determinant,
    Diagonal,
    Entry,
    Identity,
    Inverse,
    Matrix,
    Negative,
    Node,
    Plus,
    Power,
    Product,
    Quotient,
    SquaredNorm,
    Sum,
    Times,
    Trace,
    Transpose,
    shape,
    unfold,
)


def is_definite(expr: Expr) -> bool:
    """Say whether a matrix is symmetric and positive definite. For a scalar, that is to be positive."""
    match expr := unfold(expr):
        case Identity() | Matrix(structure="positive definite"):
            return True
        case Matrix():
            return expr.shape == SCALAR and _has_positive_entries(expr)
        case Diagonal(column):
            return _has_positive_entries(column)
        case Entry(matrix, row, col):
            return _has_positive_entries(matrix) or (row == col and is_definite(matrix))
        case Inverse(x) | Transpose(x) | Trace(x) | Determinant(x) | Power(x) | Product(body=x):
            return is_definite(x)
        case Sum(_, first, last, body):
            return bool((last - first).is_nonnegative) and is_definite(body)
        case Plus(left, right):
            return any(map(is_definite, (left, right))) and all(map(_is_semidefinite, (left, right)))
        case Times(left, right) | Quotient(left, right):
            return SCALAR in (shape(left), shape(right)) and is_definite(left) and is_definite(right)
    return not isinstance(expr, Node) and bool(expr.is_positive)


def is_invertible(expr: Expr) -> bool:
    """Say whether a matrix is invertible. For a scalar, that is not to be zero."""
    match expr := unfold(expr):
        case Negative(operand):
            return is_invertible(operand)
    return is_definite(expr) or (not isinstance(expr, Node) and bool(expr.is_nonzero))


def _has_positive_entries(expr: Expr) -> bool:
    return isinstance(matrix := unfold(expr), Matrix) and matrix.structure == "positive"


def _is_semidefinite(expr: Expr) -> bool:
    match expr := unfold(expr):
        case SquaredNorm():
            return True
        case Plus(left, right):
            return _is_semidefinite(left) and _is_semidefinite(right)
        case Times():
            return _is_sandwich([x for x in _flat_factors(expr) if not (shape(x) == SCALAR and is_definite(x))])
    return is_definite(expr)


def _is_sandwich(product: list[Expr]) -> bool:
    """Say whether a product reads Xᵀ S X, for a semi-definite S."""
    if len(product) < 2:
        return all(map(_is_semidefinite, product))
    first, *filling, last = product
    return (first == Transpose(last) or last == Transpose(first)) and _is_sandwich(filling) and _chains(product)


def _chains(product: list[Expr]) -> bool:
    return all(shape(left)[1] == shape(right)[0] for left, right in itertools.pairwise(product))


def _flat_factors(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Times):
        yield from _flat_factors(expr.left)
        yield from _flat_factors(expr.right)
    else:
        yield expr
