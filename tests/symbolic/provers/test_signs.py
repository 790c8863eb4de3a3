"""What is known to be positive, and the conditions that are left to print."""

import pytest
from sympy import Symbol, symbols

from prml_core.symbolic import (
    as_written,
    blocks,
    diag,
    entrywise,
    equation,
    family,
    for_all,
    fraction,
    function,
    identity,
    inequality,
    inverse,
    law,
    ln,
    matrix,
    ones,
    power,
    solved_for,
    total,
    vector,
    without,
    zeros,
)
from prml_core.symbolic.provers.conditions import conditions
from prml_core.symbolic.provers.signs import Grade, grade
from tests.symbolic.judges import proves

N, M, K, j, k, n = symbols("N M K j k n", integer=True, positive=True)
s, beta = Symbol("s", real=True), Symbol("beta", positive=True)
x, y, c = vector("x", M), vector("y", M), vector("c", 1)
A, P, G = matrix("A", M, M), matrix("P", N, M), matrix("G", M, M, "symmetric")
S, U = matrix("S", M, M, "positive definite"), matrix("U", N, M, "orthonormal columns")
pi, z, a = vector("pi", K, "simplex"), vector("z", K, "1-of-K"), vector("a", N)
mu, Sigma, B = family("mu", K, M), family("Sigma", K, M, M, "positive definite"), family("B", K, M, M)
E = law(x, c)

GRADES = {
    Grade.DEFINITE: [
        Sigma[k],
        function("g", structure="positive")(x),
        total(k, 1, K, pi[k] * (Sigma[k] + mu[k] * mu[k].T)),
        E(S + x * x.T),
        U.T * U,
        S * S * S,
        (P.T * P).I,
        diag(entrywise(pi, pi)),
    ],
    Grade.SEMIDEFINITE: [
        z[k],
        E.cov(x),
        U * U.T,
        ones(M, M),
        G * G,
        (A * x).T * S * A * x / beta,
        x.T * y * y.T * x,
        power(s, 2),
        total(k, 2, K, Sigma[k]),
    ],
    Grade.UNKNOWN: [
        B[k],
        function("f")(x),
        E.cov(x, y),
        Sigma[j] * Sigma[k],
        mu[j] * mu[k].T,
        A * A,
        A**2,
        x.T * G * x,
        s * x.T * x,
        x.T * x / s,
        x.T * (x.T * y) * x,
        power(s, 3),
        zeros(M),
        matrix("F", M, M, "positive"),
    ],
}


@pytest.mark.parametrize(("expected", "expr"), [(known, expr) for known in GRADES for expr in GRADES[known]], ids=str)
def test_grade(expected, expr):
    assert grade(expr) == expected


def needs(claim, *given):
    return [condition for condition in conditions(claim, given) if not condition.ranged]


@pytest.mark.parametrize(
    ("claim", "given", "count"),
    [
        (total(k, 1, K, ln(pi[k]) * Sigma[k].I), [], 0),
        (total(k, 1, K, B[k].I), [], 1),
        (law(x, mean=y, covariance=G)(x), [], 1),
        (x, [equation(x, A.I * y)], 1),
        (ln(s), [inequality(s, ">", 0)], 0),
        (ln(s), [inequality(s, ">=", 0)], 1),
        (ln(s), [inequality(s, ">", -1)], 1),
        (inverse(G + beta * identity(M)), [inequality(G, ">=", zeros(M, M))], 0),
        (total(n, 1, N, ln(a[n])), [for_all(j, 1, N, inequality(a[j], ">", 0))], 0),
        (total(n, 1, N, ln(a[n])), [for_all(j, 2, N, inequality(a[j], ">", 0))], 1),
        (total(n, 1, N, ln(a[n])) + a[n], [inequality(a[n], ">", 0)], 1),
        (E(ln(c)), [inequality(c, ">", 0)], 1),
    ],
)
def test_conditions_that_remain(claim, given, count):
    assert len(needs(claim, *given)) == count


def test_a_condition_on_a_random_variable_holds_with_probability_one():
    [condition] = needs(E(ln(c)))
    assert condition.latex.endswith(r"> 0\text{ with probability one}")
    assert condition.witnesses == (E(ln(c)),)


def test_a_member_may_hide_in_its_family():
    solved = solved_for(mu[k]).fits
    assert solved(equation(mu[k], x + mu[k - 1]))
    assert not solved(equation(mu[k], total(j, 1, K, mu[j])))
    assert not solved(equation(mu[k], mu[j]))
    assert not solved_for(mu[k][1]).fits(equation(mu[k][1], mu[j][1]))
    assert solved_for(mu[k][1]).fits(equation(mu[k][1], mu[j][2]))


def test_forms_see_averages_and_blocks():
    assert not without("expectation").fits(E.cov(x))
    assert without("covariance").fits(E(x * x.T))
    assert not without("block matrix").fits(blocks(x, y))
    assert without(y).fits(law(x, mean=y, covariance=S)(x))


@pytest.mark.parametrize(
    "negate", [lambda x: -x, lambda x: fraction(-x, 2), lambda x: inverse(-x), lambda x: -x - x * x]
)
def test_nothing_is_proved_under_a_condition_that_cannot_hold(negate):
    x = as_written(Symbol("x", positive=True))
    assert proves(ln(x), ln(x) + 0 * x)
    assert not proves(ln(negate(x)), ln(negate(x)) + 0 * x)
