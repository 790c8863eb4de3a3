"""No slip in any step of the book gets past the provers, and no restatement of an exercise passes for its answer."""

from itertools import islice
from random import Random

import pytest

from prml_core.symbolic.expressions import Equation, Named, map_arguments, parts, shape
from tests.book_steps import MAIN_DERIVATIONS, deriving_notebooks, steps_of, tasks_of
from tests.symbolic.judges import proves, refutes
from tests.symbolic.mutations import mutants


@pytest.mark.parametrize("path", deriving_notebooks(), ids=lambda path: path.stem)
def test_no_false_mutant_of_a_step_is_proved(path):
    steps, tried = steps_of(path), 0
    for label, before, after in steps:
        candidates = (
            x
            for x in mutants(after, Random(0))
            if shape(x) == shape(after) and isinstance(x, Equation) == isinstance(after, Equation)
        )
        false = (x for x in islice(candidates, 8) if refutes(before, x))
        for mutant in islice(false, 3 if label.startswith(MAIN_DERIVATIONS) else 1):
            tried += 1
            assert not proves(before, mutant), f"in ({label}), {before} is not {mutant}"
    assert tried > len(steps) / 2


def written_out(line, names):
    if isinstance(line, Named):
        return line.body if line in names else line
    return map_arguments(lambda argument: written_out(argument, names), line)


def restatements(line):
    """Return the line with each of its names written out, and with all of them."""
    names = {part for part in parts(line) if isinstance(part, Named)}
    return {written_out(line, chosen) for chosen in [names, *({name} for name in names)]}


def test_writing_out_definitions_solves_no_task():
    tasks = [task for path in deriving_notebooks() for task in tasks_of(path)]
    assert len(tasks) > 70
    for task in tasks:
        lines = {twice for once in restatements(task.start) for twice in {once} | restatements(once)}
        assert not [line for line in lines if task.form.is_reached(line, task.start)], f"{task.start} can be restated"
