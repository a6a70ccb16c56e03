import numpy as np
import pytest
from numpy.testing import assert_array_equal

from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_text
from curvefit_gui.errors import Error


def stamps(*cells, **overrides):
    return read_text("t;y\n" + "".join(f"{cell};1\n" for cell in cells), ReadOptions(**overrides))["t"]


def moments(*texts):
    return np.array(texts, "datetime64[us]")


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25T13:05:00", "2024/3/25 13:5:0", "25.03.2024 13:05", "3/25/24 1:05:00 PM", "25-Mar-2024 13:05:00",
        "Mar. 25, 2024 1:05 p.m.", "25. März 2024 13:05", "Mon Mar 25 08:05:00 CDT 2024", "20240325T130500Z",
        "2024-03-25T18:35:00+05:30", "2024-03-25 09:05:00 -0400", "13:05:00 25/03/2024", "2024-03-25 13:05:00,000",
    ],
)  # fmt: skip
def test_spellings(cell):
    assert_array_equal(stamps(cell, cell), moments("2024-03-25T13:05", "2024-03-25T13:05"))


def test_a_column_may_mix_spellings_and_hold_bad_cells():
    found = stamps("2024-02-28 12:00:00 AM", "2024-02-29", "2024-02-30", "2024-03-01T00:00:00.25")
    assert_array_equal(found, moments("2024-02-28", "2024-02-29", "NaT", "2024-03-01T00:00:00.25"))


def test_only_a_long_step_back_adds_a_day():
    found = stamps("23:00", "22:59", "00:30", "13:00", "00:10")
    assert list((found - found[0]) / np.timedelta64(1, "m")) == [0, -1, 90, 840, 1510]


def test_one_late_row_settles_the_order():
    assert stamps(*["01/02/2024"] * 999, "01/13/2024")[0] == np.datetime64("2024-01-02")


def test_an_open_order_is_asked_for():
    with pytest.raises(Error, match="date_order") as caught:
        stamps("01/02/2024", "02/02/2024")
    assert caught.value.option == "date_order"
    assert_array_equal(stamps("01/02/2024", "02/02/2024", date_order="mdy"), moments("2024-01-02", "2024-02-02"))


def test_two_digit_years_that_may_come_first_are_asked_for():
    with pytest.raises(Error, match="ymd"):
        stamps("24-05-01", "24-05-02", "24-05-03")


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_date_and_time_in_two_columns(separator):
    table = read_text("Date,Time,T\n2024-01-05,23:59:59,-10\n2024-01-06,00:00:01,-11\n".replace(",", separator))
    assert list(table.column("Date Time").numbers) == [0, 2]
    assert list(table["T"]) == [-10, -11]


def test_many_stamps_agree_with_numpy():
    expected = np.datetime64("1999-12-25", "us") + np.cumsum(np.random.default_rng(0).integers(0, 10**10, 140_000))
    assert_array_equal(stamps(*np.datetime_as_string(expected)), expected)
