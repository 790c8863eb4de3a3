"""The products and integrals of Gaussians in the Kalman filter and the smoother. Each judge works alone."""

import pytest
from sympy import Rational, symbols

from prml_core.equations.lds import smoothing
from prml_core.symbolic import (
    Rule,
    check,
    define,
    derive,
    det,
    exp,
    identity,
    inequality,
    integral,
    ln,
    matrix,
    normal,
    power,
    total,
    vector,
    zeros,
)
from prml_core.symbolic.provers import prove
from prml_core.symbolic.provers.gaussians import marginalised
from tests.symbolic.judges import proves, refutes

L, D = symbols("L D", integer=True, positive=True)
A, B, C, I, O = matrix("A", L, L), matrix("B", L, L, "symmetric"), matrix("C", D, L), identity(L), zeros(L, L)
Gamma, V, V_next = (matrix(name, L, L, "positive definite") for name in ("Gamma", "V", "Vhat"))
Sigma = matrix("Sigma", D, D, "positive definite")
x, (y, z, mu, mu_next) = vector("x", D), (vector(name, L) for name in ("y", "z", "mu", "muhat"))

P = define("P", A * V * A.T + Gamma)
K, J = define("K", P * C.T * (C * P * C.T + Sigma).I), define("J", V * A.T * P.I)
W = define("W", (I - J * A) * V)
filtered, moved, predicted = normal(y, mu, V), normal(z, A * y, Gamma), normal(z, A * mu, P)
later, back, mean = normal(z, mu_next, V_next), normal(y, mu + J * (z - A * mu), W), mu + J * (mu_next - A * mu)
smoothed = integral(later * back, z)

# The left side, the right side, and a wrong right side.
CLAIMS = {
    "equal integrands": (
        integral(later * filtered * moved / predicted, z),
        smoothed,
        integral(later * normal(y, mu + J * (z - mu), W), z),
    ),
    "a factor enters": (
        filtered * integral(later * moved / predicted, z),
        smoothed,
        integral(later * back, z) * filtered,
    ),
    "inside another integral": (
        integral(y * (filtered * integral(later * moved / predicted, z)), y),
        integral(y * smoothed, y),
        integral(z * smoothed, y),
    ),
    "for any J and W": (smoothed, normal(y, mean, W + J * V_next * J.T), normal(y, mean, W + J.T * V_next * J)),
}


@pytest.mark.parametrize(("lhs", "rhs", "slip"), CLAIMS.values(), ids=CLAIMS)
def test_smoother_step_is_proved_and_its_slip_is_not(lhs, rhs, slip):
    assert Rule.INTEGRANDS in prove(lhs, rhs).rules
    assert not proves(lhs, slip)
    assert refutes(lhs, slip)


bell, F, G = normal(z, mu, V), define("F", A * A), define("G", A.T * B * A)
FALSE_CLAIMS = {
    "a factor that holds the variable stays outside": (later * integral(bell, z), integral(later * bell, z)),
    "an integral in a divisor stays there": (
        filtered / integral(later * bell, z),
        integral(filtered / later * bell, z),
    ),
    "the variables differ": (integral(moved * filtered, z), integral(moved * filtered, y)),
    "factors keep their order": (A * integral(F.T * bell, z), integral(F.T * bell * A, z)),
    "a name stays unsymmetric": (integral(F * z * bell, z), F.T * mu),
    "two names stay two": (integral((F - G) * z * bell, z), (G - F) * mu),
    "a name that holds the variable is no constant": (integral((u := define("u", A * z)) * bell, z), u),
}
FALSE = {Rule.INTEGRANDS: FALSE_CLAIMS}


@pytest.mark.parametrize(("lhs", "rhs"), FALSE_CLAIMS.values(), ids=FALSE_CLAIMS)
def test_false_claim_about_integrals_is_not_proved(lhs, rhs):
    assert not proves(lhs, rhs)


def test_a_name_is_definite_only_if_that_is_known():
    lhs, rhs = integral(exp(-z.T * G * z / 2), z), integral(exp(-(z - mu).T * G * (z - mu) / 2), z)
    assert not proves(lhs, rhs)
    assert proves(lhs, rhs, given=inequality(G, ">", O))


@pytest.mark.parametrize("covariance", [(I - K * C) * P, W, V + J * (V_next - P) * J.T])
def test_updated_covariance_is_definite_and_needs_no_condition(covariance):
    assert check(covariance, O, sign=">")
    verdict = check(integral(normal(z, mu, V) * ln(det(covariance)), z), ln(det(covariance)))
    assert verdict
    assert not verdict.conditions


@pytest.mark.parametrize(
    "other",
    [(I - 2 * K * C) * P, (I - K * C) * V, (I - J * A) * B, V + J * (B - P) * J.T, V - J * (V_next + P) * J.T],
)
def test_other_difference_is_not_definite_and_keeps_its_condition(other):
    assert not proves(other, O, sign=">")
    assert prove(ln(det(other)), ln(det(other))).conditions


@pytest.mark.parametrize("sign", [">", ">="])
@pytest.mark.parametrize(
    "other",
    [
        V - V * C.T * Sigma.I * C * V,
        V - V * A.T * (A * V * A.T + B).I * A * V,
        V - V * A.T * (A * V * A.T - Gamma).I * A * V,
        V - V * A.T * (A.T * V * A + Gamma).I * A * V,
        (I - J * A) * V - Gamma,
        (J * A - I) * V,
    ],
)
def test_a_near_miss_of_an_updated_covariance_has_no_sign(other, sign):
    assert not proves(other, O, sign=sign)
    assert refutes(other, O, sign=sign)


def test_a_name_on_one_side_may_be_any_matrix_but_loses_its_body():
    back = normal(y, mu + J * (z - A * mu), define("W", (V.I + A.T * Gamma.I * A).I))
    assert proves(integral(integral((y - mean) * (z - mu_next).T * back * later, y), z), J * V_next)
    assert not proves(integral(integral((y - mean) * (y - mean).T * back * later, y), z), J * V_next * J.T)


def test_what_was_declared_of_an_index_is_not_believed_under_its_sum():
    i, size = symbols("i N", integer=True, positive=True)
    w = vector("w", 2)
    bell, magnitude = normal(w, zeros(2), identity(2)), power(power(i, 2), Rational(1, 2))
    left, right = (total(i, size - 20, size - 19, integral(x * bell, w)) for x in (magnitude, i))
    assert not proves(left, right)
    assert check(left, right).status == "refuted"


def test_a_marginal_is_found_whatever_form_its_covariance_is_given():
    average = integral(smoothing.reverse.rhs * smoothing.gamma_next, smoothing.z_next)
    assert proves(average, smoothing.belief.rhs)
    assert not proves(average, normal(smoothing.z_n, smoothing.mu_hat, smoothing.W))


def test_only_a_linear_mean_with_fixed_noise_gives_a_gaussian_marginal():
    w, y, m, V = vector("w", L), vector("y", L), vector("m", L), matrix("V", L, L, "positive definite")

    def marginal(mean, noise):
        return marginalised(integral(normal(y, mean, noise) * normal(w, m, V), w))

    assert check(marginal(A * w + m, I), normal(y, A * m + m, I + A * V * A.T))
    for mean, noise in [(w * w.T * m, I), (w, I + w * w.T), (w, B)]:
        assert marginal(mean, noise) == integral(normal(y, mean, noise) * normal(w, m, V), w)


def test_what_must_be_positive_is_not_also_said_not_to_be_zero():
    i, j = symbols("i j", integer=True, positive=True)
    v = vector("v", L)
    claim = total(j, 1, L, ln(v[j])) + 1 / v[i]
    assert [str(x) for x in check(claim, 1 * claim + 0).conditions] == ["1 ≤ i ≤ L", "v_j > 0"]
    steps = derive("1.1", ln(v[i]) - ln(v[i]), (0, "Cancel"), (1 / v[i] - 1 / v[i], "Add nothing"))
    assert "v_i > 0" in str(steps)
    assert "≠" not in str(steps)


def test_a_word_that_grows_as_it_is_turned_is_left_alone():
    corrected = normal(z, A * mu + K * (x - C * A * mu), (I - K * C) * V)
    assert not proves(normal(x, C * z, Sigma) * predicted, normal(x, C * A * mu, C * P * C.T + Sigma) * corrected)
