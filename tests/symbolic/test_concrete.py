"""Evaluation, against NumPy, SymPy's own calculus and quadrature."""

import numpy as np
import pytest
import sympy
from scipy.integrate import dblquad
from scipy.stats import multivariate_normal
from sympy import Rational, Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    check,
    d,
    det,
    evaluate,
    exp,
    expectation,
    explicit,
    gradient,
    identity,
    integral,
    ln,
    matrix,
    normal,
    power,
    sigmoid,
    trace,
    vector,
)

N, M = symbols("N M", integer=True, positive=True)
x = Symbol("x", positive=True)
X, P, S = matrix("X", M, M), matrix("P", N, M), matrix("S", M, M, "positive definite")
u, w = vector("u", M), vector("w", M)
POINT = {X: np.array([[1.0, 2.0], [-0.5, 0.3]]), S: np.array([[2.0, 0.6], [0.6, 1.0]]), u: np.array([0.4, -0.7])}


def over_the_plane(f):
    return dblquad(lambda a, b: f(np.array([a, b])), -12, 12, -12, 12, epsabs=1e-7)[0]


def test_values_may_be_lists_of_integers():
    np.testing.assert_allclose(
        evaluate(X.I * u, {X: [[2, 1], [1, 3]], u: [1, 2]}), np.linalg.solve([[2, 1], [1, 3]], [1, 2])
    )


def test_a_log_determinant_does_not_underflow():
    assert evaluate(ln(det(x * identity(N))), {x: 1e-4, N: 300}) == pytest.approx(300 * np.log(1e-4))


@pytest.mark.parametrize(
    ("values", "message"),
    [({X: np.eye(2)}, "no value was given for u"), ({X: np.eye(2), u: [1, 2, 3]}, "does not fit M = 2")],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(ValueError, match=message):
        evaluate(X * u, values)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate(X.I, {X: np.zeros((2, 2))}), "singular"),
        (lambda: evaluate(u[N], {u: [1, 2], N: 3}), "not between 1 and M"),
        (lambda: evaluate(u[N], {u: [1, 2], N: np.inf}), "whole number"),
        (lambda: evaluate(u.T * u, {u: []}), "at least 1"),
        (lambda: evaluate(identity(N), {N: 10**6}), "would have more than"),
        (lambda: evaluate(vector("v", N + 1), {vector("v", N + 1): [1, 2]}), "no value was given for N"),
        (lambda: explicit(X, {M: 10**5}), "would have more than"),
        (lambda: explicit(X.I, {M: 6}), "16 symbolic entries"),
        (lambda: explicit(u[1] - Symbol("u_1", real=True), {M: 2}), "both be written u_1"),
    ],
)
def test_what_has_no_value_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_values_far_from_zero_keep_their_digits():
    far = {u: [1e3, 0], w: [0, 0], S: np.eye(2)}
    assert evaluate(sigmoid(u), {u: [-1000, 1000]}).tolist() == [0, 1]
    assert evaluate(ln(normal(w, u, S)), far) == pytest.approx(multivariate_normal(far[u]).logpdf(far[w]))
    assert evaluate(integral(normal(w, u, S), w), far) == pytest.approx(1)
    assert evaluate(expectation((w - u).T * (w - u), w, u, S), far | {u: [1e9, 0]}) == pytest.approx(2)


def test_two_distributions_get_different_symbols():
    Z = Chain("z", 1, 2)
    assert sympy.cancel(explicit(Distribution(Z, "a")(Z) - Distribution(Z, "b")(Z), {})) != 0


def test_explicit_matrices_agree_with_sympys_own_calculus():
    square = explicit(x * identity(M) + P.T * P, {N: 1, M: 2})
    ours = explicit(d(d(ln(det(x * identity(M) + P.T * P)), x), x), {N: 1, M: 2})
    assert sympy.cancel(ours - sympy.log(square.det()).diff(x, 2)) == 0


def test_a_gradient_has_the_shape_of_its_variable():
    np.testing.assert_allclose(
        evaluate(gradient(u.T * X * X * u, u), POINT), (POINT[X] @ POINT[X] + (POINT[X] @ POINT[X]).T) @ POINT[u]
    )


def test_the_gaussian_integral_agrees_with_quadrature():
    body = exp(u.T * w - Rational(1, 2) * w.T * S * w)
    closed = exp(Rational(1, 2) * u.T * S.I * u) * power(2 * sympy.pi, M / 2) / power(det(S), Rational(1, 2))
    expected = over_the_plane(lambda v: np.exp(POINT[u] @ v - v @ POINT[S] @ v / 2))
    assert check(integral(body, w), closed)
    assert evaluate(closed, POINT) == pytest.approx(expected)


def test_the_gaussian_expectation_agrees_with_quadrature():
    law, closed = multivariate_normal(POINT[u], POINT[S]), u.T * X * u + trace(X * S)
    assert check(expectation(w.T * X * w, w, u, S), closed)
    assert evaluate(closed, POINT) == pytest.approx(over_the_plane(lambda v: v @ POINT[X] @ v * law.pdf(v)))
    assert evaluate(normal(w, u, S), POINT | {w: [1, 2]}) == pytest.approx(law.pdf([1, 2]))
