"""Lines that are true, and look like an answer, but are none."""

import pytest
from sympy import symbols

from prml_core.symbolic import (
    Task,
    allowing,
    as_written,
    define,
    diag,
    equation,
    fraction,
    gradient,
    identity,
    matrix,
    notation,
    power,
    solved_for,
    total,
    unit,
    using,
    vector,
    without,
)

N, i, j = symbols("N i j", integer=True, positive=True)
x = symbols("x", real=True)
A, v, w = matrix("A", N, N), vector("v", N), vector("w", N)
SLOPE, m = gradient(w.T * A * w, w), define("m", A * v, "1.1")
GAP = 2 * w[i] - v[i]


@pytest.mark.parametrize(
    "name",
    [
        notation("g", SLOPE),
        define("g", SLOPE, "7.87"),
        notation("g", gradient(2 * w.T * A * w, w) / 2, label="1"),
        notation("g", notation("h", SLOPE)),
    ],
)
def test_a_new_name_hides_nothing(name):
    working = Task(SLOPE, without("derivative")).attempt(name)
    assert all(working.verdicts)
    assert not working


def test_a_name_that_the_exercise_allows_stays_folded_at_any_index():
    row = notation("r_{#1}", total(j, 1, N, A[i, j]), i, indices=(i,))
    assert not Task(total(j, 1, N, 2 * A[1, j]), without("sum")).attempt(2 * row(1))
    task = Task(total(j, 1, N, 2 * A[1, j]), without("sum") & allowing(row))
    assert task.attempt(2 * row(1))
    assert not task.attempt(notation("r_{#1}", task.start, i, indices=(i,))(1))


@pytest.mark.parametrize(
    ("piece", "line"),
    [
        (v, A * w + 0 * v),
        (v, A * w + v - v),
        (v, A * w * (v.T * v) / (v.T * v)),
        (v, A * w + gradient(v.T * v, v) - 2 * v),
        (m, A * w + m - A * v),
        (m, m - (v.T * A.T).T + A * w),
        (v[1], A * w * v[1] / v.T[1]),
    ],
)
def test_a_piece_that_makes_no_difference_is_not_used(piece, line):
    working = Task(A * w, using(piece)).attempt(line)
    assert all(working.verdicts)
    assert not working


@pytest.mark.parametrize(
    "hidden", [unit(i, N).T * w, total(j, 1, N, identity(N)[i, j] * w[j]), diag(w)[i, i], w.T[i], notation("u", w[i])]
)
def test_an_entry_cannot_hide_on_the_right(hidden):
    task = Task(equation(2 * w[i], v[i]), solved_for(w[i]))
    working = task.attempt(equation(w[i], v[i] - hidden))
    assert all(working.verdicts)
    assert not working
    assert task.attempt(equation(w[i], v[i] / 2))


def test_an_unknown_cannot_hide_behind_a_shifted_index_or_another_spelling():
    assert not solved_for(w[i]).fits(equation(w[i], total(i, 1, N - 1, w[i + 1])))
    assert not solved_for(A * w).fits(equation(A * w, v - (w.T * A.T).T))
    assert solved_for(A * w).fits(equation(A * w, A * v))
    assert not without("inverse").fits(power(x, -1))


def test_another_entry_may_stand_on_the_right():
    assert Task(equation(w[1] + w[2], 0), solved_for(w[1])).attempt(equation(w[1], -w[2]))


def test_a_root_cannot_be_divided_away():
    both = as_written(x - 1) * (x - 2)
    working = Task(equation(both, 0), solved_for(x)).attempt(equation(fraction(both, x - 1), 0), equation(x, 2))
    assert all(working.verdicts)
    assert not working
    assert "x = 1" in repr(working)


def test_a_banned_name_for_a_matrix_bans_the_matrix():
    features = vector("phi", symbols("M", integer=True, positive=True))
    at_x = notation(r"\boldsymbol{\phi}(\mathbf{x})", features)
    assert not without(at_x).is_reached(features.T * features, at_x.T * at_x)
