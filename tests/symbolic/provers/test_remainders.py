"""What an undecided claim leaves over is its difference, and holds only the reader's symbols."""

import pytest
from sympy import Symbol

from prml_core.symbolic import blocks, check, det, diag, equation, law, ln, power, product, sigmoid, total, trace
from prml_core.symbolic.errors import Unproved, Unsupported
from prml_core.symbolic.expressions import Minus, as_expression, free_variables, parts
from prml_core.symbolic.provers import prove
from prml_core.symbolic.refuter import refute
from tests.symbolic.provers.test_sums import (
    ENTRYWISE,
    FAMILIES,
    SUMS,
    A,
    B,
    I,
    N,
    S,
    U,
    c,
    data,
    half,
    lam,
    n,
    s,
    u,
    v,
    x,
)

E, r = law(u), Symbol("r", real=True)
SLIPS = {name: (lhs, false) for name, (lhs, _, false) in (FAMILIES | SUMS | ENTRYWISE).items()}
KINDS = {
    "determinants": (det(I + A * B), det(A + B) * det(U)),
    "an inverse": ((A + B).I * u, sigmoid(A * v)),
    "entries": (lam[1] * A[1, 1], trace(diag(lam) * A.T)),
    "the logarithm of a complement": (ln(1 - s), r),
    "the logarithm of a product of negatives": (ln(s * r), r),
    "the logarithm of a signed product": (ln(product(n, 1, N, c[n])), s),
    "roots": (power(s**2, half), power(det(S), half) / 3),
    "a moment": (E(u * u.T), E(u) * E(u).T),
    "a free index of the same name": (data(x[n]) + x[n], u),
}


def remainder_of(lhs, rhs):
    with pytest.raises(Unsupported, match="to one form") as raised:
        prove(as_expression(lhs), as_expression(rhs))
    return raised.value.remainder if isinstance(raised.value, Unproved) else None


@pytest.mark.parametrize("name", SLIPS | KINDS)
def test_the_remainder_is_the_difference(name):
    lhs, rhs = (SLIPS | KINDS)[name]
    left = remainder_of(lhs, rhs)
    if left is None:
        assert name not in KINDS
        return
    assert refute(lhs - rhs, left) is None
    assert free_variables(left) <= free_variables(lhs - rhs)
    assert not any(part.is_Dummy for part in parts(left))


def test_a_logarithm_keeps_the_sign_under_which_it_has_a_value():
    assert remainder_of(ln(1 - s) + r, r) == ln(Minus(1, s))


def test_what_cancels_is_not_shown():
    verdict = check(trace(A * B) + data(c[N + 1 - n]), trace(B * A) + data(c[n]))
    assert verdict.status == "undecided"
    assert verdict.remainder.free_symbols == {N}
    assert A not in free_variables(verdict.remainder)


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (equation(u, v), equation(A * u, v)),
        (blocks(u, v), blocks(u, u)),
        ((A + B + S) ** 4, total(n, 1, N, x[n] * x[n].T)),
    ],
    ids=["equations", "one block of several", "too long"],
)
def test_nothing_is_shown_where_it_would_mislead(lhs, rhs):
    assert remainder_of(lhs, rhs) is None
