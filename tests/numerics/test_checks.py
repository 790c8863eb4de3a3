import numpy as np
import pytest

from prml_core.numerics.arrays import read_only
from prml_core.numerics.checks import require, require_room


def test_require_names_the_value_or_the_first_bad_entry():
    with pytest.raises(ValueError, match="kernel must be known, not 'cubic'"):
        require(False, "kernel", "known", "cubic")
    rates = np.array([[1, 2], [-3.5, -4]])
    with pytest.raises(ValueError, match=r"rates must be positive, not -3\.5$"):
        require(rates > 0, "rates", "positive", rates)


@pytest.mark.parametrize("caught", [MemoryError, ValueError])
def test_a_refusal_gives_the_size_without_overflow(caught):
    with pytest.raises(caught, match=r"A would take 80 GB of memory, and the limit is 4\.29 GB"):
        require_room("A", np.int32(10**5), np.int32(10**5))


def test_read_only_leaves_the_users_array_writeable():
    array = np.zeros(2)
    assert not read_only(array).flags.writeable
    assert array.flags.writeable
