"""Expectations and Gaussian integrals, with the prover alone: each claim is proved, and the slip beside it is not."""

from random import Random

import pytest
from sympy import Rational, Symbol, pi, symbols

from prml_core.symbolic import (
    Rule,
    d,
    det,
    diag,
    equation,
    exp,
    expectation,
    family,
    function,
    gradient,
    identity,
    integral,
    law,
    ln,
    matrix,
    normal,
    sigmoid,
    squared_norm,
    total,
    trace,
    vector,
    zeros,
)
from prml_core.symbolic.provers import prove
from prml_core.symbolic.provers.expectations import averaged
from prml_core.symbolic.refuter import refute
from tests.symbolic.judges import proves

N, M, D, K, i, j, k, n, m = symbols("N M D K i j k n m", integer=True, positive=True)
alpha, beta, sigma = symbols("alpha beta sigma", positive=True)
h, half = Symbol("h", real=True), Rational(1, 2)

x, z, w, a, b, mu, nu = (vector(name, M) for name in ("x", "z", "w", "a", "b", "mu", "nu"))
y, c, s, r = vector("y", D), vector("c", D), vector("s", 1), vector("r", 1)
A, B, C, Phi = matrix("A", M, M), matrix("B", M, M), matrix("C", D, M), matrix("Phi", N, M)
S, V = (matrix(name, M, M, "positive definite") for name in "SV")
L, I, O = matrix("L", D, D, "positive definite"), identity(M), zeros(M)
xs, zs, ys, means = family("x", N, M), family("z", N, M), family("y", N, D), family("mu", K, M)
weights, phi, f = vector("pi", K, "positive"), function("phi", D), function("f")

E, Ez, joint, smoothed = law(x), law(z, name="z"), law(x, z, A), law(zs)
known, draws = law(x, mean=mu, covariance=S), law(xs, mean=mu, covariance=S)
prior = law(w, mean=O, covariance=I / alpha)


def gaussian(body):
    return expectation(body, x, mu, S)


def outer(u, v=None):
    return u * (u if v is None else v).T


def over(body, first=1, index=n):
    return total(index, first, N, body)


sample_mean = over(xs[m], index=m) / N
noisy = law(xs, mean=O, covariance=sigma * I)
log_ratio = ln(normal(x, mu, S) / normal(x, nu, V))
divergence = (ln(det(V) / det(S)) + trace(V.I * S) + (mu - nu).T * V.I * (mu - nu) - M) / 2
linear_gaussian = normal(y, C * x + c, L) * normal(x, mu, S)
marginal = normal(y, C * mu + c, L + C * S * C.T)
Q_start = smoothed(ln(normal(zs[1], mu, S)))
Q_moves = smoothed(over(ln(normal(zs[n], A * zs[n - 1], V)), 2))
Q_emissions = smoothed(over(ln(normal(ys[n], C * zs[n], L))))
second, lagged = (lambda n: smoothed(outer(zs[n]))), smoothed(outer(zs[n], zs[n - 1]))


def scatter(Q, covariance, count, spread):
    """Return the gradient by a covariance, what it should be, and that with a sign lost."""
    inside = covariance.I * spread * covariance.I
    return gradient(Q, covariance), (inside - count * covariance.I) / 2, (inside + count * covariance.I) / 2


# For each rule, a name: the left side, the right side, and a wrong right side.
CLAIMS = {
    Rule.GAUSSIAN_EXPECTATION: {
        "2.62": (gaussian(outer(x)), outer(mu) + S, S),
        "2.64": (gaussian(outer(x - gaussian(x))), S, S + outer(mu)),
        "a matrix": (gaussian(A * x * (B * x + a).T), A * S * B.T + A * mu * (B * mu + a).T, A * mu * (B * mu + a).T),
        "entries": (gaussian(x[i] * x[j]), S[i, j] + mu[i] * mu[j], S[i, i] + mu[i] * mu[j]),
        "a scalar times a column": (gaussian(a.T * x * x), (S + outer(mu)) * a, outer(mu) * a),
        "nested": (expectation(gaussian(x.T * z), z, nu, V), mu.T * nu, mu.T * mu),
        "a random mean": (gaussian(expectation(outer(z), z, x, V)), outer(mu) + S + V, outer(mu) + V),
        "the same name twice": (gaussian(expectation(x, x, 2 * x, V)), 2 * mu, 4 * mu),
        "by the mean": (gradient(gaussian(x.T * A * x), mu), (A + A.T) * mu, 2 * A * mu),
        "by the covariance": (gradient(gaussian(x.T * A * x), S), (A + A.T) / 2, A),
        "by a constant": (gradient(gaussian(squared_norm(x - a)), a), 2 * (a - mu), 2 * a),
        "entropy": (-gaussian(ln(normal(x, mu, S))), ln(det(S)) / 2 + M * (1 + ln(2 * pi)) / 2, ln(det(S)) / 2),
        "divergence": (gaussian(log_ratio), divergence, divergence + M / 2),
        "an index in the mean": (
            expectation(total(i, 1, M, a[i] * x), x, mu[i] * b, S),
            total(j, 1, M, a[j]) * mu[i] * b,
            a.T * mu * b,
        ),
    },
    Rule.GAUSSIAN_PAIRS: {
        "a fourth moment": (expectation(s**4, s, h, sigma), h**4 + 6 * h**2 * sigma + 3 * sigma**2, h**4 + sigma**2),
        "a squared form": (
            expectation((x.T * V * x) ** 2, x, O, S),
            trace(V * S) ** 2 + 2 * trace(V * S * V * S),
            3 * trace(V * S) ** 2,
        ),
    },
    Rule.GAUSSIAN_INTEGRAL: {
        "2.59": (integral(x * normal(x, mu, S), x), mu, S * mu),
        "2.62 as an integral": (integral(normal(x, mu, S) * outer(x), x), outer(mu) + S, S),
        "divergence as an integral": (integral(normal(x, mu, S) * log_ratio, x), divergence, -divergence),
        "2.115": (integral(linear_gaussian, x), marginal, normal(y, C * mu + c, L)),
        "3.58": (
            integral(normal(s, a.T * w, 1 / beta) * normal(w, mu, S), w),
            normal(s, mu.T * a, 1 / beta + a.T * S * a),
            normal(s, mu.T * a, beta + a.T * S * a),
        ),
        "a convolution": (
            integral(normal(s - r, h, 1 / alpha) * normal(r, 0, 1 / beta), r),
            normal(s, h, 1 / alpha + 1 / beta),
            normal(s, h, 1 / (alpha + beta)),
        ),
        "nested integrals": (integral(integral(y * linear_gaussian, x), y), C * mu + c, C * mu),
        "the posterior mean": (
            integral(x * linear_gaussian, x) / integral(linear_gaussian, x),
            (S.I + C.T * L.I * C).I * (C.T * L.I * (y - c) + S.I * mu),
            (S.I + C.T * L.I * C).I * C.T * L.I * (y - c),
        ),
        "9.49": (
            integral(x * total(k, 1, K, weights[k] * normal(x, means[k], S)), x),
            total(k, 1, K, weights[k] * means[k]),
            total(k, 1, K, means[k]),
        ),
    },
    Rule.EXPECTATION: {
        "constants": (E(A * outer(x) * B + outer(a, x)), A * E(outer(x)) * B + a * E(x).T, A * outer(E(x)) * B),
        "a form": (E(x.T * A * x), trace(A * E.cov(x)) + E(x).T * A * E(x), E(x).T * A * E(x)),
        "a transpose": (joint(outer(x, z)).T, joint(outer(z, x)), joint(outer(x, z))),
        "an entry": (joint(x[i] * z[j]), joint(outer(x, z))[i, j], joint(outer(x, z))[j, i]),
        "a diagonal": (E(diag(x) * a), diag(E(x)) * a, E(x)),
        "a random matrix": (joint(trace(A.T * B)), trace(joint(A) * B.T), trace(joint(A) * B)),
        "a random matrix times a column": (joint(B * A * x), B * joint(A * x), B * joint(A) * joint(x)),
        "a third moment": (E(2 * x[1] * outer(x)), 2 * E(x[1] * outer(x)), 2 * E(x[1]) * E(outer(x))),
        "equal arguments": (E(phi(x + x)), E(phi(2 * x)), phi(2 * E(x))),
        "a logarithm": (E(ln(alpha * sigmoid(a.T * x))), ln(alpha) + E(ln(sigmoid(x.T * a))), ln(sigmoid(a.T * E(x)))),
        "a free variable of the same name": (E(x) + x, x + E(E(x)), 2 * E(x)),
        "3.40": (E((f(x) - h) ** 2), (E(f(x)) - h) ** 2 + E((f(x) - E(f(x))) ** 2), (E(f(x)) - h) ** 2),
        "dependent": (
            joint.cov(x + z),
            joint.cov(x) + joint.cov(z) + joint.cov(x, z) + joint.cov(z, x),
            joint.cov(x) + joint.cov(z) + 2 * joint.cov(x, z),
        ),
        "independent": (E(Ez(outer(x + z - E(Ez(x + z))))), E.cov(x) + Ez.cov(z), E.cov(x)),
        "either order": (E(Ez(f(x, z))), Ez(E(f(x, z))), E(Ez(f(z, x)))),
        "13.110": (gradient(Q_start, mu), S.I * (smoothed(zs[1]) - mu), S * (smoothed(zs[1]) - mu)),
        "13.111": scatter(Q_start, S, 1, smoothed(outer(zs[1] - mu))),
        "13.113": (
            gradient(Q_moves, A),
            V.I * (over(lagged, 2) - A * over(second(n - 1), 2)),
            V.I * (over(lagged.T, 2) - A * over(second(n - 1), 2)),
        ),
        "13.114": scatter(
            Q_moves, V, N - 1, over(second(n) - A * lagged.T - lagged * A.T + A * second(n - 1) * A.T, 2)
        ),
        "13.115": (
            equation(gradient(Q_emissions, C), zeros(D, M)),
            equation(C, over(ys[n] * smoothed(zs[n]).T) * over(second(n)).I),
            equation(C, over(ys[n] * smoothed(zs[n]).T) * over(outer(smoothed(zs[n]))).I),
        ),
        "13.116": scatter(Q_emissions, L, N, over(smoothed(outer(ys[n] - C * zs[n])))),
    },
    Rule.MOMENTS: {
        "a second moment": (known(outer(x)), outer(mu) + S, outer(mu)),
        "no third moment": (known(x + x[1] ** 3 * a), mu + known(x[1] ** 3) * a, gaussian(x + x[1] ** 3 * a)),
        "2.291": (draws(outer(xs[n], xs[m])), outer(mu) + identity(N)[n, m] * S, outer(mu)),
        "2.123": (draws(sample_mean), mu, N * mu),
        "2.124": (draws(over(outer(xs[n] - sample_mean)) / N), (N - 1) * S / N, S),
        "3.63": (known.cov(a.T * x, x.T * b), a.T * S * b, a.T * S * a),
        "6.52": (prior(Phi * w), zeros(N), Phi * w),
        "6.53": (prior.cov(Phi * w), Phi * Phi.T / alpha, alpha * Phi * Phi.T),
        "noisy inputs": (
            noisy(over((w.T * (zs[n] + xs[n]) - h) ** 2)),
            over((w.T * zs[n] - h) ** 2) + N * sigma * w.T * w,
            over((w.T * zs[n] - h) ** 2) + sigma * w.T * w,
        ),
        "a conditional law": (Ez(law(x, mean=A * z, covariance=S)(x)), A * Ez(z), A * z),
    },
    Rule.DERIVATIVE_INSIDE: {
        "an expectation": (gradient(E(exp(a.T * x)), a), E(exp(a.T * x) * x), E(exp(a.T * x)) * E(x)),
        "an integral": (gradient(ln(integral(exp(a.T * x) * normal(x, mu, S), x)), a), mu + S * a, mu),
    },
}
CASES = [pytest.param(rule, *claim, id=name) for rule, claims in CLAIMS.items() for name, claim in claims.items()]
FALSE = {rule: {name: (lhs, slip) for name, (lhs, _, slip) in claims.items()} for rule, claims in CLAIMS.items()}


@pytest.mark.parametrize(("rule", "lhs", "rhs", "slip"), CASES)
def test_claim_is_proved_by_its_rule_and_its_slip_is_not(rule, lhs, rhs, slip):
    assert rule in prove(lhs, rhs).rules
    assert not proves(lhs, slip)


conditional = law(x, mean=z, covariance=S)


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (gradient(known(f(x)), mu), O),
        (d(law(x, mean=h * a, covariance=S)(sigmoid(a.T * x)), h), 0),
        (Ez(conditional(f(x, z))), conditional(Ez(f(x, z)))),
        (E(outer(x)), known(outer(x))),
        (draws(f(xs[n]) * f(xs[m])), draws(f(xs[n])) * draws(f(xs[m]))),
        (smoothed(zs[n]), smoothed(zs[m])),
        (over(smoothed(zs[n])), N * smoothed(zs[n])),
        (gaussian(x[1] / x[1] ** 2), 1 / mu[1]),
        (integral(x, x), O),
        (integral(normal(x, mu, S) + 1, x), 1),
        (integral(integral(normal(x, z, S), x), z), 1),
        (integral(x * exp(half * x.T * S * x), x), O),
    ],
    ids=str,
)
def test_claim_outside_the_rules_is_not_proved(lhs, rhs):
    assert not proves(lhs, rhs)


def test_moments_can_be_given():
    given = [equation(E(x), mu), equation(E.cov(x), S)]
    assert proves(E(x.T * A * x), trace(A * S) + mu.T * A * mu, given=given)
    assert not proves(E(x.T * A * x), trace(A * S) + mu.T * A * mu, given=given[1:])


def test_a_hypothesis_about_a_free_variable_says_nothing_of_the_random_one():
    assert not proves(joint(x), joint(z), given=equation(x, z))
    assert not proves(E(f(x.T * x)), f(1), given=equation(x.T * x, 1))


def random_column(random, depth):
    if depth == 0:
        return random.choice([x, x, z, a, A * b])
    u, v = (random_column(random, random.randrange(depth)) for _ in range(2))
    inner = random.choice([joint, Ez, known, gaussian])
    return random.choice([u - v, A * u, u[i] * v, trace(outer(u, b)) * v, diag(u) * v, total(i, 1, M, u), inner(u)])


@pytest.mark.parametrize("seed", range(20))
def test_reducing_an_expectation_keeps_its_value(seed):
    random = Random(seed)
    u, v = random_column(random, 2), random_column(random, 1)
    expr = random.choice([joint(outer(u, v)), joint.cov(u, v), known(u.T * v), gaussian(outer(u, v))])
    assert refute(*(side.subs(M, 2) for side in (expr, averaged(expr, set())))) is None
