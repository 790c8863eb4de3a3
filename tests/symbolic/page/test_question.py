"""Exercises whose answer is a number, an array or a function."""

import numpy as np
import pytest

from prml_core.symbolic import Question, StepError

number = Question("a probability", 0.3173, within=0.01)
pair = Question("two means", [0.3173, 8.4629], within=0.01)


def test_a_blank_cell_is_not_attempted_but_zero_is():
    assert not number.attempt()
    assert "Your turn: give a probability, to within 0.01." in repr(number.attempt())
    assert number.attempt(0).status == "wrong"


def test_every_entry_must_be_within_the_tolerance():
    assert number.attempt(0.31)
    assert not number.attempt(0.30)
    assert not number.attempt(0.33)
    assert pair.attempt((0.32, 8.46))
    assert pair.attempt(np.array([0.32, 8.46], dtype=complex))
    assert "1 of the 2 entries is not within" in repr(pair.attempt([0.32, 8.4]))


@pytest.mark.parametrize(
    "wrong", [np.nan, np.inf, 0.3173 + 1j, "a third", [], [0.3173] * 3, [[1], [1, 2]], {}, lambda: None]
)
def test_what_is_no_answer_is_marked_wrong(wrong):
    assert number.attempt(wrong).status == "wrong"


def test_an_answer_is_not_broadcast():
    assert "one number, but the answer is an array of shape (2,)" in repr(Question("", [1, 1], within=0.1).attempt(1))


def test_a_transposed_answer_is_told_so():
    table = Question("a table", np.ones((3, 2)), within=0.1)
    assert "Write its transpose." in repr(table.attempt(np.ones((2, 3))))
    assert "transpose" not in repr(table.attempt(np.ones((2, 2))))


def test_no_verdict_gives_the_answer_away():
    low, high = pair.attempt([0, 0]), pair.attempt([9, 9])
    assert low == high
    shown = repr(pair) + "".join(str(mark._repr_mimebundle_()) for mark in (low, pair.attempt()))
    assert "8.46" not in shown


def test_a_function_is_called_on_a_fresh_copy_of_what_is_given():
    data = np.array([1.0, 2.0, 6.0])
    mean = Question("a function", data.mean(), within=0.01, given=(data,))
    assert not mean.attempt(lambda x: np.negative(x, out=x).mean())
    data[:] = 0
    assert mean.attempt(np.mean)
    assert not mean.attempt(np.median)
    assert not mean.attempt(3)


def test_a_question_holds_its_own_solution_to_the_answer():
    number.solved_by(0.32)
    with pytest.raises(StepError, match="does not answer"):
        number.solved_by(0.5)


@pytest.mark.parametrize(("answer", "within"), [(np.nan, 1), ([1, np.inf], 1), (1, 0), (1, np.inf)])
def test_a_question_that_cannot_be_marked_is_refused(answer, within):
    with pytest.raises(ValueError, match="finite"):
        Question("a number", answer, within=within)
