import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QTableView,
    QWidget,
)

from curvefit_gui.gui.main_window import MainWindow
from curvefit_gui.gui.recent import recent_files
from curvefit_gui.gui.theme import DARK, theme
from curvefit_gui.gui.unexpected import UnexpectedErrors
from curvefit_gui.project.examples import examples
from scripts.make_examples import EXAMPLES, FOLDER, example_text
from tests.gui.driving import settle, wave, write_csv

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit)


def open_example(qtbot, window, title="Drop test"):
    qtbot.mouseClick(window.welcome.example_buttons[title], Qt.LeftButton)
    settle(qtbot, window.document)


def test_the_examples_are_what_their_script_writes():
    assert {example.file for example in examples()} == {f"{each.__name__}.csv" for each in EXAMPLES}
    for simulate in EXAMPLES:
        assert (FOLDER / f"{simulate.__name__}.csv").read_text(encoding="utf-8") == example_text(simulate)


def test_every_example_opens_to_a_sound_fit_with_described_controls(qtbot, window):
    undescribed = set()
    for action, example in zip(window.menus.by_title["Examples"].actions()[1:], examples(), strict=True):
        action.trigger()
        settle(qtbot, window.document)
        fit = window.document.current_fit
        assert fit.is_sound and not fit.missed_trend, example.title
        assert example.file in window.windowTitle() and "RMSE" in window.status.scores.text()
        # Full HD at 200%.
        assert window.minimumSizeHint().width() <= 960 and window.minimumSizeHint().height() <= 500
        undescribed |= set(map(repr_of, filter(is_undescribed, window.findChildren(QWidget))))
    for index in range(window.bench.results.count()):
        window.bench.results.setCurrentIndex(index)
        settle(qtbot, window.document)
    assert undescribed | set(map(repr_of, filter(is_undescribed, window.findChildren(QWidget)))) == set()


def is_undescribed(widget):
    parent = widget.parentWidget()
    part_of_another = widget.objectName().startswith("qt_") or isinstance(widget, QHeaderView | QScrollBar)
    while parent is not None and not part_of_another:
        part_of_another, parent = isinstance(parent, (*CONTROLS, QTabBar)), parent.parentWidget()
    named = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
    return isinstance(widget, CONTROLS) and not part_of_another and not (named and widget.toolTip())


def repr_of(widget):
    return f"{type(widget.parentWidget()).__name__}: {type(widget).__name__} {widget.accessibleName()}"


def test_a_dropped_file_opens_and_is_remembered(qtbot, window, tmp_path):
    path, offer = write_csv(tmp_path / "run & 7.csv", **wave()), QMimeData()
    offer.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.CopyAction, offer, Qt.LeftButton, Qt.NoModifier))
    settle(qtbot, window.document)
    assert (len(window.document.fit.rows), recent_files()) == (200, [path])


def test_a_pasted_table_opens_as_unsaved_work(qtbot, window):
    QGuiApplication.clipboard().setText("load\tvolts\n1\t2,1\n2\t3,9\n3\t6,2\n")
    qtbot.keyClick(window, Qt.Key_V, Qt.ControlModifier)
    settle(qtbot, window.document)
    assert window.document.fit.coefficients[1].value == pytest.approx(2.05)
    assert window.isWindowModified()


def test_the_window_stays_open_if_unsaved_work_may_not_go(qtbot, window, monkeypatch):
    open_example(qtbot, window)
    window.document.set_options("Ridge", ridge=1)
    monkeypatch.setattr(window.bench.saving, "confirm_discard", lambda: False)
    assert not window.close()


def test_the_layout_and_theme_are_remembered_and_can_be_reset(qtbot, window):
    open_example(qtbot, window)
    window.bench.docks[0].close()
    usual = window.bench.sizes()[1]
    window.bench.results.setCurrentWidget(window.bench.results.sweep)
    assert window.bench.sizes()[1] > usual
    themes = next(action for action in window.menus.by_title["View"].actions() if action.text() == "&Theme")
    themes.menu().actions()[-1].trigger()
    window.close()
    theme.choose("light")
    again = MainWindow()
    with qtbot.waitSignal(again.assembled):
        again.show()
    open_example(qtbot, again)
    assert ([dock.isVisible() for dock in again.bench.docks], theme.colours) == ([False, True], DARK)
    assert again.bench.sizes()[1] == pytest.approx(usual, abs=20)
    again.menus.by_title["View"].actions()[-1].trigger()
    assert again.bench.docks[0].isVisible()
    again.close()


def test_an_unexpected_error_is_shown_and_logged_and_the_work_stays(qtbot, window, monkeypatch):
    open_example(qtbot, window)
    errors, fit = UnexpectedErrors(window), window.document.fit
    monkeypatch.setattr(sys, "excepthook", errors.report)
    window.document.jobs.start("faulty", lambda: 1 / 0, pytest.fail)
    qtbot.waitUntil(lambda: errors.dialog is not None)
    qtbot.mouseClick(errors.dialog.copy_button, Qt.LeftButton)
    assert "ZeroDivisionError" in QGuiApplication.clipboard().text()
    assert "ZeroDivisionError" in errors.log_path.read_text(encoding="utf-8")
    assert window.document.current_fit is fit


def test_a_file_opened_after_unsaved_work_is_not_marked_as_unsaved(qtbot, window, tmp_path):
    window.document.open_text("x,y\n1,2\n2,4\n3,7\n")
    settle(qtbot, window.document)
    window.document.may_discard = lambda: True
    window.opening.open_path(write_csv(tmp_path / "run.csv", **wave()))
    settle(qtbot, window.document)
    assert not window.isWindowModified()


def test_f6_visits_every_panel(qtbot, window):
    open_example(qtbot, window)
    bench = window.bench
    for part in (bench.formula, bench.results, bench.designer, bench.data, bench.canvas):
        qtbot.keyClick(window.focusWidget(), Qt.Key_F6)
        assert part.isAncestorOf(window.focusWidget())


@pytest.mark.parametrize("key", [Qt.Key_Tab, Qt.Key_Backtab])
def test_tab_leads_through_every_panel_and_back_whichever_results_are_shown(qtbot, window, key):
    open_example(qtbot, window)
    bench = window.bench
    parts = (bench.data, bench.canvas.plot, bench.canvas.strip, bench.formula, bench.results, bench.designer)
    for index in range(bench.results.count()):
        bench.results.setCurrentIndex(index)
        settle(qtbot, window.document)
        bench.canvas.setFocus()
        visited = []
        while (focused := window.focusWidget()) not in visited:
            visited.append(focused)
            qtbot.keyClick(focused, key)
        assert focused is visited[0], f"{repr_of(visited[-1])} in {bench.results.tabText(index)}"
        assert all(any(map(part.isAncestorOf, visited)) for part in parts)


def test_no_tooltip_or_label_reads_a_column_name_as_markup(qtbot, window, tmp_path):
    x, y = wave().values()
    window.opening.open_path(write_csv(tmp_path / "run.csv", **{"<i>x": x, "<i>y": y}))
    settle(qtbot, window.document)
    for index in range(window.bench.results.count()):
        window.bench.results.setCurrentIndex(index)
        settle(qtbot, window.document)
    texts = [each.toolTip() for each in (*window.findChildren(QWidget), *window.findChildren(QAction))]
    texts += [label.text() for label in window.findChildren(QLabel) if label.textFormat() != Qt.PlainText]
    for view in window.findChildren(QAbstractItemView):
        model = view.model()
        for column in range(model.columnCount() if isinstance(view, QTableView) else 0):
            texts.append(model.headerData(column, Qt.Horizontal, Qt.ToolTipRole))
            texts += [model.index(row, column).data(Qt.ToolTipRole) for row in range(min(model.rowCount(), 5))]
    assert any("&lt;i&gt;x" in text for text in texts if text)
    assert [text for text in texts if text and "<i>" in text] == []


def test_the_guide_lists_the_functions(qtbot, window):
    qtbot.keyClick(window, Qt.Key_F1)
    assert "log10" in window.menus.guide.text.toPlainText()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_command_says_so():
    result = subprocess.run([sys.executable, "-m", "curvefit_gui.gui.app"], env={}, capture_output=True, text=True)
    assert (result.returncode, "no display" in result.stderr) == (2, True)
