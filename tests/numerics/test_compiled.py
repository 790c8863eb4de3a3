import numpy as np
from numpy.testing import assert_array_equal

from prml_core.numerics.compiled import exp_in_place


def test_vectorised_exponential_is_as_accurate_as_its_argument():
    x = -np.geomspace(1e-12, 708, 5000)
    y, ends = x.copy(), np.array([0, -710, -1e300, -np.inf])
    exp_in_place(y)
    exp_in_place(ends)
    assert (abs(y / np.exp(x) - 1) < 2.3e-16 * (3 - x)).all()
    assert_array_equal(ends, [1, 0, 0, 0])
