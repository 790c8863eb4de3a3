"""The quick ways to cancel, factorise and multiply out agree with SymPy's own."""

from random import Random

import pytest
import sympy
from sympy import Dummy, Rational, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.provers import ratios
from prml_core.symbolic.provers.scalars import product_of
from prml_core.symbolic.provers.words import cancel, tidy

a, x, beta = Symbol("a"), Symbol("x"), Symbol("beta", positive=True)
LEAVES = [a, x, beta, Dummy("Atom"), sympy.pi, Rational(-2, 3), Rational(5)]
ROOTS = [sympy.exp(a + x), sympy.exp(-a), sympy.sqrt(beta + 1), 2 ** (a / 2 + 1), (beta * x) ** a]


def drawn(random, leaves, powers, depth=3):
    if depth == 0:
        return random.choice(leaves)
    left, right = (drawn(random, leaves, powers, depth - 1) for _ in range(2))
    return random.choice([left + right, left - 2 * right, left * right, left * (right or 1) ** random.choice(powers)])


@pytest.mark.parametrize("seed", range(4))
def test_a_ratio_is_cancelled_and_factorised_as_sympy_does(seed):
    random = Random(seed)
    for value in (drawn(random, LEAVES, [-1, -1, 2]) for _ in range(8)):
        multiple, above, below = sympy.cancel(value.as_numer_denom())
        assert cancel(value) == multiple * (above / below)
        powers = ratios.factored(value)
        assert sympy.cancel(product_of(powers) - value) == 0
        assert all(len(sympy.factor_list(base)[1]) == 1 for base in powers if base.free_symbols)


@pytest.mark.parametrize("seed", range(4))
def test_factors_with_roots_and_exponentials_multiply_to_the_value(seed):
    random, point = Random(seed), {a: Rational(3, 7), beta: Rational(5, 3)}
    leaves = [a, beta, Rational(2), sympy.sqrt(2), sympy.sqrt(beta), sympy.exp(-2 * a), sympy.exp(a), 2 ** (-a / 2)]
    for value in (drawn(random, leaves, [-1, 2]) for _ in range(20)):
        found, wanted = (float(y.xreplace(point)) for y in (product_of(ratios.factored(value)), value))
        assert found == pytest.approx(wanted)


@pytest.mark.parametrize("root", [*ROOTS, abs(Symbol("r", real=True)), sympy.log(x * (a + 1)), sympy.E], ids=str)
def test_what_sympy_merges_or_rewrites_still_cancels(root):
    assert cancel((root + 1) * (root - 1) / x - (root**2 - 1).expand(log=False) / x) == 0


def test_a_hidden_zero_is_no_divisor():
    with pytest.raises(Unsupported, match="divides by zero"):
        ratios.cancelled(1 / ((a + 1) ** 2 - a**2 - 2 * a - 1))


@pytest.mark.parametrize("seed", range(4))
def test_a_product_is_multiplied_out_as_sympy_does(seed):
    random = Random(seed)
    for value in (drawn(random, LEAVES + ROOTS, [2]) for _ in range(8)):
        assert tidy(value) == value.expand(log=False, basic=False)
