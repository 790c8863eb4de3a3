"""A reader's own claims and working."""

from dataclasses import replace

import pytest
import sympy
from sympy import Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    ShapeError,
    Solution,
    StepError,
    Task,
    as_written,
    check,
    check_working,
    d,
    define,
    derive,
    det,
    equation,
    evaluate,
    inverse,
    ln,
    matrix,
    one_probability,
    power,
    solved,
    solved_for,
    total,
    trace,
    using,
    vector,
    without,
)

N, M = symbols("N M", integer=True, positive=True)
x = Symbol("x", positive=True)
X, Y, P = matrix("X", M, M), matrix("Y", M, M), matrix("P", N, M)
task = Task(d(trace(x * X * Y), x), without("derivative"))


def test_each_step_gets_its_own_verdict():
    working = check_working((X * Y).T, X.T * Y.T, (Y * X).T)
    assert [verdict.status for verdict in working.verdicts] == ["refuted", "proved"]
    assert not working


def test_the_counterexample_is_the_smallest_and_its_values_are_real():
    lhs, rhs = trace(X * Y), trace(X) * trace(Y)
    example = check(lhs, rhs).counterexample
    assert example.values[M] == 2
    assert evaluate(lhs, example.values) == float(example.left) != float(example.right) == evaluate(rhs, example.values)


def test_a_shape_error_points_at_the_factor():
    with pytest.raises(ShapeError, match="X Y is M×M, but P is N×M"):
        X * Y * P
    with pytest.raises(ShapeError, match="line 2"):
        check_working(P, P, P.T)


@pytest.mark.parametrize(
    ("start", "form", "line", "advice"),
    [
        (equation(2 * x, det(X)), solved_for(x), det(X) / 2, "Write both sides, as equation(left, right)."),
        (equation(2 * x, det(X)), solved_for(x), "|X| / 2", "Write both sides, as left = right."),
        (d(x * P, x), without("derivative"), equation(P, P), "Write only what that equals"),
        (d(x * P, x), without("derivative"), P.T, "Line 2 is M×N, but the line before it is N×M. Write its transpose."),
        (d(x * P, x), without("derivative"), "P^T", "Write its transpose."),
        (d(x * P, x), without("derivative"), "x", "Line 2 is a scalar, but the line before it is N×M."),
        (d(x * P, x), without("derivative"), "Q", "Line 2: Q is none of the symbols"),
        (d(x * P, x), without("derivative"), "P P", "cannot multiply"),
        (d(x * P, x), without("derivative"), None, "Expected a number or a SymPy expression"),
    ],
)
def test_an_attempt_that_does_not_fit_is_marked_and_told_what_to_write(start, form, line, advice):
    working = Task(start, form).attempt(start, line, start)
    assert not working
    assert [verdict.status for verdict in working.verdicts] == ["proved"]
    assert advice in repr(working)


def test_a_task_shows_its_hypotheses_and_holds_its_solution_to_them():
    known = equation(X * Y, Y * X)
    start, form = d(x * X * Y, x), without("derivative")
    task = Task(start, form, given=known)
    assert "You are given X Y = Y X." in repr(task.attempt())
    assert task.attempt("X Y").verdicts[0].given == (known,)
    solution = replace(derive("1.1", start, (X * Y, "Differentiate")), given=known)
    task.solved_by(solution)
    with pytest.raises(StepError, match="does not give"):
        Task(start, form).solved_by(solution)


@pytest.mark.parametrize("line", [("<=", x + 1), r"\leq x + 1", r"&\le x + 1", "≤ x + 1", "<= x + 1"])
def test_a_line_may_be_a_bound_but_in_a_task_only_if_that_is_asked_for(line):
    start, form = d(x**2 / 2, x), without("derivative")
    assert check_working(start, line).verdicts[0].sign == "<="
    assert Task(start, form, sign="<=").attempt(line).verdicts[0].sign == "<="
    for task in (Task(start, form), Task(start, form, sign=">=")):
        assert "no use for a step with <=" in repr(task.attempt(line))


def test_a_misfit_after_the_answer_is_no_solution():
    assert not Task(d(x * P, x), without("derivative")).attempt(P, P.T)


def test_restating_the_question_does_not_solve_a_task():
    assert not task.attempt()
    assert not task.attempt(task.start)
    assert not task.attempt(define("c", task.start))
    assert not task.attempt(trace(X) * trace(Y))
    assert task.attempt(d(x * trace(X * Y), x), trace(Y * X))


def test_a_task_holds_its_own_solution_to_the_form():
    with pytest.raises(StepError, match="does not solve"):
        task.solved_by(derive("1.1", task.start, (d(x * trace(X * Y), x), "Take out x")))
    with pytest.raises(ValueError, match="already"):
        Task(trace(X), without("derivative"))


def test_an_equation_must_be_solved_for_its_unknown():
    solve = Task(equation(2 * x, det(X) + x), solved_for(x))
    assert not solve.attempt(equation(x, (det(X) + x) / 2))
    assert solve.attempt(equation(x, det(X)))


def test_a_solution_may_pass_through_the_start_or_be_only_lines():
    through = derive("1.1", d(x * trace(X * Y), x), (task.start, "Put x inside"), (trace(X * Y), "Differentiate"))
    assert task.solved_by(through) is through
    assert task.solved_in(trace(X * Y))
    with pytest.raises(StepError, match="does not solve"):
        task.solved_by(derive("1.1", trace(Y * X), (trace(X * Y), "Rotate")))
    with pytest.raises(StepError, match="do not solve"):
        task.solved_in(trace(X))


def test_a_reciprocal_is_the_same_unknown_in_either_spelling():
    solve = Task(equation(2 / x, trace(X) + 1 / x), solved_for(inverse(x)))
    assert solve.attempt(equation(1 / x, trace(X)))
    assert not solve.attempt(equation(inverse(x), (trace(X) + 1 / x) / 2))


def test_forms_for_probabilities():
    Z = Chain("z", N, M)
    p = Distribution(Z, "")
    joint, split = p(Z[1], Z[2]), p(Z[1]) * p(Z[2], given=Z[1])
    assert [one_probability().fits(line) for line in (joint, split)] == [True, False]
    assert [using(p(Z[1])).fits(line) for line in (joint, split)] == [False, True]
    assert not using(p(Z[1]), joint).fits(split)
    assert [without("list of variables").fits(line) for line in (joint, p(Z), p(Z.span(1, 2)))] == [True, False, False]


def test_a_solution_names_its_own_parts_in_full_and_the_pages_in_short():
    of_page = derive("ex1.2/1", trace(X * Y), (trace(Y * X), "Rotate"))
    own = derive("ex1.3/1", 2 * trace(X * Y), (2 * trace(Y * X), "Substitute", of_page))
    lettered = derive("ex1.3/a", trace(X.T), (trace(X), "Transpose"))
    shown = Solution(own, lettered, solved("ex1.3", own, lettered, of_page))._repr_mimebundle_()[0]
    assert "solved by (Ex. 1.3.1), (Ex. 1.3a) and (1)." in shown["text/plain"]
    assert "Substitute, by (1)." in shown["text/plain"]
    assert shown["text/html"].count("(Ex. 1.3.1)") == 2


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (sympy.sin(x) ** 2 + sympy.cos(x) ** 2, 1),
        ((X + Y) ** 30, (Y + X) ** 30),
        (matrix("Z", 500, 500).I, matrix("Z", 500, 500).I),
        (total(Symbol("i", integer=True), 1, 10**9, x), 10**9 * x),
        (trace(X) ** (10**6), trace(X) ** (10**6)),
        ((power(x, 999) ** 999) ** 999, x),
        (sympy.Derivative(1 / x, x, 30), x),
        (
            1 / (power(x, 30) ** 30 + 1) + 1 / (power(x, 30) ** 30 - 1),
            2 * power(x, 30) ** 30 / (power(x**2, 30) ** 30 - 1),
        ),
        (
            1 / (1 + sympy.exp(-0.1234 * x)) + 1 / (1 + sympy.exp(0.4321 * x)),
            2 - 1 / (1 + sympy.exp(0.1234 * x)) - 1 / (1 + sympy.exp(-0.4321 * x)),
        ),
        (sum([X] * 2_000, X), 2_001 * X),
        (x * sympy.eye(13), x * sympy.eye(13)),
        (
            (trace(X) + trace(Y) + det(X) + det(Y) + trace(X * Y) + x + 1) ** 30,
            (1 + x + trace(X) + trace(Y) + det(X) + det(Y) + trace(X * Y)) ** 30,
        ),
    ],
    ids=[
        "an unknown function",
        "a long product",
        "a large matrix",
        "a long sum",
        "a high power",
        "a tower of powers",
        "a high derivative",
        "a high degree",
        "long decimals in exponents",
        "a long line",
        "a large explicit matrix",
        "a wide power",
    ],
)
def test_what_is_unknown_or_too_large_is_undecided(lhs, rhs):
    verdict = check(lhs, rhs)
    assert verdict.status == "undecided"
    assert verdict.reason in repr(verdict)


def test_a_long_sympy_sum_is_judged():
    power_of_a_sum = sum(symbols("a b c d f")) ** 8
    assert check(power_of_a_sum.expand(), power_of_a_sum)
    assert check(power_of_a_sum.expand(), power_of_a_sum + 1).status == "refuted"


def test_a_sum_of_high_degree_is_not_factorised():
    high = (power(x, 30) ** 30) ** 30
    assert check(ln(high + x + 1), ln(1 + x + high))


def test_a_claim_that_is_defined_only_between_zero_and_one_is_judged():
    mu, t = symbols("mu t")
    slope = d(t * ln(mu) + (1 - t) * ln(1 - mu), mu)
    assert check(slope, (t - mu) / (mu * (1 - mu)))
    assert 0 < check(slope, (mu - t) / (mu * (1 - mu))).counterexample.values[mu] < 1
    y, i = vector("y", M), Symbol("i", integer=True)
    assert check(d(ln(y[i]) + ln(1 - y[i]), y[i]), 1 / y[i] - 1 / (1 - y[i]))


def test_ordinary_sympy_is_read_as_sympy_means_it():
    n, k = symbols("n k")
    A = sympy.MatrixSymbol("A", n, n)
    assert check(sympy.Sum(A[k, k], (k, 0, n - 1)), sympy.Trace(A))
    assert check(sympy.Sum(k * A[k, k], (k, 0, n - 1)), sympy.Sum((k + 1) * A[k, k], (k, 0, n - 1))).status == "refuted"
    assert check(A**-2 * A, A.I)
    assert check(sympy.log(det(X) * x), ln(x * det(X)))
    assert check(0.1 * x, x / 10)


@pytest.mark.parametrize(
    ("lhs", "rhs", "error", "message"),
    [
        ("x", x, TypeError, "not str"),
        (equation(x, 1), x, ValueError, "an equation with an expression"),
        (vector("u", M)[M + 1], x, ValueError, "leaves its range"),
    ],
)
def test_bad_input_is_named(lhs, rhs, error, message):
    with pytest.raises(error, match=message):
        check(lhs, rhs)


def test_a_wanted_difference_may_be_reversed():
    u, v = vector("u", M), vector("v", M)
    task = Task(u.T * u - 2 * u.T * v + v.T * v, using(u - v))
    assert task.attempt((v - u).T * (v - u))
    assert not task.attempt((u + v).T * (u + v) - 4 * u.T * v)


def test_a_difference_of_sizes_begins_with_its_positive_term():
    assert str(as_written(N - M)) == "N - M"
