import pytest
from sympy import Symbol, symbols

from prml_core.equations.hmm import inference
from prml_core.symbolic import (
    Result,
    Rule,
    StepError,
    as_written,
    assumed,
    check_working,
    d,
    derive,
    equation,
    exp,
    fraction,
    gradient,
    identity,
    ln,
    matrix,
    power,
    recall,
    total,
    trace,
    vector,
    zeros,
)

N, M, i, n = symbols("N M i n", integer=True, positive=True)
a, x, y = Symbol("a", positive=True), *symbols("x y", real=True)
A, B, Phi, w = matrix("A", N, N), matrix("B", N, N), matrix("Phi", N, M), vector("w", N)
S, U = matrix("S", N, N, "symmetric"), matrix("U", N, N, "orthogonal")
P, alpha = matrix("P", N, N, "positive definite"), vector("alpha", N, "positive")
SYMMETRY, SIGN = Result("1", S.T, S), Result("2", power(-1, 2 * n), 1)
LOGARITHM = Result("3", ln(a * a), 2 * ln(a))


@pytest.mark.parametrize(
    ("result", "bad", "good"),
    [
        (SYMMETRY, {"S": A}, {"S": Phi * Phi.T}),
        (Result("4", U.T * U, identity(N)), {"U": A}, {"U": U * U}),
        (Result("5", ln(trace(P)), ln(trace(P))), {"P": S}, {"P": P.I + Phi * Phi.T}),
        (Result("6", ln(alpha[i]), ln(alpha[i])), {"alpha": w}, {"alpha": vector("u", M, "positive")}),
        (LOGARITHM, {"a": x}, {"a": trace(P)}),
        (LOGARITHM, {"a": -1}, {"a": a + 1}),
        (SIGN, {"n": a}, {"n": N + 1}),
        (Result("7", A * A.I, identity(N)), {"A": zeros(N, N)}, {"A": A + B}),
        (Result("8", d(x * y, x), y), {"y": x}, {"y": a}),
        (Result("9", trace(A * B), trace(B * A)), {"A": Phi}, {"A": Phi.T * Phi, "B": identity(M)}),
        (Result("10", gradient(trace(A * B), A), B.T), {"A": S}, {"A": S, "B": P}),
        (inference.backward, {"n": inference.N}, {"n": inference.N - 1}),
    ],
)
def test_a_special_case_keeps_the_hypotheses(result, bad, good):
    assert recall(result.at(**good))
    with pytest.raises(ValueError, match="no special case"):
        result.at(**bad)


def test_a_condition_of_a_middle_line_is_kept_and_shown():
    cancelled = derive("1", equation(x * y, 0), (equation(fraction(x * y, x), 0), "Divide"), (equation(y, 0), "Cancel"))
    assert "Given a > 0." in repr(cancelled.at(x=a))
    assert "x ≠ 0" in repr(recall(cancelled))
    with pytest.raises(ValueError, match="no special case"):
        cancelled.at(x=0)


def test_a_summed_index_is_no_symbol_of_the_result():
    with pytest.raises(ValueError, match="no symbol named i"):
        Result("1", total(i, 1, N, w[i] ** 2), w.T * w).at(i=1)


def test_a_special_case_cannot_take_the_general_label():
    commuting = Result("9", A * B, B * A).at(B=A.I)
    with pytest.raises(StepError, match="label of its own"):
        derive(commuting, A * A.I, (A.I * A, "Both are I"))
    with pytest.raises(StepError, match="label of its own"):
        assumed(SYMMETRY.at(S=P), "it is symmetric")
    assert derive("1", S.T, (S, "Symmetry")).at(S=P).ledger() == []


def test_conditions_of_different_steps_must_hold_together():
    lines = exp(ln(x)), x, -exp(ln(-as_written(x)))
    with pytest.raises(StepError, match="do not fit together"):
        derive("1", lines[0], (lines[1], "Cancel"), (lines[2], "Do it again"))
    assert not check_working(*lines)


def test_a_result_that_restates_a_rule_is_assumed():
    result = derive("1", trace(A * B), (trace(B * A), "Rotate"), restates=Rule.CYCLIC_TRACE)
    assert [entry["kind"] for entry in result.ledger()] == ["assumed"]
    assert "✓" not in repr(result)
    assert "Rotate" in repr(result)


def test_a_scalar_may_stand_for_the_vector_of_a_gradient():
    column, scalar = vector("w", Symbol("M", integer=True, positive=True)), Symbol("s", real=True)
    case = Result("1", d(column.T * column, column), 2 * column).at(w=scalar)
    assert case.sides()[0].variable == scalar
