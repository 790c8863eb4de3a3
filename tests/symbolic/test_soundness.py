"""Nothing false is proved, and nothing true is refuted: on claims aimed at binders and domains, and on random ones."""

import pytest
from sympy import Rational, Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    as_written,
    at,
    check,
    d,
    det,
    equation,
    exp,
    expectation,
    identity,
    integral,
    ln,
    matrix,
    power,
    product,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    varying,
    vector,
    zeros,
)
from tests.symbolic.judges import proves, refutes

N, K, i, j, k, n = symbols("N K i j k n", integer=True, positive=True)
x, y, t = symbols("x y t", real=True)
a, alpha = Symbol("a", positive=True), vector("alpha", N, "positive")
A, S, I = matrix("A", N, N), matrix("S", N, N, "positive definite"), identity(N)
v, w, s, W = vector("v", N), vector("w", N), vector("s", 1), matrix("W", N, K)
Z, HALF = Chain("z", N, K), Rational(1, 2)
p = Distribution(Z, "")
EVEN = matrix("A", *[Symbol("L", even=True, positive=True)] * 2)


def standard(body):
    return expectation(body, w, zeros(N), I)


def score(time):
    return total(k, 1, K, Z[time, k] * W[time, k])


FALSE = {
    "all paths as constant paths": (
        sum_over(Z, exp(total(n, 1, N, score(n)))),
        power(K, N - 1) * total(k, 1, K, exp(total(n, 1, N, W[n, k]))),
    ),
    "the same under a square root's logarithm": (
        sum_over(Z, ln(total(n, 1, N, score(n) ** 2))),
        power(K, N - 1) * total(k, 1, K, ln(total(n, 1, N, W[n, k] ** 2))),
    ),
    "a moment in a double sum": (total(i, 1, N, total(j, 1, N, standard(w[i] * w[i]))), N**3),
    "a mixed moment in a double sum": (total(i, 1, N, total(j, 1, N, standard(w[i] * w[j]))), N**2),
    "a state captured by at": (at(sum_over(Z[1], t * p(Z[1])), t, p(Z[1])), sum_over(Z[1], p(Z[1]) ** 2)),
    "a vector captured by at": (at(standard(t * w[1]), t, w[1]), 1),
    "a vector captured in an integral": (
        at(integral(exp(t - squared_norm(w)), w), t, -squared_norm(w)),
        integral(exp(-2 * squared_norm(w)), w),
    ),
    "an index captured by at": (at(total(i, 1, N, t * w[i]), t, w[i]), squared_norm(w)),
    "a symbol captured by a derivative": (at(d(x * t, x), t, x), 2 * x),
    "a symbol captured by another at": (at(at(x + t, x, 1), t, x), 2),
    "an index that is declared positive, and is not": (total(i, -2, -2, power(power(i, 2), HALF)), -2),
}
TRUE = {
    "an even size": (det(-EVEN), det(EVEN)),
    "a moment in a double sum": (total(i, 1, N, total(j, 1, N, standard(w[i] * w[i]))), N**2),
    "a vector outside its own expectation": (at(standard(t * w[1] * w[1]), t, w[1]), w[1]),
    "a mean with the variable's name": (expectation(w[1], w, 2 * w, S), 2 * w[1]),
    "a covariance that is declared general": (expectation(w.T * w, w, zeros(N), A), trace(A)),
    "a nested at": (at(at(x + t, x, 1), t, x), 1 + x),
    "a whole power of a negative number": (power(-1, N + 1), -power(-1, N)),
    "a positive index that starts from zero": (total(i, 0, N, 1), N + 1),
    "an index that was not declared": (product(Symbol("m"), 1, 3, power(-1, Symbol("m"))), 1),
    "a condition that needs large values": (total(i, 1, N, 2 * ln(alpha[i] - 1)), 2 * total(i, 1, N, ln(alpha[i] - 1))),
    "a condition that needs unequal values": (total(i, 1, N, -ln(v[i] - w[i])), -total(i, 1, N, ln(v[i] - w[i]))),
    "one variable of a chain with too many paths": (total(k, 1, 10, Chain("z", N, 10)[n, k]), 1),
}
BEYOND_THE_PROVERS = {
    "a positive symbol at a real value": (at(power(a * a, HALF), a, x), x),
    "a kink far from zero": (
        expectation(power((s + 5) ** 2, HALF) * (s + 5), s, -4, 1),
        -expectation(power((s + 5) ** 2, HALF) * (s + 5), s, -6, 1),
    ),
    "a sigmoid that only looks like 1": (equation(sigmoid(1000 * a) * x, x), equation(x, 0)),
    "a step that lands where a sigmoid looks like 1": (equation(sigmoid(x - 9), 1), equation(exp(-x), 0)),
    "a quartic that looks quadratic at small whole numbers": (expectation(2 * s**4 - 5 * s**3, s, 0, 1), 6),
    "a general covariance's entry": (expectation(w[i] * w[j], w, zeros(N), A), A[i, j]),
    "a matrix that varies, at zero": (at(x * varying("A", N, N, x), x, 0), zeros(N, N)),
}
IMPOSSIBLE = {
    "a negative covariance": (expectation(w.T * w, w, zeros(N), -S), -trace(S)),
    "a power of a negative base": (power(-1, x + 1), -power(-1, x)),
    "a logarithm in an empty sum": (total(i, 1, 0, ln(-2)), 0),
    "an inverse that exists only at size 1": ((v * v.T).I * (v * v.T), I),
    "a derivative through a singular matrix": (d(det(x * v * v.T), x) * 0, 0),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_captured_variable_fools_neither_judge(name):
    assert refutes(*FALSE[name])
    assert not proves(*FALSE[name])


@pytest.mark.parametrize("name", TRUE)
def test_what_is_true_is_proved(name):
    assert check(*TRUE[name])


@pytest.mark.parametrize("name", BEYOND_THE_PROVERS)
def test_what_is_true_is_not_refuted(name):
    assert not refutes(*BEYOND_THE_PROVERS[name])


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_no_tick_stands_over_a_condition_that_cannot_hold(name):
    assert check(*IMPOSSIBLE[name]).status == "undecided"


def test_the_small_print_names_every_declaration_that_a_proof_may_use():
    assert "L even" in repr(check(det(-EVEN), det(EVEN)))
    assert "m integer" in repr(check(power(-1, 2 * as_written(Symbol("m", integer=True))), 1))
    assert "K+1 ≤ N" in repr(check(trace(identity(N - K)), N - K)).replace(" + ", "+")
    assert [*map(str, check(at(1 / as_written(x), x, y) * y, 1).conditions)] == ["y ≠ 0"]
