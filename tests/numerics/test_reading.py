import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

from prml_core.numerics.reading import Columns, finite, floats, read

DAYS = np.array(["1970-01-02", "NaT", "1969-12-31"], "M8[D]")
SECONDS = [86400, np.nan, -86400]


@pytest.mark.parametrize(
    "dates",
    [
        *(DAYS.astype(f"M8[{unit}]") for unit in ("D", "h", "s", "us", "ns")),
        DAYS.tolist(),
        list(DAYS),
        pd.Series(DAYS),
        list(pd.Series(DAYS)),
        pd.DatetimeIndex(DAYS),
        pd.Series(DAYS).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        [datetime.datetime(1970, 1, 2, 1, tzinfo=datetime.timezone(datetime.timedelta(hours=1))), None, DAYS[2]],
        np.ma.array(DAYS[[0, 0, 2]], mask=[0, 1, 0]),
    ],
)
def test_dates_are_seconds_since_1970(dates):
    values, columns = read(dates, "X")
    assert_array_equal(values, SECONDS)
    assert columns.times == ((0, "dates"),)


@given(st.integers(-(2**42), 2**42))
def test_every_resolution_gives_the_same_bits(milliseconds):
    duration = np.array([milliseconds], "m8[ms]")
    forms = duration.astype("m8[us]"), duration.astype("m8[ns]"), duration.tolist(), list(pd.Series(duration))
    assert {floats(form, "X").item() for form in forms} == {floats(duration, "X").item()}
    assert floats(duration, "X").item() == pytest.approx(milliseconds / 1000, rel=1e-12)


@pytest.mark.parametrize(
    "values",
    [
        [1, None, 3],
        [1, pd.NA, Decimal(3)],
        [1, np.ma.masked, 3],
        pd.array([1, None, 3], dtype="Int64"),
        pd.Series([1, None, 3], dtype="category"),
        np.ma.array([1, -999, 3], mask=[0, 1, 0]),
        [np.ma.array([1, -999, 3], mask=[0, 1, 0])],
    ],
)
def test_every_kind_of_gap_is_nan(values):
    assert_array_equal(floats(values, "X").ravel(), [1, np.nan, 3])
    with pytest.raises(ValueError, match=r"X must be finite, but contains a missing value .* at \[(0, )?1\]"):
        finite(values, "X")


def test_a_mixed_table_reads_alike_in_every_form():
    frame = pd.DataFrame({"day": DAYS, "wait": DAYS - DAYS[0], "flag": pd.array([True, False, None])})
    expected = np.column_stack([SECONDS, [0, np.nan, -172800], [1, 0, np.nan]])
    for form in frame, frame.to_numpy(), frame.to_numpy().tolist(), frame.to_records(index=False):
        values, columns = read(form, "X")
        assert_array_equal(values, expected)
        assert columns.times == ((0, "dates"), (1, "durations"))
    assert read(frame, "X")[1].names == ("day", "wait", "flag")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([[1, 2], [3]], "inhomogeneous"),
        (["rain"], "rain"),
        (pd.DataFrame({"x": [1], "sky": ["rain"]}), "in column 1, .*rain"),
        ([1j], "Complex"),
        ([datetime.date(2020, 1, 1), 3.0], "mixes dates and numbers"),
        (csr_array(np.eye(2)), "sparse"),
        (np.array([1], "m8[M]"), "time units"),
    ],
)
def test_what_is_not_numbers_is_refused_with_its_cause(values, cause):
    with pytest.raises(ValueError, match=f"X must be a rectangular array of real numbers: .*{cause}"):
        floats(values, "X")


def test_columns_must_keep_their_names_order_and_kinds():
    named = Columns(("a", "b"))
    named.require_same(Columns())
    Columns((0, 1)).require_same(Columns((2, 3)))
    for known, found in (named, ("b", "a")), (named, ("a", "c")), (Columns((0, 1)), (1, 0)):
        with pytest.raises(ValueError, match="in that order"):
            known.require_same(Columns(found))
    with pytest.raises(ValueError, match="column 0 of X must hold numbers, not dates"):
        Columns().require_same(read(DAYS, "X")[1])
    with pytest.raises(ValueError, match="column 0 of X must hold dates, not numbers"):
        read(DAYS, "X")[1].require_same(Columns())
