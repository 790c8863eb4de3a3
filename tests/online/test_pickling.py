"""Forms hold lambdas and closures, and must open in a Python whose bytecode is different."""

import math
import pickle
import pickletools

import pytest
from sympy import symbols

from prml_core.online.pickling import dumps
from prml_core.symbolic import allowing, d, define, equation, matrix, solved_for, trace, using, without

N = symbols("N", integer=True, positive=True)
x = symbols("x", positive=True)
A = matrix("A", N, N)
c = define("c", trace(A), "1.1")


def copied(value):
    content = dumps(value)
    assert "CodeType" not in [argument for _, argument, _ in pickletools.genops(content)]
    return pickle.loads(content)


@pytest.mark.parametrize("form", [without("derivative", c) & using(x), solved_for(x) & allowing(c)])
def test_a_form_judges_as_before(form):
    lines = [d(x * c, x), c, x * trace(A), trace(A), equation(x, c), equation(x, x * c)]
    before = [form.is_reached(line, lines[0]) for line in lines]
    assert set(before) == {True, False}
    form, lines = copied((form, lines))
    assert [form.is_reached(line, lines[0]) for line in lines] == before


def test_lambdas_that_share_a_line_or_nest_are_told_apart():
    double, root, adder = lambda n: 2 * n, lambda n: math.sqrt(n), lambda n: lambda m: n + m
    double, root, adder, add_one = copied((double, root, adder, adder(1)))
    assert (double(9), root(9), adder(3)(9), add_one(9)) == (18, 3, 12, 10)


def test_a_closure_keeps_its_values_its_defaults_and_itself():
    last, step = 1, 2

    def skipping(n: int, by=step, *, times=1) -> int:
        return last if n <= 0 else times * n * skipping(n - by)

    assert copied(skipping)(5) == 15
    assert copied(lambda values: [value + last for value in values])([1, 2]) == [2, 3]


def test_a_function_without_source_is_refused():
    with pytest.raises(pickle.PicklingError, match="source"):
        dumps(eval("lambda: 1"))
