import pytest
from sympy import Symbol, symbols

from prml_core.equations.matrices import determinant_identity, woodbury
from prml_core.symbolic import (
    Result,
    Solution,
    StepError,
    assumed,
    define,
    definitions,
    derive,
    det,
    identity,
    matrix,
    recall,
    slip,
    total,
)

N, M = symbols("N M", integer=True, positive=True)
X, Y, P, R = matrix("X", M, M), matrix("Y", M, M), matrix("P", N, M), matrix("R", N, M)
transposed = Result("1.1", (X * Y).T, Y.T * X.T)


def ledger(shown):
    return shown._repr_mimebundle_()[1]["prml_ledger"]


def test_a_false_step_raises_with_the_step_and_a_small_counterexample():
    with pytest.raises(StepError, match=r"(?s)step 2 of \(1\.2\).*refuted.*≠ Xᵀ Yᵀ.*at M = 2, Y = \["):
        derive("1.2", (X * Y).T, (Y.T * X.T, "Reverse"), (X.T * Y.T, "Swap"))


def test_an_undecided_step_raises():
    n = Symbol("n", integer=True)
    with pytest.raises(StepError, match="undecided"):
        derive("1.2", total(n, 1, N, 2**n), (2 ** (N + 1) - 2, "True, but beyond the rules"))


def test_a_step_of_the_wrong_shape_raises():
    with pytest.raises(StepError, match="P is N×M, but Pᵀ is M×N"):
        derive("1.2", P, (P.T, "Transpose"))


def test_the_ledger_says_what_was_checked():
    shown = derive("1.2/3", (X * Y).T.T, ((Y.T * X.T).T, "Reverse"), (X * Y, "Again"))
    [entry] = ledger(shown)
    assert (entry["label"], entry["kind"], entry["steps"]) == ("1.2/3", "proved", 2)
    assert f'id="{entry["anchor"]}"' in shown._repr_mimebundle_()[0]["text/html"]
    assert ledger(Solution("Folded", shown)) == [entry | {"in_solution": True}]
    assert ledger(recall(shown)) == []
    assert [x["kind"] for x in ledger(definitions(define("S", X * Y, "1.3"), define("T", X)))] == ["definition"]


def test_a_citation_must_be_used():
    start, end = det(identity(N) + P * R.T), det(identity(M) + P.T * R)
    assert ledger(derive("1.2", start, (end, "Resize", determinant_identity.at(A=P, B=R))))[0]["cites"] == ["C.14"]
    for idle in (woodbury, determinant_identity.at(A=R, B=P)):
        with pytest.raises(StepError, match="makes no use"):
            derive("1.2", start, (end, "Resize", idle))


def test_a_citation_must_touch_what_the_step_changes():
    with pytest.raises(StepError, match="makes no use"):
        derive("1.2", (X * Y).T + X + X, ((X * Y).T + 2 * X, "Add", transposed))


def test_a_citation_must_be_true():
    with pytest.raises(StepError, match=r"\(1\.1\) is refuted"):
        derive("1.2", (X * Y).T, (Y.T * X.T, "Reverse", Result("1.1", (X * Y).T, X * Y)))


def test_a_result_is_not_cited_in_its_own_proof():
    with pytest.raises(StepError, match="its own proof"):
        derive(transposed, (X * Y).T, (Y.T * X.T, "Reverse", transposed))


def test_a_shared_result_is_derived_as_it_is_stated():
    with pytest.raises(StepError, match="one side to the other"):
        derive(transposed, (X * Y).T, ((X * Y).T, "Stand still"))


def test_a_false_assumption_and_a_true_slip_raise():
    with pytest.raises(StepError, match="refuted"):
        assumed(Result("1.1", X * Y, Y * X), "it would be handy")
    with pytest.raises(StepError, match="must be refuted"):
        slip("1.1", (X * Y).T, Y.T * X.T, Y.T * X.T, "No slip")
