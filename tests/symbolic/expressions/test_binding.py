import pytest
from sympy import symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    at,
    check,
    d,
    expectation,
    gradient,
    identity,
    matrix,
    notation,
    sum_over,
    total,
    vector,
    zeros,
)
from prml_core.symbolic.expressions import free_variables

N, M, i, j = symbols("N M i j", integer=True, positive=True)
x, y = symbols("x y", real=True)
A, B, v, w = matrix("A", N, N), matrix("B", N, N), vector("v", N), vector("w", N)
Z = Chain("z", N, M)


def standard(body):
    return expectation(body, w, zeros(N), identity(N))


@pytest.mark.parametrize(
    ("expr", "free"),
    [
        (total(i, 1, j, w[i]), {j, w, N}),
        (total(i, 1, i, w[i]), {i, w, N}),
        (at(x * y, x, 2), {y}),
        (at(x, x, x), {x}),
        (standard(w.T * v), {v, N}),
        (d(y, x), {x, y}),
    ],
)
def test_a_binder_hides_its_variable_only_in_its_scope(expr, free):
    assert free_variables(expr) == free


def test_simultaneous_substitution_swaps():
    assert (A * B).subs({A: B, B: A}, simultaneous=True) == B * A
    assert A[i, j].subs([(i, j), (j, i)], simultaneous=True) == A[j, i]
    assert A[i, j].subs([(i, j), (j, i)]) == A[i, i]
    assert (x * A).subs(x, 0) == 0 * A


def test_a_bound_variable_is_renamed_rather_than_capture():
    assert check(total(i, 1, N, A[i, j]).subs(j, i), total(j, 1, N, A[j, i]))
    assert check(standard((w.T * v) ** 2).subs(v, w), w.T * w)
    assert check(at(x * y, x, 2).subs(y, x), 2 * x)


def test_a_bound_variable_is_not_replaced():
    assert standard(w.T * w).subs(w, v) == standard(w.T * w)
    assert total(i, 1, N, w[i]).subs(w[i], 1) == total(i, 1, N, w[i])


def test_a_size_changes_in_a_bound_vector_too():
    assert check(standard(w.T * w).subs(N, M), M)


def test_one_notation_at_one_index_is_one_thing():
    column_sum = notation("c_{#1}", total(i, 1, N, A[i, j]), j, indices=(j,))
    assert column_sum(i) == column_sum(i)


@pytest.mark.parametrize(
    ("expr", "old", "new"),
    [
        (d(x * y, x), y, x),
        (d(x * y, x), x, y),
        (gradient(w.T * v, w), v, A * w),
        (sum_over(Z[1], x * Z[1, 1]), x, Distribution(Z, "")(Z[1])),
    ],
)
def test_a_capture_that_renaming_cannot_avoid_is_refused(expr, old, new):
    with pytest.raises(ValueError, match="would change the meaning"):
        expr.subs(old, new)
