"""No slip in any step of the book gets past the provers."""

from itertools import islice
from random import Random

import pytest

from prml_core.symbolic.expressions import Equation, shape
from tests.book_steps import MAIN_DERIVATIONS, deriving_notebooks, steps_of
from tests.symbolic.judges import proves, refutes
from tests.symbolic.mutations import mutants


@pytest.mark.parametrize("path", deriving_notebooks(), ids=lambda path: path.stem)
def test_no_false_mutant_of_a_step_is_proved(path):
    steps, tried = steps_of(path), 0
    for label, before, after in steps:
        candidates = [
            x
            for x in mutants(after)
            if shape(x) == shape(after) and isinstance(x, Equation) == isinstance(after, Equation)
        ]
        Random(0).shuffle(candidates)
        for mutant in islice(
            (x for x in candidates[:8] if refutes(before, x)), 3 if label.startswith(MAIN_DERIVATIONS) else 1
        ):
            tried += 1
            assert not proves(before, mutant), f"in ({label}), {before} is not {mutant}"
    assert tried > len(steps) / 2
