"""Each way of laying a table out in text, with the columns that it must give."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_file, read_text
from curvefit_gui.errors import Error

NAN = np.nan
XY = {"x": [1, 2, 3], "y": [2, 3.5, 5]}
BARE = {"col1": [1, 2, 3], "col2": [2, 3.5, 5]}
ROWS = "1,2\n2,3.5\n3,5\n"
SPACED = ROWS.replace(",", " ")

LAYOUTS = {
    "declared separator": ("sep=;\nx;y\n1;2\n2;3,5\n3;5\n", XY),
    "settings longer than the data": ("".join(f"Key{n},{n}\n" for n in range(30)) + "x,y\n" + ROWS, XY),
    "settings with units": ("Length,100,mm\nWidth,10,mm\nDepth,2,mm\nRate,5,mm/min\n\nx,y\n" + ROWS, XY),
    "settings beside": ("x,y,,Gain,5\n1,2,,Rate,10\n2,3.5,,Mode,fast\n3,5\n", XY),
    "settings touching": ("x,y,Gain,5\n1,2,Rate,10\n2,3.5,Mode,fast\n3,5\n", XY),
    "settings on the left": ("Source,CH1,,1,2\nProbe,10,,2,3.5\n,,,3,5\n,,,4,6\n,,,5,7\n",
                             {"col1": [1, 2, 3, 4, 5], "col2": [2, 3.5, 5, 6, 7]}),
    "a count above": ("Scan\n3\n" + SPACED, BARE),
    "names in a comment": ("# Columns: x, y\n" + ROWS, XY),
    "names in a spaced comment": ("% x y\n" + ROWS, XY),
    "numbered names": ("# Column 1: x (s)\n# Column 2: y [N]\n" + SPACED, {"x (s)": XY["x"], "y (N)": XY["y"]}),
    "names one per line": ("x (s)\ny (N)\n" + ROWS, {"x (s)": XY["x"], "y (N)": XY["y"]}),
    "introduced names": ("Run 4\nColumns:\nx\ny\n\n" + ROWS, XY),
    "names in JSON": ('# {"columns": ["x", "y"], "gain": 2}\n' + SPACED, XY),
    "names, symbols, units": ("Time,Range\nt,d\nseconds,centimeters\n\n" + ROWS,
                              {"Time (seconds)": XY["x"], "Range (centimeters)": XY["y"]}),
    "names among settings": ("ChannelTitle=\tx\ty\nRange=\t10 V\t2 V\nMode=\t1\n" + ROWS.replace(",", "\t"), XY),
    "printed tuples": ("(1, 2)\n(2, 3.5)\n(3, 5)\n", BARE),
    "single quotes": ("'x','y'\n'1','2'\n'2','3.5'\n'3','5'\n", XY),
    "signs apart": ("Net +   1.25 g\nNet -   2.50 g\n", {"Net (g)": [1.25, -2.5]}),
    "units and processing": ("x,y,z\nRN,,ticks\n,Avg,Min\n1,2,3\n2,3,4\n",
                             {"x (RN)": [1, 2], "y": [2, 3], "z (ticks)": [3, 4]}),
    "group row": ("Probe,Readings\nx,y\n" + ROWS, XY),
    "repeated names": ("v,v\n" + ROWS, {"v": XY["x"], "v_2": XY["y"]}),
    "numbers as names": ("t,400,410\n1,2,3\n2,3,4\n", {"t": [1, 2], "400": [2, 3], "410": [3, 4]}),
    "a unit for each axis": ("XUNITS\tnm\nYUNITS\tV\nDATA\n" + ROWS.replace(",", "\t"),
                             {"col1 (nm)": XY["x"], "col2 (V)": XY["y"]}),
    "units in cells": ("x,y\n1 s,2 V\n2 s,3.5 V\n3 s,400 mV\n", {"x (s)": [1, 2, 3], "y (V)": [2, 3.5, NAN]}),
    "markdown": ("| x | y |\n|---|---|\n| 1 | 2 |\n| 2 | 3.5 |\n| 3 | 5 |\n", XY),
    "aligned with gaps": ("   x     y     z\n 1.0   2.0   7.0\n 2.0         8.0\n 3.0   5.0\n",
                          {"x": [1, 2, 3], "y": [2, NAN, 5], "z": [7, 8, NAN]}),
    "glued fixed width": (" 1.0E+00-2.0E+00\n 2.0E+00 3.5D+00\n 3.0E+00-5.0E+00\n",
                          {"col1": [1, 2, 3], "col2": [-2, 3.5, -5]}),
    "remark after a row": ("x y\n1 2\n2 3.5 # odd one\n3 5\n", XY),
    "unequal columns": ("a,b,c,d\n1,2,3,4\n,,5,6\n,,6,7\n",
                        {"a": [1, NAN, NAN], "b": [2, NAN, NAN], "c": [3, 5, 6], "d": [4, 6, 7]}),
    "ragged": ("a,b\n1,2\n2\n3,4,5\n4,5\n", {"a": [1, 2, 3, 4], "b": [2, NAN, 4, 5], "col3": [NAN, NAN, 5, NAN]}),
    "bad first and last cells": ("x,y\nERR,1\n1,2\n2,3\nERR,6\n", {"x": [NAN, 1, 2, NAN], "y": [1, 2, 3, 6]}),
    "mostly bad": ("x,y\n1,hot\n2,hot\n3,4\n4,hot\n", {"x": [1, 2, 3, 4], "y": [NAN, NAN, 4, NAN]}),
    "full-width digits": ("x,y\n１,＋２\n2,３．５\n3,5\n", XY),
    "a line of settings over one column": ("0.5 99 0.1 8\nO1s\n" + "7\n8\n" * 4, {"O1s": [7, 8] * 4}),
    "names wrapped onto like words": ("t,A,A,B,B\n,mass,flow,mass,flow\n1,2,3,4,5\n2,3,4,5,6\n",
                                      {"t": [1, 2], "A mass": [2, 3], "A flow": [3, 4], "B mass": [4, 5],
                                       "B flow": [5, 6]}),
    "totals": ("x,y\n" + ROWS + "Total,10.5\n", XY),
    "totals under labels": ("id,y\nA,1\nB,2\nTotal,3\n", {"y": [1, 2]}),
    "commented-out row": ("x,y\n1,2\n#9,9\n2,3.5\n3,5\n", XY),
    "line break in a cell": ('x,y,note\n1,2,"two\nlines"\n2,3.5,5" pipe\n3,5,ok\n', XY),
    "sideways": ("x,1,2,3,4,5,6\ny,2,4,6,8,9,9\n", {"x": [1, 2, 3, 4, 5, 6], "y": [2, 4, 6, 8, 9, 9]}),
    "one column, decimal comma": ("U\n1,5\n1,25\n1,75\n", {"U": [1.5, 1.25, 1.75]}),
    "pairs of whole numbers": ("1,2\n2,4\n3,7\n", {"col1": [1, 2, 3], "col2": [2, 4, 7]}),
    "grouped by commas": ('x,y\n1,"1,234.5"\n2,987\n', {"x": [1, 2], "y": [1234.5, 987]}),
    "grouped by points": ("x;y\n1;1.234\n2;987,5\n", {"x": [1, 2], "y": [1234, 987.5]}),
    "other minus signs": ("x;y\n1;−2\n2;(3,5)\n3;5-\n", {"x": [1, 2, 3], "y": [-2, -3.5, -5]}),
    "labels with units": ("Boot v1.2\n12:00:00.1 -> T: 20.5 *C, RH: 40 %\n12:00:01.1 -> T: 21 *C, RH: ovf %\n"
                          "12:00:02.1 -> T: 22 *C, RH: 42 %\n", {"T (°C)": [20.5, 21, 22], "RH (%)": [40, NAN, 42]}),
    "labels on their own lines": ("x = 1\ny = 2\n\nx = 2\ny = 3.5\n\nx = 3\ny = 5\n", XY),
    "labels without colons": ("x 1 y 2\nx 2 y 3.5\nx 3 y 5\n", XY),
    "JSON lines": ('{"x": 1, "y": 2}\n{"y": 3.5, "x": 2}\n{"x": 3, "y": 5}\n', XY),
    "terminal clock": ("".join(f"12:00:0{n}.1 -> {row}\n" for n, row in enumerate(["x,y", *ROWS.split()])), XY),
    "sample rate": ("Sample rate: 2 kHz\ny\n2\n3.5\n5\n", {"time (s)": [0, 5e-4, 1e-3], "y": XY["y"]}),
    "settings that repeat their keys": ("Gain: 5\nRange: 2\n" * 4 + "x\ty\n" + ROWS.replace(",", "\t"), XY),
    "a word for the first x": ("x,y\nblank,0.5\n" + ROWS, {"x": [NAN, 1, 2, 3], "y": [0.5, 2, 3.5, 5]}),
    "a setting under other settings": ("Mode,fast\nUser,Ann\nGain,50\n" + ROWS, BARE),
    "a remark under the header": ("x,y\nfirst sweep\n" + ROWS, XY),
    "names parted by blanks": ('"x    y    z"\n1,2,3\n2,3,4\n', {"x": [1, 2], "y": [2, 3], "z": [3, 4]}),
    "names after a key": ("Layout=x, y, z\n1,2,3\n2,3,4\n", {"x": [1, 2], "y": [2, 3], "z": [3, 4]}),
    "a slash within the unit": ("Flow mL/min,Mass m/g\n" + ROWS, {"Flow (mL/min)": XY["x"], "Mass m (g)": XY["y"]}),
    "keys under one column": ("$DATA:\n7\n8\n9\n6\n$ROI:\n0\n$CAL:\n3\n", {"col1": [7, 8, 9, 6]}),
    "two numbers in a cell": ("f\tV\n1\t(-2.0dB,45.0°)\n2\t(-3.5dB,9.0e1°)\n",
                              {"f": [1, 2], "V (dB)": [-2, -3.5], "V_2 (°)": [45, 90]}),
    "sideways under an axis": ("Time [s],0,5,10,15\nA1,1,2,3,4\nA2,5,6,7,8\n",
                               {"Time (s)": [0, 5, 10, 15], "A1": [1, 2, 3, 4], "A2": [5, 6, 7, 8]}),
    "wrapped names over a stamp": ("                 Air   Air   Dew\n   Date   Time   Low   Low Point\n"
                                   "6/21/25  9:00a  20.5  11.5   7.5\n6/21/25 10:00a  21.5  12.5   8.5\n",
                                   {"Air Low": [20.5, 21.5], "Air Low_2": [11.5, 12.5], "Dew Point": [7.5, 8.5]}),
    "one label on two lines": ("Acc X: 1, Y: 2\nRot X: 3, Y: 4\nAcc X: 5, Y: 6\nRot X: 7, Y: 8\n",
                               {"Acc X": [1, 5], "Acc Y": [2, 6], "Rot X": [3, 7], "Rot Y": [4, 8]}),
    "a reading in two units": ("RH: 9.5%  T: 20.0°C 68.0°F\nRH: 10.5%  T: 25.0°C 77.0°F\n",
                               {"RH (%)": [9.5, 10.5], "T (°C)": [20, 25], "T_2 (°F)": [68, 77]}),
    "an address before labels": ("0R1,x=1,y=2\n0R1,x=2,y=3.5\n0R1,x=3,y=5\n", XY),
    "interval with an axis": ("dt = 1\nt,y\n" + ROWS, {"t": XY["x"], "y": XY["y"]}),
}  # fmt: skip


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    text, expected = LAYOUTS[name]
    found = {column.label: column.values for column in read_text(text).columns if column.kind == "number"}
    assert list(found) == list(expected)
    for label, values in expected.items():
        assert_allclose(found[label], values, rtol=1e-15)


@pytest.mark.parametrize("between", ["\nf,g\n", "f,g\n", "Second sweep\nt,g\n"])
def test_a_different_header_starts_another_table(between):
    table = read_text("t,a\n1,2\n2,3\n" + between + "1,5\n2,6\n3,7\n")
    assert list(table["g"]) == [5, 6, 7]
    assert [offer.rows for offer in table.source.tables] == [3, 2]
    assert "2 tables" in table.notices[0]


def test_segments_with_the_same_header_are_one_table():
    segment = "Samples\t2\t\nDelta_X\t0.5\t\n***End***\nX\tV\tComment\n\t{}\n\t2.5\n\n"
    table = read_text(segment.format(1.5) + segment.format(3.5))
    assert list(table["V"]) == [1.5, 2.5, 3.5, 2.5]
    assert list(table["time"]) == [0, 0.5, 1, 1.5]


def test_a_number_that_could_be_grouped_is_pointed_out():
    table = read_text("x;y\n1;2,345\n2;3,456\n")
    assert list(table["y"]) == [2.345, 3.456]
    assert "decimal mark" in table.notices[0]


@pytest.mark.parametrize("text", ["x\ty\n1\t2,345\n2\t3,456\n", 'x,y\n1,"2,345"\n2,"3,456"\n'])
def test_a_mark_that_nothing_settles_is_asked_for(text):
    with pytest.raises(Error, match=r'"2,345" on line 2 can mean 2\.345 or 2345.*--decimal') as raised:
        read_text(text)
    assert raised.value.option == "decimal"
    assert list(read_text(text, ReadOptions(decimal=","))["y"]) == [2.345, 3.456]
    assert list(read_text(text, ReadOptions(decimal="."))["y"]) == [2345, 3456]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x\ty\n0,5\t2,345\n1\t3,456\n", 2.345),
        ("x\ty\n0.5\t2,345\n1\t3,456\n", 2345),
        ("Gain: 1,5E-1\nx\ty\n1\t2,345\n2\t3,456\n", 2.345),
        ("Saved 25.03.2024\nx\ty\n1\t2,345\n2\t3,456\n", 2.345),
        ("x\ty\n" + "1\t2,345\n" * 30_001 + "2\t0,456\n" + "1\t2,345\n" * 9_000, 2.345),
    ],
    ids=["other column, comma", "other column, point", "setting", "date", "one cell outside the sample"],
)
def test_the_rest_of_the_file_settles_the_mark(text, first):
    assert read_text(text)["y"][0] == first


@pytest.mark.parametrize("text", ["x,y\n1,−2\n2,−3\n", "x,y (°C)\n1,−2\n2,−3\n", "x;y\n1;−2\n2;-3\n"])
def test_a_short_file_of_valid_utf8_is_utf8(tmp_path, text):
    (tmp_path / "short.csv").write_text(text, encoding="utf-8")
    assert list(read_file(tmp_path / "short.csv")["y"]) == [-2, -3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_without_words_is_decoded(tmp_path, encoding):
    (tmp_path / "short.txt").write_text("0\t−30 µV\n1\t−88 µV\n", encoding=encoding)
    column = read_file(tmp_path / "short.txt").columns[1]
    assert (list(column.values), column.unit) == ([-30, -88], "µV")


def test_an_axis_that_restarts_under_another_title_starts_another_table():
    table = read_text("[Detector A]\nt,y\n0,1\n1,2\n\n[Detector B]\nt,y\n0,5\n1,6\n2,7\n")
    assert list(table["y"]) == [5, 6, 7]
    assert [offer.rows for offer in table.source.tables] == [3, 2]


@pytest.mark.parametrize(("title", "start"), [("Started 10:05", 0), ("Started again", 2)])
def test_a_restarted_or_continued_log_is_one_table(title, start):
    assert list(read_text(f"Started 10:00\nt,y\n0,1\n1,2\n{title}\nt,y\n{start},5\n3,6\n")["y"]) == [1, 2, 5, 6]


@pytest.mark.parametrize(
    ("first", "second", "seconds"),
    [
        ("0d 23:00:00.0", "2d 01:00:00.5", 26 * 3600 + 0.5),
        ("2024-03-25-09-01-24", "2024-03-25-09-02-25", 61),
        ("2024-03-25_09.01.24", "2024-03-26_09.01.24", 86_400),
        ("11:30a", "1:00p", 5400),
        ("45376.5", "45377", 43_200),
    ],
)
def test_other_spellings_of_time(first, second, seconds):
    assert list(read_text(f"date,y\n{first},1\n{second},2\n").column("date").numbers) == [0, seconds]


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Sample rate: 10,000 Hz\n\na\tb\n0.5\t1.5\n0.2\t1.1\n", 1e-4),
        ("Sample rate: 10,000 Hz\n\na,b\n0.5,1.5\n0.2,1.1\n", 1e-4),
        ("Sample rate: 10,000 Hz\n\na\tb\n0,5\t1,5\n0,2\t1,1\n", 0.1),
        ("Interval: 1,500 s\n\na;b\n5;15\n2;11\n", 1.5),
        ("Sample rate,100,100\n\na,b\n0.5,1.5\n0.2,1.1\n", 0.01),
    ],
)
def test_a_comma_in_a_sample_rate_follows_the_table(text, step):
    assert read_text(text)["time"][1] == pytest.approx(step)
