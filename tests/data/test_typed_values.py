import numpy as np
import pytest
from numpy.testing import assert_array_equal

from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_text
from curvefit_gui.data.typed_values import read_values, split_line

TABLE = read_text("t;y\n20/03/2024 06:00;1,5\n21/03/2024 06:00;2,5\n22/03/2024 06:00;2,7\n", ReadOptions())


@pytest.mark.parametrize(
    "line, expected",
    [
        ("1,5", [1.5]),
        ("1, 5,", [1, 5]),
        ("1,2,3", [1, 2, 3]),
        ("1.5,2.5", [1.5, 2.5]),
        ("1,5 2,5;−3\t1e-3", [1.5, 2.5, -3, 0.001]),
        ("1,234", [1.234]),
        ("1,234 0.5", [1234, 0.5]),
        ("0.125", [0.125]),
        ("1,234.5", [1234.5]),
        ("load in kg", [np.nan]),
        ("inf", [np.nan]),
    ],
)
def test_numbers(line, expected):
    assert_array_equal(read_values(split_line(line, dates=False), TABLE.column("y"), TABLE), expected)


@pytest.mark.parametrize(
    "line, hours",
    [("01/04/2024 06:00", [288]), ("2024-03-20 07:00, 2024-03-21", [1, 18]), ("08:30", [2.5]), ("3600", [1])],
)
def test_dates_follow_the_files_order_and_origin(line, hours):
    assert_array_equal(read_values(split_line(line, dates=True), TABLE.column("t"), TABLE) / 3600, hours)
