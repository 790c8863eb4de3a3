import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from prml_core.online.numbers import read_numbers


@pytest.mark.parametrize("text", ["-0.25", "−.25", " -1 / 4 ", r"$-\frac{1}{4}$", "-2.5E-1", "np.float64(-0.25)"])
def test_a_number_may_be_written_in_many_ways(text):
    assert read_numbers(text, ()).tolist() == -0.25


@pytest.mark.parametrize("text", ["1 2 3\r\n4 5 6\r\n", "1, 2, 3; 4, 5, 6", "1\t2\t3\n4\t5\t6", "1 2 3 4 5 6"])
def test_so_may_a_table(text):
    assert read_numbers(text, (2, 3)).tolist() == [[1, 2, 3], [4, 5, 6]]


def test_a_wrong_shape_is_not_forced_into_the_right_one():
    assert read_numbers("1 2\n3 4\n5 6", (2, 3)).shape == (3, 2)
    assert read_numbers("1, 2", ()).shape == (2,)
    assert read_numbers("1", (2,)).shape == ()


@pytest.mark.parametrize(
    ("text", "shape", "message"),
    [
        ("0,25", (), "point"),
        ("1,000", (), "comma"),
        ("1/0", (), "not a"),
        ("x", (), "not a"),
        ("1 2; 3", (2, 2), "rows"),
    ],
)
def test_what_is_ambiguous_or_no_number_is_refused(text, shape, message):
    with pytest.raises(ValueError, match=message):
        read_numbers(text, shape)


@settings(derandomize=True, max_examples=50)
@given(arrays(float, array_shapes(min_dims=0, max_dims=3, max_side=8), elements=st.floats(-1e3, 1e3)))
def test_whatever_python_prints_reads_back(values):
    for text in (str(values), repr(values), str(values.tolist())):
        np.testing.assert_allclose(read_numbers(text, values.shape), values, atol=1e-5, strict=True)
