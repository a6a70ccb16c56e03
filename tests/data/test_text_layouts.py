"""Each way of laying a table out in text, with the columns that it must give."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from curvefit_gui.data.reading import read_text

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
