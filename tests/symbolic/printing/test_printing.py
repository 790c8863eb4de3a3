"""The printer is trusted, so what it prints is read back, as a mathematician would, and must keep its value."""

import itertools
import re
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import assume, given, settings
from sympy import Integer, Symbol

from prml_core.symbolic import check, d, derive, det, evaluate, identity, ln, matrix, total, trace, vector
from prml_core.symbolic.errors import Undefined
from prml_core.symbolic.expressions import Inverse, Minus, Negative, Plus, Power, Quotient, Times, Transpose
from prml_core.symbolic.printing import latex, latex_pieces
from tests.symbolic.random_expressions import M, X, Y, a, b, expressions, i

POINT = {X: [[1.3, -0.7], [0.4, 2.1]], Y: [[0.6, 1.9], [-1.2, 0.8]], a: 1.7, b: 2.9, M: 2}
TOKEN = re.compile(
    r"\\frac\{\\partial ?|\\partial a|_\{i=1\}\^\{M\}|_\{ii\}|\\mathbf\{I\}_\{M\}"
    r"|\\(?:mathbf|operatorname|mathsf)\{\w+\}|\\[a-zA-Z]+|\d+|\S"
)
LEAVES = {r"\mathbf{X}": X, r"\mathbf{Y}": Y, r"\mathbf{I}_{M}": identity(M), "a": a, "b": b}
ENDS = {"+", "-", ")", "]", "}", r"\rvert", ""}


class Reader:
    """Juxtaposition binds tighter than a sign, and ln, ∑ and ∂/∂a reach to the end of their product."""

    def __init__(self, source):
        self.tokens = [*TOKEN.findall(re.sub(r"\\[Bb]igg?[lr]|\\,", "", source)), ""]

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens[0] in wanted else None

    def until(self, closing):
        value = self.sum()
        assert self.tokens.pop(0) == closing
        return value

    def sum(self):
        value = self.signed()
        while sign := self.take("+", "-"):
            value = (Plus if sign == "+" else Minus)(value, self.product())
        return value

    def signed(self):
        return Negative(self.product()) if self.take("-") else self.product()

    def product(self):
        value = self.factor()
        while self.tokens[0] not in ENDS:
            assert not self.tokens[0].isdigit(), "a number that follows a factor needs a dot"
            self.take(r"\cdot")
            value = Times(value, self.factor())
        return value

    def factor(self):
        value = self.atom(self.tokens.pop(0))
        if self.take("_{ii}"):
            value = value[i, i]
        if self.take("^"):
            self.take("{")
            value = Transpose(value) if self.take(r"\mathsf{T}") and self.take("}") else self.raised(value)
        return value

    def raised(self, base):
        exponent = self.until("}")
        return Inverse(base) if exponent == Negative(1) else Power(base, exponent)

    def atom(self, token):
        if token in ("(", "["):
            return self.until(")" if token == "(" else "]")
        if token == r"\lvert":
            return det(self.until(r"\rvert"))
        if token == r"\operatorname{Tr}":
            return trace(self.atom(self.tokens.pop(0)))
        if token == r"\frac":
            return Quotient(*(self.take("{") and self.until("}") for _ in range(2)))
        if token.startswith(r"\frac"):
            above = None if self.take("}") else self.until("}")
            assert [self.tokens.pop(0) for _ in range(3)] == ["{", r"\partial a", "}"]
            return d(self.product() if above is None else above, a)
        if token == r"\ln":
            return ln(self.product())
        if token == r"\sum":
            return self.take("_{i=1}^{M}") and total(i, 1, M, self.product())
        if token in ("X", "Y") and self.tokens[0] == "_{ii}":
            return LEAVES[rf"\mathbf{{{token}}}"]
        return Integer(token) if token.isdigit() else LEAVES[token]


@settings(max_examples=400)
@given(expressions(3))
def test_printed_text_reads_back_to_the_same_value(expr):
    try:
        expected = evaluate(expr, POINT)
    except Undefined:
        assume(False)
    np.testing.assert_allclose(evaluate(Reader(latex(expr)).until(""), POINT), expected, rtol=1e-9, atol=1e-9)


def test_distinct_values_never_print_alike():
    level = [a, b, Integer(2)]
    for _ in range(2):
        level += [
            kind(x, y)
            for kind in (Plus, Minus, Times, Quotient)
            for x, y in itertools.product(level, level[:6] + level[-9:])
        ] + [kind(x) for kind in (Negative, Inverse, lambda x: Power(x, 2)) for x in level]
    alike = defaultdict(set)
    for expr in level:
        alike[latex(expr)].add(expr)
    groups = [group for group in alike.values() if len(group) > 1]
    assert groups
    for group in groups:
        assert len({round(evaluate(expr, POINT), 9) for expr in group}) == 1, group


@given(expressions(3))
def test_a_line_wraps_only_outside_braces(expr):
    assert all(piece.count("{") == piece.count("}") for piece in latex_pieces(expr))


def test_written_order_survives():
    assert str(Y + X - Y * a * X) == "Y + X - Y a X"
    assert str(a * (-X * Y)) == "a (-X Y)"


@pytest.mark.parametrize("name", ["<script>", "$x_1", r"\)<b>", "a}b"])
def test_names_reasons_and_labels_stay_text(name):
    odd = matrix(name, M, M)
    data, _ = derive(name, odd * X, (odd * X, name))._repr_mimebundle_()
    assert name in data["text/plain"]
    assert not re.search("<script|<b>", data["text/html"])
    assert name not in latex(odd)
    assert data["text/latex"].count("$") == 4


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (trace(X), trace(matrix("X", 2, 2))),
        (a, Symbol("a")),
        (vector("u", M)[i], Symbol("u_i")),
        (X, matrix("I_M", M, M) * identity(M)),
    ],
    ids=["two sizes", "two signs", "an entry", "the identity"],
)
def test_two_things_may_not_look_alike(first, second):
    with pytest.raises(ValueError, match="both written"):
        check(first, second)
