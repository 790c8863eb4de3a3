"""The rules for partitioned matrices prove what they should, and none of the false claims that are aimed at them."""

import pytest
import sympy
from sympy import Rational, Symbol, symbols

from prml_core.symbolic import (
    Rule,
    as_written,
    blocks,
    check,
    d,
    det,
    diag,
    equation,
    expectation,
    gradient,
    identity,
    inequality,
    ln,
    matrix,
    normal,
    ones,
    squared_norm,
    total,
    trace,
    vector,
    zeros,
)
from tests.symbolic.judges import proves, refutes

N, M, L, n = symbols("N M L n", integer=True, positive=True)
A, B, C, D = matrix("A", N, N), matrix("B", N, M), matrix("C", M, N), matrix("D", M, M)
P, Q, R, W = (matrix(name, N, N) for name in "PQRW")
S, V, G = (matrix(name, size, size, "positive definite") for name, size in zip("SVG", (N, M, L), strict=True))
x, mu, k, y, nu = vector("x", N), vector("mu", N), vector("k", N), vector("y", M), vector("nu", M)
c = Symbol("c", positive=True)
I, J = identity(N), identity(M)

X, square, z = blocks([A, B], [C, D]), blocks([P, Q], [R, W]), blocks(x, y)
schur = (A - B * D.I * C).I
joint, bordered = blocks([S, B], [B.T, V]), blocks([S, k], [k.T, c])
precision = blocks([S + C.T * V * C, -C.T * V], [-V * C, V])
swap = blocks([zeros(N, N), I], [I, zeros(N, N)])
three = blocks([S, B, zeros(N, L)], [zeros(M, N), V, zeros(M, L)], [zeros(L, N), zeros(L, M), G])


def inverse(sign):
    return blocks([schur, -schur * B * D.I], [-D.I * C * schur, D.I + sign * D.I * C * schur * B * D.I])


def conditional(sign):
    return normal(x, mu + sign * B * V.I * (y - nu), S - B * V.I * B.T) * normal(y, nu, V)


# The left side, the right side, and a wrong right side
BLOCKS = [
    (X * z, blocks(A * x + B * y, C * x + D * y), blocks(A * x + C.T * y, C * x + D * y)),
    (square.T, blocks([P.T, R.T], [Q.T, W.T]), blocks([P.T, Q.T], [R.T, W.T])),
    (trace(square), trace(P) + trace(W), trace(P + Q + R + W)),
    (squared_norm(z), x.T * x + y.T * y, x.T * x),
    (z * z.T, blocks([x * x.T, x * y.T], [y * x.T, y * y.T]), blocks([x * x.T, zeros(N, M)], [y * x.T, y * y.T])),
    (X + c * identity(N + M), blocks([A + c * I, B], [C, D + c * J]), blocks([A + c * I, B], [C, D])),
    (X + ones(N + M, N + M) - X, blocks([ones(N, N), ones(N, M)], [ones(M, N), ones(M, M)]), identity(N + M)),
    (c * blocks(1, c), c * as_written(sympy.Matrix([1, c])), as_written(sympy.Matrix([c, c]))),
    (diag(z) * z, blocks(diag(x) * x, diag(y) * y), z),
    (square**2, square * square, blocks([P**2, Q**2], [R**2, W**2])),
    (blocks(blocks([A, B]), blocks([C, D])), X, X.T),
    (bordered[N + 1, N + 1] + bordered[1, N + 1], c + k[1], c),
    (gradient(z.T * joint * z, x), 2 * (S * x + B * y), 2 * S * x + B * y),
    (d(blocks(A * x, k.T * x), x), blocks(A, k.T), blocks(A.T, k.T)),
    (total(n, 1, N, blocks(x[n] * y, c)), blocks(ones(N).T * x * y, N * c), blocks(ones(N).T * x * y, c)),
    (expectation(z, x, mu, S), blocks(mu, y), z),
    (X.I, inverse(1), inverse(-1)),
    (swap.I, swap, -swap),
    (precision.I, blocks([S.I, S.I * C.T], [C * S.I, V.I + C * S.I * C.T]), blocks([S.I, S.I * C.T], [C * S.I, V.I])),
    (equation(X * z, zeros(N + M)), *(equation(blocks(A * x, C * x), s * blocks(B * y, D * y)) for s in (-1, 1))),
]
ELIMINATION = [
    (det(X), det(A) * det(D - C * A.I * B), det(A) * det(D)),
    (det(X), det(D) * det(A - B * D.I * C), det(D) * det(A + B * D.I * C)),
    (det(blocks([A, B], [zeros(M, N), D])), det(A) * det(D), det(A) + det(D)),
    (det(square), det(P) * det(W - R * P.I * Q), det(P * W - R * Q)),
    (det(three), det(S) * det(V) * det(G), det(S) * det(V)),
    (det(bordered), det(S) * (c - k.T * S.I * k), det(S) * c),
    (bordered.I[N + 1, N + 1], 1 / (c - k.T * S.I * k), 1 / c),
    (trace(three.I), trace(S.I) + trace(V.I) + trace(G.I), trace(S.I) + trace(V.I)),
    (X.I * X * z, z, X.I * X.T * z),
    (normal(z, blocks(mu, nu), joint), conditional(1), conditional(-1)),
    (ln(det(precision)), ln(det(S)) + ln(det(V)), ln(det(S + C.T * V * C)) + ln(det(V))),
]
FALSE = {
    Rule.BLOCKS: [(lhs, wrong) for lhs, _, wrong in BLOCKS],
    Rule.ELIMINATION: [(lhs, wrong) for lhs, _, wrong in ELIMINATION] + [(det(swap), 1), (det(swap), 0)],
}


@pytest.mark.parametrize(("lhs", "rhs", "wrong"), BLOCKS + ELIMINATION, ids=str)
def test_true_claims_are_proved_and_their_slips_refuted(lhs, rhs, wrong):
    assert check(lhs, rhs).status == "proved"
    assert refutes(lhs, wrong)


@pytest.mark.parametrize(("lhs", "rhs"), [claim for claims in FALSE.values() for claim in claims], ids=str)
def test_the_prover_alone_proves_no_false_claim(lhs, rhs):
    assert not proves(lhs, rhs)


def test_an_inverse_is_proved_by_multiplying_out():
    assert Rule.ELIMINATION not in check(X.I, inverse(1)).rules


def test_a_pivot_that_may_be_singular_is_a_condition():
    assert {"A invertible", "D invertible"} & set(map(str, check(det(X), det(X.T)).conditions))


def test_a_triangular_determinant_needs_no_condition():
    assert check(det(blocks([A, B], [zeros(M, N), D])), det(A) * det(D)).conditions == ()


def test_a_pivot_is_best_alone_in_its_row_then_not_zero_then_known_to_be_invertible():
    lone = blocks([A, P, B], [zeros(N, N), P, zeros(N, M)], [C, C, D])
    assert list(map(str, check(det(lone), det(P) * det(X)).conditions)) == ["D invertible"]
    a, b = symbols("a b", real=True)
    assert proves(det(blocks([0, a], [a, b])), -(a**2))
    assert proves(blocks([B * V * B.T, B * V], [V * B.T, V]), zeros(N + M, N + M), ">=")


def test_a_definite_matrix_has_definite_complements():
    is_definite, nothing = inequality(joint, ">", zeros(N + M, N + M)), zeros(N, N)
    assert check(S - B * V.I * B.T, nothing, sign=">", given=is_definite)
    assert not proves(S - 2 * B * V.I * B.T, nothing, ">", is_definite)
    assert not proves(S - B * V.I * B.T, nothing, ">")


def test_definiteness_follows_from_a_block_and_its_complement():
    nothing = zeros(N + M, N + M)
    assert check(precision, nothing, sign=">")
    assert not proves(joint, nothing, ">=")
    assert not proves(blocks([S, B], [zeros(M, N), V]), nothing, ">=")


def test_plain_sympy_blocks():
    E, F = sympy.MatrixSymbol("E", N, N), sympy.MatrixSymbol("F", M, M)
    both = sympy.BlockDiagMatrix(E, F)
    assert check(sympy.Inverse(both), sympy.BlockDiagMatrix(E.I, F.I))
    assert check(sympy.Determinant(both), Rational(1, 2) * sympy.Determinant(E)).status == "refuted"


def test_blocks_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="side by side"):
        blocks([A, D])
    with pytest.raises(ValueError, match="same number of blocks"):
        blocks([A, B], [C])
