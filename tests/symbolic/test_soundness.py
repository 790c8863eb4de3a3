"""On random expressions, the provers and the refuter never contradict each other."""

from hypothesis import given, settings
from hypothesis import strategies as st

from prml_core.symbolic.expressions import shape
from tests.symbolic.random_expressions import expressions
from tests.symbolic.judges import proves, refutes
from tests.symbolic.mutations import mutants


@settings(max_examples=150)
@given(expressions(3), st.data())
def test_what_is_proved_is_never_refuted(expr, data):
    mutant = data.draw(st.sampled_from([expr, *(x for x in mutants(expr) if shape(x) == shape(expr))]))
    assert not (proves(expr, mutant) and refutes(expr, mutant))
