import hashlib
import json

import msgspec
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from curvefit_gui import limits
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import as_table, read_file, read_text
from curvefit_gui.errors import Error
from curvefit_gui.progress import Cancelled, listening

MESSY = "Run 7\n\nx,y\n1,2.1\n2,OVER\nrestarted\n3,-9999\n4,2.4\n5,\n6,2.2\nPoints: 6\n"


def test_every_line_and_cell_is_accounted_for():
    table = read_text(MESSY)
    assert_array_equal(table["y"], [2.1, np.nan, np.nan, 2.4, np.nan, 2.2])
    assert sorted((part.lines, part.kind, part.count) for part in table.left_out) == [
        (((1, "Run 7"),), "lines", 1),
        (((5, "2,OVER"),), "cells", 1),
        (((6, "restarted"),), "lines", 1),
        (((7, "3,-9999"),), "sentinels", 1),
        (((9, "5,"),), "cells", 1),
        (((11, "Points: 6"),), "lines", 1),
    ]
    assert [f"line {line}" in " ".join(table.notices) for line in (5, 6, 7, 11)] == [True] * 4
    assert (table.source.header_lines, table.source.data_lines) == (range(3, 4), range(4, 11))
    assert [text for _, text in table.source.excerpt] == MESSY.splitlines()


def test_a_clean_file_has_no_notices():
    assert read_text("Title\nx,y\n1,2\n2,3\n").notices == ()


def test_a_long_file_is_accounted_for_far_from_its_ends(tmp_path):
    lines = [f"{row},{row / 8}" for row in range(400_000)]
    lines[150_000], lines[250_000] = "150000,oops", "x,y\n250000,31250.0"
    content = "\n".join(["x,y", *lines, "", "f,g,h", "1,2,3", "4,5,6", ""]).encode()
    (tmp_path / "long.csv").write_bytes(content)
    table = read_file(tmp_path / "long.csv")
    expected = np.arange(400_000) / 8
    expected[150_000] = np.nan
    assert_array_equal(table["y"], expected)
    assert {(150_002, "150000,oops"), (250_002, "x,y")} < {line for part in table.left_out for line in part.lines}
    assert table.source.sha256 == hashlib.sha256(content).hexdigest()
    assert list(read_file(tmp_path / "long.csv", ReadOptions(table=2))["h"]) == [3, 6]


def test_text_that_first_appears_late_is_kept(tmp_path):
    lines = [f"{row},{row}" + ",20 °C lid open" * (row == 30_000) for row in range(60_000)]
    (tmp_path / "late.csv").write_bytes("\n".join(["x,y,note", *lines]).encode("cp1252"))
    assert read_file(tmp_path / "late.csv")["note"][30_000] == "20 °C lid open"


def test_a_number_cut_off_by_the_end_of_the_file_is_left_out():
    table = read_text("x,y\n" + "".join(f"{row},{100 + row / 4:.2f}\n" for row in range(20)) + "20,10")
    assert len(table) == 20
    assert table.left_out[0].lines == ((22, "20,10"),)


def test_reading_can_be_cancelled():
    def cancel(activity, fraction):
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        read_text(MESSY)


@pytest.mark.parametrize(
    "text, overrides, name, expected",
    [
        ("x:y\n1:2\n3:4\n", {"separator": ":"}, "y", [2, 4]),
        ("x;y\n1;1,234\n2;2,000\n", {"decimal": "point"}, "y", [1234, 2000]),
        ("x,y\n1,2\n2,3\n3,4\n", {"first_row": 3}, "y", [3, 4]),
        ("a,b\n1,2\n2,3\n3,4\n\nx,y\n1,5\n2,6\n", {"first_row": 6}, "y", [5, 6]),
        ("a,b\n1,2\n2,3\n3,4\n\nx,y\n1,5\n2,6\n", {"table": "2"}, "y", [5, 6]),
        ("x,y\n1,2\n2,-9999\n3,3\n", {"keep_sentinels": True}, "y", [2, -9999, 3]),
        ("1,2\n3,4\n", {"names": ["t", "load"]}, "load", [2, 4]),
        ("id,y\n007,1\n008,2\n", {"kinds": {"id": "text"}}, "id", ["007", "008"]),
        ("x,y\n1,a\n2,b\n3,c\n4,5\n", {"kinds": {"y": "number"}}, "y", [np.nan, np.nan, np.nan, 5]),
        ("t,y\n10:00,1\n10:02,2\n", {"kinds": {"t": "number"}}, "t", [0, 120]),
        ("t,y\n1700000000,1\n", {"kinds": {"t": "time"}}, "t", [np.datetime64("2023-11-14T22:13:20")]),
        ("t,y\n45360.25,1\n", {"kinds": {"t": "time"}}, "t", [np.datetime64("2024-03-09T06:00")]),
    ],
)
def test_overrides(text, overrides, name, expected):
    assert_array_equal(read_text(text, ReadOptions(**overrides))[name], expected)


def test_encoding_and_unit_overrides(tmp_path):
    (tmp_path / "a.csv").write_bytes("x (s),сила\n1,2\n".encode("cp1251"))
    table = read_file(tmp_path / "a.csv", ReadOptions(encoding="cp1251", units={"x": "", "col2": "N"}))
    assert [column.label for column in table.columns] == ["x", "сила (N)"]


@pytest.mark.parametrize(
    "overrides",
    [{"encoding": "hex"}, {"separator": "ab"}, {"decimal": ";"}, {"first_row": 0}, {"first_row": 99}, {"table": 2},
     {"date_order": "soon"}, {"kinds": {"x": "float"}}, {"names": {"x": "y"}}, {"units": {"z": "m"}}],
)  # fmt: skip
def test_a_bad_override_names_its_option(overrides):
    with pytest.raises(Error) as caught:
        read_text("x,y\n1,2\n", ReadOptions(**overrides))
    assert caught.value.option in overrides


def test_options_survive_json():
    options = ReadOptions(separator="tab", table="Sheet 2", names=["t"], date_order="day-first")
    assert msgspec.json.decode(msgspec.json.encode(options), type=ReadOptions) == options


@pytest.mark.parametrize("limit, value", [("FILE_BYTES", 10), ("ROWS", 2), ("COLUMNS", 2)])
def test_limits_are_named(limit, value, tmp_path, monkeypatch):
    (tmp_path / "big.csv").write_text("1,2,3\n" * 5)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Error, match=rf"big\.csv.*limit of {value}"):
        read_file(tmp_path / "big.csv")


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "empty"),
        (b"x,y\n", "no table"),
        (bytes(range(256)) * 9, "binary"),
        (b"\0" * 99, "no table"),
        (None, "opened"),
    ],
)
def test_a_file_without_a_table_is_refused(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "odd.csv").write_bytes(content)
    with pytest.raises(Error, match=rf"odd\.csv.*{cause}"):
        read_file(tmp_path / "odd.csv")


def test_instrument_files_read_the_same_with_their_guesses_given_back(shared_data):
    for entry in json.loads((shared_data / "instruments" / "expected.json").read_text(encoding="utf-8")):
        table = read_file(shared_data / "instruments" / entry["file"])
        again = read_file(table.source.path, table.source.used)
        assert len(table) == len(again) == entry["rows"], entry["file"]
        assert [column.label for column in again.columns] == [column.label for column in table.columns], entry["file"]


def test_a_float_array_is_shared():
    x = np.arange(3.0)
    assert as_table({"x": x, "y": [1, None, 3]})["x"] is x


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])
def test_frames(frame):
    moments = np.array(["2024-01-01", "2024-01-02"], "datetime64[us]")
    table = as_table(frame({"t": moments, "n": [1, None], "s": ["a", None], "on": [True, False]}))
    assert [column.kind for column in table.columns] == ["time", "number", "text", "number"]
    assert_array_equal(table["n"], [1, np.nan])
    assert list(table.column("t").numbers) == [0, 86_400]
    assert list(table["s"]) == ["a", ""]


def test_masked_values_are_missing():
    assert_array_equal(as_table({"y": np.ma.masked_equal([1, -1], -1)})["y"], [1, np.nan])


@pytest.mark.parametrize(
    "data, cause",
    [({}, "no columns"), ({"x": [1], "y": [1, 2]}, "same length"), ({"x": np.eye(2)}, "shape"), ([1], "not a table")],
)
def test_bad_data_in_memory(data, cause):
    with pytest.raises(Error, match=cause):
        as_table(data)


def test_a_long_double_spaced_file_with_gaps_and_remarks():
    cells = ["" if row % 7 == 3 else str(row) for row in range(30_000)]
    table = read_text("x,y\n" + "".join(f"{x},{row}\n" + "ok" * (row % 5 == 0) + "\n" for row, x in enumerate(cells)))
    assert_array_equal(table["x"], [float(cell or "nan") for cell in cells])
    assert_array_equal(table["y"], np.arange(30_000))
    remarks, gaps = table.left_out
    assert (remarks.count, remarks.lines[1], gaps.lines[1]) == (6_000, (13, "ok"), (22, ",10"))
    assert table.source.tables[0].rows == 30_000
