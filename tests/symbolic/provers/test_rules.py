"""Each trusted rule proves what it should, and none of the false claims that are aimed at it."""

import importlib
from pathlib import Path

import pytest
from sympy import Abs, Identity, Matrix, Rational, Symbol, cosh, eye, pi, sinh, symbols, tanh

from prml_core.symbolic import (
    Chain,
    Distribution,
    Rule,
    at,
    check,
    d,
    det,
    diag,
    equation,
    exp,
    expectation,
    gradient,
    identity,
    integral,
    ln,
    matrix,
    normal,
    power,
    product,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    varying,
    vector,
    zeros,
)
from tests.symbolic.judges import proves, refutes

N, M, K = symbols("N M K", integer=True, positive=True)
i, j, k, n, m = symbols("i j k n m", integer=True)
x, s = Symbol("x", positive=True), Symbol("s", real=True)
half = Rational(1, 2)

X, Y, W = (matrix(name, M, M) for name in "XYW")
P, R = matrix("P", N, M), matrix("R", N, M)
S, G, U = (
    matrix("S", M, M, "positive definite"),
    matrix("G", M, M, "positive definite"),
    matrix("U", M, M, "orthogonal"),
)
u, v, w = (vector(name, M) for name in "uvw")
a, b = vector("a", M, "positive"), vector("b", M, "positive")
V = varying("V", M, M, x)
I, I_N, y = identity(M), identity(N), sigmoid(X * w)
A, B, E = matrix("A", 2, 2), matrix("B", 3, 3), Matrix([[x, s], [1, x * s]])
mu, D, D_other = Symbol("mu", real=True), diag(y), diag(sigmoid(Y * w))

Z = Chain("z", N, K)
p, q = Distribution(Z, ""), Distribution(Z, "q")
f, F = vector("f", K), matrix("F", K, K)


def over(index, body):
    return total(index, 1, M, body)


def gaussian(precision):
    """Return the integral of an unnormalised Gaussian, and what it is if the precision is positive definite."""
    return integral(exp(-half * u.T * precision * u), u), power(2 * pi, M / 2) / power(det(precision), half)


def of_state(position):
    return total(k, 1, K, Z[position, k] * f[k])


TRUE = {
    Rule.ALGEBRA: ((X + Y).T * (2 * u), 2 * X.T * u + (u.T * Y).T * 2),
    Rule.INVERSE: (X.I - Y.I, X.I * (Y - X) * Y.I),
    Rule.ENTRIES: (over(j, X[i, j] * u[j]), (X * u)[i]),
    Rule.DIAGONAL: (product(i, 1, M, a[i] + x), det(diag(a) + x * I)),
    Rule.CYCLIC_TRACE: (trace(P * X * R.T), trace(X.T * P.T * R)),
    Rule.DETERMINANT_PRODUCT: (det(x * X * Y.T), x**M * det(Y) * det(X)),
    Rule.DETERMINANT_IDENTITY: (det(x * I_N + P * R.T), x ** (N - M) * det(x * I + R.T * P)),
    Rule.RANK_ONE: ((S + u * u.T).I * u, S.I * u / (1 + u.T * S.I * u)),
    Rule.LOG_OF_PRODUCT: (ln(det(x * S)), M * ln(x) + ln(det(S))),
    Rule.CALCULUS: (gradient(u.T * X * u, u), (X + X.T) * u),
    Rule.INVERSE_DERIVATIVE: (gradient(u.T * X.I * v, X), -X.I.T * u * v.T * X.I.T),
    Rule.LOG_DETERMINANT_DERIVATIVE: (d(det(V), x), det(V) * trace(d(V, x) * V.I)),
    Rule.SIGMOID: (gradient(over(i, ln(y[i])), w), over(i, (1 - y[i]) * X.T * unit(i, M))),
    Rule.WRITING_OUT: (sigmoid(s) + sigmoid(-s), 1),
    Rule.GAUSSIAN_INTEGRAL: (integral(normal(u, w, G) * normal(w, v, S), w), normal(u, v, G + S)),
    Rule.GAUSSIAN_EXPECTATION: (expectation(squared_norm(w - u), w, v, S), squared_norm(v - u) + trace(S)),
    Rule.EQUIVALENCE: (equation(S * u, v), equation(u, S.I * v)),
    Rule.LINEARITY: (total(n, 2, N, x), (N - 1) * x),
    Rule.SPLIT: (sum_over(Z, of_state(n)), sum_over((Z[n], Z.without(n)), of_state(n))),
    Rule.PRODUCT_RULE: (p(Z[n], Z[m]), p(Z[n], given=Z[m]) * p(Z[m])),
    Rule.SUM_RULE: (sum_over(Z, p(Z) * of_state(n)), sum_over(Z[n], p(Z[n]) * of_state(n))),
    Rule.ONE_OF_K: (sum_over(Z[n], of_state(n)), total(k, 1, K, f[k])),
}

FALSE = {
    Rule.ALGEBRA: {
        "factors commute": (X * Y, Y * X),
        "a transpose keeps the order": ((X * Y).T, X.T * Y.T),
        "symmetric factors commute": (S * G, G * S),
        "an outer product is an inner one": (u * v.T * w, u.T * v * w),
        "a square of a sum": ((X + Y) ** 2, X**2 + 2 * X * Y + Y**2),
        "a matrix named like the identity": (matrix("1", M, M) * X, X),
        "a vector named like a unit": (vector("e_i", M).T * vector("e_i", M), 1),
        "a root forgets a sign": (power(s**2, half), s),
        "off by a hair": (trace(X), (1 + Rational(1, 10**80)) * trace(X)),
    },
    Rule.INVERSE: {
        "an inverse keeps the order": ((X * Y).I, X.I * Y.I),
        "inverses add": ((X + Y).I, X.I + Y.I),
        "a rectangle cancels": (P * (P.T * P).I * P.T, I_N),
        "an inverse is symmetric": ((X + Y).I, (X + Y).I.T),
        "Woodbury with a plus": ((I + P.T * R).I, I + P.T * (I_N + R * P.T).I * R),
        "a similar matrix is the same": (U * X * U.T, X),
    },
    Rule.ENTRIES: {
        "two indices are distinct": (I[i, j], 0),
        "two indices are equal": (I[i, j], 1),
        "entries are symmetric": (X[i, j], X[j, i]),
        "only the diagonal counts": (over(i, X[i, i] ** 2), trace(X * X)),
        "three ends join": (over(i, u[i] * v[i] * w[i]), u.T * v * over(i, w[i])),
        "a short range is whole": (total(i, 1, M - 1, u[i] * v[i]), u.T * v),
        "an offset is ignored": (total(i, 1, M - 1, u[i + 1] * v[i]), total(i, 1, M - 1, u[i] * v[i])),
        "an index hides in an inverse": (over(i, (I + X[i, i] * Y).I), M * (I + X[i, i] * Y).I),
        "an index hides beside an end": (over(i, (I + u[i] * Y).I[i, i]), trace((I + u[i] * Y).I)),
        "an index hides in a logarithm": (over(i, ln(a[i] + b[i]) * u[i]), ln(a[i] + b[i]) * over(j, u[j])),
        "an inner sum captures": (over(i, u[i] * over(j, v[j])), M * over(i, u[i] * v[i])),
    },
    Rule.DIAGONAL: {
        "a diagonal commutes with all": (diag(a) * X, X * diag(a)),
        "the wrong entry is picked": ((diag(a) * X)[i, j], a[j] * X[i, j]),
        "any determinant is its diagonal's product": (det(S), product(i, 1, M, S[i, i])),
        "a product distributes": (product(i, 1, M, a[i] + b[i]), det(diag(a)) + det(diag(b))),
        "an entry of an inverse": (S.I[i, i], 1 / S[i, i]),
        "diag is multiplicative": (diag(X * u), X * diag(u)),
    },
    Rule.CYCLIC_TRACE: {
        "any order": (trace(X * Y * W), trace(X * W * Y)),
        "one factor is transposed": (trace(X * Y), trace(X * Y.T)),
        "the size is kept": (trace(I_N + P * R.T), trace(I + R.T * P)),
        "traces multiply": (trace(X * Y), trace(X) * trace(Y)),
    },
    Rule.DETERMINANT_PRODUCT: {
        "rectangles swap": (det(P * R.T), det(R.T * P)),
        "a scalar comes out once": (det(x * X), x * det(X)),
        "true for even sizes": (det(-X), det(X)),
        "determinants add": (det(X + Y), det(X) + det(Y)),
        "an orthogonal matrix is a rotation": (det(U), 1),
    },
    Rule.DETERMINANT_IDENTITY: {
        "with a scalar": (det(x * I_N + P * P.T), det(x * I + P.T * P)),
        "with another matrix": (det(S + X * Y), det(S + Y * X)),
        "one term of two is rotated": (det(I + X * Y + W), det(I + Y * X + W)),
        "three factors in any order": (det(I + X * Y * W), det(I + Y * X * W)),
    },
    Rule.RANK_ONE: {
        "no denominator": ((S + u * u.T).I, S.I - S.I * u * u.T * S.I),
        "the vectors swap": (det(X + u * v.T), det(X) * (1 + u.T * X.I * v)),
        "any rank": (det(I + P.T * R), 1 + trace(P.T * R)),
        "two updates are independent": (det(I + u * u.T + v * v.T), (1 + u.T * u) * (1 + v.T * v)),
    },
    Rule.LOG_OF_PRODUCT: {
        "of a sum": (ln(x + det(S)), ln(x) + ln(det(S))),
        "of a sum over an index": (ln(over(i, a[i])), over(i, ln(a[i]))),
        "a constant is lost": (ln(2 * pi * x), ln(pi * x)),
        "logarithms multiply": (over(i, ln(a[i]) ** 2), ln(det(diag(a))) ** 2),
    },
    Rule.CALCULUS: {
        "a derivative commutes": (d(V * V, x), 2 * V * d(V, x)),
        "the index of the variable is captured": (d(over(i, a[i] * u[i]), a[i]), over(i, u[i])),
        "every matrix is symmetric": (gradient(u.T * X * u, u), 2 * X * u),
        "a symmetric matrix is free": (gradient(u.T * S * v, S), u * v.T),
        "a Jacobian is transposed": (gradient(X * u, u), X.T),
        "a value is set before differentiating": (at(d(x**2, x), x, 3), 0),
        "an exponent is constant": (d(power(x, x), x), power(x, x)),
    },
    Rule.INVERSE_DERIVATIVE: {
        "no sign": (d(V.I, x), V.I * d(V, x) * V.I),
        "as for numbers": (d(V.I, x), -V.I * V.I * d(V, x)),
    },
    Rule.LOG_DETERMINANT_DERIVATIVE: {
        "no transpose": (gradient(ln(det(X)), X), X.I),
        "no determinant": (d(det(V), x), trace(V.I * d(V, x))),
    },
    Rule.SIGMOID: {
        "the derivative is the function": (d(sigmoid(s), s), sigmoid(s)),
        "two arguments are one": (sigmoid(X * w), sigmoid(Y * w)),
        "an index hides in it": (over(i, sigmoid(u[i] * v)), M * sigmoid(u[i] * v)),
    },
    Rule.WRITING_OUT: {
        "a sigmoid is even": (sigmoid(-s), sigmoid(s)),
        "a sigmoid falls": (sigmoid(s), 1 / (1 + exp(s))),
        "a sigmoid takes the wrong entry": (y[i], sigmoid(w[i])),
        "a sum loses its last term": (total(i, 1, 3, B[i, i]), B[1, 1] + B[2, 2]),
        "a product is a sum": (product(i, 1, 2, A[i, i]), trace(A)),
        "a short range is every range": (trace(X), X[1, 1]),
        "cofactors have no signs": (det(A), A[1, 1] * A[2, 2] + A[1, 2] * A[2, 1]),
        "cofactors are not transposed": (A.I[1, 2], -A[2, 1] / det(A)),
        "true of 2×2 matrices only": (trace(B) ** 2 - trace(B * B), 2 * det(B)),
    },
    Rule.GAUSSIAN_INTEGRAL: {
        "no volume": (integral(exp(-half * w.T * S * w), w), power(2 * pi, M / 2)),
        "no linear term": (integral(normal(w, u, S) * exp(v.T * w), w), exp(v.T * u)),
        "precisions add": (integral(normal(u, w, G) * normal(w, v, S), w), normal(u, v, (G.I + S.I).I)),
    },
    Rule.GAUSSIAN_EXPECTATION: {
        "no variance": (expectation(w.T * X * w, w, u, S), u.T * X * u),
        "the precision": (expectation(squared_norm(w), w, u, S), squared_norm(u) + trace(S.I)),
    },
    Rule.EQUIVALENCE: {
        "a factor that may be zero": (equation(s * (x - 2), 0), equation(x, 2)),
        "squaring": (equation(s, x), equation(s**2, x**2)),
        "a matrix that may be singular": (equation(X * u, zeros(M)), equation(u, zeros(M))),
        "everything implies a truth": (equation(x, 2), equation(x, x)),
    },
    Rule.LINEARITY: {
        "a dropped sum was worth K": (sum_over(Z[n], x), x),
        "a count is off by one": (total(n, 2, N, x), N * x),
        "a square goes inside": (total(k, 1, K, f[k]) ** 2, total(k, 1, K, f[k] ** 2)),
        "indices swap in one factor": (
            total(j, 1, K, total(k, 1, K, F[j, k] * f[k])),
            total(j, 1, K, total(k, 1, K, F[k, j] * f[k])),
        ),
        "a triangle is a square": (over(i, total(j, 1, i, X[i, j])), over(i, over(j, X[i, j]))),
    },
    Rule.SPLIT: {
        "two variables are distinct": (sum_over(Z, p(Z)), sum_over((Z[n], Z[m], Z.without(n, m)), p(Z))),
        "a variable is summed twice": (sum_over((Z[n], Z), p(Z)), 1),
        "the rest is everything": (sum_over(Z.without(n), p(Z)), 1),
        "any two mentions are one": (sum_over(Z[n], of_state(n) * of_state(m)), total(k, 1, K, f[k]) * of_state(m)),
    },
    Rule.PRODUCT_RULE: {
        "independence": (p(Z[n - 1], Z[n]), p(Z[n - 1]) * p(Z[n])),
        "the condition is reversed": (p(Z[n], given=Z[m]), p(Z[m], given=Z[n])),
        "the Markov property": (p(Z[n + 1], given=(Z[n], Z[n - 1])), p(Z[n + 1], given=Z[n])),
        "two distributions are one": (p(Z[n]), q(Z[n])),
    },
    Rule.SUM_RULE: {
        "on a square": (sum_over(Z, p(Z) ** 2), 1),
        "on a square of a marginal": (sum_over(Z[n], p(Z[n]) ** 2), 1),
        "over the condition": (sum_over(Z[n - 1], p(Z[n], given=Z[n - 1])), 1),
        "under a logarithm": (sum_over(Z, p(Z) * ln(p(Z))), 0),
        "with another factor": (sum_over(Z[n], p(Z[n]) * of_state(n)), of_state(n)),
    },
    Rule.ONE_OF_K: {
        "over some of the states": (total(k, 2, K, Z[n, k]), 1),
        "over time": (total(n, 1, N, Z[n, k]), 1),
        "two variables agree": (total(k, 1, K, Z[n - 1, k] * Z[n, k]), 1),
    },
}
# What readers often write: a left side, what it equals, and a slip.
TWINS = {
    "the logit": (ln(sigmoid(s) / (1 - sigmoid(s))), s, -s),
    "a sigmoid of log odds": (sigmoid(ln(x / det(S))), x / (x + det(S)), det(S) / (x + det(S))),
    "softplus": (d(ln(1 + exp(s)), s), sigmoid(s), sigmoid(-s)),
    "an entry of a sigmoid": (y[i], sigmoid((X * w)[i]), sigmoid(-(X * w)[i])),
    "a column of sigmoids": (diag(sigmoid(-X * w)), I - D, I - D_other),
    "a Laplace approximation": (*gaussian(S + X.T * D * (I - D) * X), gaussian(S + X.T * D * X)[1]),
    "a Bernoulli likelihood": (
        ln(mu**s * (1 - mu) ** (1 - s)),
        s * ln(mu) + (1 - s) * ln(1 - mu),
        s * ln(mu / (1 - mu)),
    ),
    "a product of eigenvalues": (det(U * diag(a) * U.T), product(i, 1, M, a[i]), det(U) * product(i, 1, M, a[i])),
    "a log probability": (ln(p(Z[n], Z[m])), ln(p(Z[n], given=Z[m])) + ln(p(Z[m])), ln(p(Z[n])) + ln(p(Z[m]))),
    "tanh as a sigmoid": (tanh(s), 2 * sigmoid(2 * s) - 1, 2 * sigmoid(s) - 1),
    "the slope of tanh": (d(tanh(s), s), 1 - tanh(s) ** 2, 1 + tanh(s) ** 2),
    "tanh as a ratio": (tanh(s), sinh(s) / cosh(s), cosh(s) / sinh(s)),
    "a magnitude": (Abs(s), power(s**2, half), s),
    "exp undoes ln": (exp(half * ln(det(S))), power(det(S), half), det(S) / 2),
    "exp does not restore a sign": (exp(half * ln(s**2)), exp(ln(s**4) / 4), s),
    "a small trace": (trace(B), B[1, 1] + B[2, 2] + B[3, 3], B[1, 1] + B[2, 2] + B[3, 1]),
    "Cayley and Hamilton": (A * A, trace(A) * A - det(A) * identity(2), trace(A) * A + det(A) * identity(2)),
    "an explicit inverse": (E.inv(), E.adjugate() / E.det(), E.adjugate().T / E.det()),
    "an explicit identity": (identity(2), eye(2), Matrix([[1, 0], [1, 1]])),
    "an explicit derivative": (d(E, x), Matrix([[1, 0], [0, s]]), Matrix([[1, 0], [s, 0]])),
    "SymPy's delta": (Identity(M)[i, j], I[i + 1, j + 1], I[i + 1, j]),
}
FALSE_CLAIMS = [
    pytest.param(*claim, id=f"{rule.name}: {name}") for rule in FALSE for name, claim in FALSE[rule].items()
]


@pytest.mark.parametrize("rule", TRUE, ids=lambda rule: rule.name)
def test_rule_proves_and_is_recorded(rule):
    verdict = check(*TRUE[rule])
    assert verdict.status == "proved"
    assert rule in verdict.rules


@pytest.mark.parametrize("name", TWINS)
def test_a_common_claim_is_proved_and_its_twin_is_not(name):
    lhs, true, false = TWINS[name]
    assert check(lhs, true)
    assert not proves(lhs, false)
    assert refutes(lhs, false)


@pytest.mark.parametrize("precision", [D * (I - D), I - D, 2 * I - D - D_other, S + X.T * (I - D) * X], ids=str)
def test_a_sigmoid_is_seen_to_be_below_one(precision):
    assert proves(*gaussian(precision))


@pytest.mark.parametrize(
    "precision",
    [
        D * (D - I),
        D - 2 * D * D,
        I - D - D_other,
        D - D_other * D,
        X.T * D * (I - D) * X,
        diag(a) * (I - diag(a)),
        S - D,
    ],
    ids=str,
)
def test_what_may_not_be_definite_is_not_integrated(precision):
    assert not proves(*gaussian(precision))


def test_an_explicit_matrix_is_shown_by_its_entries():
    assert repr(check(E + eye(2), E)).startswith("  [x + 1, s; 1, s x + 1]\n≠ [x, s; 1, s x]")


@pytest.mark.parametrize(("lhs", "rhs"), FALSE_CLAIMS)
def test_false_claim_is_refuted_and_not_proved(lhs, rhs):
    assert not proves(lhs, rhs)
    assert refutes(lhs, rhs)


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        ((X - X).I * Y, W),
        (integral(exp(w.T * S * w), w), power(pi, M / 2) / power(det(S), half)),
        (integral(exp(-(squared_norm(w) ** 2)), w), power(pi, M / 2)),
    ],
    ids=["a zero is inverted", "it diverges", "a quartic exponent"],
)
def test_claim_outside_a_rule_is_not_proved(lhs, rhs):
    assert not proves(lhs, rhs)
    assert check(lhs, rhs).status == "undecided"


@pytest.mark.parametrize(
    ("expr", "conditions"),
    [
        ((S + P.T * G.I[1, 1] * P).I, []),
        ((diag(a) + P.T * P).I, []),
        ((S + X.T * D * (I - D) * X).I, []),
        ((S + X.T * D * diag(u) * X).I, ["S + Xᵀ diag(σ(X w)) diag(u) X invertible"]),
        ((P.T * P).I, ["Pᵀ P invertible"]),
        ((S + P.T * R).I, ["S + Pᵀ R invertible"]),
        ((S + s * P.T * P).I, ["S + s Pᵀ P invertible"]),
        ((S - G).I, ["S - G invertible"]),
        (ln(trace(S * G * S * X)), ["Tr(S G S X) > 0"]),
        (ln((S * G)[1, 1]), ["(S G)_(1,1) > 0"]),
        (ln(S[i, j]), ["1 ≤ i ≤ M", "1 ≤ j ≤ M", "S_ij > 0"]),
        (1 / (x * u[1] ** 2), ["u_1 ≠ 0"]),
        (ln(power(s, x)), ["s > 0"]),
        (ln(power(s, 3)), ["s^3 > 0"]),
        (p(Z[n], given=Z[n - 1]), ["2 ≤ n ≤ N", "p(z_(n-1)) > 0"]),
    ],
    ids=str,
)
def test_conditions_are_dropped_only_when_they_hold_by_construction(expr, conditions):
    assert [str(condition) for condition in check(expr, expr).conditions] == conditions


def test_every_rule_has_false_claims_aimed_at_it():
    names = [f"tests.symbolic.provers.{path.stem}" for path in Path(__file__).parent.glob("test_*.py")]
    aimed_at = {rule for name in names for rule in getattr(importlib.import_module(name), "FALSE", ())}
    assert aimed_at >= set(Rule)
