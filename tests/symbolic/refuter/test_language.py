"""The refuter alone: it finds no fault with a true claim at any size, and refutes a slip in it."""

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st
from sympy import Symbol, Tuple, symbols

from prml_core.symbolic import (
    as_written,
    blocks,
    d,
    det,
    diag,
    entrywise,
    equation,
    exp,
    expectation,
    family,
    for_all,
    function,
    gradient,
    identity,
    inequality,
    integral,
    inverse,
    kernel,
    law,
    ln,
    matrix,
    normal,
    notation,
    ones,
    sigmoid,
    squared_norm,
    total,
    trace,
    varying,
    vector,
    zeros,
)
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.refuter import is_defined_somewhere, refute
from prml_core.symbolic.refuter.domains import has_sign
from prml_core.symbolic.well_formed import as_hypotheses, well_formed

N, M, K, D, n, m, k, j, i = symbols("N M K D n m k j i", integer=True, positive=True)
a, b, lam = map(as_written, symbols("a b lambda", real=True))
c = as_written(Symbol("c", positive=True))
x, mu, w_ = family("x", N, D), family("mu", K, D), family("w", K, M)
Sigma = family("Sigma", K, D, D, "positive definite")
u, v, z, e = (vector(name, D) for name in "uvze")
w, coefficients, t, alpha = vector("w", M), vector("c", M), vector("t", N), vector("a", N)
A, B, S, Q = (
    matrix("A", D, D),
    matrix("B", D, D),
    matrix("S", D, D, "positive definite"),
    matrix("Q", D, D, "symmetric"),
)
U, V, Phi = matrix("U", D, D, "orthogonal"), matrix("V", D, M, "orthonormal columns"), matrix("Phi", N, M)
P, R, T = matrix("P", D, M), matrix("R", M, M), matrix("T", N, K)
p, q, pi = vector("p", K, "simplex"), vector("q", K, "simplex"), vector("pi", K, "positive")
Z, I = matrix("Z", N, K, "1-of-K rows"), identity(D)
phi, kappa, f = function("phi", M), kernel("k"), function("f")
E, draws, one_draw, states = law(z, e), law(x, mean=v, covariance=S), law(z, mean=v, covariance=S), law(x)


def over_n(body, first=1):
    return total(n, first, N, body)


mean = total(m, 1, N, x[m]) / N
scatter = over_n((x[n] - mean) * (x[n] - mean).T) / N
softmax = exp(w_[k].T * phi(x[n])) / total(i, 1, K, exp(w_[i].T * phi(x[n])))
cross_entropy = gradient(-over_n(total(k, 1, K, T[n, k] * ln(softmax))), w_[j])
lagrangian = squared_norm(w) / 2 - over_n(alpha[n] * (t[n] * (w.T * phi(x[n]) + b) - 1))
pairs = over_n(total(m, 1, N, alpha[n] * alpha[m] * t[n] * t[m] * phi(x[n]).T * phi(x[m])))
balanced = equation(over_n(alpha[n] * t[n]), 0)
eigenvector = [equation(Q * u, lam * u), equation(u.T * u, 1)]
divergence = total(k, 1, K, p[k] * ln(p[k] / q[k]))

mixture = total(j, 1, K, pi[j] * normal(x[n], mu[j], Sigma[j]))
gamma = notation(r"\gamma_{#1 #2}", pi[k] * normal(x[n], mu[k], Sigma[k]) / mixture, n, k)
likelihood, count = over_n(ln(mixture)), notation("N_{#1}", over_n(gamma), k)
spread = (x[n] - mu[k]) * (x[n] - mu[k]).T
residual = x[n] - A * x[n - 1]
moves, stays = over_n(states(x[n] * x[n - 1].T), 2), over_n(states(x[n - 1] * x[n - 1].T), 2)
three = blocks([A, P, u], [P.T, R, w], [v.T, w.T, a])

# name: the left side, the right side, slips in the right side, and the hypotheses
EQUALITIES = {
    "a gradient by a symmetric member": (
        gradient(total(j, 1, K, ln(det(Sigma[j]))), Sigma[k]),
        Sigma[k].I,
        [Sigma[1].I],
    ),
    "a kernel": (kappa(x[n], x[m]), kappa(x[m], x[n]), [kappa(x[n], x[n])]),
    "a function": (f(u, v + z), f(u, z + v), [f(v + z, u), f(u, v) + f(u, z)]),
    "equal irrational arguments": (f(ln(2 * c) + ln(3)), f(ln(6 * c)), [f(ln(5 * c))]),
    "a covariance": (E.cov(z, e), E(z * e.T) - E(z) * E(e).T, [E.cov(e, z), zeros(D, D)]),
    "a covariance has an inverse": (E.cov(z).I * E.cov(z), I, [E.cov(z).I * E(z * z.T)]),
    "2.124": (draws(scatter), (N - 1) * S / N, [S]),
    "two moments say nothing of a third": (
        one_draw(z * z.T),
        S + v * v.T,
        [S + v * v.T + one_draw((z - v)[1] ** 3) * I],
    ),
    "independent draws of a function": (draws(f(x[1]) * f(x[N])), draws(f(x[N]) * f(x[1])), [draws(f(x[1])) ** 2]),
    "nested Gaussians": (expectation(expectation(z * e.T, z, A * e, S), e, v, S), A * (S + v * v.T), [A * S]),
    "a density times a polynomial": (integral(z * z.T * normal(z, v, S), z), S + v * v.T, [S]),
    "a marginal": (
        integral(normal(u, A * z, I) * normal(z, v, S), z),
        normal(u, A * v, I + A * S * A.T),
        [normal(u, A * v, I + A.T * S * A)],
    ),
    "three blocks": (trace(three * three.I), D + M + 1, [D + M]),
    "1-of-K": (Z.T * Z, diag(Z.T * ones(N)), [identity(K)]),
    "a simplex": (ones(1, K) * p, 1, [p.T * p]),
    "orthonormal columns": (trace(V * V.T), M, [D]),
    "an entrywise product": (entrywise(u, v), diag(u) * v, [u]),
    "an eigenvector": (u.T * Q * u, lam, [lam**2, trace(Q), Q[1, 1], lam * u[1] ** 2], eigenvector),
    "a definite eigenvector": (u.T * S.I * u, 1 / lam, [lam], [equation(S * u, lam * u), equation(u.T * u, 1)]),
    "an eigendecomposition": (S.I, U * diag(u).I * U.T, [U.T * diag(u).I * U], equation(S, U * diag(u) * U.T)),
    "the dual": (
        lagrangian,
        over_n(alpha[n]) - pairs / 2,
        [over_n(alpha[n]) - pairs, -pairs / 2],
        [equation(w, over_n(alpha[n] * t[n] * phi(x[n]))), balanced],
    ),
    "labels and multipliers": (
        over_n(alpha[n] * t[n] * (t[n] + b)),
        over_n(alpha[n]),
        [0],
        [balanced, for_all(n, 1, N, equation(t[n] ** 2, 1)), for_all(n, 1, N, inequality(alpha[n], ">=", 0))],
    ),
    "softmax": (
        cross_entropy,
        over_n((softmax.subs(k, j) - T[n, j]) * phi(x[n])),
        [over_n(softmax.subs(k, j) * phi(x[n]))],
        for_all(n, 1, N, equation(total(k, 1, K, T[n, k]), 1)),
    ),
    "3.64": (
        phi(u).T * (Phi.T * Phi).I * Phi.T * ones(N),
        1,
        [N, coefficients[1]],
        [equation(Phi * coefficients, ones(N)), equation(phi(u).T * coefficients, 1)],
    ),
    "weights that sum to one": (
        total(k, 1, K, pi[k] * (a + 1)),
        a + 1,
        [K * pi[1] * (a + 1)],
        equation(total(k, 1, K, pi[k]), 1),
    ),
    "a given kernel": (
        over_n(kappa(x[n], x[1])),
        over_n(phi(x[n])).T * phi(x[1]),
        [N * squared_norm(phi(x[1]))],
        for_all(n, 1, N, for_all(m, 1, N, equation(kappa(x[n], x[m]), phi(x[n]).T * phi(x[m])))),
    ),
    "uncorrelated noise": (
        E.cov(z + e),
        E.cov(z) + E(e * e.T),
        [E.cov(z), E((z + e) * (z + e).T)],
        [equation(E(e), zeros(D)), equation(E(z * e.T), zeros(D, D))],
    ),
    "a white variable": (E.cov(A * z), A * A.T, [A.T * A], [equation(E(z), zeros(D)), equation(E(z * z.T), I)]),
    "orthonormal members": (
        trace(total(k, 1, K, mu[k] * mu[k].T) ** 2),
        K,
        [D],
        for_all(k, 1, K, for_all(j, 1, K, equation(mu[k].T * mu[j], identity(K)[k, j]))),
    ),
    "isotropic noise": (trace(E.cov(z)), D * c, [D, D * c * c], equation(E.cov(z), c * I)),
    "a determinant under a Gaussian": (expectation(det(I + z * u.T), z, v, S), 1 + u.T * v, [1]),
    "a multiplier": (
        lam,
        -N,
        [N, -K],
        [
            for_all(k, 1, K, equation(over_n(matrix("G", N, K, "simplex rows")[n, k]) / pi[k] + lam, 0)),
            equation(total(k, 1, K, pi[k]), 1),
        ],
    ),
    "a stationary mixture": (
        pi[k],
        count / N,
        [count, 1 / as_written(K)],
        [
            for_all(k, 1, K, equation(d(likelihood + lam * (total(j, 1, K, pi[j]) - 1), pi[k]), 0)),
            equation(total(k, 1, K, pi[k]), 1),
        ],
    ),
    "a projection": (A**3, A, [I], equation(A * A, A)),
    "an irrational radius": (trace(u * u.T), 2, [2 * u[1] ** 2 / u[D] ** 2], equation(u.T * u, 2)),
    "a transcendental hypothesis": (exp(a) + a + 1, 4, [3], equation(exp(a) + a, 3)),
    "either factor may vanish": (a * a * b, 0, [a, b], equation(a * b, 0)),
    "ordered indices": (I[i, j] * u[i], 0, [u[j]], inequality(i, "<", j)),
    "9.17": (
        equation(gradient(likelihood, mu[k]), zeros(D)),
        equation(mu[k], over_n(gamma * x[n]) / count),
        [equation(mu[k], y) for y in (over_n(gamma * x[n]) / N, mean, over_n(gamma**2 * x[n]) / over_n(gamma**2))],
    ),
    "9.19": (
        equation(gradient(likelihood, Sigma[k]), zeros(D, D)),
        equation(Sigma[k], over_n(gamma * spread) / count),
        [
            equation(Sigma[k], y)
            for y in (over_n(gamma * spread) / N, over_n(spread) / N, over_n(gamma * x[n] * x[n].T) / count)
        ],
    ),
    "9.22": (
        equation(d(likelihood + lam * (total(j, 1, K, pi[j]) - 1), pi[k]), 0),
        equation(pi[k], count / N),
        [equation(pi[k], y) for y in (count, count / K, 1 / as_written(K))],
        equation(lam, -N),
    ),
    "13.113": (
        equation(gradient(states(over_n(residual.T * S.I * residual, 2)), A), zeros(D, D)),
        equation(A, moves * stays.I),
        [equation(A, y) for y in (stays.I * moves, moves.T * stays.I, moves * over_n(states(x[n] * x[n].T), 2).I)],
    ),
    "an equivalence on a sphere": (
        equation(u.T * (u * u.T * v - a * u), 0),
        equation(a, u.T * v),
        [equation(a, v.T * v), equation(a, u[1] * v[1])],
        equation(u.T * u, 1),
    ),
}
# name: the left side, the sign, the right side, and the hypotheses
TRUE = {
    "a Gram matrix": (Phi.T * Phi, ">=", zeros(M, M)),
    "a posterior precision": (c * identity(M) + Phi.T * Phi, ">", zeros(M, M)),
    "3.111": ((S.I + u * u.T).I, "<=", S),
    "a divergence": (divergence, ">=", 0),
    "a tangent": (ln(c), "<=", c - 1),
    "a sigmoid that looks like 1": (sigmoid(1000 * c), "<", 1),
    "a variance": (E(z.T * z), ">=", E(z).T * E(z)),
    "an order of matrices": (A.I, "<", S.I, inequality(A, ">", S)),
    "a box": (t.T * t, "<=", N, [for_all(n, 1, N, inequality(t[n], s, y)) for s, y in ((">=", 0), ("<=", 1))]),
    "a ball": (u[1], "<=", 1, inequality(u.T * u, "<=", 1)),
}
FALSE = {
    "a Gram matrix may be singular": (Phi.T * Phi, ">", zeros(M, M)),
    "a product is not symmetric": (S * (A * A.T + I), ">", zeros(D, D)),
    "positive entries are not enough": (2 * ones(D, D) - I, ">=", zeros(D, D)),
    "the zero vector": (u.T * S * u, ">", 0),
    "equal vectors": (squared_norm(u - v), ">", 0),
    "equal members": (trace(scatter) + I[1, 1] * (N - 1) * (N - 2) ** 2 + (N - 2) ** 2, ">", 0),
    "equal distributions": (divergence + (K - 2) ** 2, ">", 0),
    "equal logarithms": (total(k, 1, K, p[k] * (ln(p[k]) - ln(q[k]))) + (K - 2) ** 2, ">", 0),
    "where a tangent touches": (ln(c), "<", c - 1),
    "a double root": ((7 * a - 3) ** 2, ">", 0),
    "a narrow dip": (a * a - 5 * a + 6.24, ">=", 0),
    "a small scale": (c * c + 1e-6, ">=", c / 100),
    "a large scale": (c * c, "<=", 500 * c),
    "the edge of a hypothesis": (a - b + 3, ">", 0, inequality(a + 3, ">=", b)),
    "squaring an order": (A * A, ">=", S * S, inequality(A, ">", S)),
    "the wrong way round": ((S.I + u * u.T).I, ">=", S),
}
IMPOSSIBLE = [
    [equation(a, 1), equation(a, 2)],
    equation(u.T * u, -1),
    equation(c, -1),
    equation(sigmoid(1000 * c), 1),
    [equation(b, sigmoid(a)), equation(b, 1)],
    equation(exp(a), 0),
    [inequality(a, ">", b), inequality(b, ">", a)],
    equation(u * u.T, I),
    inequality(D, "<", 4),
]


def search(lhs, rhs, given=(), sign="=", thorough=False):
    lhs, rhs, *given = well_formed(as_expression(lhs), as_expression(rhs), sign, as_hypotheses(given))
    return refute(lhs, rhs, sign=sign, given=given, thorough=thorough)


@pytest.mark.parametrize("name", EQUALITIES)
def test_a_true_claim_is_tried_at_every_size_and_stands(name):
    left, right, _, *given = EQUALITIES[name]
    assert search(left, right, *given) is None


@pytest.mark.parametrize("name", EQUALITIES)
def test_each_slip_is_refuted(name):
    left, _, slips, *given = EQUALITIES[name]
    for slip in slips:
        assert search(left, slip, *given, thorough=True), slip


@pytest.mark.parametrize("name", TRUE)
def test_a_true_inequality_stands(name):
    left, sign, right, *given = TRUE[name]
    assert search(left, right, *given, sign=sign, thorough=True) is None


@pytest.mark.parametrize("name", FALSE)
def test_a_false_inequality_is_refuted(name):
    left, sign, right, *given = FALSE[name]
    assert search(left, right, *given, sign=sign, thorough=True)


@pytest.mark.parametrize("given", IMPOSSIBLE, ids=str)
def test_hypotheses_that_fail_at_large_sizes_allow_no_verdict(given):
    with pytest.raises(Unsupported, match="the hypotheses hold"):
        search(u, u, given)


def test_conditions_must_hold_together_with_the_hypotheses():
    assert is_defined_somewhere(Tuple(ln(a - 500)), Tuple(a), [inequality(a, ">", 500)])
    assert not is_defined_somewhere(Tuple(inverse(a - b)), Tuple(a, b), [equation(a, b)])


def test_a_counterexample_meets_the_hypotheses_by_sympys_own_arithmetic():
    values = search(u.T * Q * u, trace(Q), eigenvector).values
    assert values[Q] * values[u] == values[lam] * values[u]
    assert values[Q].is_symmetric()
    assert values[u].dot(values[u]) == 1


def test_a_counterexample_speaks_in_the_readers_symbols():
    assert "x_2 = " in repr(search(x[1], x[N]))
    assert repr(search(f(u), f(v))).count("f(") == 2
    assert "p(z = " in repr(search(E(z * z.T), E(z) * E(z).T))
    assert "_0" not in repr(search(d(varying("A", D, D, a), a), zeros(D, D)))
    assert "p(" not in repr(search(one_draw(z * z.T), S))
    assert "p(z = " in repr(search(one_draw((z - v)[1] ** 3), 0))


@settings(derandomize=True, deadline=None)
@for_any(st.lists(st.integers(-1, 2), min_size=9, max_size=9), st.booleans())
def test_elimination_finds_the_sign_that_the_eigenvalues_have(entries, is_gram):
    square = np.reshape(entries, (3, 3))
    symmetric = square @ square.T if is_gram else square + square.T
    least = np.linalg.eigvalsh(symmetric)[0]
    assert has_sign(symmetric * fmpq(1), strict=True) == (least > 1e-9)
    assert has_sign(symmetric * fmpq(1), strict=False) == (least > -1e-9)
