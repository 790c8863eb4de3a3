import pytest
from sympy import Symbol, symbols

from prml_core.notes.repairs import repair
from prml_core.symbolic import (
    Chain,
    Distribution,
    check,
    d,
    det,
    equation,
    ln,
    matrix,
    squared_norm,
    total,
    trace,
    vector,
)

N, M, i, j = symbols("N M i j", integer=True, positive=True)
beta, x = Symbol("beta", positive=True), Symbol("x", positive=True)
A, B, X, w, t = matrix("A", M, M), matrix("B", M, M), matrix("X", N, M), vector("w", M), vector("t", N)
Z = Chain("Z", 3, M)
p = Distribution(Z, "")
SQUARE = squared_norm(t - X @ w)


@pytest.mark.parametrize(
    ("before", "after", "slip"),
    [
        (SQUARE, t.T @ t + 2 * t.T @ X @ w + squared_norm(X @ w), "a wrong sign"),
        (SQUARE, t.T @ t - t.T @ X @ w + squared_norm(X @ w), "a lost factor of 2"),
        (d(squared_norm(w), w) / 4, w, "a lost factor of 1/2"),
        (beta * (A + B), beta * A + B, "a lost factor"),
        ((beta * A) @ (beta * B), beta * A @ B, "a wrong power"),
        ((A @ B).T, B.T @ A, "a lost transpose"),
        ((X @ w).T, X @ w, "a lost transpose"),
        (d(ln(det(A)), A), A.T, "a lost inverse"),
        ((A @ B).I, A.I @ B.I, "factors in the wrong order"),
        ((A + B)[i, j], A[i, j] + B[j, i], "a wrong index"),
        ((w + w)[i], 2 * w[j], "a wrong index"),
        (trace(A), total(i, 2, M, A[i, i]), "a wrong limit"),
        (ln(beta * x), ln(beta) + x, "a lost ln"),
        (equation(A @ w + w, A @ w + B @ w), equation(w, -(B @ w)), "a wrong sign"),
        (p(Z[1], Z[2]), p(Z[1]) * p(Z[1], given=Z[2]), "a reversed condition"),
    ],
)
def test_a_slip_in_the_second_side_is_named_and_mended(before, after, slip):
    words, left, right = repair(before, after)
    assert (words, left) == (slip, before)
    assert check(left, right)


def test_the_first_side_is_suspected_next():
    assert repair(trace(A @ B) + ln(beta) + x, trace(B @ A) + x) == (
        "a term too many",
        trace(A @ B) + x,
        trace(B @ A) + x,
    )


def test_two_slips_get_no_repair():
    assert repair(SQUARE, t.T @ t + t.T @ X @ w + 3 * squared_norm(X @ w)) is None
