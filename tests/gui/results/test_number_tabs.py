import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QMenu

from curvefit_gui.fitting.statistics import LABELS
from curvefit_gui.gui.results.estimate_cells import shortened
from curvefit_gui.gui.results.statistics_tab import MEANINGS
from curvefit_gui.model import parse_formula
from tests.gui.driving import open_columns, settle, wave

LEFT = Qt.MouseButton.LeftButton


def texts(table, column):
    return [row[column].text for row in table.cells.rows]


def middle(table, row):
    return table.visualRect(table.cells.index(row, 1)).center()


@pytest.fixture
def line(qtbot, document, tabs, tmp_path):
    x = np.linspace(-1, 1, 60)
    y = 3 + 2 * x + 0.1 * np.random.default_rng(0).normal(size=60)
    open_columns(qtbot, document, tmp_path, "y ~ poly(x, 2)", **{"x (s)": x, "y (V)": y})
    return x, y


def test_every_tab_is_calm_and_small_with_nothing_open(tabs, visit):
    asked = []
    tabs.wants_room.connect(asked.append)
    assert tabs.residuals.content is None
    for index in range(1, tabs.count()):
        visit(tabs.widget(index))
        assert tabs.widget(index).minimumSizeHint().width() < 600
    assert asked == [False, False, True, True, False, True, True]
    assert not tabs.coefficients.copy_button.isEnabled()


def test_coefficients_are_marked_and_copied_in_full(qtbot, tabs, line):
    tab = tabs.coefficients
    assert texts(tab.table, 0) == ["1", "x", "x^2"]
    assert texts(tab.table, 5) == ["V", "V/s", "V/s²"]
    assert texts(tab.table, 6) == ["", "", "○ includes 0"]
    qtbot.mouseClick(tab.copy_button, LEFT)
    copied = [float(row.split("\t")[2]) for row in QGuiApplication.clipboard().text().splitlines()[1:]]
    np.testing.assert_allclose(copied, np.polyfit(*line, 2)[::-1], rtol=1e-11)


@pytest.mark.parametrize("quarter", ["1/4", "0,25"])
def test_a_double_click_holds_and_the_keyboard_releases(quarter, qtbot, document, tabs, line):
    tab = tabs.coefficients
    qtbot.mouseClick(tab.table.viewport(), LEFT, pos=middle(tab.table, 2))
    qtbot.mouseDClick(tab.table.viewport(), LEFT, pos=middle(tab.table, 2))
    qtbot.keyClicks(QApplication.focusWidget(), "oops")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert tab.editor.message.isVisible()
    assert not document.options.hold
    tab.editor.value.selectAll()
    qtbot.keyClicks(QApplication.focusWidget(), quarter)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert not tab.editor.isVisible()
    settle(qtbot, document)
    x, y = line
    expected = [*np.polyfit(x, y - x**2 / 4, 1)[::-1], 0.25]
    assert [row.value for row in document.fit.coefficients] == pytest.approx(expected)
    assert texts(tab.table, 6)[2] == "held"
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    qtbot.keyClick(tab.editor.release, Qt.Key.Key_Space)
    assert document.options.hold == ()


def test_the_menu_releases_a_hold_that_was_named_by_its_basis(qtbot, document, tabs, line):
    document.set_options("Hold", hold={"x^2": 0, "1": 3})
    settle(qtbot, document)
    table = tabs.coefficients.table
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.RightButton, pos=middle(table, 2))
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle(table, 2), table.mapToGlobal(middle(table, 2)))
    QApplication.sendEvent(table.viewport(), event)
    qtbot.keyClick(tabs.coefficients.findChild(QMenu), Qt.Key.Key_R)
    assert document.options.hold == (("1", 3.0),)


def test_stale_numbers_are_grey_and_cannot_be_copied(qtbot, document, tabs, line):
    tab = tabs.coefficients
    document.drag_to(parse_formula("y ~ x"))
    assert tab.table.palette().color(QPalette.ColorRole.Text).alphaF() < 0.5
    assert not tab.copy_button.isEnabled()
    document.end_drag()
    settle(qtbot, document)
    assert tab.table.palette().color(QPalette.ColorRole.Text).alphaF() == 1
    assert texts(tab.table, 0) == ["1", "x"]


def test_peaks_are_listed_with_units(qtbot, document, tabs, line):
    assert not tabs.coefficients.quantities.isVisible()
    document.set_model(parse_formula("y ~ rbf(x, centers=[0.5], width=0.3)"), "Peak")
    settle(qtbot, document)
    assert tabs.coefficients.quantities.isVisible()
    cells = tabs.coefficients.quantities.cells
    assert cells.headers == ["± std. error", "Centre (s)", "Height (V)", "FWHM (s)", "Area (V·s)"]
    assert [cell.text for cell in cells.rows[0]][:2] == ["Peak 1", "0.5 (fixed)"]
    tabs.coefficients.quantities.setFocus()
    qtbot.keyClick(tabs.coefficients.quantities, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    area = document.fit.quantities[-1]
    name, *numbers = QGuiApplication.clipboard().text().splitlines()[-1].split("\t")[1:]
    assert (name, *map(float, numbers)) == ("peak 1 area (V·s)", area.value, area.std_error, area.low, area.high)


@pytest.mark.parametrize(
    ("term", "rows", "headers"),
    [
        ("rbf(x, n=6, width=0.3)", [], []),
        ("spline(x, knots=[0.3, 0.6], free=True)", ["Knot 1", "Knot 2"], ["Position"]),
        ("fourier(x, period=0.8, harmonics=2, free=True)", ["Harmonic 1", "Harmonic 2"], ["Period", "Amplitude"]),
    ],
)
def test_quantities_take_one_row_for_each_feature(qtbot, document, tabs, tmp_path, term, rows, headers):
    open_columns(qtbot, document, tmp_path, f"y ~ {term}", **wave())
    table = tabs.coefficients.quantities
    assert (texts(table, 0), table.cells.headers[1:3], table.isVisible()) == (rows, headers, bool(rows))


@pytest.mark.parametrize(
    ("basis", "shown"),
    [
        ("max(x - 14.733333333333334, 0)^3", "max(x - 14.7333…, 0)^3"),
        ("(t - 1700000123.4567891)^2", "(t - 1700000123.45…)^2"),
        ("x/0.00012345678901 + 1.2345678901e-09", "x/0.000123456… + 1.23456…e-09"),
        ("`probe 1.23456789012` - 273.15", "`probe 1.23456789012` - 273.15"),
    ],
)
def test_long_numbers_in_a_basis_are_cut(basis, shown):
    assert shortened(basis) == shown


def test_a_cut_basis_is_copied_whole(qtbot, document, tabs, line):
    document.set_model(parse_formula("y ~ spline(x, knots=[0.123456789012], degree=1)"), "Spline")
    settle(qtbot, document)
    assert texts(tabs.coefficients.table, 0)[-1] == "max(x - 0.123456…, 0)"
    qtbot.keyClick(tabs.coefficients.table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert "max(x - 0.123456789012, 0)" in QGuiApplication.clipboard().text()


def test_an_unsound_fit_is_flagged(qtbot, document, tabs, line):
    assert not tabs.coefficients.warning.isVisible()
    document.set_model(parse_formula("y = a*b*x + c"), "Equation")
    settle(qtbot, document)
    assert "Do not rely" in tabs.coefficients.warning.text()


def test_the_export_button_runs_its_action(qtbot, tabs, line):
    action = QAction("Export coefficients", tabs)
    tabs.set_export_action(action)
    with qtbot.waitSignal(action.triggered):
        qtbot.mouseClick(tabs.coefficients.export_button, LEFT)


def test_every_statistic_has_a_place():
    assert sorted(key for group in MEANINGS.values() for key in group) == sorted(LABELS)


def test_statistics_give_units_and_a_verdict(qtbot, document, tabs, visit, line):
    tab = visit(tabs.statistics)
    errors = line[1] - np.polyval(np.polyfit(*line, 2), line[0])
    assert [cell.text for cell in tab.tables["Errors"].cells.rows[0]] == ["RMSE (V)", f"{errors.std():.4g}"]
    for tolerance, start in ((1, "✓ Pass"), (0.1, f"✗ Fail: {np.sum(np.abs(errors) > 0.1)} of 60")):
        document.set_options("Tolerance", tolerance=tolerance)
        settle(qtbot, document)
        assert tab.verdict.text().startswith(start)


def test_notices_are_counted_while_hidden(qtbot, document, tabs, visit, tmp_path):
    open_columns(qtbot, document, tmp_path, "y ~ x", **wave())
    assert tabs.tabText(tabs.indexOf(tabs.notices)) == "Notices (1)"
    assert tabs.notices.text.toPlainText() == ""
    assert "misses a trend" in visit(tabs.notices).text.toPlainText()


def test_a_long_basis_gives_way_to_the_numbers(qtbot, document, tabs, tmp_path):
    x, y = wave().values()
    formula = "y ~ rbf(wavelength, centers=[0.2123456789, 0.7], width=0.1123456789)"
    open_columns(qtbot, document, tmp_path, formula, **{"wavelength (nm)": x, "y (counts)": y})
    table = tabs.coefficients.table
    tabs.resize(700, 190)
    qtbot.waitUntil(lambda: table.width() < 700)
    assert table.horizontalHeader().length() <= table.viewport().width()
