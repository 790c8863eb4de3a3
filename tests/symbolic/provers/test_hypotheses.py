"""Claims under hypotheses, and false ones aimed at each way in which a hypothesis is used."""

import pytest
from sympy import Dummy, Rational, Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Rule,
    blocks,
    check,
    d,
    det,
    diag,
    equation,
    exp,
    expectation,
    family,
    for_all,
    function,
    gradient,
    identity,
    inequality,
    law,
    ln,
    matrix,
    normal,
    ones,
    power,
    product,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    varying,
    vector,
    zeros,
)
from prml_core.symbolic.errors import Unproved
from prml_core.symbolic.provers import prove
from prml_core.symbolic.well_formed import well_formed
from tests.symbolic.judges import proves

N, M, K, i, j, k, m, n = symbols("N M K i j k m n", integer=True, positive=True)
alpha, b, lam, nu, s = symbols("alpha b lambda nu s", real=True)
beta, half = Symbol("beta", positive=True), Rational(1, 2)

A, B, Phi, T = matrix("A", M, M), matrix("B", M, M), matrix("Phi", N, M), matrix("T", N, K)
S, Sigma = matrix("S", M, M, "symmetric"), matrix("Sigma", M, M, "positive definite")
U, Q = matrix("U", M, M, "orthogonal"), matrix("Q", N, M, "orthonormal columns")
c, u, v, w, x, mean = (vector(name, M) for name in ("c", "u", "v", "w", "x", "m"))
a, t, f, g, ell = vector("a", N), vector("t", N), vector("f", K, "positive"), vector("g", K), vector("l", M, "positive")
pi, z, shares = vector("pi", K, "simplex"), vector("z", K, "1-of-K"), vector("p", K, "positive")
R, Z = matrix("R", N, K, "simplex rows"), matrix("Z", N, K, "1-of-K rows")
phi, W, xs, us = family("phi", N, M), family("w", K, M), family("x", N, M), family("u", M, M)
mus, Sigmas, codes = family("mu", K, M), family("Sigma", K, M, M, "positive definite"), family("z", N, K, 1, "1-of-K")
basis, I, E = function("psi", M), identity(M), law(x)
V, states = varying("V", M, M, s), Chain("h", N, K)
q = Distribution(states, "")


def over_n(body, index=n):
    return total(index, 1, N, body)


def over_k(body, index=k):
    return total(index, 1, K, body)


def over_i(body):
    return total(i, 1, M, body)


def softmax(state):
    return exp(W[state].T * phi[n]) / over_k(exp(W[i].T * phi[n]), i)


def cross_entropy(targets):
    slope = gradient(-over_n(over_k(targets[n, k] * ln(softmax(k)))), W[j])
    return slope, over_n((softmax(j) - targets[n, j]) * phi[n])


def density(state):
    return normal(xs[n], mus[state], Sigmas[state])


def ridge(weights):
    return half * squared_norm(Phi * weights - t) + beta / 2 * weights.T * weights


rows_sum_to_one = for_all(n, 1, N, equation(over_k(T[n, k]), 1))
lagrangian = half * squared_norm(w) - over_n(a[n] * (t[n] * (w.T * phi[n] + b) - 1))
dual = over_n(a[n]) - half * over_n(over_n(a[n] * a[m] * t[n] * t[m] * phi[n].T * phi[m], m))
support = [equation(w, over_n(a[n] * t[n] * phi[n])), equation(over_n(a[n] * t[n]), 0)]
eigenvector = [equation(S * u, lam * u), equation(u.T * u, 1)]
two_eigenvectors = [equation(S * u, lam * u), equation(S * v, nu * v)]
kernel_sum = over_n(beta * v.T * (alpha * I + beta * Phi.T * Phi).I * Phi.T * unit(n, N))
constant_in_span = [equation(alpha, 0), equation(Phi * c, ones(N)), equation(v.T * c, 1)]
design = over_n(basis(xs[n]) * basis(xs[n]).T)
constant_in_basis = [for_all(n, 1, N, equation(basis(xs[n]).T * c, 1)), equation(basis(x).T * c, 1)]
mixture = over_n(ln(over_k(shares[j] * density(j), j))) + lam * (over_k(shares[j], j) - 1)
stationary = [for_all(k, 1, K, equation(d(mixture, shares[k]), 0)), equation(over_k(shares[k]), 1)]
count = over_n(shares[k] * density(k) / over_k(shares[j] * density(j), j))
decomposed = equation(Sigma, U * diag(ell) * U.T)
column = U * unit(i, M)
eigenvectors = for_all(i, 1, M, equation(Sigma * us[i], ell[i] * us[i]))
complete = equation(over_i(us[i] * us[i].T), I)
orthonormal = for_all(i, 1, M, for_all(j, 1, M, equation(us[i].T * us[j], I[i, j])))
gram = matrix("G", N, N)
J = half * a.T * gram * gram * a - a.T * gram * t + half * t.T * t + beta / 2 * a.T * gram * a
partitioned = matrix("L", 2 * M, 2 * M)

TRUE = {
    "softmax": (*cross_entropy(T), rows_sum_to_one),
    "softmax of a code": cross_entropy(Z),
    "the dual of a support vector machine": (lagrangian, dual, support),
    "variance along an eigenvector": (u.T * S * u, lam, eigenvector),
    "one eigenvector of two": (u.T * S * v, lam * u.T * v, two_eigenvectors),
    "the other": (u.T * S * v, nu * u.T * v, two_eigenvectors),
    "distinct eigenvalues": (u.T * v, 0, [*two_eigenvectors, inequality(lam, ">", nu)]),
    "3.64": (kernel_sum, 1, constant_in_span),
    "3.64 by functions": (over_n(basis(x).T * design.I * basis(xs[n])), 1, constant_in_basis),
    "exercise 3.14": (v.T * (Phi.T * Phi).I * u, v.T * u, equation(Phi.T * Phi, I)),
    "exercise 3.14 by sums": (basis(x).T * design.I * basis(v), basis(x).T * basis(v), equation(design, I)),
    "the multiplier of 9.21": (lam, -N, stationary),
    "9.22": (shares[k], count / N, stationary),
    "2.48": (Sigma, over_i(ell[i] * column * column.T), for_all(i, 1, M, equation(Sigma * column, ell[i] * column))),
    "2.48 by members": (Sigma, over_i(ell[i] * us[i] * us[i].T), [eigenvectors, complete]),
    "2.48 from 2.45 and 2.46": (Sigma, over_i(ell[i] * us[i] * us[i].T), [eigenvectors, orthonormal]),
    "a trace by eigenvalues": (trace(S), over_i(c[i]), equation(S * U, U * diag(c))),
    "an equation with no formula": (exp(s) + s + 1, 4, equation(exp(s) + s, 3)),
    "2.49": (Sigma.I, over_i(column * column.T / ell[i]), decomposed),
    "2.49 by members": (Sigma.I, over_i(us[i] * us[i].T / ell[i]), [eigenvectors, complete]),
    "2.50": (x.T * Sigma.I * x, over_i((column.T * x) ** 2 / ell[i]), decomposed),
    "2.54": (det(A) ** 2, 1, equation(A.T * A, I)),
    "2.55": (power(det(Sigma), half), product(i, 1, M, power(ell[i], half)), decomposed),
    "a coordinate": (us[j].T * over_i(c[i] * us[i]), c[j], orthonormal),
    "6.3": (equation(gradient(ridge(w), w), zeros(M)), equation(w, Phi.T * a), equation(a, (t - Phi * w) / beta)),
    "6.7": (ridge(w), J, [equation(w, Phi.T * a), equation(gram, Phi * Phi.T)]),
    "6.8": (
        equation(gradient(J, a), zeros(N)),
        equation((gram + beta * identity(N)) * a, t),
        inequality(gram, ">", zeros(N, N)),
    ),
    "a simplex": (over_k(pi[k] * (s + g[k])), s + pi.T * g),
    "inside a logarithm": (ln(over_k(beta * pi[k])), ln(beta)),
    "responsibilities": (over_k(over_n(R[n, k])), N),
    "a code is its square": (z[k] ** 2, z[k]),
    "a code excludes": (Z[n, j] * Z[n, k], identity(K)[j, k] * Z[n, j]),
    "a code's outer product": (over_n(codes[n] * codes[n].T), diag(over_n(codes[n]))),
    "a code selects": (product(k, 1, K, power(f[k], z[k])), over_k(z[k] * f[k])),
    "the distance to a chosen mean": (
        over_n(squared_norm(xs[n] - over_k(codes[n][k] * mus[k]))),
        over_n(over_k(codes[n][k] * squared_norm(xs[n] - mus[k]))),
    ),
    "a random code": (over_k(law(z)(z[k] ** 2)), 1),
    "orthonormal columns": (squared_norm(Q * x), squared_norm(x)),
    "a projection": (trace(Q * Q.T), M),
    "a mean": (E((x - mean) * (x - mean).T), E(x * x.T) - mean * mean.T, equation(E(x), mean)),
    "a covariance": (E(x * x.T), S + mean * mean.T, [equation(E(x), mean), equation(E.cov(x), S)]),
    "every member": (over_n(phi[n]), A * over_n(xs[n]), for_all(m, 1, N, equation(phi[m], A * xs[m]))),
    "some members": (total(n, 2, N, a[n]), total(n, 2, N, t[n - 1]), for_all(n, 2, N, equation(a[n], t[n - 1]))),
    "a sign splits a logarithm": (power(s**2, half), s, inequality(s, ">", 0)),
    "a sign cancels": (equation((s - 1) * u, (s - 1) * v), equation(u, v), inequality(s, ">", 1)),
    "a product": (s * b * (s * b + lam), 1 + lam, equation(s * b, 1)),
    "a circle": ((s**2 + b**2) ** 2, 1, equation(s**2 + b**2, 1)),
    "commuting matrices": ((A + B) * (A - B), A * A - B * B, equation(A * B, B * A)),
    "under a sum over states": (sum_over(states[n], s * q(states[n])), 2, equation(s, 2)),
    "a partitioned symbol": (trace(partitioned), trace(A + B), equation(partitioned, blocks([A, S], [S, B]))),
    "a derivative at a point": (gradient(u.T * u, u), 2 * v, equation(u, v)),
}

two_laws = [law(x, mean=centre, covariance=Sigma) for centre in (u, v)]
FALSE = {
    Rule.HYPOTHESIS: {
        "a constraint holds a variable still": (gradient(u.T * u, u), zeros(M), equation(u.T * u, 1)),
        "so does a value": (d(s**2, s), 0, equation(s, 1)),
        "or a value of blocks": (d(s**2, s), 0, equation(s, trace(blocks([A, S], [S, B])))),
        "or a matrix that varies": (d(V, s), zeros(M, M), equation(V, A)),
        "it reaches into an average": (E(x.T * x), 1, equation(x.T * x, 1)),
        "a value does": (E(x), v, equation(x, v)),
        "into a Gaussian": (expectation(x.T * A * x, x, zeros(M), I), 0, equation(x.T * A * x, 0)),
        "into a sum over states": (sum_over(states[n], s), 1, equation(s, q(states[n]))),
        "a rule does": (sum_over(states[n], q(states[n]) ** 2), K * s**2, equation(q(states[n]) ** 2, s**2)),
        "equal moments make equal laws": (*(own((x.T * x) ** 2) for own in two_laws), equation(u, v)),
        "one member is all": (over_n(a[n]), 0, equation(a[j], 0)),
        "one member is another": (phi[n], u, equation(phi[m], u)),
        "a value outside its range": (over_n(a[n]), 0, for_all(n, 2, N, equation(a[n], 0))),
        "a rule outside its range": (over_n(a[n] * t[n]), N, for_all(n, 2, N, equation(a[n] * t[n], 1))),
        "at a free index": (a[m], 0, for_all(n, 1, N - 1, equation(a[n], 0))),
        "at a shifted index": (total(n, 2, N, a[n - 1]), 0, for_all(n, 2, N, equation(a[n], 0))),
        "an empty range": (s**2 + total(n, 2, N, a[n]), total(n, 2, N, a[n]), for_all(n, 2, N, equation(s**2, 0))),
        "a sum gives its terms": (a[n] * t[n], 0, support[1]),
        "a factor of zero": (s, 0, equation(s * b, 0)),
        "a root": (s, 1, equation(s**2, 1)),
        "equal eigenvalues": (u.T * v, 0, two_eigenvectors),
        "a left eigenvector": (u.T * A, lam * u.T, equation(A * u, lam * u)),
        "an eigenvector's length": (u.T * S * u, lam, eigenvector[0]),
        "the dual without its bias": (lagrangian, dual, support[0]),
        "3.64 with a prior": (kernel_sum, 1, constant_in_span[1:]),
        "the multiplier's sign": (lam, N, stationary),
        "shares that are free": (lam, -N, stationary[0]),
        "softmax of any targets": cross_entropy(T),
        "a weak sign cancels": (equation(s * u, s * v), equation(u, v), inequality(s, ">=", 0)),
        "a bound is a sign": (power(s**2, half), s, inequality(s, ">", -1)),
        "one sign is all": (power(a[m] ** 2, half), a[m], for_all(n, 2, N, inequality(a[n], ">", 0))),
        "a product of zero commutes": (B * A, s * I, equation(A * B, s * I)),
        "a singular factor cancels": (A, I, equation(A * B, B)),
        "too few columns are complete": (
            over_k(W[k] * W[k].T),
            I,
            for_all(j, 1, K, for_all(k, 1, K, equation(W[j].T * W[k], identity(K)[j, k]))),
        ),
        "a left inverse is a right one": (Phi * Phi.T, identity(N), equation(Phi.T * Phi, I)),
    },
    Rule.STRUCTURE: {
        "a simplex is a code": (pi[k] ** 2, pi[k]),
        "a simplex selects": (product(k, 1, K, power(f[k], pi[k])), over_k(pi[k] * f[k])),
        "a simplex chooses": (over_k(pi[k] * g[k]) ** 2, over_k(pi[k] * g[k] ** 2)),
        "rows are columns": (over_n(R[n, k]), 1),
        "part of a simplex": (total(k, 2, K, pi[k]), 1),
        "two entries of a code": (z[j] * z[k], 0),
        "two codes": (Z[m, k] * Z[n, k], Z[n, k]),
        "a column of codes selects": (product(n, 1, N, power(beta, Z[n, k])), over_n(Z[n, k] * beta)),
        "a diagonal selects": (product(k, 1, K, power(beta, matrix("C", K, K, "1-of-K")[k, k])), beta),
        "a bare factor is selected": (product(k, 1, K, f[k] * power(beta, z[k])), over_k(z[k] * f[k] * beta)),
        "the mean of a code is one": (law(z)(z[k]) ** 2, law(z)(z[k])),
        "orthonormal rows": (Q * Q.T, identity(N)),
    },
}


def is_proved(lhs, rhs, given=()):
    return proves(lhs, rhs, given=given)


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_is_proved(name):
    assert is_proved(*TRUE[name])


@pytest.mark.parametrize("claim", [pytest.param(x, id=name) for own in FALSE.values() for name, x in own.items()])
def test_false_claim_is_not_proved(claim):
    assert not is_proved(*claim)


@pytest.mark.parametrize(
    ("claim", "remainder"),
    [
        ((u.T * S * u, lam, eigenvector[:1]), lam * u.T * u - lam),
        ((lagrangian, dual, support[:1]), -b * over_n(a[n] * t[n])),
        ((over_n(phi[n] + u), N * u + phi[n], []), over_n(phi[m], m) - phi[n]),
    ],
)
def test_the_remainder_is_short_and_in_the_readers_symbols(claim, remainder):
    lhs, rhs, *given = well_formed(*claim[:2], given=claim[2])
    with pytest.raises(Unproved) as failure:
        prove(lhs, rhs, given=given)
    assert check(failure.value.remainder, remainder)
    assert not failure.value.remainder.has(Dummy)


def test_a_proof_names_its_rules_and_what_the_hypotheses_need():
    verdict = check(A * x, v, given=equation(x, A.I * v))
    assert [str(condition) for condition in verdict.conditions] == ["A invertible"]
    assert Rule.HYPOTHESIS in verdict.rules
    assert Rule.HYPOTHESIS not in check(x + x, 2 * x, given=equation(x, v)).rules
