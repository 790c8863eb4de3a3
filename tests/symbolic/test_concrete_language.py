"""Families, functions, blocks and laws at given values, against NumPy, SymPy and quadrature."""

import numpy as np
import pytest
import sympy
from scipy.integrate import quad
from scipy.stats import norm
from sympy import symbols

from prml_core.symbolic import (
    Chain,
    Observations,
    blocks,
    d,
    det,
    entrywise,
    evaluate,
    exp,
    expectation,
    explicit,
    family,
    function,
    gradient,
    integral,
    kernel,
    law,
    ln,
    markov_chain,
    matrix,
    mixture,
    normal,
    ones,
    total,
    vector,
)

N, M, D, K, n, m = symbols("N M D K n m", integer=True, positive=True)
x, t, Sigma = family("x", N, D), family("t", N, 1), family("Sigma", K, D, D, "positive definite")
z, y, mu, S = vector("z", D), vector("y", 1), vector("mu", D), matrix("S", D, D, "positive definite")
phi, k, E = function("phi", M), kernel("k"), law(z, y)
X, SPREAD = np.array([[1.0, 2], [0, -1], [3, 5]]), np.array([[2.0, 0.6], [0.6, 1]])


@pytest.mark.parametrize("held", [X, list(X), X.tolist(), X[:, :, None]])
def test_a_family_is_a_list_or_an_array(held):
    np.testing.assert_allclose(evaluate(total(n, 1, N, t[n] * x[n]), {x: held, t: [1, 2, 4]}), X.T @ [1, 2, 4])


def test_derivatives_by_a_member_and_by_its_entry():
    logs = total(n, 1, K, ln(det(Sigma[n])))
    np.testing.assert_allclose(evaluate(gradient(logs, Sigma[2]), {Sigma: [np.eye(2), SPREAD]}), np.linalg.inv(SPREAD))
    assert evaluate(d(total(n, 1, N, x[n].T * x[n]), x[3][2]), {x: X}) == 10


def test_a_function_is_a_python_function_whose_size_need_not_be_given():
    features = np.c_[np.ones(3), X**2]
    gram = evaluate(total(n, 1, N, phi(x[n]) * phi(x[n]).T), {x: X, phi: lambda v: [1, *v**2]})
    np.testing.assert_allclose(gram, features.T @ features)
    assert evaluate(k(x[1], x[3]) + k(t[1], t[2]), {x: X, t: [2, 3, 0], k: np.dot}) == 13 + 6


def test_blocks_ones_and_entrywise_products():
    value = evaluate(blocks([entrywise(S, S), ones(D)], [mu.T, 7]), {S: SPREAD, mu: [1, 2]})
    np.testing.assert_allclose(value, np.block([[SPREAD**2, np.ones((2, 1))], [np.array([[1, 2, 7]])]]))


def test_a_law_is_given_by_draws():
    np.testing.assert_allclose(evaluate(law(z).cov(z), {law(z): X}), np.cov(X.T, ddof=0))
    draws = {z: X, y: [1, 0, 2], "weights": [1, 2, 5]}
    np.testing.assert_allclose(
        evaluate(E.cov(z, y), {E: draws}), np.cov(X.T, draws[y], ddof=0, aweights=[1, 2, 5])[:2, 2]
    )


def test_independent_draws_need_only_their_moments():
    mean = total(m, 1, N, x[m]) / N
    scatter = law(x, mean=mu, covariance=S)(total(n, 1, N, (x[n] - mean) * (x[n] - mean).T))
    np.testing.assert_allclose(evaluate(scatter, {N: 7, mu: [1e6, 2], S: SPREAD}), 6 * SPREAD)


def test_any_polynomial_under_a_gaussian_agrees_with_quadrature():
    body, two = y**5 * exp(y / 2) + y**4, sympy.Integer(2)
    expected = quad(lambda v: (v**5 * np.exp(v / 2) + v**4) * norm(2, 3**0.5).pdf(v), -40, 40)[0]
    assert evaluate(expectation(body, y, two, 3), {}) == pytest.approx(expected)
    assert evaluate(integral(body * normal(y, two, 3), y), {}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("expr", "values", "message"),
    [
        (x[1], {x: [[1, 2], [3]]}, "all have one shape"),
        (x[1], {x: 3}, "a family of matrices, but its value has 0 axes"),
        (x[4], {x: X}, "not between 1 and N"),
        (t[1] * x[1], {x: X, t: [1, 2]}, "does not fit N = 2"),
        (phi(z), {z: [1], phi: [1]}, "must be a Python function"),
        (phi(z), {z: [1], phi: lambda v: None}, "must be numbers"),
        (phi(z), {z: [1], M: 2, phi: lambda v: [1, 2, 3]}, "does not fit M = 2"),
        (gradient(k(z, z), z), {z: [1], k: np.dot}, "nothing is known about the derivative of k"),
        (E(z), {E: {z: X}}, "no value was given for y"),
        (E(z), {E: {z: X, y: [1]}}, "as many of each"),
        (E(z), {E: {z: X, y: [1, 2, 3], "weights": [1, -1, 1]}}, "not negative"),
        (law(y, mean=0, covariance=1)(y**3), {}, "more than the mean and the covariance of y"),
    ],
)
def test_bad_values_are_named(expr, values, message):
    with pytest.raises(ValueError, match=message):
        evaluate(expr, values)


def test_a_mixture_and_a_markov_chain():
    Z, seen, pi, A = Chain("z", N, K), Observations("x", N), np.array([0.3, 0.7]), np.array([[0.9, 0.1], [0.4, 0.6]])
    model, chain = mixture(Z, seen), markov_chain(Z)
    assert evaluate(model(seen), {model: (pi, X**2)}) == pytest.approx(np.prod(X**2 @ pi))
    np.testing.assert_allclose(evaluate(chain(Z[3]), {chain: (pi, A), N: 4}, over=[Z[3]]), pi @ A @ A)


def test_written_out():
    sizes = {N: 2, D: 2, M: 1, K: 3}
    assert str(explicit(x[1].T * x[2], sizes)) == "x_1_1*x_2_1 + x_1_2*x_2_2"
    assert str(explicit(phi(x[2])[1], sizes)) == "phi_1(x_2_1, x_2_2)"
    assert explicit(k(x[1], x[2]) - k(x[2], x[1]), sizes) == 0
    assert str(explicit(E.cov(z[2], y), sizes)) == "-E(y)*E(z_2) + E(y*z_2)"
    assert explicit(ones(1, K) * vector("pi", K, "simplex"), sizes) == 1
    assert explicit(law(z, mean=mu, covariance=S)(z * z.T), sizes) == explicit(S + mu * mu.T, sizes)
