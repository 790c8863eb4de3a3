"""Inequalities and definiteness, and false claims aimed at each of their rules."""

import pytest
from sympy import Rational, Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Rule,
    blocks,
    diag,
    equation,
    exp,
    family,
    for_all,
    gradient,
    identity,
    inequality,
    law,
    ln,
    matrix,
    normal,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    vector,
    zeros,
)
from tests.symbolic.judges import proves

N, M, K, j, k, n = symbols("N M K j k n", integer=True, positive=True)
r, s = symbols("r s", real=True)
alpha, beta, half = Symbol("alpha", positive=True), Symbol("beta", positive=True), Rational(1, 2)

A, G, Phi = matrix("A", M, M), matrix("G", M, M, "symmetric"), matrix("Phi", N, M)
S, P = (matrix(name, M, M, "positive definite") for name in "SP")
u, v, w, x = (vector(name, M) for name in "uvwx")
a, t, f = vector("a", N), vector("t", N), vector("f", K, "positive")
p, q, g = vector("p", K, "simplex"), vector("q", K, "simplex"), vector("g", K)
xs, mus, Sigmas = family("x", N, M), family("mu", K, M), family("Sigma", K, M, M, "positive definite")
I, O, E, Y = identity(M), zeros(M, M), law(x), diag(sigmoid(Phi * w))
Z = Chain("z", N, K)
posterior, guess = Distribution(Z, "X"), Distribution(Z, "")
precision, w_ML = alpha * I + beta * Phi.T * Phi, (Phi.T * Phi).I * Phi.T * t


def over_k(body, index=k):
    return total(index, 1, K, body)


def over_n(body):
    return total(n, 1, N, body)


def variance(covariance):
    return 1 / beta + u.T * covariance * u


def learnt(count):
    phi = family("phi", N + 1, M)
    return (alpha * I + beta * total(n, 1, count, phi[n] * phi[n].T)).I


def error(weights):
    return half * squared_norm(t - Phi * weights)


def weighted(state):
    return p[state] * normal(x, mus[state], Sigmas[state])


TRUE = {
    "3.111": (variance((S.I + beta * v * v.T).I), "<=", variance(S)),
    "3.111 from the data": (variance((precision + beta * v * v.T).I), "<=", variance(precision.I)),
    "3.111 for many points": (variance((S.I + beta * Phi.T * Phi).I), "<=", variance(S)),
    "3.111 by sums": (variance(learnt(N + 1)), "<=", variance(learnt(N))),
    "3.111 as given": (variance(A), "<=", variance(S), equation(A, (S.I + beta * v * v.T).I)),
    "3.111, its second step": (variance(S) - beta * (u.T * S * v) ** 2 / (1 + beta * v.T * S * v), "<=", variance(S)),
    "a variance exceeds the noise": (variance(S), ">=", 1 / beta),
    "KL": (-over_k(p[k] * ln(q[k] / p[k])), ">=", 0),
    "KL the other way up": (over_k(p[k] * ln(p[k] / q[k])), ">=", 0),
    "Gibbs": (over_k(p[k] * ln(q[k])), "<=", over_k(p[k] * ln(p[k]))),
    "KL over paths": (-sum_over(Z, guess(Z) * ln(posterior(Z) / guess(Z))), ">=", 0),
    "KL over one state": (sum_over(Z[n], guess(Z[n]) * (ln(guess(Z[n])) - ln(posterior(Z[n])))), ">=", 0),
    "a lower bound": (s + sum_over(Z, guess(Z) * ln(posterior(Z) / guess(Z))), "<=", s),
    "an entropy": (-over_k(p[k] * ln(p[k])), ">=", 0),
    "the greatest entropy": (-over_k(p[k] * ln(p[k])), "<=", ln(K)),
    "Jensen": (over_k(p[k] * ln(f[k])), "<=", ln(over_k(p[k] * f[k]))),
    "a count": (over_n(matrix("R", N, K, "simplex rows")[n, k]), "<=", N),
    "a precision": (precision, ">", O),
    "a Hessian": (gradient(gradient(error(w) + alpha * w.T * w, w), w), ">", O),
    "a Gram matrix": (Phi * Phi.T, ">=", zeros(N, N)),
    "a scatter matrix": (over_n((xs[n] - u) * (xs[n] - u).T) / N, ">=", O),
    "a covariance": (E.cov(x), ">=", O),
    "a second moment": (E(x * x.T), ">=", E(x) * E(x).T),
    "least squares": (error(w), ">=", error(w_ML)),
    "least squares, its second step": (error(v) + half * squared_norm(Phi * (w - v)), ">=", error(v)),
    "ridge regression": (
        beta * error(w) + alpha / 2 * w.T * w,
        ">=",
        beta / 2 * t.T * t - beta**2 / 2 * t.T * Phi * precision.I * Phi.T * t,
    ),
    "a process's variance": (s - u.T * (G + I / beta).I * u, "<=", s, inequality(G, ">=", O)),
    "Kalman's update": (S - S * A.T * (A * S * A.T + P).I * A * S, "<=", S),
    "it leaves a covariance": (S - S * A.T * (A * S * A.T + P).I * A * S, ">", O),
    "4.98": (Y * (identity(N) - Y), ">", zeros(N, N)),
    "4.97": (Phi.T * Y * Phi, ">=", Phi.T * Y * Y * Phi),
    "a responsibility": (weighted(k) / over_k(weighted(j), j), "<=", 1),
    "a share": (p[k], "<=", 1),
    "a sigmoid": (sigmoid(s), "<", 1),
    "two means": (r**2 + s**2, ">=", 2 * r * s),
    "two columns": (u.T * S * u + v.T * S * v, ">=", 2 * u.T * S * v),
    "two traces": (trace(A.T * A) + M, ">=", 2 * trace(A)),
    "a completed square": (s**2 + s + 1, ">", 0),
    "term by term": (over_n(a[n] ** 2 + 1), ">=", over_n(2 * a[n])),
    "given term by term": (over_n(a[n]), "<", over_n(t[n]), for_all(n, 1, N, inequality(a[n], "<", t[n]))),
    "a chain of givens": (alpha * r, "<", alpha, [inequality(r, "<=", s), inequality(s, "<", 1)]),
    "a probability's variance": (s * (1 - s), ">", 0, [inequality(s, ">", 0), inequality(s, "<", 1)]),
    "a given order": (u.T * A * u, ">=", u.T * G * u, inequality(A, ">=", G)),
    "inverses": ((S + P).I, "<", S.I),
    "a Schur complement": (G - A.T * S.I * A, ">", O, inequality(blocks([S, A], [A.T, G]), ">", zeros(2 * M, 2 * M))),
    "a logarithm": (ln(s), "<=", s - 1),
    "it rises": (ln(alpha + beta), ">", ln(alpha)),
    "an exponential": (exp(s), ">=", 1 + s),
    "it rises too": (exp(r), "<=", exp(s), inequality(r, "<=", s)),
}

FALSE = {
    Rule.SQUARES: {
        "a square is positive": (s**2, ">", 0),
        "a Gram matrix is definite": (Phi.T * Phi, ">", O),
        "a form is positive": (u.T * S * u, ">", 0),
        "a cross term": (u.T * S * v, ">=", 0),
        "a product of definite matrices": (S * P, ">=", O),
        "symmetrised": (S * P + P * S, ">=", O),
        "a matrix that is not symmetric": (I + A - A.T, ">", O),
        "a square of a matrix": (trace(A * A), ">=", 0),
        "an indefinite filling": (u.T * G * u, ">=", 0),
        "too large a cross term": (u.T * u + v.T * v, ">=", 3 * u.T * v),
        "in scalars": (r**2 + s**2, ">=", 3 * r * s),
        "any point is a minimum": (error(w), ">=", error(v)),
        "least squares is a maximum": (error(w), "<=", error(w_ML)),
        "the minimum is strict": (error(w), ">", error(w_ML)),
        "data add variance": (variance((S.I + beta * v * v.T).I), ">=", variance(S)),
        "they always help": (variance((S.I + beta * v * v.T).I), "<", variance(S)),
        "a multiple of any sign": (s * (r**2 + 1), ">=", 2 * s * r),
        "a divisor of any sign": (1 / s, ">=", 0),
        "an empty sum is positive": (total(k, 2, K, f[k]), ">", 0),
        "term by term": (total(k, 2, K, f[k] + 1), ">", total(k, 2, K, f[k])),
        "a sum's sign is its terms'": (over_k(g[k] * f[k]), ">=", 0, inequality(over_k(g[k]), ">=", 0)),
        "a weak hypothesis": (r, "<", 1, [inequality(r, "<=", s), inequality(s, "<=", 1)]),
        "squares keep the order": (r**2, "<=", s**2, inequality(r, "<=", s)),
        "those of matrices do": (S * S, "<=", P * P, inequality(S, "<=", P)),
        "a hypothesis under an average": (E(u.T * x), ">=", 0, inequality(u.T * x, ">=", 0)),
        "a probability is positive": (guess(Z), ">", 0),
        "a share is below one": (p[k], "<", 1),
        "a process of any kernel": (s - u.T * (G + I / beta).I * u, "<=", s),
        "a second moment is small": (E(x * x.T), "<=", E(x) * E(x).T),
        "equal sides": (s + r, "<", r + s),
    },
    Rule.ORDER: {
        "terms of any sign": (g[k], "<=", over_k(g[j], j)),
        "a term that is not in the sum": (f[k], "<=", total(j, 2, K, f[j])),
        "strictly": (f[k], "<", over_k(f[j], j)),
        "a term twice": (f[k] + f[n], "<=", over_k(f[j], j)),
        "inverses keep the order": ((S + P).I, ">=", S.I),
        "a cross term of inverses": (u.T * (S + P).I * v, "<=", u.T * S.I * v),
        "of any matrix": ((G + P).I, "<=", G.I),
        "strictly, for any gain": ((S + Phi.T * Phi).I, "<", S.I),
    },
    Rule.ELIMINATION: {
        "too large an update": (S - 2 * S * A.T * (A * S * A.T + P).I * A * S, ">=", O),
        "an update that is not symmetric": (S - S * A.T * (A * S * A.T + P).I * A * P, ">=", O),
        "without noise it is strict": (S - S * (S + Phi.T * Phi).I * S, ">", O),
        "from a negative matrix": (-S - A.T * P.I * A, ">=", O),
    },
    Rule.TANGENT: {
        "the other side": (ln(s), ">=", s - 1),
        "strictly": (ln(s), "<", s - 1),
        "a weight of any sign": (r * ln(s), "<=", r * (s - 1)),
        "KL is negative": (over_k(p[k] * ln(q[k] / p[k])), ">=", 0),
        "KL is positive": (over_k(p[k] * ln(p[k] / q[k])), ">", 0),
        "KL from any vector": (over_k(p[k] * ln(p[k] / f[k])), ">=", 0),
        "different weights": (over_k(p[k] * ln(p[k])), ">=", over_k(q[k] * ln(q[k]))),
        "KL over paths": (sum_over(Z, guess(Z) * ln(posterior(Z) / guess(Z))), ">=", 0),
        "Jensen the other way": (over_k(p[k] * ln(f[k])), ">=", ln(over_k(p[k] * f[k]))),
        "Jensen with any weights": (over_k(f[k] * ln(p[k])), "<=", ln(over_k(p[k] * f[k]))),
        "a point that runs": (over_k(p[k] * ln(f[k])), "<=", ln(f[k])),
        "an exponential": (exp(s), "<=", 1 + s),
        "it falls": (exp(r), ">=", exp(s), inequality(r, "<=", s)),
    },
}


def is_proved(lhs, sign, rhs, given=()):
    return proves(lhs, rhs, sign, given)


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_is_proved(name):
    assert is_proved(*TRUE[name])


@pytest.mark.parametrize("claim", [pytest.param(x, id=name) for own in FALSE.values() for name, x in own.items()])
def test_false_claim_is_not_proved(claim):
    assert not is_proved(*claim)
