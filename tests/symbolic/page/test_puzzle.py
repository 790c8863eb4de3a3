import pytest

from prml_core.symbolic import StepError, matrix
from prml_core.symbolic.page.puzzle import puzzle
from prml_core.symbolic.printing.panel import phrase_text

X, Y = matrix("X", 2, 2), matrix("Y", 2, 2)
CHAIN = ((X * Y).T.T.T, (X * Y).T, X.T * Y.T)


def test_each_step_answers_yes_or_no_and_the_wrong_one_is_mended():
    shown = puzzle(*CHAIN, mistake="The order must be reversed.", right=Y.T * X.T)
    sound, wrong = (" ".join(map(phrase_text, row.notes)) for row in shown.panel().rows[1:])
    assert sound.startswith("No.")
    assert wrong.startswith("Yes. The order must be reversed. The line should be")
    assert "Yᵀ Xᵀ" in wrong
    assert not {"✓", "✗"} & set(sound + wrong)
    assert "reversed" not in repr(shown)


def test_a_puzzle_needs_one_wrong_step_and_a_true_correction():
    with pytest.raises(StepError, match="one refuted"):
        puzzle(*CHAIN[:2])
    with pytest.raises(StepError, match="the right line must follow"):
        puzzle(*CHAIN, right=Y * X)
