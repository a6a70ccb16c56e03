import hashlib
import re
from html import unescape

import curvefit_gui as cf
from curvefit_gui.data.preparation import FitRange, Preparation, prepare
from curvefit_gui.data.reading import read_text
from tests.export.fits import DATA, X


def test_the_report_records_the_fit_and_keeps_names_as_text(tmp_path):
    lines = [f"{x},{y}" for x, y in zip(X[:30], DATA["y"], strict=False)]
    lines[4] = f"{X[4]},"
    source = tmp_path / "a&b.csv"
    source.write_text("\n".join(["<i>x (<u>),y", *lines[:10], "<script>paused", *lines[10:]]))
    table = cf.read(source)
    fit = cf.fit(table, f"y ~ poly(`{table.names[0]}`, 2)")
    fit.export(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search("<i>|<u>|<script|a&b", page)
    assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)', page))
    expected = [source.name, hashlib.sha256(source.read_bytes()).hexdigest(), "<script>paused", "1, numbered 5"]
    expected += [fit.formula, fit.interval_method, *fit.notices, *(repr(row.value) for row in fit.coefficients)]
    assert [text for text in expected if text not in unescape(page)] == []


def test_the_report_gives_the_verdict_on_a_tolerance(tmp_path):
    cf.fit({"x": [1, 2, 3, 4], "y": [0, 0, 0, 4]}, "y ~ 1", tolerance=2).export(tmp_path / "report.html")
    assert "Fail: 1 of 4 fitted rows outside ±2." in (tmp_path / "report.html").read_text("utf-8")


def test_a_fit_without_intervals_has_a_report(tmp_path):
    cf.fit({"x": [1, 2], "y": [3, 5]}, "y ~ x").export(tmp_path / "report.html")
    assert "no degrees of freedom" in (tmp_path / "report.html").read_text("utf-8")


def test_a_fit_range_on_a_time_column_is_given_as_dates(tmp_path):
    table = read_text("t,y\n" + "".join(f"2024-05-01 10:0{row}:00,{row % 3}\n" for row in range(9)))
    ranged = prepare(table, Preparation(fit_range=FitRange("t", 0, float("inf"))))
    cf.fit(ranged, "y ~ t").export(tmp_path / "report.html")
    assert "t from 2024-05-01 10:00:00 to the end" in (tmp_path / "report.html").read_text("utf-8")
