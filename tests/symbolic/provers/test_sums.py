"""Families, functions, sums and entrywise products: each claim is proved, and no prover proves its slip."""

import pytest
from sympy import Rational, Symbol, pi, symbols

from prml_core.symbolic import (
    check,
    d,
    det,
    diag,
    entrywise,
    equation,
    exp,
    family,
    function,
    gradient,
    identity,
    kernel,
    ln,
    matrix,
    normal,
    ones,
    power,
    product,
    sigmoid,
    squared_norm,
    total,
    trace,
    unit,
    vector,
    zeros,
)
from prml_core.symbolic.rules import Rule
from tests.symbolic.judges import proves

N, D, K, M = symbols("N D K M", integer=True, positive=True)
i, j, k, m, n = symbols("i j k m n", integer=True)
s, beta, half = Symbol("s", real=True), Symbol("beta", positive=True), Rational(1, 2)

x, y, longer = family("x", N, D), family("y", N, D), family("r", N + 1, D)
mu, weights, scores = family("mu", K, D), family("w", K, D), family("a", K, 1)
Sigma, G, O = (
    family(*own, D, D, kind)
    for *own, kind in [("Sigma", K, "positive definite"), ("G", K, "general"), ("O", K, "orthogonal")]
)
P, C = family("P", N, D, D, "symmetric"), family("C", N, D, D)
mix, c, h = family("pi", K, 1, 1, "positive"), family("c", N, 1), family("h", N, D, 1, "positive")
phi, f, kern = function("phi", M), function("f"), kernel("kappa")
a, b, t, p = vector("alpha", N), vector("b", N), vector("t", N), vector("p", N, "positive")
u, v, w, lam = vector("u", D), vector("v", D), vector("omega", M), vector("lambda", D, "positive")
A, B, H = (matrix(name, D, D) for name in "ABH")
X, Y, Z, F = matrix("X", N, D), matrix("Y", N, D), matrix("Z", N, D), matrix("F", N, K, "positive")
S, U = matrix("S", D, D, "positive definite"), matrix("U", D, D, "orthogonal")
I, I_K = identity(D), identity(K)


def data(body, index=n):
    return total(index, 1, N, body)


def classes(body, index=k):
    return total(index, 1, K, body)


def later(body):
    return total(n, 2, N, body)


def outer(column):
    return column * column.T


def joint(index):
    return mix[index] * normal(x[n], mu[index], Sigma[index])


def softmax(score, index):
    return exp(score(index)) / classes(exp(score(i)), i)


def activation(index):
    return weights[index].T * x[n]


gaussian, mixture = data(ln(normal(x[n], u, S))), data(ln(classes(joint(j), j)))
gamma = joint(k) / classes(joint(j), j)
squares = half * data((t[n] - w.T * phi(x[n])) ** 2)
design = data(outer(phi(x[n])))
transition = later(trace(S.I * (P[n] - A * C[n].T - C[n] * A.T + A * P[n - 1] * A.T)))
centring, eigenvector = identity(N) - ones(N, N) / N, U * unit(i, D)
R, V, W = matrix("R", D, D, "positive definite"), matrix("V", M, M, "positive definite"), matrix("W", M, D)
predicted = A * S * A.T + R
innovation = W * predicted * W.T + V
gain = predicted * W.T * innovation.I
gram = data(data(kern(x[n], x[m]) * unit(n, N) * unit(m, N).T, m))

# A left side, what it equals, and a slip.
FAMILIES = {
    "a symmetric member": (Sigma[k].T * Sigma[j].I, Sigma[k] * Sigma[j].I.T, I),
    "a general member": ((G[k] * G[j]).T, G[j].T * G[k].T, G[j] * G[k]),
    "an orthogonal member": (O[k].T * O[k], I, O[k].T * O[j]),
    "a positive member": (power(mix[k] ** 2, half), mix[k], mix[j]),
    "equal arguments": (phi(A * (u + v)), phi(A * v + A * u), phi(A * u) + phi(A * v)),
    "a kernel": (kern(x[n], x[m]), kern(x[m], x[n]), kern(x[n], x[n])),
    "ordered arguments": (f(u, 2 * v), f(u, v + v), f(2 * v, u)),
    "a delta selects": (classes(I_K[j, k] * Sigma[j].I * mu[j], j), Sigma[k].I * mu[k], K * Sigma[k].I * mu[k]),
    "a delta by cases": (I_K[j, k] ** 2 * mu[j], I_K[j, k] * mu[k], mu[k]),
    "by one member": (gradient(classes(squared_norm(u - mu[k])), mu[k]), 2 * (mu[k] - u), 2 * classes(mu[k] - u)),
    "by another member": (gradient(u.T * mu[j], mu[k]), I_K[j, k] * u, u),
    "by an entry": (d(classes(mu[j].T * A * mu[j], j), mu[k][i]), ((A + A.T) * mu[k])[i], 2 * (A * mu[k])[i]),
    "by a matrix": (gradient(classes(ln(det(Sigma[j])), j), Sigma[k]), Sigma[k].I, Sigma[k]),
    "the softmax": (
        gradient(softmax(scores.__getitem__, k), scores[j]),
        softmax(scores.__getitem__, k) * (I_K[k, j] - softmax(scores.__getitem__, j)),
        softmax(scores.__getitem__, k) * (1 - softmax(scores.__getitem__, j)),
    ),
    "cross-entropy": (
        gradient(-data(classes(F[n, k] * ln(softmax(activation, k)))), weights[j]),
        data((softmax(activation, j) * classes(F[n, k]) - F[n, j]) * x[n]),
        data((softmax(activation, j) - F[n, j]) * x[n]),
    ),
    "9.16": (gradient(mixture, mu[k]), data(gamma * Sigma[k].I * (x[n] - mu[k])), data(gamma * (x[n] - mu[k]))),
}
SUMS = {
    "a matrix leaves": (data(S.I * (x[n] - u)), S.I * (data(x[n]) - N * u), S.I * (data(x[n]) - u)),
    "a quadratic form": (data(x[n].T * A * y[n]), trace(A * data(y[n] * x[n].T)), trace(A * data(x[n] * y[n].T))),
    "a square": (data((u.T * x[n]) ** 2), u.T * data(outer(x[n])) * u, (u.T * data(x[n])) ** 2),
    "a cubic": (u.T * data(x[n].T * A * x[n] * x[n]), data(u.T * x[n] * x[n].T * A * x[n]), data(u.T * x[n])),
    "matrices": (
        classes(mix[k] * u.T * G[k] * v),
        v.T * classes(mix[j] * G[j].T, j) * u,
        v.T * classes(mix[k] * G[k]) * u,
    ),
    "a trace of two": (
        trace(classes(G[k] * Sigma[k])),
        classes(trace(Sigma[k] * G[k])),
        trace(classes(G[k]) * classes(Sigma[k])),
    ),
    "positive columns": (data(h[n][i]), data(h[n])[i], N * h[1][i]),
    "many factors": (
        data(a[n] * b[n] * t[n] * c[n] * x[n]),
        data(c[m] * t[m] * x[m] * b[m] * a[m], m),
        data(a[n] * b[n] * c[n] * x[n]),
    ),
    "a double sum factorises": (
        data(data(a[n] * a[m] * x[n].T * x[m], m)),
        squared_norm(data(a[n] * x[n])),
        data(squared_norm(a[n] * x[n])),
    ),
    "a kernel's double sum": (
        data(data(a[n] * b[m] * kern(x[n], x[m]), m)),
        data(b[n] * data(a[m] * kern(x[n], x[m]), m)),
        data(data(a[n] * b[n] * kern(x[n], x[m]), m)),
    ),
    "either order": (
        data(classes(f(x[n], mu[k]) * x[n])),
        classes(data(f(x[n], mu[k]) * x[n])),
        K * data(f(x[n], mu[1]) * x[n]),
    ),
    "three sums": (
        data(classes(total(i, 1, D, f(x[n][i], mu[k])))),
        total(i, 1, D, classes(data(f(x[n][i], mu[k])))),
        total(i, 1, D, classes(data(f(x[n][1], mu[k])))),
    ),
    "logarithms in either order": (data(classes(ln(F[n, k]))), classes(data(ln(F[n, k]))), classes(ln(data(F[n, k])))),
    "shares": (classes(data(F[n, j] / classes(F[n, k])), j), N, K),
    "responsibilities": (classes(data(gamma)), N, K),
    "ratios": (data(c[n] / (c[n] + t[n])) + data(t[n] / (c[n] + t[n])), N, 1),
    "sigmoids": (
        gradient(data(ln(sigmoid(u.T * x[n]))), u),
        data((1 - sigmoid(u.T * x[n])) * x[n]),
        data(sigmoid(u.T * x[n]) * x[n]),
    ),
    "a Hessian": (
        gradient(gradient(data(ln(sigmoid(u.T * x[n]))), u), u),
        -data(sigmoid(u.T * x[n]) * (1 - sigmoid(u.T * x[n])) * outer(x[n])),
        -data(sigmoid(u.T * x[n]) * outer(x[n])),
    ),
    "from two": (later(x[n]), data(x[n]) - x[1], data(x[n]) - x[N]),
    "entries from two": (later(a[n] * t[n]), a.T * t - a[1] * t[1], a.T * t),
    "one more": (
        total(n, 1, N + 1, outer(longer[n])),
        data(outer(longer[n])) + outer(longer[N + 1]),
        data(outer(longer[n])) + outer(longer[N]),
    ),
    "a running sum": (total(n, 1, m + 1, x[n]), total(n, 1, m, x[n]) + x[m + 1], total(n, 1, m, x[n]) + x[1]),
    "a range cut in two": (total(n, 1, m, x[n]) + total(n, m + 1, N, x[n]), data(x[n]), data(x[n]) + x[m]),
    "products in either order": (
        product(n, 1, N, product(k, 1, K, F[n, k])),
        product(k, 1, K, product(n, 1, N, F[n, k])),
        product(k, 1, K, F[1, k]) ** N,
    ),
    "a product of powers": (product(n, 1, N, power(s, c[n])), power(s, data(c[n])), power(s, N * c[1])),
    "a column of sigmoids": (data(sigmoid((X * u)[n]) * X.T * unit(n, N)), X.T * sigmoid(X * u), X.T * sigmoid(-X * u)),
    "a shift": (later(x[n] * x[n - 1].T), total(n, 1, N - 1, x[n + 1] * x[n].T), total(n, 1, N - 1, x[n] * x[n + 1].T)),
    "a telescope": (later(f(x[n]) - f(x[n - 1])), f(x[N]) - f(x[1]), f(x[N])),
    "a function of the index": (total(n, 0, N, f(n + 1)), data(f(n)) + f(N + 1), data(f(n)) + f(0)),
    "logarithms from two": (data(ln(c[n])), ln(c[1]) + later(ln(c[n])), later(ln(c[n]))),
    "a triangle": (total(i, 1, D, total(j, 1, i, 1)), D * (D + 1) / 2, D * (D - 1) / 2),
    "squares of the index": (later(n**2), N * (N + 1) * (2 * N + 1) / 6 - 1, N**3 / 3),
    "the logarithm of a product": (
        ln(product(n, 1, N, c[n] ** 2 * p[n])),
        data(ln(c[n] ** 2) + ln(p[n])),
        ln(data(c[n] ** 2 * p[n])),
    ),
    "a product of exponentials": (
        product(n, 1, N, beta * exp(u.T * x[n])),
        beta**N * exp(u.T * data(x[n])),
        beta * exp(u.T * data(x[n])),
    ),
    "a product splits": (
        product(n, 1, N, c[n] * t[n]),
        product(n, 1, N, c[n]) * product(m, 1, N, t[m]),
        product(n, 1, N, c[n]),
    ),
    "a product from two": (product(n, 1, N, p[n]), p[1] * product(n, 2, N, p[n]), product(n, 2, N, p[n])),
    "a signed product from two": (product(n, 1, N, c[n]), c[1] * product(n, 2, N, c[n]), product(n, 2, N, c[n])),
    "a likelihood": (
        product(n, 1, N, normal(x[n], u, S)),
        exp(-half * data((x[n] - u).T * S.I * (x[n] - u))) / (power(2 * pi, N * D / 2) * power(det(S), N / 2)),
        exp(-half * data((x[n] - u).T * S.I * (x[n] - u))) / (power(2 * pi, N * D / 2) * power(det(S), half)),
    ),
    "a sum inverted": (classes(mix[k] * Sigma[k]).I * classes(mix[j] * Sigma[j] * u, j), u, K * u),
    "one more point": (
        (S + total(n, 1, N + 1, outer(longer[n]))).I * (S + data(outer(longer[n]))),
        I - (S + total(n, 1, N + 1, outer(longer[n]))).I * outer(longer[N + 1]),
        I,
    ),
    "2.48": (U * diag(lam) * U.T, total(i, 1, D, lam[i] * outer(eigenvector)), U.T * diag(lam) * U),
    "2.49": (
        total(i, 1, D, lam[i] * outer(eigenvector)).I,
        total(i, 1, D, outer(eigenvector) / lam[i]),
        U * diag(lam) * U.T,
    ),
    "2.55": (det(total(i, 1, D, lam[i] * outer(eigenvector))), product(i, 1, D, lam[i]), total(i, 1, D, lam[i])),
}
EQUATIONS = {
    "a definite factor": (equation(S * u, S * v), equation(u, v), equation(u, S * v)),
    "a transposed equation": (equation(A.T, B), equation(A, B.T), equation(A, B)),
    "2.121": (equation(gradient(gaussian, u), zeros(D)), equation(u, data(x[n]) / N), equation(u, data(x[n]))),
    "2.122": (
        equation(gradient(gaussian, S), zeros(D, D)),
        equation(S, data(outer(x[n] - u)) / N),
        equation(S, data(outer(x[n])) / N),
    ),
    "3.15": (
        equation(gradient(squares, w), zeros(M)),
        equation(w, design.I * data(t[n] * phi(x[n]))),
        equation(w, design.I * data(phi(x[n]))),
    ),
    "3.19": (
        equation(d(data((t[n] - s - total(j, 1, M, w[j] * phi(x[n])[j])) ** 2), s), 0),
        equation(s, data(t[n]) / N - total(j, 1, M, w[j] * (data(phi(x[n])[j]) / N))),
        equation(s, data(t[n]) / N),
    ),
    "9.17": (
        equation(gradient(mixture, mu[k]), zeros(D)),
        equation(mu[k], data(gamma * x[n]) / data(gamma)),
        equation(mu[k], data(gamma * x[n]) / N),
    ),
    "9.19": (
        equation(gradient(mixture, Sigma[k]), zeros(D, D)),
        equation(Sigma[k], data(gamma * outer(x[n] - mu[k])) / data(gamma)),
        equation(Sigma[k], data(gamma * outer(x[n])) / data(gamma)),
    ),
    "13.113": (
        equation(gradient(transition, A), zeros(D, D)),
        equation(A, later(C[n]) * later(P[n - 1]).I),
        equation(A, later(C[n]) * later(P[n]).I),
    ),
}
ENTRYWISE = {
    "centring": (centring * centring, centring, identity(N)),
    "a mean": (ones(1, N) * X / N, data(unit(n, N).T * X) / N, unit(1, N).T * X),
    "an inner product": (ones(1, D) * entrywise(u, v), u.T * v, u.T * u),
    "columns commute": (diag(a) * b, entrywise(b, a), entrywise(a, a)),
    "three columns": (a.T * entrywise(b, X * u), entrywise(a, b).T * X * u, a.T * X * u),
    "rows": (entrywise(u.T, v.T), u.T * diag(v), u.T),
    "matrices commute": (entrywise(X, Y), entrywise(Y, X), entrywise(X, X)),
    "they associate": (entrywise(entrywise(A, B), H), entrywise(A, entrywise(H, B)), entrywise(A, B * H)),
    "they distribute": (entrywise(X, Y + s * Z), entrywise(X, Y) + s * entrywise(Z, X), entrywise(X, Y) + s * Z),
    "ones change nothing": (entrywise(X, ones(N, D)), X, D * X),
    "a transpose": (entrywise(A, B).T, entrywise(A.T, B.T), entrywise(A.T, B)),
    "a rectangle's transpose": (entrywise(X, Y).T, entrywise(Y.T, X.T), entrywise(X.T, X.T)),
    "a trace": (trace(X.T * Y), ones(1, N) * entrywise(X, Y) * ones(D), ones(1, N) * X * Y.T * ones(N)),
    "a bilinear form": (
        u.T * entrywise(A, B) * v,
        trace(diag(u) * A * diag(v) * B.T),
        trace(diag(u) * A * diag(v) * B),
    ),
    "three in a trace": (trace(entrywise(A, B) * H.T), trace(entrywise(A, H) * B.T), trace(entrywise(A, H) * B)),
    "diagonals leave": (
        entrywise(diag(a) * X * diag(u), Y),
        diag(a) * entrywise(X, Y) * diag(u),
        diag(a) * entrywise(X, Y),
    ),
    "rank one": (entrywise(a * u.T, X), diag(a) * X * diag(u), a * u.T * X.T * X),
    "two of rank one": (entrywise(a * u.T, b * v.T), entrywise(a, b) * entrywise(u, v).T, a * v.T),
    "a diagonal's entries": (entrywise(A * diag(u) * B.T, I) * ones(D), entrywise(A, B) * u, entrywise(A, B.T) * u),
    "with the identity": (trace(entrywise(A, I)), trace(A), ones(1, D) * A * ones(D)),
    "sums of rows": (entrywise(X, Y) * ones(D), entrywise(X * Y.T, identity(N)) * ones(N), X * Y.T * ones(N)),
    "an entry": (entrywise(A, B)[i, j], A[i, j] * B[i, j], A[i, j] * B[j, i]),
    "a gradient": (gradient(u.T * entrywise(A, B) * v, A), entrywise(u * v.T, B), entrywise(v * u.T, B)),
    "a Jacobian": (gradient(entrywise(u, A * u), u), diag(A * u) + diag(u) * A, 2 * diag(u) * A),
    "equal correlations": (det(I + s * ones(D, D)), 1 + s * D, 1 + s),
}
GAUSSIANS = {
    "a square root": (normal(R * v + u, u, R * R) * det(R), normal(v, zeros(D), I), normal(v, zeros(D), R)),
    "a shifted spectrum": (
        ln(det(beta * I + U * diag(lam) * U.T)),
        total(i, 1, D, ln(beta + lam[i])),
        total(i, 1, D, ln(beta * lam[i])),
    ),
    "a step of the filter": (
        normal(v, u, predicted) * normal(w, W * v, V),
        normal(w, W * u, innovation) * normal(v, u + gain * (w - W * u), (I - gain * W) * predicted),
        normal(w, W * u, innovation) * normal(v, u + gain * (w - W * u), predicted),
    ),
    "its determinant": (
        det(predicted.I + W.T * V.I * W),
        det(innovation) / (det(V) * det(predicted)),
        det(innovation) / det(V),
    ),
    "a factor of a determinant": (det(s * A + s * B), s**D * det(A + B), s * det(A + B)),
    "the likelihood at its maximum": (
        data((x[n] - u).T * (total(m, 1, N, outer(x[m] - u)) / N).I * (x[n] - u)),
        N * D,
        D,
    ),
    "a Gram matrix": ((gram + beta * identity(N)).I.T, (gram + beta * identity(N)).I, gram),
}
CLAIMS = FAMILIES | SUMS | EQUATIONS | ENTRYWISE | GAUSSIANS

FALSE = {
    Rule.FUNCTIONS: {
        "an index hides in an argument": (data(f(x[n])), N * f(x[1])),
        "zeros of two sizes are one argument": (f(zeros(D)), f(zeros(N))),
        "identities of two sizes are one argument": (f(I), f(identity(N))),
        "two functions are one": (f(u, v), kern(u, v)),
    },
    Rule.SUMS_AS_PRODUCTS: {
        "an inner sum captures": (data(f(x[n], data(f(x[m], x[n]), m))), data(f(x[n], data(f(x[m], x[m]), m)))),
        "arguments swap in one factor": (data(data(a[n] * f(x[n], x[m]), m)), data(data(a[n] * f(x[m], x[n]), m))),
        "a fixed factor leaves the middle": (classes(G[k] * A * G[k]), classes(G[k] * G[k]) * A),
        "a sum of matrices is symmetric": (classes(G[k] * Sigma[k]), classes(Sigma[k] * G[k])),
        "an inverse goes inside": (classes(Sigma[k]).I, classes(Sigma[k].I)),
        "a delta selects outside the range": (total(j, 2, K, I_K[j, k] * mu[j]), mu[k]),
        "a triangle turns over": (data(total(m, 1, n, a[n] * b[m])), data(total(m, 1, n, a[m] * b[n]))),
        "a root of a product splits": (product(n, 1, N, power(c[n] ** 2, half)), product(n, 1, N, c[n])),
    },
    Rule.LIMITS: {
        "a shift keeps the limits": (later(x[n - 1]), later(x[n])),
        "an empty product is zero": (product(n, 2, N, 0), 0),
        "an empty sum is positive": (equation(s * later(p[n]), 0), equation(s, 0)),
        "a divisor beyond the range": (equation(c[1] * s + 0 * later(1 / c[n]), 0), equation(s, 0)),
        "an empty sum is invertible": (equation(total(k, 2, K, Sigma[k]) * u, zeros(D)), equation(u, zeros(D))),
    },
    Rule.DETERMINANT_IDENTITY: {
        "the middle of a sum turns": (det(I + A * (B + H) * S), det(I + S * (B + H) * A)),
        "a sum is transposed alone": (det(I + A * (B + H)), det(I + A * (B + H).T)),
    },
    Rule.ENTRIES: {
        "a delta joins other indices": (I_K[j, k] * mu[j], I_K[j, k] * mu[i]),
        "only the case of equal indices holds": (I_K[j, k] * mu[j], mu[j]),
        "a column beside positive entries is positive": (power((F.T * a)[k] ** 2, half), (F.T * a)[k]),
        "any matrix of pairs is symmetric": (gram.subs(kern, f), gram.subs(kern, f).T),
    },
    Rule.POWER_SUMS: {
        "the lower limit is ignored": (later(n), N * (N + 1) / 2),
        "a factor varies": (data(n * c[n]), N * (N + 1) / 2 * c[1]),
    },
}


@pytest.mark.parametrize("name", CLAIMS)
def test_claim_is_proved_and_its_slip_is_not(name):
    lhs, true, false = CLAIMS[name]
    assert check(lhs, true).status == "proved"
    assert not proves(lhs, false)


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        (Rule.FUNCTIONS, "a kernel"),
        (Rule.SUMS_AS_PRODUCTS, "a square"),
        (Rule.LIMITS, "a shift"),
        (Rule.POWER_SUMS, "a triangle"),
    ],
)
def test_rule_is_recorded(rule, name):
    assert rule in check(*CLAIMS[name][:2]).rules


@pytest.mark.parametrize(
    ("lhs", "rhs"), [pytest.param(*claim, id=name) for claims in FALSE.values() for name, claim in claims.items()]
)
def test_false_claim_is_not_proved(lhs, rhs):
    assert not proves(lhs, rhs)


def test_limits_may_differ_by_more_than_one_term():
    assert proves(total(n, 3, N, c[n]), total(n, 1, N, c[n]) - c[1] - c[2])
