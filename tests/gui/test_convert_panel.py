import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from curvefit_gui.gui.convert_panel import ConvertPanel
from tests.gui.driving import open_columns, settle

X = np.linspace(-3, 3, 61)
NOISE = 0.05 * np.random.default_rng(0).normal(size=61)


@pytest.fixture
def panel(qtbot, document):
    panel = ConvertPanel(document)
    qtbot.addWidget(panel)
    panel.resize(840, 160)
    panel.show()
    return panel


@pytest.fixture
def parabola(qtbot, document, panel, tmp_path):
    open_columns(qtbot, document, tmp_path, "y ~ poly(x, 2)", x=X, y=X**2 + NOISE)


def convert(qtbot, panel, steps_down, text):
    for _ in range(steps_down):
        qtbot.keyClick(panel.mode, Qt.Key.Key_Down)
    QGuiApplication.clipboard().setText(text)
    qtbot.keyClick(panel.entry, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(panel.entry, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    settle(qtbot, panel.document)
    return panel.table.cells.rows


def numbers(row):
    return [cell.number for cell in row[:-1]]


def test_it_is_small_and_idle_while_nothing_is_open(panel):
    assert not panel.isEnabled()
    assert panel.minimumSizeHint().height() < 150


def test_typed_values_convert_follow_the_fit_and_copy_exactly(qtbot, document, panel, parabola):
    qtbot.keyClicks(panel.entry, "1,5 4 warm")
    settle(qtbot, document)
    inside, outside, unreadable = panel.table.cells.rows
    fit = document.fit
    assert_allclose(
        numbers(inside), np.ravel([[1.5], fit.predict([1.5]), *fit.band([1.5]), *fit.band([1.5], "prediction")])
    )
    assert [row[-1].text for row in (inside, outside, unreadable)] == [
        "",
        "Outside the calibrated range",
        "Not a number",
    ]
    document.set_options("Level", level=0.5)
    assert not panel.copy.isEnabled()
    settle(qtbot, document)
    qtbot.mouseClick(panel.copy, Qt.MouseButton.LeftButton)
    header, first, *_ = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert header[2] == "50% low"
    assert float(first[1]) == fit.predict([1.5])[0]


def test_the_inverse_lists_every_solution_or_says_that_there_is_none(qtbot, document, panel, parabola):
    first, second, none = convert(qtbot, panel, 1, "4\n-5\n")
    assert panel.mode.currentText() == "x from y"
    assert_allclose([numbers(first), numbers(second)], [[4, r.value, r.low, r.high] for r in document.fit.inverse(4)])
    assert second[-1].text == "Solution 2 of 2"
    assert none[-1].text.startswith("No solution: the calibrated range is")


def test_slope_and_area(qtbot, panel, parabola):
    (slope,) = convert(qtbot, panel, 2, "2")
    assert slope[2].number < 4 < slope[3].number
    area, lone = convert(qtbot, panel, 1, "0\t3\n1")
    assert_allclose(area[2].number, 9, atol=0.05)
    assert lone[-1].text.startswith("Give 2 values on a line")


def test_dates_go_in_and_come_out(qtbot, document, panel, tmp_path):
    moments = np.datetime64("2024-03-01T00:00") + np.arange(61) * np.timedelta64(2, "h")
    open_columns(qtbot, document, tmp_path, "y ~ t", t=moments.astype(str), y=np.arange(61) / 6 + 1e-6 * NOISE)
    (row,) = convert(qtbot, panel, 0, "2024-03-02 12:00")
    assert_allclose(row[1].number, 3, atol=1e-5)
    (row,) = convert(qtbot, panel, 1, "3.01")
    assert row[1].text.startswith("2024-03-02 12:07:1")
    (row,) = convert(qtbot, panel, 1, "2024-03-02")
    assert panel.table.cells.headers[1] == "Slope (per day)"
    assert_allclose(row[1].number, 2, atol=1e-5)


def test_several_inputs_convert_forwards_only(qtbot, document, panel, tmp_path):
    open_columns(qtbot, document, tmp_path, "y ~ x + z", x=X, z=np.cos(X), y=X + 2 * np.cos(X))
    (row,) = convert(qtbot, panel, 0, "1; 0,5")
    assert_allclose(row[2].number, 2)
    assert not convert(qtbot, panel, 1, "1")
    assert "one input" in panel.message.text()


def test_a_whole_file_is_refused_and_a_hidden_tab_rests(qtbot, document, panel, parabola):
    convert(qtbot, panel, 0, "1\n" * 50_000)
    assert "curvefit apply" in panel.message.text()
    assert not panel.entry.toPlainText()
    panel.hide()
    panel.entry.setPlainText("2")
    assert not document.jobs.busy
