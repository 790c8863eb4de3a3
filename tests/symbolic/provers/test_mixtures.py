"""Mixtures, Markov chains, and claims that mix probabilities with matrices. Each judge works alone."""

from random import Random

import pytest
from sympy import S, Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Observations,
    Rule,
    any_joint,
    det,
    equation,
    family,
    gradient,
    hidden_markov,
    ln,
    markov_chain,
    matrix,
    max_over,
    mixture,
    normal,
    power,
    product,
    sum_over,
    total,
    trace,
    variational,
    vector,
    zeros,
)
from prml_core.symbolic.provers import prove
from prml_core.symbolic.provers.summing_out import summed_out
from prml_core.symbolic.refuter import refute
from tests.symbolic.judges import proves, refutes

N, K, D, j, k, m, n = symbols("N K D j k m n", integer=True, positive=True)
c = Symbol("c", real=True)
Z, X = Chain("z", N, K), Observations("x", N)
x, mu, Sigma = family("y", N, D), family("mu", K, D), family("Sigma", K, D, D, "positive definite")
pi, B, C = vector("pi", K, "positive"), matrix("B", D, D), matrix("C", D, D)
q, posterior = variational(Z), Distribution(Z, r"\theta")
mixed, hidden, chained, states = mixture(Z, X), hidden_markov(Z, X), markov_chain(X), markov_chain(Z)
second, third = markov_chain(X, order=2), markov_chain(X, order=3)
p, old = any_joint(Z, X), any_joint(Z, X, r"\theta^{\text{old}}")


def component(k):
    return normal(x[n], mu[k], Sigma[k])


def points(body):
    return total(n, 1, N, body)


def components(body, index=k):
    return total(index, 1, K, body)


def gamma(k):
    return sum_over(Z[n], Z[n, k] * posterior(Z[n]))


def second_order(last):
    return second(X[1]) * second(X[2], given=X[1]) * product(m, 3, last, second(X[m], given=(X[m - 1], X[m - 2])))


prior, emission = (product(k, 1, K, power(base, Z[n, k])) for base in (pi[k], component(k)))
density = components(pi[j] * component(j), j)
complete = product(n, 1, N, product(k, 1, K, power(pi[k] * component(k), Z[n, k])))
log_complete = points(components(Z[n, k] * (ln(pi[k]) + ln(component(k)))))
Q = sum_over(Z, posterior(Z) * log_complete)
bound = sum_over(Z, q(Z) * ln(p(X, Z) / q(Z)))
divergence = -sum_over(Z, q(Z) * ln(p(Z, given=X) / q(Z)))
entropy = -sum_over(Z, old(Z, given=X) * ln(old(Z, given=X)))
offset = x[n] - mu[j]

# For each rule, a name: the left side, the right side, and a wrong right side.
CLAIMS = {
    Rule.ONE_OF_K: {
        "9.12": (sum_over(Z[n], prior * emission), density, components(pi[j], j) * components(component(j), j)),
        "9.35": (complete, product(n, 1, N, prior) * product(n, 1, N, emission), product(n, 1, N, emission)),
        "9.36": (ln(complete), log_complete, points(components(Z[n, k] * ln(component(k))))),
        "9.39": (
            sum_over(Z[n], Z[n, j] * prior * emission) / sum_over(Z[n], prior * emission),
            pi[j] * component(j) / density,
            component(j) / density,
        ),
        "known labels": (
            gradient(log_complete, mu[j]),
            Sigma[j].I * points(Z[n, j] * offset),
            Sigma[j] * points(Z[n, j] * offset),
        ),
    },
    Rule.SUM_RULE: {
        "9.40": (
            Q,
            points(components(gamma(k) * ln(pi[k] * component(k)))),
            points(components(gamma(k) * pi[k] * ln(component(k)))),
        ),
        "9.17": (
            equation(gradient(Q, mu[j]), zeros(D)),
            equation(mu[j], points(gamma(j) * x[n]) / points(gamma(j))),
            equation(mu[j], points(gamma(j) * x[n]) / N),
        ),
        "by a covariance": (
            2 * Sigma[j] * gradient(Q, Sigma[j]) * Sigma[j],
            points(gamma(j) * (offset * offset.T - Sigma[j])),
            points(gamma(j) * offset * offset.T - Sigma[j]),
        ),
        "responsibilities sum to one": (components(points(gamma(k) * x[n])), points(x[n]), K * points(x[n])),
        "a trace": (sum_over(Z, q(Z) * trace(B * C)), trace(C * B), trace(C.T * B)),
        "9.70": (ln(p(X)), bound + divergence, bound - divergence),
        "a marginal of the posterior": (
            sum_over(Z, old(Z, given=X) * points(ln(mixed(X[n], Z[n])))),
            points(sum_over(Z[n], old(Z[n], given=X) * ln(mixed(X[n], Z[n])))),
            points(sum_over(Z[n], old(Z[n], given=X[n]) * ln(mixed(X[n], Z[n])))),
        ),
        "9.74": (
            sum_over(Z, old(Z, given=X) * ln(p(X, Z) / old(Z, given=X))),
            sum_over(Z, old(Z, given=X) * ln(p(X, Z))) + entropy,
            sum_over(Z, old(Z, given=X) * ln(p(X, Z))) - entropy,
        ),
        "a sum over paths that stays": (
            sum_over(Z, q(Z) * (ln(q(Z)) + 1) * det(B * C)),
            det(B) * det(C) * (1 + sum_over(Z, ln(q(Z)) * q(Z))),
            det(B * C) * (1 + ln(q(Z))),
        ),
    },
    Rule.MARKOV_FACTORS: {
        "9.14": (
            ln(mixed(X)),
            points(ln(sum_over(Z[n], mixed(Z[n]) * mixed(X[n], given=Z[n])))),
            points(ln(sum_over(Z[n], mixed(X[n], given=Z[n])))),
        ),
        "9.69": (p(X), sum_over(Z, p(X, Z)), sum_over(Z, p(X, given=Z))),
        "9.73": (ln(p(X, Z)), ln(p(Z, given=X)) + ln(p(X)), ln(p(Z)) + ln(p(X))),
        "9.75": (mixed(Z, given=X), product(n, 1, N, mixed(Z[n], given=X[n])), product(n, 1, N, mixed(Z[n]))),
        "a responsibility": (
            sum_over(Z, Z[n, k] * mixed(Z, given=X)),
            sum_over(Z[n], Z[n, k] * mixed(Z[n], given=X[n])),
            sum_over(Z[n], Z[n, k] * mixed(Z[n])),
        ),
        "9.30 under a mixture": (
            sum_over(Z, old(Z, given=X) * ln(mixed(X, Z))),
            sum_over(Z, old(Z, given=X) * points(ln(mixed(X[n], Z[n])))),
            sum_over(Z, old(Z, given=X) * points(ln(mixed(Z[n])))),
        ),
        "each point on its own": (
            points(sum_over(Z[n], mixed(Z[n], given=X) * ln(mixed(X[n], Z[n])))),
            points(sum_over(Z[n], mixed(Z[n], given=X[n]) * ln(mixed(X[n], Z[n])))),
            points(sum_over(Z[n], mixed(Z[n]) * ln(mixed(X[n], Z[n])))),
        ),
        "13.1": (
            p(X),
            p(X[1]) * product(n, 2, N, p(X[n], given=X.span(1, n - 1))),
            p(X[1]) * product(n, 2, N, p(X[n], given=X[n - 1])),
        ),
        "13.2": (
            chained(X),
            chained(X[1]) * product(n, 2, N, chained(X[n], given=X[n - 1])),
            product(n, 1, N, chained(X[n])),
        ),
        "13.3": (chained(X[n], given=X.span(1, n - 1)), chained(X[n], given=X[n - 1]), chained(X[n])),
        "13.3 by the sum rule": (
            chained(X.span(1, n)),
            sum_over(X.span(n + 1, N), chained(X)),
            sum_over(X.span(n, N), chained(X)),
        ),
        "13.4": (second(X), second_order(N), second(X[1]) * product(n, 2, N, second(X[n], given=X[n - 1]))),
        "13.4 by the sum rule": (sum_over(X.span(n + 1, N), second_order(N)), second_order(n), second_order(n - 1)),
        "13.122": (
            second(X[n], given=X.span(1, n - 1)),
            second(X[n], given=X.span(n - 2, n - 1)),
            second(X[n], given=X[n - 1]),
        ),
        "13.5": (
            states(Z[n + 1], Z[n - 1], given=Z[n]),
            states(Z[n + 1], given=Z[n]) * states(Z[n - 1], given=Z[n]),
            states(Z[n + 1], Z[n - 1]),
        ),
        "matrices beside a model": (
            sum_over(Z[n], c * trace(B * C) * hidden(X.span(1, n), Z[n])) / det(B),
            c * trace(C * B) * hidden(X.span(1, n)) / det(B.T),
            c * trace(C.T * B) * hidden(X.span(1, n)) / det(B),
        ),
    },
}
CASES = [pytest.param(rule, *claim, id=name) for rule, claims in CLAIMS.items() for name, claim in claims.items()]


@pytest.mark.parametrize(("rule", "lhs", "rhs", "slip"), CASES)
def test_claim_is_proved_by_its_rule_and_its_slip_is_not(rule, lhs, rhs, slip):
    assert rule in prove(lhs, rhs).rules
    assert not proves(lhs, slip)


@pytest.mark.parametrize(("rule", "lhs", "rhs", "slip"), CASES)
def test_slip_is_refuted_and_the_claim_is_not(rule, lhs, rhs, slip):
    assert refutes(lhs, slip)
    assert not refutes(lhs, rhs)


def surprise(k):
    return sum_over(Z, Z[n, k] * q(Z) * ln(q(Z)))


FALSE_CLAIMS = {
    "a third-order chain looks further back": (
        third(X[n], given=X.span(1, n - 1)),
        third(X[n], given=X.span(n - 2, n - 1)),
    ),
    "two steps shield only if they are neighbours": (
        second(X[n], given=(X[n - 1], X[n - 3], X[n - 4])),
        second(X[n], given=(X[n - 1], X[n - 3])),
    ),
    "a span may be too short to shield": (
        second(X[n], given=X.span(1, n - 1)),
        second(X[n], given=X.span(m + 1, n - 1)),
    ),
    "the order is part of the model": (second(X), chained(X)),
    "a hidden chain's posterior does not factorise": (hidden(Z, given=X), product(n, 1, N, hidden(Z[n], given=X[n]))),
    "its observations are no Markov chain": (hidden(X[n], given=X.span(1, n - 1)), hidden(X[n], given=X[n - 1])),
    "nor are any joint's states": (p(Z[n], given=Z.span(1, n - 1)), p(Z[n], given=Z[n - 1])),
    "any joint's emissions depend on the past": (p(X[n], given=(Z[n], X[n - 1])), p(X[n], given=Z[n])),
    "a mixture's steps may differ": (sum_over(Z, Z[n, k] * mixed(Z)), sum_over(Z, Z[m, k] * mixed(Z))),
    "a joint does not sum to one over its states": (sum_over(Z, p(X, Z)), S.One),
    "an observation has an index": (points(mixed(X[n])), N * mixed(X[n])),
    "observations are not counted": (sum_over(X[n], S.One) * q(Z), 3 * q(Z)),
    "a stretch of a path is not nothing": (q(Z.span(1, n)), S.One),
    "a factor of any sign stays in a maximum": (max_over(Z, c * states(Z)), c * max_over(Z, states(Z))),
    "two states are told apart": (sum_over(Z, Z[n, k] * states(Z)), sum_over(Z, Z[n, j] * states(Z))),
    "a selected state is not the summed one": (components(Z[n, k] * surprise(k)), components(surprise(k))),
    "a sum over paths binds them": (sum_over(Z, q(Z) * ln(q(Z))), q(Z) * ln(q(Z))),
    "a sum over one variable does not": (sum_over(Z[n], q(Z) * ln(q(Z))), sum_over(Z, q(Z) * ln(q(Z)))),
    "equal terms over other ranges": (points(mixed(Z[n], given=X)), total(n, 2, N, mixed(Z[n], given=X[n]))),
    "members at two indices": (components(Z[n, k] * mu[k].T * mu[j]), components(Z[n, k] * mu[k].T * mu[k])),
}


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_false_claim_is_refuted_and_not_proved(name):
    assert not proves(*FALSE_CLAIMS[name])
    assert refutes(*FALSE_CLAIMS[name])


def test_a_hypothesis_about_one_state_does_not_reach_into_a_sum_over_states():
    assert not proves(sum_over(Z[n], q(Z[n]) ** 2), K * c**2, given=equation(q(Z[n]), c))
    assert not proves(sum_over(Z, Z[n, k] * q(Z)), c, given=equation(Z[n, k], c))


def random_scalar(random, depth):
    step, state = random.choice([n, m]), random.choice([j, k])
    if depth == 0:
        probabilities = [q(Z), q(Z[step]), p(X, Z), p(Z[step], given=X[n]), ln(q(Z)), q(Z[n], Z[m])]
        return random.choice([*probabilities, *[Z[step, state]] * 3, pi[state], x[step].T * mu[state], trace(B)])
    a, b = (random_scalar(random, random.randrange(depth)) for _ in range(2))
    return random.choice(
        [
            a + b,
            ln(1 + a**2) * b,
            a / (1 + b**2),
            (a * x[step]).T * (b * mu[state]),
            components(a * b, state),
            components(Z[step, state] * a, state),
            total(step, 1, N, a * b),
            sum_over(Z[step], a * b),
            sum_over(Z, q(Z) * a),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_summing_out_keeps_the_value(seed):
    random = Random(seed)
    expr = sum_over(Z, q(Z) * random_scalar(random, 2)) + components(random_scalar(random, 2) * mu[k]).T * mu[j]
    assert refute(*(side.subs({N: 2, K: 2, D: 2}) for side in (expr, summed_out(expr, set())))) is None
