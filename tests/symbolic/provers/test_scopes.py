"""What the prover learns in one scope must not be used in another."""

import pytest
from sympy import Rational, symbols

from prml_core.symbolic import (
    blocks,
    check,
    d,
    define,
    det,
    diag,
    equation,
    exp,
    family,
    for_all,
    gradient,
    identity,
    inequality,
    integral,
    law,
    ln,
    matrix,
    normal,
    power,
    product,
    total,
    varying,
    vector,
    zeros,
)
from prml_core.symbolic.provers import prove
from tests.symbolic.judges import proves

N, K, D = symbols("N K D", integer=True, positive=True)
k, m, n = symbols("k m n", integer=True)
a, b = symbols("a b", real=True)
x, p, v, w = vector("x", N), vector("p", N, "positive"), vector("v", D), vector("w", D)
A, X, mu = matrix("A", D, D), family("X", N, D, D), family("mu", K, D)
S, T = (matrix(name, D, D, "positive definite") for name in "ST")
half, O = Rational(1, 2), zeros(D, D)


def later(body):
    return total(n, 2, N, body)


def beside(term, side):
    return equation(side + term, term)


FALSE_WHEN_EMPTY = {
    "a factor": (beside(later(1 / (a * x[n] + a)), a * b), "=", equation(b, 0), ()),
    "a count": (later(x[n] / (N * x[n] - x[n])), "=", Rational(1), ()),
    "a matrix": (beside(later((A * X[n]).I) * v, A * v), "=", equation(v, zeros(D)), ()),
    "a hypothesis": (beside(later(1 / x[n]), a * b), "=", equation(b, 0), [for_all(n, 2, N, equation(x[n], a))]),
    "strictness": (a * a + 2 * later(ln(a * p[n] + a)), ">", later(ln(a * p[n] + a)) + later(ln(a * p[n] + a)), ()),
}


@pytest.mark.parametrize(("lhs", "sign", "rhs", "given"), FALSE_WHEN_EMPTY.values(), ids=FALSE_WHEN_EMPTY)
def test_a_proof_that_leans_on_a_term_of_a_sum_says_that_there_is_one(lhs, sign, rhs, given):
    assert "2 ≤ N" in map(str, prove(lhs, rhs, sign=sign, given=given).conditions)


def test_a_proof_cannot_lean_on_a_sum_that_is_sure_to_be_empty_once():
    assert not proves(total(n, 1, N, total(m, 1, n - 1, x[m] / (n * x[m] - x[m]))), N)


def test_a_divisor_that_is_all_its_index_s_own_asks_for_no_term():
    verdict = check(total(n, 1, N, 1 / x[n]), 1 / x[1] + later(1 / x[n]))
    assert verdict
    assert "2 ≤ N" not in map(str, verdict.conditions)


def test_an_average_changes_with_a_member_that_is_its_mean():
    average = law(w, mean=mu[k], covariance=S)(exp(v.T * w))
    assert not proves(gradient(average, mu[k]), zeros(D))
    assert not proves(d(average, mu[k][1]), 0)


def test_a_counter_example_prints_a_law_by_its_name():
    shown = check(law(w, name="Dcal")(w), zeros(D)).counterexample.assignments()
    assert any(line.startswith(r"p_{\mathcal{D}}(") for line in shown)


def test_a_gaussian_integral_converges_by_a_hypothesis():
    gap = S - A.T * T.I * A
    mean = integral(w * normal(w, v, gap), w)
    assert check(mean, v, given=inequality(gap, ">", O))
    assert check(mean, v, given=inequality(blocks([T, A], [A.T, S]), ">", zeros(2 * D, 2 * D)))
    assert not proves(mean, v, given=inequality(gap, "<", O))
    assert not proves(mean, v, given=inequality(S + A.T * T.I * A - T, ">", O))


def test_a_root_meets_the_root_of_the_reciprocal():
    covariance = (S.I + A.T * A).I
    assert check(integral(w * normal(w, v, covariance), w), v)
    assert check(power(det(A + identity(D)), half) * power(1 / det(A + identity(D)), half), 1)
    assert not proves(power(1 / a**2, half), 1 / a)


def test_a_hypothesis_meets_a_condition_whatever_its_parts_are_called():
    named = S - define("B", A.T) * T.I * A
    assert check(ln(det(named)) * 2, 2 * ln(det(named)), given=inequality(S - A.T * T.I * A, ">", O)).conditions == ()


def test_the_inverse_of_an_inverse_of_blocks_needs_no_pivot():
    R = blocks([A, X[1]], [X[1], A])
    assert len(check(R.I.I, R).conditions) == 1


def test_a_hypothesis_is_put_in_as_it_is_written():
    Phi, U, lam = matrix("Phi", N, D), matrix("U", D, D, "orthogonal"), vector("lambda", D, "positive")
    decomposed = equation(Phi.T * Phi, U * diag(lam) * U.T)
    assert check(det(identity(D) + Phi.T * Phi), product(k, 1, D, 1 + lam[k]), given=decomposed)
    assert not proves(total(n, 1, N, 2 * x[n]), N, given=equation(2 * x[n], 1))
    assert not proves(law(w)(exp(v.T * w)), 1, given=equation(v.T * w, 0))
    c = varying("c", 1, 1, a)
    assert not proves(d(d(c, a), a), 0, given=equation(d(c, a), 0))


def test_the_refuter_finds_a_point_where_a_varying_column_is_positive():
    c = varying("c", N, 1, a)
    assert check(d(total(n, 1, N, ln(c[n])), a), total(n, 1, N, d(c, a)[n] / c[n]))
