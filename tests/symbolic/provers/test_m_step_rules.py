"""The sum prover's rules for an M step: Kronecker deltas, division by a sum, equivalences and selection."""

import pytest
from sympy import Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Rule,
    check,
    d,
    equation,
    exp,
    identity,
    ln,
    matrix,
    power,
    product,
    sum_over,
    total,
    unit,
    vector,
)
from tests.symbolic.judges import proves, refutes

N, K = symbols("N K", integer=True, positive=True)
i, j, k, l, n = symbols("i j k l n", integer=True)
s, t = Symbol("s", real=True), Symbol("t", real=True)
A, C, u, w = matrix("A", K, K, "positive"), matrix("C", K, K), vector("u", K), vector("w", K, "positive")
Z = Chain("z", N, K)
p = Distribution(Z, "")


def over(index, body):
    return total(index, 1, K, body)


def mean(body):
    return sum_over(Z, p(Z) * body)


score = over(i, over(l, mean(Z[n - 1, i] * Z[n, l]) * ln(A[i, l])))
selected = product(k, 1, K, w[k] ** Z[n, k])

TRUE = {
    Rule.ENTRIES: {
        "a derivative picks one term": (d(score, A[j, k]), mean(Z[n - 1, j] * Z[n, k]) / A[j, k]),
        "an entry of a product": (over(k, Z[n, k] * (C * u)[k]), over(k, over(l, Z[n, k] * C[k, l] * u[l]))),
    },
    Rule.LINEARITY: {
        "shares sum to one": (over(k, mean(Z[n, k]) * u[k] / over(j, mean(Z[n, j]) * u[j])), 1),
        "independent sums factorise": (
            Z[n, i] * over(j, over(k, u[j] * w[k])) / over(k, w[k]),
            Z[n, i] * over(j, u[j]),
        ),
    },
    Rule.EQUIVALENCE: {
        "clear a divisor": (equation(mean(Z[n, k]) / w[k], s), equation(w[k], mean(Z[n, k]) / s)),
    },
    Rule.ONE_OF_K: {
        "a product selects": (selected, over(k, Z[n, k] * w[k])),
        "two products select": (
            product(k, 1, K, product(j, 1, K, A[j, k] ** (Z[1, j] * Z[n, k]))),
            over(j, over(k, Z[1, j] * Z[n, k] * A[j, k])),
        ),
    },
    Rule.ALGEBRA: {"a power is an exponential": (selected * power(w[k], s), selected * exp(s * ln(w[k])))},
    Rule.SPLIT: {"count the paths": (sum_over(Z, 1), power(K, N))},
}

FALSE = {
    Rule.ENTRIES: {
        "the indices are swapped": (d(score, A[j, k]), mean(Z[n - 1, k] * Z[n, j]) / A[j, k]),
        "the range may miss the entry": (d(total(i, 2, K, Z[n, i] * u[i]), u[k]), Z[n, k]),
        "the range stops short": (d(total(i, 1, K - 1, Z[n, i] * u[i]), u[k]), Z[n, k]),
        "a shifted index": (d(total(i, 2, K, Z[n, i] * u[i - 1]), u[k]), Z[n, k]),
        "two free indices may differ": (d(Z[n, j] * u[j], u[k]), Z[n, j]),
        "two free indices may agree": (d(Z[n, j] * u[j], u[k]), 0),
        "the diagonal only": (d(over(i, Z[n, i] * C[i, i]), C[j, k]), Z[n, j]),
        "a square has two factors": (d(over(i, Z[n, i] * u[i] ** 2), u[k]), Z[n, k] * u[k]),
        "the normaliser varies too": (d(Z[n, k] * w[k] / over(j, w[j]), w[k]), Z[n, k] / over(j, w[j])),
        "a transposed product": (Z[n, k] * (C.T * u)[k], Z[n, k] * over(l, C[k, l] * u[l])),
        "a delta summed twice": (Z[n, k] * over(i, over(j, identity(K)[i, j])), Z[n, k]),
        "an outer product turned round": (Z[n, k] * (unit(j, K) * u.T)[k, i], Z[n, k] * (u * unit(j, K).T)[k, i]),
    },
    Rule.LINEARITY: {
        "a divisor holds the index": (over(k, Z[n, k] / over(j, A[k, j])), 1 / over(j, A[j, j])),
        "an inner index is captured": (
            Z[n, i] * over(k, w[k] / over(j, A[k, j])),
            Z[n, i] * over(k, w[k] / over(j, A[j, j])),
        ),
        "rows for columns": (Z[n, j] * over(k, A[j, k] / over(l, A[l, k])), Z[n, j]),
        "tied sums do not factorise": (Z[n, i] * over(k, u[k] * w[k]), Z[n, i] * over(k, u[k]) * over(k, w[k])),
        "a ratio of sums": (Z[n, i] * over(k, u[k]) / over(k, w[k]), Z[n, i] * over(k, u[k] / w[k])),
        "another range": (total(n, 2, N, mean(Z[n, k])) / total(n, 1, N, mean(Z[n, k])), 1),
        "the log of a sum": (ln(total(n, 1, N, mean(Z[n, k]))), total(n, 1, N, ln(mean(Z[n, k])))),
        "a divisor holds the variable": (mean(1 / selected), 1 / mean(selected)),
    },
    Rule.EQUIVALENCE: {
        "the factor may be zero": (equation(s * mean(Z[n, k]), s * t), equation(mean(Z[n, k]), t)),
        "an entry may be zero": (equation(u[k] * mean(Z[n, k]), u[k] * t), equation(mean(Z[n, k]), t)),
        "an indicator may be zero": (equation(Z[n, k] * s, 0), equation(s, 0)),
        "a sum may be zero": (equation(over(j, Z[n, j] * u[j]) * s, 0), equation(s, 0)),
        "another entry is the divisor": (
            equation(u[k] * s * total(k, 2, K, Z[n, k] / u[k]) + u[k] * t, 0),
            equation(s * total(k, 2, K, Z[n, k] / u[k]) + t, 0),
        ),
        "a sign is lost": (equation(mean(Z[n, k]) / w[k] + s, 0), equation(w[k], mean(Z[n, k]) / s)),
        "one side always holds": (equation(over(k, Z[n, k]), 1), equation(s, 1)),
        "a root is gained": (equation(s, mean(Z[n, k])), equation(s**2, mean(Z[n, k]) ** 2)),
    },
    Rule.ONE_OF_K: {
        "not every state": (product(k, 2, K, w[k] ** Z[n, k]), total(k, 2, K, Z[n, k] * w[k])),
        "a product over time": (product(n, 1, N, w[k] ** Z[n, k]), total(n, 1, N, Z[n, k] * w[k])),
        "the variable moves with the state": (product(k, 1, K, w[k] ** Z[k, k]), over(k, Z[k, k] * w[k])),
        "the variable moves with an inner index": (
            product(k, 1, K, product(n, 1, N, w[k] ** Z[n, k])),
            over(k, Z[n, k] * product(n, 1, N, w[k])),
        ),
        "the exponent is a sum": (product(k, 1, K, w[k] ** (Z[n, k] + 1)), over(k, Z[n, k] * w[k] ** 2)),
        "the exponent is doubled": (product(k, 1, K, w[k] ** (2 * Z[n, k])), over(k, Z[n, k] * w[k])),
        "the indicator is a factor": (product(k, 1, K, w[k] * Z[n, k]), over(k, Z[n, k] * w[k])),
    },
    Rule.ALGEBRA: {
        "the exponent changes sign": (selected * power(w[k], s), selected * exp(-s * ln(w[k]))),
        "the logarithm is squared": (selected * power(w[k], 2 * s), selected * exp(s * ln(w[k]) ** 2)),
        "the logarithm is added": (selected * power(w[k], s), selected * exp(s + ln(w[k]))),
    },
    Rule.SPLIT: {"the count is upside down": (sum_over(Z, 1), power(N, K))},
}


def cases(claims):
    return [pytest.param(rule, *claim, id=name) for rule, named in claims.items() for name, claim in named.items()]


@pytest.mark.parametrize(("rule", "lhs", "rhs"), cases(TRUE))
def test_true_claim_is_proved_by_its_rule(rule, lhs, rhs):
    assert rule in check(lhs, rhs).rules


@pytest.mark.parametrize(("rule", "lhs", "rhs"), cases(FALSE))
def test_false_claim_is_not_proved(rule, lhs, rhs):
    assert not proves(lhs, rhs)


@pytest.mark.parametrize(("rule", "lhs", "rhs"), cases(FALSE))
def test_false_claim_is_refuted(rule, lhs, rhs):
    assert refutes(lhs, rhs)
