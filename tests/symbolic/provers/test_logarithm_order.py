"""Two logarithms are ordered as their arguments are. Each judge works alone."""

import pytest
from sympy import symbols

from prml_core.symbolic import check, for_all, inequality, ln, matrix, total, vector
from tests.symbolic.judges import proves, refutes

N, K, n, k = symbols("N K n k", integer=True, positive=True)
a, (s, u) = symbols("a", real=True), symbols("s u", positive=True)


def test_the_likelihood_of_bits_is_bounded():
    pi, P = vector("pi", K, "positive"), matrix("P", N, K, "positive")
    at_most_one = for_all(n, 1, N, for_all(k, 1, K, inequality(P[n, k], "<=", 1)))
    likelihood, bound = (total(n, 1, N, ln(total(k, 1, K, term))) for term in (pi[k] * P[n, k], pi[k]))
    assert check(likelihood, bound, sign="<=", given=at_most_one)
    assert not proves(likelihood, bound, "<", at_most_one)
    assert not proves(likelihood, bound, "<=")


@pytest.mark.parametrize(
    ("lhs", "sign", "rhs"),
    [
        (ln(s + u), "<=", ln(s)),
        (a * ln(s + u), ">=", a * ln(s)),
        (-ln(s + u), ">=", -ln(s)),
        (ln(s + u) + ln(s), ">=", 0),
        (2 * ln(s + u), ">=", ln(s)),
        (ln(s + a * a), ">", ln(s)),
        (total(n, 2, N, ln(s + u)), ">", total(n, 2, N, ln(s))),
        (total(n, 1, N, ln(s + u)), ">=", total(n, 2, N, ln(s))),
    ],
)
def test_a_false_order_is_not_proved(lhs, sign, rhs):
    assert not proves(lhs, rhs, sign)
    assert refutes(lhs, rhs, sign)
