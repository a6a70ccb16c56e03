import numpy as np
import pytest

from curvefit_gui.data.first_guess import guess_axes
from curvefit_gui.data.reading import as_table, read_text
from curvefit_gui.errors import Error

COUNT = np.arange(60.0)
WAVE, RAMP = np.sin(COUNT), COUNT**1.5
MOMENTS = np.datetime64("2024-01-01") + np.arange(60)


@pytest.mark.parametrize(
    "columns, expected",
    [
        ({"a": RAMP, "b": WAVE}, ("a", "b")),
        ({"y": RAMP, "x": WAVE}, ("x", "y")),
        ({"x": COUNT, "a": WAVE, "y": RAMP}, ("x", "y")),
        ({"#": COUNT, "gain": 0 * COUNT, "a": RAMP, "b": WAVE}, ("a", "b")),
        ({"#": COUNT, "b": WAVE, "when": MOMENTS}, ("when", "b")),
        ({"load": WAVE, "Time": RAMP}, ("Time", "load")),
        ({"t": COUNT, "sigma": RAMP, "counts": WAVE}, ("t", "counts")),
        ({"t": COUNT, "event": np.where(COUNT < 3, WAVE, np.nan), "b": WAVE}, ("t", "b")),
        ({"index": COUNT, "b": WAVE}, ("index", "b")),
        ({"gain": 0 * COUNT, "b": WAVE}, (None, "b")),
        ({"b": WAVE, "note": ["ok"] * 60}, (None, "b")),
    ],
)
def test_axes(columns, expected):
    assert guess_axes(as_table(columns)) == expected


def test_nothing_to_plot():
    with pytest.raises(Error, match="numbers"):
        guess_axes(as_table({"note": ["a", "b"]}))


@pytest.mark.parametrize(
    ("header", "row", "axes"),
    [
        ("freq/Hz,Z/Ohm,time/s", "{falling},{wave},{ramp}", ("freq", "Z")),
        ("Time/s,Extension/mm,Load/N", "{ramp},{ramp},{wave}", ("Time", "Load")),
        ("value,other,unixtime", "{wave},{wave},{ramp}", ("unixtime", "value")),
    ],
)
def test_what_an_instrument_drives_is_not_the_response(header, row, axes):
    rows = [row.format(falling=1e4 / 2**n, wave=n * 7 % 5 + 0.5, ramp=10 + 0.25 * n) for n in range(12)]
    assert guess_axes(read_text("\n".join([header, *rows]))) == axes
