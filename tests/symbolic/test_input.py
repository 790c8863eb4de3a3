"""What a newcomer types is read as it was meant, or refused in plain words."""

import math

import numpy as np
import pytest
import sympy
from sympy import Rational, Symbol, symbols

from prml_core import symbolic
from prml_core.symbolic import (
    ShapeError,
    StepError,
    Task,
    check,
    derive,
    det,
    equation,
    expectation,
    identity,
    ln,
    matrix,
    normal,
    notation,
    total,
    trace,
    vector,
    without,
)
from prml_core.symbolic.budget import Budget
from prml_core.symbolic.refuter.evaluation import Point

M = Symbol("M", integer=True, positive=True)
i, j, k = symbols("i j k", integer=True)
x = Symbol("x", positive=True)
X, Y = matrix("X", M, M), matrix("Y", M, M)
u, v = vector("u", M), vector("v", M)


@pytest.mark.parametrize(
    ("lhs", "rhs", "status"),
    [
        (1 / 3 * x, x / 3, "proved"),
        (x ** (2 / 7), x ** Rational(2, 7), "proved"),
        (0.1 * x + 0.2 * x, 0.3 * x, "proved"),
        (1.23456789e-30 * x, 123456789 * x / 10**38, "proved"),
        (np.float32(0.1), Rational(1, 10), "proved"),
        (0.0, 0, "proved"),
        (0.333333 * x, x / 3, "refuted"),
        ((1 + 1e-12) * x, x, "refuted"),
        ((1 + 1e-15) * x, x, "undecided"),
        (math.sqrt(2) * x, sympy.sqrt(2) * x, "undecided"),
    ],
    ids=str,
)
def test_a_float_is_the_number_that_it_was_rounded_from(lhs, rhs, status):
    assert check(lhs, rhs).status == status


@pytest.mark.parametrize(
    ("write", "error", "message"),
    [
        (lambda: normal(u, v, x), ShapeError, "covariance: x is a scalar"),
        (lambda: det(X, Y), TypeError, r"takes \(operand\)"),
        (lambda: X[i, j, k], TypeError, r"takes \(matrix, row, col\)"),
        (lambda: identity(M, 2), TypeError, r"takes \(size\)"),
        (lambda: X[:, i], TypeError, "a size or an index"),
        (lambda: matrix("X", "M", "M"), TypeError, "a size or an index"),
        (lambda: matrix("X", 2.5, 2), TypeError, "a size or an index"),
        (lambda: matrix(x, M, M), TypeError, "a string"),
        (lambda: total(1, i, M, u[i]), TypeError, "a SymPy symbol"),
        (lambda: X * vector("w", Symbol("M")), ShapeError, "two sizes share a name"),
        (lambda: equation(X * u, 0), ShapeError, r"zeros\(rows, cols\)"),
        (lambda: check(X == Y, X), TypeError, r"equation\(a, b\)"),
        (lambda: check(u[0], x), ValueError, "count from 1"),
        (lambda: expectation(x, x, 0, 1), ValueError, r'vector\("x", 1\)'),
        (lambda: Task(X.I, "inverse"), TypeError, "expected a form"),
        (lambda: notation("f(#1)", x, "x"), TypeError, "expected an expression"),
        (lambda: derive(X, (X, "Copy")), TypeError, "label"),
        (lambda: derive("1", X, X), StepError, "reason is missing"),
    ],
)
def test_a_mistake_is_named(write, error, message):
    with pytest.raises(error, match=message):
        write()


@pytest.mark.parametrize(
    ("expr", "reason"),
    [
        (sympy.Sum(sympy.IndexedBase("t")[i], (i, 1, M)), "declare vector"),
        (sympy.KroneckerDelta(i, j), "identity(N)[i, j]"),
        (sympy.MatrixSymbol("A", M, M) ** k, "no rule for A**k"),
        (math.pi, "write it exactly"),
    ],
    ids=str,
)
def test_sympy_that_has_no_rule_is_undecided(expr, reason):
    assert reason in check(expr, expr).reason


def test_a_matrix_has_negative_powers():
    assert check(X**-2, X.I * X.I)
    assert check(X**-2, X.I).status == "refuted"


def test_subs_does_not_capture_a_summed_index():
    line = total(i, 1, M, u[i] * v[j]).subs(j, i)
    assert check(line, total(k, 1, M, u[k]) * v[i])
    assert check(line, u.T * v).status == "refuted"


def test_a_form_does_not_list_the_logarithm_of_what_it_has_listed():
    p, log_p = notation("p(t)", det(X)), notation(r"\ln p(t)", ln(det(X)))
    task = Task(log_p, without("trace", p, log_p))
    assert "with no trace or p(t)." in repr(task.attempt())
    assert [task.form.fits(line) for line in (p, log_p, trace(X), ln(det(X)))] == [False, False, False, True]


def test_an_empty_sum_does_not_hide_a_division_by_zero():
    a, (y, c) = vector("a", M), symbols("y c", real=True)
    start = equation(y * c, total(i, 2, M, a[i]))
    verdict = check(start, equation(y, total(i, 2, M, a[i] / c)))
    assert verdict
    assert "c ≠ 0" in map(str, verdict.conditions)
    assert check(start, equation(y, total(i, 1, M, a[i] / c))).status == "refuted"


def test_a_least_size_is_stated_without_subtraction():
    a = vector("a", M)
    assert [str(condition) for condition in check(a[2], a.T[1, 2]).conditions] == ["2 ≤ M"]


def test_every_path_counts_as_work_even_if_its_value_is_known():
    Z = symbolic.Chain("z", 5, 5)
    with pytest.raises(ValueError, match="too large"):
        Point({}, {}, {Z: (0,) * 5}, 1.0, Budget(1000)).value(symbolic.sum_over(Z, 1))


def squared_often(expr):
    for _ in range(60):
        expr = expr * expr
    return expr


def doubled_often(expr):
    for n in range(40):
        expr = symbolic.define(f"c_{n}", expr + expr)
    return expr


def huge_and_odd_claims():
    N, i, r = sympy.Symbol("N", integer=True, positive=True), *sympy.symbols("i r")
    w, three = symbolic.vector("w", N), symbolic.power(3, 1)
    return {
        "infinite sums": lambda: (symbolic.total(i, 1, sympy.oo, 1), 1),
        "whole number": lambda: (symbolic.identity(N / 2), symbolic.identity(N / 2)),
        "must be a whole number": lambda: (symbolic.total(i, 1, sympy.Rational(5, 2), i), 3),
        "size is below 1": lambda: (symbolic.identity(0), symbolic.identity(0)),
        "more than 100,000 terms": lambda: (symbolic.total(i, 1, 10**30, 1), 10**30),
        "rename the index": lambda: (symbolic.total(N, 1, 3, w[N]), 0),
        "cannot vary": lambda: (symbolic.at(symbolic.total(i, 1, r, i), r, 3), 6),
        "leaves its range": lambda: (symbolic.total(N, 0, 1, symbolic.vector("v", 3)[N]), 0),
        "1000 digits": lambda: (10**5000, 0),
        "✓ Proved": lambda: (symbolic.exp(10**9 * symbolic.ln(3)),) * 2,
        "power in the claim is too large": lambda: ((x := symbolic.exp(10**9 * symbolic.ln(3))) - 1, -1 + x),
        "too large to work with": lambda: (symbolic.power(3, N + 10**9),) * 2,
        "number in the claim is too large": lambda: (squared_often(three), 0),
        "A number in": lambda: (symbolic.product(i, 1, 99_999, i), 0),
        "left ≈ 10.48": lambda: (symbolic.total(i, 1, 20_000, 1 / i), 1),
        "power above 32": lambda: (symbolic.identity(N**10**9), 1),
        "more than 1000 digits": lambda: (sympy.Float("1e100000"), 0),
        "no rule for Derivative": lambda: (sympy.Derivative(r**2, (r, N)), 0),
        "too large to check": lambda: (symbolic.total(i, 1, 99_999, symbolic.total(r, 1, 99_999, 1)), 99_999**2),
        "in one step": lambda: (symbolic.d(doubled_often(r), r), 2**40),
        "× 10^434294481": lambda: (symbolic.exp(10**9), 1),
    }


@pytest.mark.parametrize("words", huge_and_odd_claims())
def test_huge_and_odd_input_gets_a_verdict_or_an_error_that_says_why(words):
    try:
        verdict = check(*huge_and_odd_claims()[words]())
        answer = f"{verdict} {verdict.counterexample!r}"
    except ValueError as error:
        answer = str(error)
    assert words.lower() in answer.lower()
