from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx
from sympy import Symbol, symbols

from prml_core.equations.hmm import model as hmm
from prml_core.equations.rvm import regression as rvm
from prml_core.symbolic import (
    Chain,
    Distribution,
    as_written,
    check,
    equation,
    exp,
    fraction,
    identity,
    inverse,
    ln,
    matrix,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    vector,
    zeros,
)
from prml_core.symbolic.expressions import Equation, shape
from tests.book_steps import deriving_notebooks, solutions_of
from tests.symbolic.judges import refutes

N, M, K, i = symbols("N M K i", integer=True, positive=True)
x, y = symbols("x y", real=True)
A, B, C, S = matrix("A", N, N), matrix("B", N, N), matrix("C", N, N), matrix("S", N, N, "positive definite")
Phi, t, v, w = matrix("Phi", N, M), vector("t", N), vector("v", N), vector("w", M)


def zero_up_to_five(size):
    return as_written(size - 1) * (size - 2) * (size - 3) * (size - 4) * (size - 5)


@pytest.mark.parametrize("size", [N, M, K])
def test_each_size_is_tried_above_five_with_the_others_above_one(size):
    others = trace(identity(N) - identity(N) / N) * (M - 1) * (K - 1) * trace(identity(M)) * trace(identity(K))
    assert refutes(zero_up_to_five(size) * others, 0)


def test_a_size_is_tried_above_five_where_another_must_be_larger():
    assert refutes(zero_up_to_five(M) * trace((Phi.T * Phi).I), 0)


@pytest.mark.parametrize("states", [3, 6, K])
def test_a_chain_is_tried_beyond_one_step(states):
    Z = Chain("z", N, states)
    assert refutes(Distribution(Z, "")(Z), Distribution(Z, "")(Z[1]))
    assert refutes(zero_up_to_five(N) * Z[1, 1] + zero_up_to_five(N), 0)


def test_what_cannot_be_tried_at_a_large_size_is_not_proved():
    Z = Chain("z", N, 12)
    verdict = check(sum_over(Z, Distribution(Z, "")(Z)), 1)
    assert verdict.status == "undecided"
    assert "N above 5" in verdict.reason


def test_intervals_that_are_too_wide_count_for_nothing():
    huge = exp(exp(exp(exp(as_written(x) ** 2 + 9))))
    assert check(huge, huge).status == "undecided"


SOLVED = {
    "a lost transpose": (equation(B.T * v, t), equation(v, B.I * t), equation(v, B.T.I * t)),
    "the wrong side": (equation(B * S, A), equation(B, S.I * A), equation(B, A * S.I)),
    "the wrong order": (equation(A * B * v, t), equation(v, A.I * B.I * t), equation(v, B.I * A.I * t)),
    "neither is solved": (equation(A * B * v, t), equation(A * v, B.I * t), equation(B * v, A.I * t)),
    "solved on the right": (equation(A * v, t), equation(A.T.I * t, v), equation(A.I * t, v)),
    "a sign": (equation(A * v + t, zeros(N)), equation(v, A.I * t), equation(v, -A.I * t)),
    "the normal equations": (
        equation(Phi.T * (t - Phi * w), zeros(M)),
        equation(w, (Phi.T * Phi).I * Phi.T * t / N),
        equation(w, (Phi.T * Phi).I * Phi.T * t),
    ),
    "an inverse on the left": (
        equation(S * A * A.T, N * identity(N)),
        equation(S.I, A.T * A / N),
        equation(S.I, A * A.T / N),
    ),
    "a logarithm": (equation(ln(x), y), equation(x, exp(-as_written(y))), None),
    "an irrational root": (equation(x**2, 2), equation(x**2, 3), equation(2 * x**2, 4)),
    "a sigmoid": (equation(sigmoid(v), t), equation(t, sigmoid(-v)), equation(t, sigmoid(v))),
    "an entry": (
        equation(N * v[i], total(i, 1, N, t[i])),
        equation(v[i], t[i]),
        equation(v[i], total(i, 1, N, t[i]) / N),
    ),
    "a sign that the domain forbids": (
        hmm.A_update.lhs,
        equation(hmm.A[hmm.j, hmm.k], -hmm.moves / hmm.departures),
        hmm.A_update.rhs,
    ),
    "a size in an update that is implicit": (
        rvm.beta_update.lhs,
        equation(inverse(rvm.beta), squared_norm(rvm.t - rvm.Phi * rvm.m) / (rvm.N - rvm.M * rvm.gamma(1))),
        rvm.beta_update.rhs,
    ),
}


@pytest.mark.parametrize("name", SOLVED)
def test_a_slip_in_solving_is_refuted_either_way_round(name):
    start, wrong, right = SOLVED[name]
    assert check(start, wrong).status == check(wrong, start).status == "refuted"
    assert right is None or check(start, right)


@pytest.mark.parametrize("path", deriving_notebooks(), ids=lambda path: path.stem)
def test_a_wrong_sign_or_factor_is_refuted_in_each_equation_that_the_book_sets(path):
    for task, answer in solutions_of(path):
        if isinstance(answer, Equation) and answer.right != zeros(*shape(answer)):
            for wrong in (-answer.right, 2 * answer.right):
                assert check(task.start, equation(answer.left, wrong)).status == "refuted", (task.start, wrong)


def test_a_tiny_gap_is_not_taken_for_a_solution():
    tiny = exp(-1000 - as_written(x) ** 2)
    assert not refutes(equation(tiny, 0), equation(1, 0))


def test_an_equivalence_whose_conditions_leave_out_the_roots_is_not_proved():
    nothing = fraction(0, as_written(x - 1) * (x - 2))
    assert check(equation(2 * x, 2), equation(x + nothing, 2)).status == "undecided"


def test_threads_get_the_same_verdicts_and_leave_the_precision_alone():
    a = Symbol("a", positive=True)
    claims = [(ln(a * (a + n)), ln(a) + ln(a + n) + fraction(n % 2, 10**60)) for n in range(1, 41)]
    before = ctx.prec
    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(lambda claim: check(*claim).status, claims)] == ["refuted", "proved"] * 20
    assert ctx.prec == before
