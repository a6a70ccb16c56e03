import pytest

from curvefit_gui.errors import Error
from curvefit_gui.gui.widgets.controls import read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,005", 0.005), ("-1,5e3", -1500), ("1.234", 1.234), ("1.234,5", 1234.5), ("1,234.5", 1234.5), ("3/4", 0.75)],
)
def test_numbers_take_either_decimal_mark(text, value):
    assert read_number(text, "It") == value


def test_a_comma_that_could_mean_thousands_is_not_guessed():
    with pytest.raises(Error, match=r"Write 1\.500 or 1500"):
        read_number("1,500", "It")
